#pragma once

namespace weft {

/// Where the real figure lies four times in five, in the unit of the prediction.
struct Range {
  double low = 0;
  double high = 0;
};

}  // namespace weft
