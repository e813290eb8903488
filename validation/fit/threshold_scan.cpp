#include "validation/fit/threshold_scan.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "sim/parallel.hpp"
#include "validation/fit/staircase.hpp"

namespace weft::fit {
namespace {

/// No measurement would show a smaller change.
constexpr double least_change = 0.01;

double noticeable(const Observation& observation) {
  return least_change + 4 * observation.jitter;
}

}  // namespace

ThresholdScan::ThresholdScan(const Problem& problem, const Trial& centre, std::size_t unknown)
    : problem_(&problem),
      choices_(problem.unknowns[unknown].choices),
      trials_(choices_.size(), centre) {
  for (std::size_t k = 0; k < choices_.size(); ++k) trials_[k].x[unknown] = choices_[k];
  const std::size_t present = choice_of(centre.x[unknown]);
  const std::size_t last = choices_.size() - 1;
  const std::size_t count = centre.residuals.size();
  parallel_for(count, problem.jobs, [&](std::size_t from_end) {
    const std::size_t i = count - 1 - from_end;
    const auto residual = [&](std::size_t k) { return problem.residual(trials_[k].x, i); };
    Vector stairs(choices_.size(), centre.residuals[i]);
    if (present != 0) stairs.front() = residual(0);
    if (present != last) stairs.back() = residual(last);
    const double flat = noticeable(problem.observations[i]) - least_change / 2;
    trace_staircase(stairs, 0, present, flat, residual);
    trace_staircase(stairs, present, last, flat, residual);
    for (std::size_t k = 0; k <= last; ++k) trials_[k].residuals[i] = stairs[k];
  });
}

std::size_t ThresholdScan::choice_of(double x) const {
  return static_cast<std::size_t>(std::ranges::find(choices_, x) - choices_.begin());
}

std::vector<std::size_t> ThresholdScan::differences(std::size_t a, std::size_t b) const {
  const auto change = [&](std::size_t i) {
    return std::abs(trials_[a].residuals[i] - trials_[b].residuals[i]);
  };
  std::vector<std::size_t> result;
  for (std::size_t i = 0; i < trials_[a].residuals.size(); ++i) {
    if (change(i) > noticeable(problem_->observations[i])) result.push_back(i);
  }
  std::ranges::stable_sort(result, std::greater(), change);
  return result;
}

std::optional<std::size_t> ThresholdScan::next_distinct(std::size_t choice, int way) const {
  const auto step = static_cast<std::size_t>(way);  // wraps round, as does the index below 0
  for (std::size_t k = choice + step; k < choices_.size(); k += step) {
    if (!differences(choice, k).empty()) return k;
  }
  return std::nullopt;
}

Bracket ThresholdScan::bracket(std::size_t choice) const {
  Bracket result{choices_.front(), choices_.back(), {}, {}};
  if (const auto lower = next_distinct(choice, -1)) {
    result.low = choices_[*lower];
    result.below = differences(choice, *lower).front();
  }
  if (const auto higher = next_distinct(choice, 1)) {
    result.high = choices_[*higher];
    result.above = differences(choice, *higher).front();
  }
  return result;
}

}  // namespace weft::fit
