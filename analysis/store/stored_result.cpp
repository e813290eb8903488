#include "analysis/store/stored_result.hpp"

#include <fmt/core.h>

#include "analysis/store/input_keys.hpp"
#include "analysis/store/stored_ranges.hpp"

namespace weft {

// clang-format off
WEFT_LIST_FIELDS(Location, file, line)
WEFT_LIST_FIELDS(ParameterValue, name, value, text, swept)
WEFT_LIST_FIELDS(Metric, name, value, unit, source, range)
WEFT_LIST_FIELDS(JobShape, nodes, per_node, ranks, map_by, cores)
WEFT_LIST_FIELDS(RequestCounts, posted, completed)
WEFT_LIST_FIELDS(NodeUse, cpu, cpu_in_hang, buffer_memory)
WEFT_LIST_FIELDS(LinkLoad, from, to, bytes, busy)
WEFT_LIST_FIELDS(UnmatchedMessages, from, to, tag, size, where, count, discarded)
WEFT_LIST_FIELDS(StuckThread, rank, thread, where, call, reason, waits_for, needs_buffering,
                 spinning)
WEFT_LIST_FIELDS(Hang, stuck, cycle, transport_faults, out_of_memory)
WEFT_LIST_FIELDS(Skipped, iterations, time, events)
WEFT_LIST_FIELDS(JobReport, hung, time, messages, bytes, sends, receives, peak_unexpected,
                 rnr_stalls, retransmissions, exit_time, events, skipped, nodes, busiest_links,
                 unmatched, notices, hang)
WEFT_LIST_FIELDS(Result, params, platform, shape, threads, report, metrics, measured, lacks_overlap,
                 range, circumstances)
// clang-format on

std::vector<Result> run_stored_sweep(const Scenario& scenario, const std::vector<Point>& points,
                                     const JobOptions& options, BatchRunner& runner,
                                     const ProgressReport& progress) {
  const std::vector<Platform> platforms = load_platforms(scenario, points);
  InputKeys keys;
  const auto naming_point = [&](std::size_t i, const auto& work) {
    try {
      return work();
    } catch (const InputError& error) {
      if (points.size() == 1) throw;
      throw InputError(fmt::format("{} (with {})", error.what(), points[i].text()));
    }
  };
  std::vector<Forecast> forecasts = forecast_each(points.size(), runner.jobs, [&](std::size_t i) {
    return forecast(platforms[i], scenario, points[i], options.seed);
  });
  std::vector<BatchTask> tasks(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    tasks[i].forecast = std::move(forecasts[i]);
    tasks[i].key = [&, i] {
      return naming_point(
          i, [&] { return keys.key(platforms[i], scenario, points[i], options.seed); });
    };
    tasks[i].run = [&, i](const ProgressReport& report) {
      JobOptions own = options;
      own.progress = report;
      return naming_point(i, [&] {
        return to_record(simulate(platforms[i], scenario, points[i], own, tasks[i].forecast));
      });
    };
  }
  std::vector<Result> results;
  for (const std::string& record : runner.run(tasks, progress)) {
    results.push_back(from_record<Result>(record));
  }
  return results;
}

}  // namespace weft
