#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/explain/breakdown.hpp"

namespace weft {

/// A platform key that can cost time, the way to ease it, and why it matters.
struct Lever {
  enum class Kind : std::uint8_t {
    setting,   // an administrator or user can change it
    hardware,  // a time or a rate that takes another machine
    threshold  // moved only to where another run shows it should be
  };

  std::string_view key;
  Kind kind = Kind::setting;
  /// A setting that is not 0 is multiplied by `factor`, if there is one; else it becomes `value`.
  double factor = 0;
  std::string_view value;
  /// The parts of a critical path that point to it. With none, it is always worth a try.
  std::vector<PathPart> signs;
  std::string_view mechanism;
};

const std::vector<Lever>& levers();

/// The first lever on `key`, or null.
const Lever* lever_for(std::string_view key);
/// Its lever's sentence, or else the key's own help.
std::string mechanism_of(std::string_view key);

}  // namespace weft
