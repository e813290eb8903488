#include "analysis/explain/diagnosis/likeness.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "models/cluster_params.hpp"
#include "scenarios/ranges/error_model.hpp"
#include "validation/statistics.hpp"

namespace weft {
namespace {

/// A leeway, in units of the scale of Student's t with four degrees of freedom.
constexpr double leeway_in_scales = 1.53;
/// How much the error usually changes over one doubling of the size.
constexpr double usual_drift = 0.05;
constexpr double unknown_drift = 0.1;
constexpr Leeway unknown_leeway{1, 2};
/// How many independent observations a regime of one curve is worth, and one change of size.
constexpr double worth_of_regime = 1.5;
constexpr double worth_of_change = 0.5;

/// Latency rules the first, the rates the last, and protocols change in between.
std::size_t regime_of(const Residual& one) {
  const Bytes size = one.on_gpus ? one.size / 512 : one.size;
  return size <= 512_B ? 0 : size <= 64_KiB ? 1 : 2;
}

/// The shortest messages all cost the same, so they count as one size.
double doublings_between(Bytes one, Bytes other) {
  return std::max(0.5, std::log2(ratio(other + 32_B, one + 32_B)));
}

/// Points of one regime err together, so a curve has their mean, and curves count as the square
/// root of their number.
double log_likelihood_of_levels(const Residuals& residuals) {
  double sum = 0;
  for (std::size_t regime = 0; regime < 3; ++regime) {
    std::map<std::size_t, std::pair<double, int>> curves;
    for (const Residual& one : residuals) {
      if (regime_of(one) != regime) continue;
      const double t = leeway_in_scales * one.excess();
      auto& [total, count] = curves[one.curve];
      total -= 2.5 * std::log1p(t * t / 4) + std::log(one.leeway.slower + one.leeway.quicker);
      ++count;
    }
    for (const auto& [curve, total] : curves)
      sum += total.first / total.second / std::sqrt(curves.size());
  }
  return worth_of_regime * sum;
}

/// Cauchy's law, since most changes are small and a sound machine has a few steps of its own.
double log_likelihood_of_shape(const Residuals& residuals, double drift) {
  double sum = 0;
  for (std::size_t i = 1; i < residuals.size(); ++i) {
    const Residual& before = residuals[i - 1];
    const Residual& after = residuals[i];
    if (before.curve != after.curve) continue;
    const double scale = drift * doublings_between(before.size, after.size);
    sum -= std::log1p(std::pow((after.error - before.error) / scale, 2)) + std::log(scale);
  }
  return worth_of_change * sum;
}

}  // namespace

Leeway leeway_of(const ProfiledRun& run) {
  if (!run.result().circumstances) return unknown_leeway;
  Circumstances circumstances = *run.result().circumstances;
  const Leeway own = model_error(circumstances);
  if (circumstances.on_gpus) {
    // The plateau is the hardware's, and comes late.
    const double plateau = ratio(circumstances.size, circumstances.size + 256_MiB);
    return {own.quicker, std::lerp(own.slower, own.slower / 2, plateau)};
  }
  circumstances.size = std::min(circumstances.size, 1_KiB);
  const Leeway host = model_error(circumstances);
  const CriticalPath& path = run.breakdown.path();
  // Where streams overlap, the critical path may run beside a link that is busy all the time.
  const double hardware =
      std::max(circumstances.link_load, path.share(PathPart::wire) + path.share(PathPart::bus) +
                                            path.share(PathPart::queueing));
  // Under TCP a core is close behind a fast wire.
  const bool is_sure = !Transport::named(circumstances.transport)->in_kernel ||
                       run.platform.params().fabric.link_rate.in_bytes_per_second() < 2e9;
  return {std::lerp(2 * host.quicker, own.quicker / 2, hardware),
          std::lerp(host.slower, is_sure ? own.slower / 2 : own.slower, hardware)};
}

double log_likelihood(const Residuals& residuals) {
  // Some machines are much like their platform throughout, and on those a small gap stands out.
  constexpr double share_that_is_close = 0.1;
  constexpr double closeness = 0.25;
  Residuals close = residuals;
  for (Residual& one : close)
    one.leeway = {one.leeway.quicker * closeness, one.leeway.slower * closeness};
  const double usual =
      log_likelihood_of_levels(residuals) + log_likelihood_of_shape(residuals, usual_drift);
  const double if_close = std::log(share_that_is_close) + log_likelihood_of_levels(close) +
                          log_likelihood_of_shape(close, usual_drift * closeness);
  return std::max(usual, if_close);
}

double log_likelihood_if_unknown(Residuals residuals) {
  for (Residual& residual : residuals) residual.leeway = unknown_leeway;
  return log_likelihood_of_levels(residuals) + log_likelihood_of_shape(residuals, unknown_drift);
}

double step_between(const Residual& before, const Residual& after) {
  const bool close = before.curve == after.curve && after.size <= before.size * 4;
  return close ? after.error - before.error : 0;
}

Misfit misfit_of(const Residuals& residuals) {
  std::vector<double> errors;
  errors.reserve(residuals.size());
  for (const Residual& residual : residuals) errors.push_back(std::expm1(std::abs(residual.error)));
  return {quantile(errors, 0.5), quantile(errors, 1)};
}

}  // namespace weft
