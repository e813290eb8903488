#include "validation/fit/facet.hpp"

#include <algorithm>
#include <cmath>

#include "validation/fit/staircase.hpp"

namespace weft::fit {
namespace {

/// Wide enough to rise above the jitter that comes from events changing order.
constexpr double difference = 0.08;
/// A parameter with less than this share of the time is left out.
constexpr double least_share = 0.003;
/// Keeps a facet positive far from where it was measured.
constexpr double least_ratio = 1e-3;

double step_for(const Unknown& unknown, double x) {
  const double step = unknown.slower > 0 ? difference : -difference;
  const auto within_bounds = [&](double change) {
    return std::clamp(x + change, unknown.low, unknown.high) - x;
  };
  const double forwards = within_bounds(step);
  return std::abs(forwards) > difference / 2 ? forwards : within_bounds(-step);
}

}  // namespace

Multiples::Multiples(const Vector& x) {
  for (const double value : x) {
    direct.push_back(std::exp(value));
    inverse.push_back(1 / direct.back());
  }
}

Facet::Facet(const Problem& problem, std::size_t observation, const Vector& x, double residual,
             const std::vector<bool>& likely)
    : constant_(std::exp(residual)) {
  std::vector<std::size_t> order;
  for (std::size_t j = 0; j < x.size(); ++j) {
    if (!problem.unknowns[j].is_threshold()) order.push_back(j);
  }
  const auto unlikely = std::ranges::stable_partition(order, [&](auto j) { return likely[j]; });
  const std::size_t likely_count = order.size() - unlikely.size();

  // The steps pile up instead of being taken one at a time. Two paths that tie then share the
  // time between them, where separate steps would give all of it to each.
  const auto after_steps = [&](std::size_t count) {
    Vector moved = x;
    for (std::size_t k = 0; k < count; ++k) {
      moved[order[k]] += step_for(problem.unknowns[order[k]], x[order[k]]);
    }
    return problem.residual(moved, observation);
  };
  Vector stairs(order.size() + 1, residual);
  for (std::size_t k = 1; k <= likely_count; ++k) stairs[k] = after_steps(k);
  if (!unlikely.empty()) stairs.back() = after_steps(order.size());
  trace_staircase(stairs, likely_count, order.size(), least_share * difference, after_steps);

  for (std::size_t k = 0; k < order.size(); ++k) {
    if (std::abs(stairs[k + 1] - stairs[k]) <= least_share * difference) continue;
    const std::size_t j = order[k];
    const double step = step_for(problem.unknowns[j], x[j]);
    if (step == 0) continue;
    const double rise = std::exp(stairs[k + 1]) - std::exp(stairs[k]);
    const double sign = rise * step > 0 ? 1 : -1;
    const double part = rise / std::expm1(sign * step);
    terms_.push_back({j, part * std::exp(-sign * x[j]), sign < 0});
    constant_ -= part;
  }
}

double Facet::ratio(const Multiples& at) const {
  double sum = constant_;
  for (const Term& term : terms_) sum += term.value(at);
  return std::max(sum, least_ratio);
}

double Facet::residual(const Multiples& at) const {
  return std::log(ratio(at));
}

Slopes Facet::slopes(const Multiples& at) const {
  const double whole = ratio(at);
  Slopes result;
  result.reserve(terms_.size());
  for (const Term& term : terms_) {
    result.push_back({term.unknown, (term.inverse ? -1 : 1) * term.value(at) / whole});
  }
  return result;
}

void Facet::mark_unknowns(std::vector<bool>& flags) const {
  for (const Term& term : terms_) flags[term.unknown] = true;
}

void Facet::shift(double change) {
  const double factor = std::exp(change);
  constant_ *= factor;
  for (Term& term : terms_) term.weight *= factor;
}

}  // namespace weft::fit
