#pragma once

#include <optional>
#include <string>

#include "input/yaml.hpp"

namespace weft {

/// Why the calibration whose `fitted_to` record this is did not reproduce its own measurements, as
/// a clause; nothing if it did, or if there is no record.
std::optional<std::string> why_fit_failed(const Yaml& record);

}  // namespace weft
