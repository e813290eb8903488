#include "platforms/fit_record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/quantity.hpp"

namespace weft {
namespace {

// In percent. Fits of real clusters end within 10% at the median.
constexpr double most_median_error = 25;
constexpr double most_error_of_a_curve = 50;
constexpr double most_upper_quartile_error = 100;

/// From this revision, short writes that a socket corks together pay `send_time` once.
constexpr int revision_of_tcp = 2;

double percent_in(const Yaml& map, std::string_view key) {
  const Yaml value = map.is_map() ? map.find(key) : Yaml();
  return value ? parse_percent(value.text(), value.where()) : 0;
}

}  // namespace

std::optional<std::string> why_fit_failed(const Yaml& record) {
  if (const double error = percent_in(record, "median_error"); error > most_median_error) {
    return fmt::format("its median error is {:.0f}%, past the limit of {}%", error,
                       most_median_error);
  }
  if (record.is_map() && record.find("measurements").is_list()) {
    for (const Yaml& curve : record.find("measurements").items()) {
      if (const double error = percent_in(curve, "median_error"); error > most_error_of_a_curve) {
        return fmt::format("its median error on {} is {:.0f}%, past the limit of {}% for one curve",
                           curve.require("run").text(), error, most_error_of_a_curve);
      }
    }
  }
  if (const double error = percent_in(record, "upper_quartile_error");
      error > most_upper_quartile_error) {
    return fmt::format("a quarter of its points are {:.0f}% off or more, past the limit of {}%",
                       error, most_upper_quartile_error);
  }
  return std::nullopt;
}

bool fit_is_outdated(const Yaml& record) {
  if (!record.is_map()) return false;
  const Yaml revision = record.find("model_revision");
  if (revision && parse_integer(revision.text(), revision.where()) >= revision_of_tcp) return false;
  const Yaml fitted = record.find("relative_uncertainty");
  return fitted.is_map() && std::ranges::any_of(fitted.entries(), [](const Yaml::Entry& entry) {
           return entry.key.starts_with("network.tcp.");
         });
}

}  // namespace weft
