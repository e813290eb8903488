#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/units.hpp"

namespace weft {

/// Figures against message size, in ascending order of size.
struct PlotSeries {
  enum class Style : std::uint8_t { line, markers };
  struct Sample {
    Bytes size;
    double value = 0;
  };

  std::string name;
  Style style = Style::line;
  std::vector<Sample> samples;
};

/// A plot for the terminal, under 80 columns wide, with both axes logarithmic and a legend. A
/// sample that is not positive is left out; the result is "" unless two sizes remain.
std::string log_plot(const std::vector<PlotSeries>& series, const std::string& unit);

}  // namespace weft
