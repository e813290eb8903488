#include "scenarios/ranges/ratio_error.hpp"

#include <cmath>
#include <numbers>

#include "scenarios/ranges/error_model.hpp"
#include "scenarios/ranges/record.hpp"

namespace weft {
namespace {

/// The change in the logarithm of the time, if that of the communication changes by `error`.
double change_in_time(const Prediction& side, double error) {
  return std::log1p(ratio(side.communication(), side.time) * std::expm1(error));
}

/// The share of their errors, which come to `both` together, that does not cancel.
double share_apart(const Prediction& one, const Prediction& other, double both) {
  const ErrorRecord& record = error_record();
  const Circumstances& a = one.run;
  const Circumstances& b = other.run;
  // No case has a pair like these, so nothing is taken to cancel.
  if (a.library != b.library || a.processor != b.processor) return 1;
  if (one.communication() == Time() || other.communication() == Time()) return 1;
  const double by_algorithm = a.algorithm != b.algorithm ? record.other_algorithm : 0;
  if (!have_same_parts(a, b)) return std::max(by_algorithm, record.other_parts);
  const double effect = std::abs(std::log(ratio(one.communication(), other.communication())));
  return std::max(by_algorithm, std::min(record.other_parts, record.of_effect * effect / both));
}

}  // namespace

bool have_same_parts(const Circumstances& one, const Circumstances& other) {
  const bool same_network = one.transport == other.transport && one.adapter == other.adapter;
  return one.library == other.library && one.processor == other.processor &&
         (same_network || one.network + other.network == 0);
}

double ratio_error(const Prediction& one, const Prediction& other) {
  if (one.time == Time() || other.time == Time()) return 0;
  const double of_one = model_error(one.run);
  const double of_other = model_error(other.run);
  const double apart = share_apart(one, other, std::hypot(of_one, of_other));

  // Of the ways, all as likely, in which the one is slower and the other quicker, take the worst.
  constexpr int ways = 16;
  const double quickest = std::log(communication_factors(other.run, other.time, other.bytes).low);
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
  return std::hypot(own, shared);
}

}  // namespace weft
