#pragma once

namespace weft {

/// All about a run that bears on how far off its prediction may be.
struct Circumstances {
  double computing = 0;  // the share of its time that the program states
};

}  // namespace weft
