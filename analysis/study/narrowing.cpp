#include "analysis/study/narrowing.hpp"

#include <algorithm>
#include <bit>

#include "analysis/study/uncertainty.hpp"
#include "validation/calibration.hpp"

namespace weft {
namespace {

constexpr double worth_a_run = 0.9;  // of the margin before
constexpr Bytes largest_measured = 4_MiB;

bool needs_a_pair(const PathEvidence& path, Bytes size) {
  return !path.fitted || path.changed || size < path.smallest ||
         std::min(size, largest_measured) > path.largest;
}

/// A single pair comes first, since a fit to a larger run alone cannot tell the costs apart.
void add_runs_for(const Circumstances& job, std::vector<BenchmarkRun>& runs) {
  const std::size_t before = runs.size();
  const std::vector<std::string> of_pair{"osu_latency", "osu_bw"};
  if (job.network > 0 && needs_a_pair(job.calibrated.network, job.size))
    runs.push_back({of_pair, 2, 1, 1_B, largest_measured});
  if (job.network < 1 && needs_a_pair(job.calibrated.node, job.size))
    runs.push_back({of_pair, 1, 2, 1_B, largest_measured});
  if (runs.size() > before || job.ranks <= 2) return;

  const bool by_collective = job.collective > 0.5 && job.ranks <= most_collective_ranks &&
                             Benchmark::is_builtin("osu_" + job.call);
  const int nodes = by_collective ? job.nodes : std::min(job.nodes, 2);
  // The ranks of osu_mbw_mr pair up.
  const int per_node = by_collective || nodes > 1 ? job.per_node : job.per_node / 2 * 2;
  const auto usual = std::bit_floor(
      static_cast<std::uint64_t>(std::clamp(job.size, 16_B, largest_measured / 4).count()));
  const Bytes size(static_cast<std::int64_t>(usual));
  runs.push_back(
      {{by_collective ? "osu_" + job.call : "osu_mbw_mr"}, nodes, per_node, size / 4, size * 4});
}

}  // namespace

std::optional<Narrowing> best_narrowing(const Offer& leader, const Offer& other) {
  std::vector<BenchmarkRun> runs;
  bool same_nodes = true;
  bool same_parts = true;
  for (std::size_t w = 0; w < leader.runs.size(); ++w) {
    const Circumstances one = prediction_of(leader, w).run;
    const Circumstances another = prediction_of(other, w).run;
    add_runs_for(one, runs);
    add_runs_for(another, runs);
    same_nodes = same_nodes && have_same_nodes(one, another);
    same_parts = same_parts && have_same_parts(one, another);
  }
  // `on` is null for both.
  const auto margin_with = [&](const BenchmarkRun& run, const Offer* on) {
    return margin_after(leader, other, [&](const Offer& offer, Calibrated& known) {
      if (on != nullptr && on != &offer && !(run.nodes > 1 ? same_parts : same_nodes)) return;
      known.add_run(run.nodes, run.per_node, run.smallest, run.largest);
      (run.nodes > 1 ? known.network : known.node).changed = false;
    });
  };
  // What the samples add to the present margin is left out, lest it count as every run's gain.
  double least = worth_a_run * margin_after(leader, other, [](const Offer&, Calibrated&) {});
  const BenchmarkRun* best = nullptr;
  for (const BenchmarkRun& run : runs) {
    if (const double margin = margin_with(run, nullptr); margin < least) {
      least = margin;
      best = &run;
    }
  }
  if (best == nullptr) return std::nullopt;
  const bool on_leader = margin_with(*best, &leader) <= margin_with(*best, &other);
  Narrowing narrowing{*best, on_leader ? &leader : &other};
  narrowing.margin = margin_with(*best, narrowing.on);
  narrowing.margin_with_both = least;
  if (least < narrowing.margin) narrowing.also_on = on_leader ? &other : &leader;
  return narrowing;
}

}  // namespace weft
