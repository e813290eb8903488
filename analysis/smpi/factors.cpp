#include "analysis/smpi/factors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "validation/measured_point.hpp"

namespace weft {
namespace {

/// How far latency on a node may be off for the sake of the stream's rate.
constexpr double on_node_slack = 1.03;
/// A point gets no entry of its own if the one before gives nearly the same times.
constexpr double merged_within = 0.02;

/// The loopback's time over the network's, for the latency of a message and for its flow.
struct Loopback {
  double latency;
  double flow;

  /// Latency on a node over latency between nodes, if `share` of the latter is flow.
  [[nodiscard]] double relative_time(double share) const {
    return latency + (flow - latency) * share;
  }
};

double stream_share(const CurvePoint& point) {
  return ratio(point.in_stream, point.between_nodes);
}

/// How much of a message's time between nodes SMPI is to spend as a flow, which occupies links: as
/// near to its time in a stream as `match` allows.
double flow_share(const CurvePoint& point, Loopback loopback, SmpiMatch match) {
  if (match == SmpiMatch::stream) return stream_share(point);
  const auto share_for = [&](double on_node_factor) {
    const double wanted = ratio(point.on_node, point.between_nodes) * on_node_factor;
    return (wanted - loopback.latency) / (loopback.flow - loopback.latency);
  };
  const auto [low, high] = std::minmax({share_for(1 / on_node_slack), share_for(on_node_slack)});
  return std::clamp(std::clamp(stream_share(point), low, high), 0.001, 0.999);
}

double misfit(const std::vector<CurvePoint>& curves, Loopback loopback, SmpiMatch match) {
  constexpr double on_node_weight = 1e5;
  double sum = 0;
  for (const CurvePoint& point : curves) {
    const double share = flow_share(point, loopback, match);
    const double on_node =
        relative_error(loopback.relative_time(share), ratio(point.on_node, point.between_nodes));
    const double excess = std::max(0.0, 1 + on_node - on_node_slack);
    const double stream = relative_error(share, stream_share(point));
    sum += on_node_weight * excess * excess + stream * stream;
  }
  return sum;
}

/// By search over a grid from 1/10,000 to 50 in steps of 8%. The two axes are half a step apart,
/// since a loopback with equal ratios would leave `flow_share` undefined.
Loopback best_loopback(const std::vector<CurvePoint>& curves, SmpiMatch match) {
  const auto grid = [](double step) { return std::pow(1.08, step); };
  constexpr int first = -120;
  constexpr int last = 50;
  Loopback best{};
  double least = std::numeric_limits<double>::infinity();
  for (int i = first; i <= last; ++i) {
    for (int j = first; j <= last; ++j) {
      const Loopback loopback{grid(i + 0.5), grid(j)};
      const double cost = misfit(curves, loopback, match);
      if (cost < least) std::tie(best, least) = std::pair(loopback, cost);
    }
  }
  return best;
}

SmpiFactor factor_for(const CurvePoint& point, double share, const SmpiPath& network) {
  const Time flow = point.between_nodes.scaled(share);
  return {point.size, ratio(point.between_nodes - flow, network.latency),
          ratio((point.size + smpi_envelope) / network.bandwidth, flow)};
}

double error_of(Time time, Time wanted) {
  return relative_error(time.in_seconds(), wanted.in_seconds());
}

}  // namespace

SmpiFit fit_factors(const std::vector<CurvePoint>& curves, const SmpiPath& network,
                    SmpiMatch match) {
  const Loopback loopback = best_loopback(curves, match);
  SmpiFit fit{.loopback = {network.latency.scaled(loopback.latency),
                           network.bandwidth.scaled(1 / loopback.flow)}};
  for (const CurvePoint& point : curves) {
    const SmpiFactor own = factor_for(point, flow_share(point, loopback, match), network);
    const auto differs_on = [&](const SmpiPath& path) {
      return error_of(fit.factors.back().time(path, point.size), own.time(path, point.size)) >
             merged_within;
    };
    const SmpiPath stream{Time(), network.bandwidth};
    if (fit.factors.empty() || differs_on(network) || differs_on(fit.loopback) ||
        differs_on(stream)) {
      fit.factors.push_back(own);
    }
    const SmpiFactor& used = fit.factors.back();
    fit.stream_error =
        std::max(fit.stream_error, error_of(used.time(stream, point.size), point.in_stream));
    fit.on_node_error =
        std::max(fit.on_node_error, error_of(used.time(fit.loopback, point.size), point.on_node));
  }
  return fit;
}

}  // namespace weft
