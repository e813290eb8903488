#include "scenarios/ranges/ratio_error.hpp"

#include <cmath>
#include <numbers>

#include "scenarios/ranges/error_model.hpp"

namespace weft {
namespace {

/// The change in the logarithm of the time, if that of the communication changes by `error`.
double change_in_time(const Prediction& side, double error) {
  return std::log(
      stretched(side.run, 1, 1 - ratio(side.communication(), side.time), std::exp(error)));
}

/// A bias that both have drops out of a ratio, so only the width counts.
double half_width(const Circumstances& run) {
  const Leeway error = model_error(run);
  return (error.quicker + error.slower) / 2;
}

/// The square of the error that the two have for want of a fit to one `path`.
double square_of_unfitted(const Circumstances& one, const Circumstances& other,
                          PathEvidence Calibrated::*path) {
  const auto square_of = [path](const Circumstances& run) {
    Circumstances fitted = run;
    (fitted.calibrated.*path).fitted = true;
    return std::max(0.0, std::pow(half_width(run), 2) - std::pow(half_width(fitted), 2));
  };
  return square_of(one) + square_of(other);
}

/// The share of their errors that does not cancel.
double share_apart(const Prediction& one, const Prediction& other) {
  const ErrorRecord& record = error_record();
  const Circumstances& a = one.run;
  const Circumstances& b = other.run;
  // No case has a pair like these, so nothing is taken to cancel.
  if (!have_same_nodes(a, b) || one.communication() == Time() || other.communication() == Time())
    return 1;
  const double of_a = std::pow(half_width(a), 2);
  const double of_b = std::pow(half_width(b), 2);
  const double both = of_a + of_b;
  // What only the larger job, or the one that was not measured, has cannot cancel.
  const bool is_known_alike = a.nodes == b.nodes && a.per_node == b.per_node &&
                              a.calibrated.network.fitted == b.calibrated.network.fitted &&
                              a.calibrated.node.fitted == b.calibrated.node.fitted;
  const double least = is_known_alike ? 0 : std::sqrt(std::abs(of_a - of_b) / both);
  if (!have_same_parts(a, b)) {
    // What the catalogue has wrong of one card says nothing of another, but the nodes are the same.
    const double cards =
        a.adapter == b.adapter ? 0 : square_of_unfitted(a, b, &Calibrated::network);
    const double rest = std::max(0.0, both - cards - square_of_unfitted(a, b, &Calibrated::node));
    return std::max(least, std::sqrt((cards + rest * record.unlike * record.unlike) / both));
  }
  const double effect = std::abs(std::log(ratio(one.communication(), other.communication())));
  const bool other_limits =
      a.eager_limit != b.eager_limit || a.node_eager_limit != b.node_eager_limit;
  if (a.algorithm != b.algorithm || (other_limits && effect > 0))
    return std::max(least, record.unlike);
  return std::max(least, std::min(record.unlike, record.of_effect * effect / std::sqrt(both)));
}

/// It cancels between like nodes, and so does as much of a scenario's doubt as both have. A time
/// that is only stated says little of another processor.
double error_of_computing(const Prediction& one, const Prediction& other) {
  const Circumstances& a = one.run;
  const Circumstances& b = other.run;
  const double share = (ratio(a.computing, one.time) + ratio(b.computing, other.time)) / 2;
  const bool unlike = a.processor != b.processor && !(a.generic_processor && b.generic_processor);
  const bool follow = a.follows_processor && b.follows_processor;
  Circumstances apart = a;
  apart.doubt = a.doubt - b.doubt;
  apart.follows_processor = follow && (unlike || a.per_node != b.per_node);
  return share * std::hypot(computing_error(apart), unlike && !follow ? std::numbers::ln2 : 0);
}

}  // namespace

bool have_same_nodes(const Circumstances& one, const Circumstances& other) {
  return one.library == other.library && one.processor == other.processor;
}

bool have_same_parts(const Circumstances& one, const Circumstances& other) {
  const bool same_network = one.transport == other.transport && one.adapter == other.adapter;
  return have_same_nodes(one, other) && (same_network || one.network + other.network == 0);
}

double ratio_error(const Prediction& one, const Prediction& other) {
  if (one.time == Time() || other.time == Time()) return 0;
  const double of_one = half_width(one.run);
  const double of_other = half_width(other.run);
  const double apart = share_apart(one, other);

  // Of the ways, all as likely, in which the one is slower and the other quicker, take the worst.
  constexpr int ways = 16;
  const double quickest = std::log(least_factor(other.run, other.time, other.bytes));
  double own = 0;
  for (int way = 0; way <= ways; ++way) {
    const double angle = std::numbers::pi / 2 * way / ways;
    own = std::max(
        own, change_in_time(one, apart * of_one * std::cos(angle)) -
                 change_in_time(other, std::max(quickest, -apart * of_other * std::sin(angle))));
  }
  // An error that both have still tells more on the one that communicates more.
  const double common = std::min(of_one, of_other) * std::sqrt(std::max(0.0, 1 - apart * apart));
  double shared = 0;
  for (const double error : {common, std::max(quickest, -common)})
    shared = std::max(shared, change_in_time(one, error) - change_in_time(other, error));
  return std::hypot(own, shared, error_of_computing(one, other));
}

}  // namespace weft
