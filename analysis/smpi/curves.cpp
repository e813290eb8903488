#include "analysis/smpi/curves.hpp"

#include <algorithm>

#include "scenarios/benchmark.hpp"
#include "sim/parallel.hpp"

namespace weft {
namespace {

constexpr std::size_t octaves = 26;  // from 0, 1, 2, 4 ... 16 MiB
constexpr Bytes largest_streamed = 4_MiB;
constexpr double largest_step = 1.045;
/// SMPI needs some latency in every message.
constexpr double largest_stream_share = 0.99;

Bytes start_of(std::size_t octave) {
  return Bytes(std::int64_t{1} << octave) / 2;
}

template <class Quantity>
bool close(Quantity a, Quantity b) {
  return ratio(std::max(a, b), std::min(a, b)) <= largest_step;
}

class Sampler {
 public:
  explicit Sampler(const Platform& platform)
      : platform_(platform),
        apart_(platform.nodes() > 1 ? two_nodes : one_node),
        together_(platform.cores_per_node() > 1 ? one_node : apart_) {}

  /// The points from the start of `octave` up to, but not including, the next.
  [[nodiscard]] std::vector<CurvePoint> sample(std::size_t octave) const {
    std::vector<CurvePoint> points{point(start_of(octave))};
    if (octave + 1 < octaves) refine(point(start_of(octave + 1)), points);
    // Streams are slow to simulate, so one serves the whole octave.
    const double share = stream_share(std::clamp(start_of(octave), 1_B, largest_streamed));
    for (CurvePoint& one : points) one.in_stream = one.between_nodes.scaled(share);
    return points;
  }

 private:
  static inline const JobShape two_nodes{.nodes = 2, .per_node = 1, .ranks = 2};
  static inline const JobShape one_node{.nodes = 1, .per_node = 2, .ranks = 2};

  [[nodiscard]] Time latency(const JobShape& shape, Bytes size) const {
    return Time::microseconds(latency_.predict(platform_, shape, size));
  }

  [[nodiscard]] CurvePoint point(Bytes size) const {
    return {size, latency(apart_, size), latency(together_, size)};
  }

  [[nodiscard]] double stream_share(Bytes size) const {
    const Rate rate = Rate::bytes_per_second(1e6 * bandwidth_.predict(platform_, apart_, size));
    return std::min(largest_stream_share, ratio(size / rate, latency(apart_, size)));
  }

  /// Appends the points that are needed between the last one and `end`.
  void refine(const CurvePoint& end, std::vector<CurvePoint>& points) const {
    const CurvePoint last = points.back();
    if (end.size - last.size <= 1_B) return;
    if (close(last.size + smpi_envelope, end.size + smpi_envelope) &&
        close(last.between_nodes, end.between_nodes) && close(last.on_node, end.on_node))
      return;
    const CurvePoint middle = point((last.size + end.size) / 2);
    refine(middle, points);
    points.push_back(middle);
    refine(end, points);
  }

  const Platform& platform_;
  Benchmark latency_ = Benchmark::load("osu_latency", {});
  Benchmark bandwidth_ = Benchmark::load("osu_bw", {});
  JobShape apart_;
  JobShape together_;
};

}  // namespace

std::vector<CurvePoint> sample_curves(const Platform& platform, int jobs) {
  const Sampler sampler(platform);
  std::vector<std::vector<CurvePoint>> parts(octaves);
  parallel_for(octaves, jobs, [&](std::size_t octave) { parts[octave] = sampler.sample(octave); });
  std::vector<CurvePoint> points;
  for (const auto& part : parts) points.insert(points.end(), part.begin(), part.end());
  return points;
}

}  // namespace weft
