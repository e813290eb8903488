#include "validation/fit/jitter.hpp"

#include <algorithm>
#include <cmath>

#include "sim/parallel.hpp"
#include "sim/random.hpp"

namespace weft::fit {
namespace {

constexpr int probes_each_way = 3;
constexpr double probe_spacing = 0.06;
constexpr double least_jitter = 0.003;

/// The logarithm of a longest path is convex in the unknowns, so along a line only jitter bends it
/// downwards. Noise of variance v gives second differences whose negative parts have a mean square
/// of 3v.
double variance_along_a_line(const Problem& problem, const Trial& centre, std::size_t observation) {
  Random random(2, observation);
  Vector step(centre.x.size());
  for (std::size_t j = 0; j < step.size(); ++j) {
    const Unknown& unknown = problem.unknowns[j];
    const double room = std::min(unknown.high - centre.x[j], centre.x[j] - unknown.low);
    const double length = std::clamp(room / probes_each_way, 0.0, probe_spacing);
    if (!unknown.is_threshold()) step[j] = random.uniform() < 0.5 ? length : -length;
  }
  Vector line;
  for (int k = -probes_each_way; k <= probes_each_way; ++k) {
    Vector x = centre.x;
    for (std::size_t j = 0; j < x.size(); ++j) x[j] += k * step[j];
    line.push_back(k == 0 ? centre.residuals[observation] : problem.residual(x, observation));
  }
  double squares = 0;
  for (std::size_t k = 2; k < line.size(); ++k) {
    const double bend = std::min(0.0, line[k] - 2 * line[k - 1] + line[k - 2]);
    squares += bend * bend;
  }
  return squares / static_cast<double>(line.size() - 2) / 3;
}

}  // namespace

Vector measure_jitter(const Problem& problem, const Trial& centre) {
  const std::size_t count = problem.observations.size();
  Vector variances(count);
  parallel_for(count, problem.jobs,
               [&](std::size_t i) { variances[i] = variance_along_a_line(problem, centre, i); });

  // One short line can miss a step, so the sizes on either side have a say.
  Vector jitter(count);
  for (std::size_t i = 0; i < count; ++i) {
    double sum = 0;
    double neighbours = 0;
    for (std::size_t k = i - std::min<std::size_t>(i, 1); k < std::min(i + 2, count); ++k) {
      if (problem.observations[k].curve != problem.observations[i].curve) continue;
      sum += variances[k];
      ++neighbours;
    }
    const double deviation = std::sqrt(sum / neighbours);
    jitter[i] = deviation < least_jitter ? 0 : deviation;
  }
  return jitter;
}

}  // namespace weft::fit
