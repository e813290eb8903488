#include "validation/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "models/cluster_params.hpp"
#include "platforms/schema.hpp"
#include "sim/parallel.hpp"
#include "validation/fit/local_model.hpp"
#include "validation/tuning.hpp"

namespace weft {
namespace {

constexpr int most_pairs = 8;
/// Each size that is tried stands for this many of a real run's.
constexpr double sizes_stood_for = 4;
/// A parameter is worth naming if its uncertainty would fall to this share or less.
constexpr double narrowed = 0.85;
constexpr std::size_t most_keys = 4;

std::vector<Measurement> candidates(const Platform& platform) {
  std::vector<Measurement> result;
  const auto offer = [&](const std::string& name, int nodes, int per_node, MapBy map_by) {
    if (nodes > platform.nodes() || per_node > platform.cores_per_node()) return;
    Measurement& added =
        result.emplace_back(Measurement{.benchmark = Benchmark::load(name, {}),
                                        .shape = {nodes, per_node, nodes * per_node, map_by}});
    for (const Bytes size : {8_B, 256_B, 4_KiB, 64_KiB, 2_MiB}) {
      if (nodes * per_node <= 4 || size <= 64_KiB) added.points.push_back({size, 1});
    }
  };
  const HostParams& host = platform.params().host;
  for (const char* name : {"osu_latency", "osu_bw"}) {
    offer(name, 2, 1, MapBy::core);
    offer(name, 1, 2, MapBy::core);
    if (host.sockets > 1 && host.cores_per_socket > 1) offer(name, 1, 2, MapBy::socket);
  }
  offer("osu_bibw", 2, 1, MapBy::core);
  offer("osu_mbw_mr", 2, std::clamp(platform.cores_per_node(), 2, most_pairs), MapBy::core);
  offer("osu_allreduce", 1, std::clamp(platform.cores_per_node(), 2, 4), MapBy::core);
  return result;
}

std::string command_for(const Measurement& measurement) {
  const JobShape& shape = measurement.shape;
  return fmt::format("{} {}", launcher_for(shape.nodes, shape.per_node, shape.map_by),
                     measurement.benchmark.name());
}

/// The posterior as it would be after `candidate` had been measured and found as predicted.
fit::NormalEquations foresee(const Platform& platform, Measurement candidate,
                             const fit::Solution& solution) {
  const Tuning tuning(platform, {std::move(candidate)}, 1);
  const fit::Problem problem = tuning.problem(1);
  const fit::Vector& x = solution.best.x;
  fit::NormalEquations posterior = solution.posterior;
  std::vector<bool> likely(x.size());
  for (std::size_t i = 0; i < problem.observations.size(); ++i) {
    const double residual = problem.residual(x, i);
    fit::LocalModel local_model(problem, i, x, residual, likely);
    local_model.shift(-residual);
    posterior.add(local_model.slopes(fit::Multiples(x)), 0,
                  sizes_stood_for * solution.observation_weight);
    likely.assign(x.size(), false);
    local_model.mark_unknowns(likely);
  }
  return posterior;
}

std::vector<std::string> keys_narrowed(std::vector<Tunable> tunables, const fit::Vector& before,
                                       const fit::Vector& after) {
  // A fit of MPI's curves has no unknowns for the GPUs.
  std::erase_if(tunables, [](const Tunable& tunable) { return is_gpu_key(tunable.key); });
  std::vector<std::pair<double, std::string>> shares;
  for (std::size_t j = 0; j < tunables.size(); ++j) {
    if (after[j] <= narrowed * before[j])
      shares.emplace_back(after[j] / before[j], tunables[j].key);
  }
  std::ranges::sort(shares);
  shares.resize(std::min(shares.size(), most_keys));
  std::vector<std::string> keys;
  keys.reserve(shares.size());
  for (auto& share : shares) keys.push_back(std::move(share.second));
  return keys;
}

/// Allreduce on one node and on two shows most of NCCL's costs, and alltoall the rest.
std::optional<Advice> advise_for_gpus(const Platform& platform,
                                      const std::vector<Measurement>& done) {
  const int gpus = platform.params().gpus.count;
  struct Wanted {
    const char* benchmark;
    const char* program;
    int nodes;
  };
  for (const Wanted& wanted : {Wanted{"nccl_allreduce", "all_reduce_perf", 2},
                               {"nccl_allreduce", "all_reduce_perf", 1},
                               {"nccl_alltoall", "alltoall_perf", 2}}) {
    const int nodes = wanted.nodes;
    const bool is_done = std::ranges::any_of(done, [&](const Measurement& one) {
      return one.benchmark.name() == wanted.benchmark && (one.shape.nodes > 1) == (nodes > 1);
    });
    if (is_done || nodes > platform.nodes() || nodes * gpus == 1) continue;
    return Advice{
        {.benchmark = Benchmark::load(wanted.benchmark, {}), .shape = {nodes, gpus, nodes * gpus}},
        fmt::format("srun -N {} --ntasks-per-node {} {} -b 8 -e 8G -f 2", nodes, gpus,
                    wanted.program)};
  }
  return std::nullopt;
}

}  // namespace

std::string launcher_for(int nodes, int per_node, MapBy map_by) {
  // Left to itself, srun deals a node's ranks to its sockets in turn.
  return fmt::format("srun -N {} --ntasks-per-node {} --cpu-bind=cores -m block:{}", nodes,
                     per_node, map_by == MapBy::socket ? "cyclic" : "block");
}

std::optional<Advice> advise(const Platform& platform, const std::vector<Measurement>& done,
                             const fit::Solution& solution, int jobs) {
  if (std::ranges::any_of(done, &Benchmark::uses_gpus, &Measurement::benchmark))
    return advise_for_gpus(platform, done);
  std::vector<Measurement> open = candidates(platform);
  for (Measurement& candidate : open) {
    for (const Measurement& measured : done) {
      if (measured.label() != candidate.label()) continue;
      std::erase_if(candidate.points, [&](const MeasuredPoint& point) {
        return point.size >= measured.points.front().size &&
               point.size <= measured.points.back().size;
      });
    }
  }
  // Until MPI has been measured between nodes, no range of an MPI job there is any narrower.
  const bool has_mpi =
      std::ranges::any_of(done, [](const Measurement& one) { return one.benchmark.uses_mpi(); });
  std::erase_if(open, [&](const Measurement& candidate) {
    return candidate.points.empty() || (!has_mpi && candidate.shape.nodes == 1);
  });
  if (open.empty()) return std::nullopt;

  std::vector<fit::NormalEquations> after(open.size(), solution.posterior);
  std::vector<double> costs;
  costs.reserve(open.size());
  for (const Measurement& candidate : open) costs.push_back(candidate.shape.ranks);
  longest_first(costs, jobs, {}, [&](std::size_t k, const auto& /*progress*/) {
    after[k] = foresee(platform, open[k], solution);
  });
  const auto best = std::ranges::max_element(after, {}, &fit::NormalEquations::information);
  Measurement& chosen = open[static_cast<std::size_t>(best - after.begin())];
  chosen.points.clear();
  return Advice{
      chosen, command_for(chosen),
      keys_narrowed(platform.tunables(), solution.posterior.deviations(), best->deviations())};
}

}  // namespace weft
