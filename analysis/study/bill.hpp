#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "platforms/platform.hpp"

namespace weft {

/// A price, or a power in watts, for each kind of part. Any may be left out.
struct PartFigures {
  std::optional<double> node;
  std::optional<double> adapter;
  std::optional<double> any_switch;
  std::optional<double> spine;  // if not that of any switch
  std::optional<double> cable;
  std::optional<double> fixed;

  [[nodiscard]] bool empty() const {
    return !(node || adapter || any_switch || spine || cable || fixed);
  }
};

inline constexpr std::array part_keys{
    std::pair{"node", &PartFigures::node},         std::pair{"adapter", &PartFigures::adapter},
    std::pair{"switch", &PartFigures::any_switch}, std::pair{"spine", &PartFigures::spine},
    std::pair{"cable", &PartFigures::cable},       std::pair{"fixed", &PartFigures::fixed}};

/// The parts that a platform is made of, counted from its wiring.
struct Bill {
  int nodes = 0;
  int adapters = 0;
  int switches = 0;
  int spines = 0;  // those of the switches that have no node on them
  int cables = 0;

  /// Nothing if there are no figures. A part without one counts as 0.
  [[nodiscard]] std::optional<double> total(const PartFigures& each) const;
  /// The kinds of part that `total` counts as 0. None if `fixed` alone is given: a whole quote.
  [[nodiscard]] std::vector<std::string> left_out(const PartFigures& each) const;
};

Bill bill_of(const Platform& platform);

}  // namespace weft
