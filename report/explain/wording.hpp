#pragma once

#include <string>
#include <vector>

#include "report/explain/terms.hpp"

namespace weft {

/// The answer in a few sentences.
std::vector<std::string> summary_of(const Explanation& explanation);
std::string eager_advice_text(const EagerAdvice& advice);
std::string mechanism_text(const Mechanism& mechanism);

/// What is said of one finding.
struct FindingText {
  std::string name;  // "2. The step"
  /// What was seen, and in which slices of a sweep.
  std::string observation;
  std::string luck;
  /// The paragraphs that follow: the evidence, the cause, its proof and the rest.
  std::vector<std::string> account;
  /// The observation, where its time goes and its cause, in a few sentences.
  std::string brief;
};

FindingText finding_text(const Explanation& explanation, std::size_t index);
/// Names the root and the worst victim in a run that has some. `label` may be "".
std::string back_pressure_text(const ProfiledRun& run, const std::string& label);

}  // namespace weft
