#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "validation/fit/jitter.hpp"
#include "validation/fit/local_model.hpp"
#include "validation/fit/solve.hpp"
#include "validation/statistics.hpp"

namespace weft::fit {
namespace {

enum Name : std::uint8_t { overhead, wire, rate, gap, handshake, limit, unused };

constexpr std::size_t sizes = 16;

/// A ping-pong and a stream, at sizes from 2^4 to 2^19, in microseconds. The stream waits for the
/// slowest of the core, the adapter and the wire, and the adapter's gap starts far from slowest.
double toy_time(const Vector& x, std::size_t observation) {
  const auto times = [&](Name name) { return std::exp(x[name]); };
  const double size = std::exp2(static_cast<double>(4 + observation % sizes));
  const double transfer = size / (1000 * times(rate));
  if (observation >= sizes) return std::max({0.5 * times(overhead), 0.2 * times(gap), transfer});
  const bool eager = size <= 6000 * times(limit);
  return 2 * 0.5 * times(overhead) + 0.1 * times(wire) + transfer +
         (eager ? 0 : 8 * times(handshake));
}

Problem toy_problem(const Vector& truth) {
  Problem problem;
  for (const int slower : {1, 1, -1, 1, 1, 0, 1}) {
    problem.unknowns.push_back({.spread = std::log(3.0), .low = -4, .high = 4, .slower = slower});
  }
  problem.unknowns[limit].reluctance = 6;
  for (int step = -6; step <= 6; ++step)
    problem.unknowns[limit].choices.push_back(step * std::log(2.0) / 2);
  for (std::size_t i = 0; i < 2 * sizes; ++i) problem.observations.push_back({.curve = i / sizes});
  problem.residual = [truth](const Vector& x, std::size_t i) {
    return std::log(toy_time(x, i) / toy_time(truth, i));
  };
  return problem;
}

Vector truth_with(std::initializer_list<std::pair<Name, double>> factors) {
  Vector truth(unused + 1);
  for (const auto& [name, factor] : factors) truth[name] = std::log(factor);
  return truth;
}

doctest::Approx near(double factor) {
  return doctest::Approx(factor).epsilon(0.02).scale(0);
}

/// The toy, with a true rate a little above the highest that is allowed.
Problem with_rate_bound(double highest) {
  Problem problem = toy_problem(truth_with({{rate, highest * 1.002}}));
  problem.unknowns[rate].high = std::log(highest);
  return problem;
}

TEST_CASE("a cost goes back from its bound unless the data clearly object") {
  const Solution slight = solve(with_rate_bound(1.005));
  CHECK(slight.best.x[rate] == 0);
  CHECK(slight.held.contains(rate));
  const Problem problem = with_rate_bound(1.05);
  const Solution clear = solve(problem);
  CHECK(problem.unknowns[rate].rests_on_bound(clear.best.x[rate]));
  CHECK(clear.held.empty());
}

TEST_CASE("the normal equations solve a line fit worked by hand") {
  // y = a + b t through (0, 1), (1, 3) and (2, 5); the inverse of [[3, 3], [3, 5]] has 5/6 and 1/2.
  NormalEquations equations(2);
  for (const double t : {0, 1, 2}) equations.add({{0, 1}, {1, t}}, -(1 + 2 * t), 1);
  CHECK(equations.step(0, {false, false})[0] == doctest::Approx(1));
  CHECK(equations.step(0, {false, false})[1] == doctest::Approx(2));
  CHECK(equations.step(0, {false, true})[0] == doctest::Approx(3));
  CHECK(equations.step(0, {false, true})[1] == 0);
  CHECK(equations.deviations()[0] == doctest::Approx(std::sqrt(5.0 / 6)));
  CHECK(equations.deviations()[1] == doctest::Approx(std::sqrt(0.5)));
  CHECK(equations.information() == doctest::Approx(std::log(6.0) / 2));
}

TEST_CASE("a local model is exact far from where it was measured, while the path is the same") {
  const Problem problem = toy_problem(truth_with({}));
  const Vector start(unused + 1);
  const LocalModel local_model(problem, 10, start, 0, std::vector<bool>(start.size()));
  const Vector far = truth_with({{overhead, 5}, {rate, 0.1}, {handshake, 0.3}});
  CHECK(local_model.residual(Multiples(far)) == doctest::Approx(problem.residual(far, 10)));
}

TEST_CASE("unknowns that move nothing are ruled out in one run") {
  Problem problem = toy_problem(truth_with({}));
  int runs = 0;
  problem.residual = [&runs, inner = problem.residual](const Vector& x, std::size_t i) {
    ++runs;
    return inner(x, i);
  };
  std::vector<bool> likely(unused + 1);
  likely[rate] = true;
  const LocalModel local_model(problem, 2 * sizes - 1, Vector(unused + 1), 0, likely);
  CHECK(runs == 2);
  CHECK(local_model.slopes(Multiples(Vector(unused + 1))).size() == 1);
}

TEST_CASE("costs are recovered, and one that moves nothing keeps its prior") {
  const Solution solution =
      solve(toy_problem(truth_with({{overhead, 2}, {rate, 0.4}, {handshake, 3}})));
  CHECK(std::exp(solution.best.x[overhead]) == near(2));
  CHECK(std::exp(solution.best.x[rate]) == near(0.4));
  CHECK(std::exp(solution.best.x[handshake]) == near(3));
  CHECK(std::abs(solution.best.x[unused]) < 1e-3);
  CHECK(solution.posterior.deviations()[unused] == doctest::Approx(std::log(3.0)));
  CHECK(solution.posterior.deviations()[rate] < 0.03);
}

TEST_CASE("a bottleneck that has no effect at the start is found") {
  const Solution solution = solve(toy_problem(truth_with({{gap, 6}})));
  CHECK(std::exp(solution.best.x[gap]) == near(6));
  CHECK(std::exp(solution.best.x[overhead]) == near(1));
}

TEST_CASE("a threshold moves to the interval that the data show, and is bracketed") {
  const Solution solution = solve(toy_problem(truth_with({{limit, 4}})));
  const Bracket& bracket = solution.brackets.at(limit);
  CHECK(bracket.below == 10);  // 16 KiB
  CHECK(bracket.above == 11);
  CHECK(std::exp(solution.best.x[handshake]) == near(1));
}

TEST_CASE("a threshold in the right interval keeps the catalogue's value") {
  CHECK(solve(toy_problem(truth_with({{limit, 1.3}, {rate, 2}}))).best.x[limit] == 0);
}

TEST_CASE("an outlier does not drag the fit") {
  Problem problem = toy_problem(truth_with({{rate, 2}}));
  problem.residual = [inner = problem.residual](const Vector& x, std::size_t i) {
    return inner(x, i) - (i == 2 * sizes - 3 ? std::log(10.0) : 0);
  };
  CHECK(std::exp(solve(problem).best.x[rate]) == near(2));
}

TEST_CASE("the fit stops at a bound, and never runs the model past one") {
  Problem problem = toy_problem(truth_with({{rate, 3}}));
  const double bound = problem.unknowns[rate].high = std::log(2.0);
  std::atomic<bool> crossed = false;
  problem.residual = [&, inner = problem.residual](const Vector& x, std::size_t i) {
    if (x[rate] > bound + 1e-12) crossed = true;
    return inner(x, i);
  };
  CHECK(solve(problem).best.x[rate] == doctest::Approx(bound));
  CHECK_FALSE(crossed);
}

TEST_CASE("a sawtooth in the model is told from a slope") {
  Problem problem = toy_problem(truth_with({{overhead, 2}, {rate, 0.5}, {handshake, 2}}));
  const auto jitter = [&] {
    Trial start{Vector(unused + 1), {}};
    for (std::size_t i = 0; i < 2 * sizes; ++i)
      start.residuals.push_back(problem.residual(start.x, i));
    return measure_jitter(problem, start);
  };
  CHECK(std::ranges::max(jitter()) == 0);

  // Teeth 6% high, which climb against the trend, and which `unused` moves too.
  problem.residual = [smooth = problem.residual](const Vector& x, std::size_t i) {
    const double phase = 9 * (x[unused] - x[overhead] + x[rate]) + 0.37 * static_cast<double>(i);
    return smooth(x, i) + 0.06 * (phase - std::round(phase));
  };
  const Solution solution = solve(problem);
  CHECK(std::abs(solution.best.x[overhead] - std::log(2.0)) < 0.08);
  CHECK(std::abs(solution.best.x[rate] - std::log(0.5)) < 0.08);
  CHECK(median(jitter()) == doctest::Approx(0.06 / std::sqrt(12.0)).epsilon(0.4).scale(0));
}

TEST_CASE("a restart leaves a plateau on which no cost has a slope") {
  // The core's time is hidden behind a timer until it falls to under half.
  Problem problem{.unknowns = {{.spread = std::log(3.0), .low = -4, .high = 4, .slower = 1}},
                  .observations = std::vector<Observation>(20)};
  problem.residual = [](const Vector& x, std::size_t) {
    return std::min(x[0], std::log(0.5)) - std::log(0.4);
  };
  problem.restarts = 1;
  CHECK(std::exp(solve(problem).best.x[0]) == near(0.4));
}

TEST_CASE("the solution does not depend on the number of threads") {
  Problem problem = toy_problem(truth_with({{gap, 6}, {limit, 0.25}, {rate, 0.5}}));
  problem.restarts = 2;
  problem.jobs = 1;
  const Vector alone = solve(problem).best.x;
  problem.jobs = 5;
  CHECK(solve(problem).best.x == alone);
}

}  // namespace
}  // namespace weft::fit
