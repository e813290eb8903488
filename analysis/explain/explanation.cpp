#include "analysis/explain/explanation.hpp"

#include <limits>

namespace weft {

double Figure::cost() const {
  if (hung) return std::numeric_limits<double>::infinity();
  return is_rate ? 1 / value : value;
}

Subject Subject::with(const std::vector<Setting>& settings) const {
  Subject changed = *this;
  changed.point.overrides.insert(changed.point.overrides.end(), settings.begin(), settings.end());
  return changed;
}

Figure ProfiledRun::measured_figure() const {
  Figure own = figure;
  own.value = measured.value_or(figure.value);
  return own;
}

double ProfiledRun::share_held() const {
  if (back_pressure.empty()) return 0;
  return ratio(back_pressure.front().victims.front().held, breakdown.result.report.time);
}

std::string_view name_of(Question::Kind kind) {
  return std::array{"difference", "step", "dip", "inversion", "hang"}.at(
      static_cast<std::size_t>(kind));
}

std::string_view name_of(Diagnosis::Verdict verdict) {
  return std::array{"healthy", "fault", "unexplained"}.at(static_cast<std::size_t>(verdict));
}

const Experiment* Explanation::cause() const {
  if (diagnosis && diagnosis->verdict == Diagnosis::Verdict::fault)
    return &diagnosis->causes.front().experiment;
  for (const Finding& finding : findings) {
    if (finding.causes.best) return &*finding.causes.best;
  }
  return remedies.empty() ? nullptr : &remedies.front();
}

bool Explanation::any_hang() const {
  return std::ranges::any_of(runs, &Figure::hung, &ProfiledRun::figure);
}

}  // namespace weft
