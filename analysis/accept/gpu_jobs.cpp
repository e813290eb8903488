#include "analysis/accept/gpu_jobs.hpp"

#include <fmt/core.h>

#include <set>
#include <span>

#include "scenarios/benchmark.hpp"
#include "scenarios/result.hpp"
#include "validation/contradictions.hpp"

namespace weft {
namespace {

constexpr double margin = 1.1;

using JobKind =
    std::tuple<std::string, int, int>;  // the benchmark, the nodes, and the GPUs of each

JobKind job_kind(const GpuJob& job) {
  return {job.benchmark, job.shape.nodes, job.shape.per_node};
}

}  // namespace

void judge_gpu_jobs(const Delivery& delivery, const Platform& platform, Acceptance& acceptance) {
  std::map<std::pair<JobKind, Bytes>, std::pair<double, double>> expectations;
  std::map<std::pair<JobKind, Bytes>, std::multiset<double>> times;  // that are possible
  std::vector<std::vector<GpuJob>> tables;
  // By cause: the first log, and how many have it.
  std::map<std::string, std::pair<std::string, int>> objections;
  const auto object = [&](const Location& where, const std::string& why) {
    if (!why.empty()) ++objections.try_emplace(why, where.text(), 0).first->second.second;
  };
  for (const auto& [where, facts] : delivery.gpu_facts)
    object(where, objection_to(facts, platform));
  for (const MeasuredTable& table : delivery.gpu_jobs) {
    const int nodes = table.launch.nodes.value_or(1);
    const int per_node = table.launch.per_node.value_or(1);
    GpuJob job{table.where.text(),
               table.benchmark,
               nodes == 1 ? table.facts.at("hosts") : "",
               {nodes, per_node, table.ranks.value_or(nodes * per_node),
                table.launch.map_by.value_or(MapBy::core)}};
    std::vector<GpuJob>& sizes = tables.emplace_back();
    for (const MeasuredPoint& point :
         std::span(table.points).last(std::min(nccl_sizes_judged, table.points.size()))) {
      const auto [known, is_new] = expectations.try_emplace({job_kind(job), point.size});
      if (is_new) {
        const Benchmark benchmark = Benchmark::load(job.benchmark, table.where);
        const Result result = benchmark.run(platform, job.shape, point.size, {}, nullptr, true);
        const double value = benchmark.figure(result);
        known->second = {
            value, std::max(value * margin, result.metrics.front().range.value_or(Range()).high)};
      }
      job.size = point.size;
      job.value = point.value;
      std::tie(job.expected, job.limit) = known->second;
      sizes.push_back(job);
      if (job.value >= quickest_nccl_share * job.expected) times[known->first].insert(job.value);
    }
    if (job.value < quickest_nccl_share * job.expected)
      object(table.where, "it is far quicker than the platform allows; check the platform");
  }
  for (const auto& [why, logs] : objections) {
    acceptance.fabric_faults.push_back(
        fmt::format("{}{}: {}.", logs.first,
                    logs.second > 1 ? fmt::format(" and {} more", logs.second - 1) : "", why));
  }
  // Of three or more, one that is quicker than all the rest sets no standard.
  const auto best_like = [&](const GpuJob& job) {
    const std::multiset<double>& all = times[{job_kind(job), job.size}];
    return all.empty() ? job.value : *std::next(all.begin(), all.size() > 2 ? 1 : 0);
  };
  for (std::vector<GpuJob>& sizes : tables) {
    for (GpuJob& job : sizes) {
      if (job.shape.nodes == 1) job.limit = std::min(job.limit, margin * best_like(job));
    }
    std::ranges::sort(sizes, {}, [](const GpuJob& job) { return job.value / job.limit; });
    const GpuJob& job = acceptance.gpu_jobs.emplace_back(sizes[sizes.size() / 2]);
    const double least = best_like(job);
    if (job.host.empty() || job.value <= margin * least ||
        std::ranges::count(acceptance.suspects, job.host, &Suspicion::name) > 0)
      continue;
    acceptance.suspects.push_back(
        {.kind = Suspicion::Kind::gpu_node,
         .name = job.host,
         .detail = fmt::format(
             "takes {:g} us for {} of {} on {} of its own GPUs, where another takes {:g} us",
             job.value, job.benchmark, to_text(job.size), job.shape.per_node, least)});
  }
}

}  // namespace weft
