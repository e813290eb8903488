#include "analysis/explain/explanation.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace weft {

std::string Figure::text() const {
  if (hung) return killed ? "out of memory" : "a hang";
  if (unit == "s") return to_text(Time::seconds(value));
  const int decimals = value >= 1000 ? 0 : value >= 100 ? 1 : value >= 1 ? 2 : 4;
  return fmt::format("{:.{}f} {}", value, decimals, unit == "1/s" ? "/s" : unit);
}

double Figure::cost() const {
  if (hung) return std::numeric_limits<double>::infinity();
  return is_rate ? 1 / value : value;
}

Subject Subject::with(const std::vector<Setting>& settings) const {
  Subject changed = *this;
  changed.point.overrides.insert(changed.point.overrides.end(), settings.begin(), settings.end());
  return changed;
}

std::string_view name_of(Finding::Kind kind) {
  return std::array{"difference", "step", "dip", "inversion", "hang"}.at(
      static_cast<std::size_t>(kind));
}

const Experiment* Explanation::cause() const {
  if (diagnosis && diagnosis->fault) return &*diagnosis->fault;
  for (const Finding& finding : findings) {
    if (finding.cause) return &*finding.cause;
  }
  return remedies.empty() ? nullptr : &remedies.front();
}

}  // namespace weft
