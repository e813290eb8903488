#include "validation/fit/local_model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "sim/random.hpp"
#include "validation/fit/staircase.hpp"

namespace weft::fit {
namespace {

/// Wide enough to rise above the ripples that come from events changing order.
constexpr double difference = 0.08;
/// Spans several of the steps that a timer makes.
constexpr double trend_width = 0.25;
/// A parameter with less than this share of the time is left out.
constexpr double least_share = 0.003;
/// Keeps a local model positive far from where it was measured.
constexpr double least_ratio = 1e-3;

double step_for(const Unknown& unknown, double x, double width) {
  const double step = unknown.slower > 0 ? width : -width;
  const auto within_bounds = [&](double change) {
    return std::clamp(x + change, unknown.low, unknown.high) - x;
  };
  const double forwards = within_bounds(step);
  return std::abs(forwards) > width / 2 ? forwards : within_bounds(-step);
}

}  // namespace

Multiples::Multiples(const Vector& x) {
  for (const double value : x) {
    direct.push_back(std::exp(value));
    inverse.push_back(1 / direct.back());
  }
}

LocalModel::LocalModel(double residual) : constant_(std::exp(residual)) {}

LocalModel::LocalModel(const Problem& problem, std::size_t observation, const Vector& x,
                       double residual, const std::vector<bool>& likely)
    : LocalModel(residual) {
  const double width = problem.observations[observation].jitter > 0 ? trend_width : difference;
  std::vector<std::size_t> order;
  for (std::size_t j = 0; j < x.size(); ++j) {
    if (!problem.unknowns[j].is_threshold()) order.push_back(j);
  }
  const auto unlikely =
      std::stable_partition(order.begin(), order.end(), [&](auto j) { return likely[j]; });
  const auto likely_count = static_cast<std::size_t>(unlikely - order.begin());

  // The steps pile up instead of being taken one at a time. Two paths that tie then share the
  // time between them, where separate steps would give all of it to each.
  const auto after_steps = [&](std::size_t count) {
    Vector moved = x;
    for (std::size_t k = 0; k < count; ++k) {
      moved[order[k]] += step_for(problem.unknowns[order[k]], x[order[k]], width);
    }
    return problem.residual(moved, observation);
  };
  Vector stairs(order.size() + 1, residual);
  for (std::size_t k = 1; k <= likely_count; ++k) stairs[k] = after_steps(k);
  if (unlikely != order.end()) stairs.back() = after_steps(order.size());
  trace_staircase(stairs, likely_count, order.size(), least_share * difference, after_steps);

  for (std::size_t k = 0; k < order.size(); ++k) {
    if (std::abs(stairs[k + 1] - stairs[k]) <= least_share * difference) continue;
    const std::size_t j = order[k];
    const double step = step_for(problem.unknowns[j], x[j], width);
    if (step == 0) continue;
    const double rise = std::exp(stairs[k + 1]) - std::exp(stairs[k]);
    const double sign = rise * step > 0 ? 1 : -1;
    add_term(j, x[j], rise / std::expm1(sign * step), sign < 0);
  }
}

LocalModel LocalModel::trend(const Problem& problem, std::size_t observation, const Vector& x,
                             double residual, const std::vector<bool>& involved) {
  std::vector<std::size_t> moved;
  for (std::size_t j = 0; j < x.size(); ++j) {
    if (involved[j] && problem.unknowns[j].low < problem.unknowns[j].high) moved.push_back(j);
  }
  // A Hadamard matrix says which way each run moves each unknown. Its columns are dealt out anew
  // for each observation, so that their errors are not alike.
  const std::size_t runs = std::bit_ceil(moved.size() + 1);
  Random random(3, observation);
  std::vector<std::size_t> columns(runs - 1);
  std::iota(columns.begin(), columns.end(), 1);
  for (std::size_t k = columns.size(); k > 1; --k) {
    std::swap(columns[k - 1], columns[random.below(k)]);
  }
  const auto is_up = [&](std::size_t run, std::size_t k) {
    return std::popcount(run & columns[k]) % 2 == static_cast<int>((k + observation) % 2);
  };
  const auto level = [&](std::size_t j, bool up) {
    const Unknown& unknown = problem.unknowns[j];
    const double width = std::min(trend_width, unknown.spread);
    return std::clamp(x[j] + (up ? width : -width), unknown.low, unknown.high);
  };

  Vector rises(moved.size());
  for (std::size_t run = 0; run < runs; ++run) {
    Vector corner = x;
    for (std::size_t k = 0; k < moved.size(); ++k)
      corner[moved[k]] = level(moved[k], is_up(run, k));
    const double share = 2 * problem.residual(corner, observation) / static_cast<double>(runs);
    for (std::size_t k = 0; k < moved.size(); ++k) rises[k] += is_up(run, k) ? share : -share;
  }

  const double error =
      2 * problem.observations[observation].jitter / std::sqrt(static_cast<double>(runs));
  LocalModel local_model(residual);
  for (std::size_t k = 0; k < moved.size(); ++k) {
    const std::size_t j = moved[k];
    if (std::abs(rises[k]) < 2 * error) continue;
    const double slope = rises[k] / (level(j, true) - level(j, false));
    local_model.add_term(j, x[j], std::abs(slope) * std::exp(residual), slope < 0);
  }
  return local_model;
}

void LocalModel::add_term(std::size_t unknown, double x, double part, bool inverse) {
  terms_.push_back({unknown, part * std::exp(inverse ? x : -x), inverse});
  constant_ -= part;
}

double LocalModel::ratio(const Multiples& at) const {
  double sum = constant_;
  for (const Term& term : terms_) sum += term.value(at);
  return std::max(sum, least_ratio);
}

double LocalModel::residual(const Multiples& at) const {
  return std::log(ratio(at));
}

Slopes LocalModel::slopes(const Multiples& at) const {
  const double whole = ratio(at);
  Slopes result;
  result.reserve(terms_.size());
  for (const Term& term : terms_) {
    result.push_back({term.unknown, (term.inverse ? -1 : 1) * term.value(at) / whole});
  }
  return result;
}

void LocalModel::mark_unknowns(std::vector<bool>& flags) const {
  for (const Term& term : terms_) flags[term.unknown] = true;
}

void LocalModel::shift(double change) {
  const double factor = std::exp(change);
  constant_ *= factor;
  for (Term& term : terms_) term.weight *= factor;
}

}  // namespace weft::fit
