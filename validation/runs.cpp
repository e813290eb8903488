#include "validation/runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "validation/statistics.hpp"

namespace weft {
namespace {

/// A run that is typically this far from its fellows was probably not the same experiment.
constexpr double stray_error = 0.5;

int ceil_div(int whole, int part) {
  return (whole - 1) / part + 1;
}

/// The whole job that printed `table`, from whatever the flags and the table say of it.
JobShape job_from_flags(const MeasuredTable& table, const Launch& launch) {
  const std::optional<int> stated = table.job_ranks();
  std::optional<int> ranks = stated ? stated : launch.ranks;
  if (!ranks && launch.nodes && launch.per_node) {
    ranks = static_cast<int>(std::min<std::int64_t>(std::int64_t{*launch.nodes} * *launch.per_node,
                                                    MeasuredTable::most_ranks));
  }
  if (!ranks || (!launch.nodes && !launch.per_node)) {
    throw InputError(table.where,
                     fmt::format("the file does not say how the ranks of {} were placed; give "
                                 "--nodes and --per-node, or leave it out with --skip {}",
                                 table.label(), table.benchmark));
  }
  const int nodes = launch.nodes ? *launch.nodes : ceil_div(*ranks, *launch.per_node);
  const int per_node = launch.per_node.value_or(ceil_div(*ranks, nodes));
  if (*ranks > std::int64_t{nodes} * per_node) {
    throw InputError(table.where,
                     fmt::format("{} was run with {} ranks, which do not fit on --nodes {} "
                                 "--per-node {}",
                                 table.benchmark, *ranks, nodes, per_node));
  }
  return {nodes, per_node, *ranks, launch.map_by.value_or(MapBy::core)};
}

JobShape job_of(const MeasuredTable& table, const Launch& launch,
                std::vector<std::string>& notices) {
  const bool placed = launch.nodes || launch.per_node;
  if (table.job && !placed) {
    JobShape job = *table.job;
    job.map_by = launch.map_by.value_or(job.map_by);
    return job;
  }
  if (table.job_ranks() != 2) return job_from_flags(table, launch);

  // Flags for a larger job are meant for the other tables in the log.
  const bool one_node = launch.nodes ? launch.nodes == 1 : launch.per_node == 2;
  if (one_node) return {1, 2, 2, launch.map_by.value_or(MapBy::core)};
  if (!placed || launch.per_node.value_or(1) != 1) {
    notices.push_back(
        fmt::format("taking {} to have run between two nodes; if it ran within "
                    "one, give --nodes 1",
                    table.benchmark));
  }
  return {2, 1, 2, MapBy::core};
}

/// Where the first `ranks` ranks of `job` are: IMB runs on those, while the rest wait.
JobShape first_ranks(const JobShape& job, int ranks) {
  if (job.map_by == MapBy::node) {
    const int nodes = std::min(job.nodes, ranks);
    const int per_node = ceil_div(ranks, nodes);
    return {nodes, per_node, ranks, per_node == 1 ? MapBy::core : MapBy::node};
  }
  return {ceil_div(ranks, job.per_node), std::min(job.per_node, ranks), ranks, job.map_by};
}

bool is_stray(const MeasuredTable& run, const std::vector<MeasuredPoint>& combined) {
  std::vector<double> errors;
  for (const MeasuredPoint& point : run.points) {
    const auto found = std::ranges::lower_bound(combined, point.size, {}, &MeasuredPoint::size);
    if (found == combined.end() || found->size != point.size || point.value <= 0) continue;
    errors.push_back(relative_error(point.value, found->value));
  }
  return !errors.empty() && median(errors) > stray_error;
}

}  // namespace

std::vector<MeasuredPoint> usable_points(std::vector<MeasuredPoint> points) {
  std::erase_if(points, [](const MeasuredPoint& point) { return point.value <= 0; });
  points = combine_repeats(std::move(points));
  if (points.size() > 1 && points.front().size == 0_B) points.erase(points.begin());
  return points;
}

void take_repeats(const std::vector<MeasuredTable>& repeats, Measurement& measurement,
                  std::vector<std::string>& notices) {
  std::vector<MeasuredPoint> points;
  for (const MeasuredTable& run : repeats) {
    if (!run.caveat.empty()) {
      notices.push_back(fmt::format("{}: {} {}", run.where.file, run.benchmark, run.caveat));
    }
    points.insert(points.end(), run.points.begin(), run.points.end());
  }
  measurement.points = usable_points(std::move(points));
  for (const auto& [key, value] : repeats.front().parameters) {
    const bool open = std::ranges::count(measurement.parameters, key, &Setting::key) == 0;
    if (open && measurement.benchmark.has_parameter(key)) {
      measurement.parameters.push_back(
          {key, Yaml::scalar(std::to_string(value), measurement.where)});
    }
  }
  measurement.runs = static_cast<int>(repeats.size());
  const auto stray = std::ranges::find_if(
      repeats, [&](const MeasuredTable& run) { return is_stray(run, measurement.points); });
  if (stray == repeats.end()) return;
  notices.push_back(fmt::format(
      "{}: this run is far from the median of the {} runs of {}; if they were placed or set up "
      "differently, keep them in separate files and list each in a case",
      stray->where.text(), repeats.size(), measurement.label()));
}

std::vector<Measurement> measurements_from(const std::vector<MeasuredTable>& tables,
                                           const Launch& launch,
                                           std::vector<std::string>& notices) {
  std::vector<Measurement> measurements;
  std::vector<std::vector<MeasuredTable>> repeats;
  std::map<std::tuple<std::string, int, int, int, MapBy, std::map<std::string, int>>, std::size_t>
      index;
  for (const MeasuredTable& table : tables) {
    if (!Benchmark::is_builtin(table.benchmark)) {
      notices.push_back(fmt::format("{}: passing over {}, which Weft does not model",
                                    table.where.file, table.benchmark));
      continue;
    }
    const JobShape job = job_of(table, launch, notices);
    const JobShape shape = first_ranks(job, table.ranks.value_or(job.ranks));
    const auto [entry, is_new] = index.try_emplace(
        {table.benchmark, shape.nodes, shape.per_node, shape.ranks, shape.map_by, table.parameters},
        index.size());
    if (is_new) {
      measurements.push_back({.benchmark = Benchmark::load(table.benchmark, table.where),
                              .shape = shape,
                              .where = table.where});
      repeats.emplace_back();
    }
    repeats[entry->second].push_back(table);
  }
  for (std::size_t i = 0; i < repeats.size(); ++i)
    take_repeats(repeats[i], measurements[i], notices);
  std::erase_if(measurements, [](const Measurement& one) { return one.points.empty(); });
  return measurements;
}

}  // namespace weft
