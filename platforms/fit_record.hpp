#pragma once

#include <optional>
#include <string>

#include "input/yaml.hpp"

namespace weft {

/// Raised when a model changes so that values fitted to the old one mislead. A record that names
/// none is of the first.
constexpr int model_revision = 2;

/// Why the calibration whose `fitted_to` record this is did not reproduce its own measurements, as
/// a clause; nothing if it did, or if there is no record.
std::optional<std::string> why_fit_failed(const Yaml& record);

/// Whether the calibration fitted the costs of a model that has changed since.
bool fit_is_outdated(const Yaml& record);

}  // namespace weft
