#include "scenarios/simulate.hpp"

#include <fmt/core.h>

#include <atomic>
#include <utility>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/mpi/unwaited.hpp"
#include "scenarios/metrics.hpp"
#include "scenarios/shape.hpp"
#include "scenarios/traces/replay.hpp"
#include "sim/parallel.hpp"

namespace weft {
namespace {

void check_requirements(const Definition& definition, Constants& constants) {
  for (const Fields& requirement : definition.requirements) {
    const Expression& condition = requirement.required("that");
    if (constants.holds(&condition)) continue;
    const Yaml message = requirement.word("message");
    const JobShape& shape = constants.shape();
    throw InputError(
        condition.where(),
        fmt::format("{} (this job has nodes={}, per_node={}, ranks={})",
                    message ? message.text() : "the scenario requires that " + condition.text(),
                    shape.nodes, shape.per_node, shape.ranks));
  }
}

Fault make_fault(const FaultDefinition& definition, Constants& constants, Compiler& compiler,
                 int ports) {
  const Fields& fields = definition.fields;
  const auto below = [&](std::string_view field, int count) {
    const Expression* value = fields.find(field);
    return value == nullptr ? 0 : constants.integer(*value, field, 0, count - 1);
  };
  const auto duration = [&](std::string_view field, Time fallback) {
    const Expression* value = fields.find(field);
    return value == nullptr
               ? fallback
               : as_duration(compiler.duration(*value, constants, field).number(), *value);
  };
  const JobShape& shape = constants.shape();
  return {.kind = definition.kind,
          .at = duration("at", Time()),
          .duration = duration("duration", Time::never()),
          .rank = below("rank", shape.ranks),
          .peer = below("peer", shape.ranks),
          .node = below("node", shape.nodes),
          .port = below("port", ports),
          .line = fields.where().line};
}

/// Why a fault cannot strike on this cluster; "" if it can.
std::string why_harmless(const Fault& fault, const ClusterParams& cluster) {
  if (fault.kind == FaultKind::paused_rank || fault.kind == FaultKind::link_down) return "";
  const auto strikes = [&](const TransportModel& model) {
    return std::ranges::count(model.faults, fault.kind) > 0;
  };
  if (!strikes(*cluster.transport)) return "it needs " + join(transports_that(strikes), " or ");
  if (fault.kind == FaultKind::lost_credit && cluster.verbs.srq > 0 && cluster.verbs.window == 0) {
    return "a shared receive queue needs no credits; set mpi.srq.size=0";
  }
  return "";
}

int count_threads(const Definition& definition, Constants& constants) {
  const int threads = constants.threads();
  if (std::int64_t{threads} * constants.shape().ranks <= rank_limit) return threads;
  definition.document.refuse(fmt::format("{} ranks of {} threads pass the limit of {} threads",
                                         constants.shape().ranks, threads, rank_limit));
}

double speed_parameter(const Definition& definition, Constants& constants,
                       const std::string& name) {
  const Term term = constants.find(name).value_or(Term());
  if (term.type.is_word() || term.type.time_power != 0 || !(term.number() > 0)) {
    definition.document.refuse(fmt::format("'{}' must be a plain number above 0", name));
  }
  return term.number();
}

CoreSpeed core_speed(const Definition& definition, Constants& constants) {
  CoreSpeed speed{.factor = speed_parameter(definition, constants, "core_speed")};
  if (definition.trace->trace->counts_flops())
    speed.flop_rate = speed_parameter(definition, constants, "flop_rate");
  return speed;
}

void replay_trace(const Platform& platform, const Definition& definition, Constants& constants,
                  const JobOptions& options, Result& result) {
  const Trace& trace = *definition.trace->trace;
  if (result.shape.ranks != trace.ranks() || result.threads != 1) {
    definition.document.refuse(
        fmt::format("the trace has {} ranks of one thread, and cannot be "
                    "replayed with others; set only nodes or per_node",
                    trace.ranks()));
  }
  Replay replay(trace, core_speed(definition, constants));
  result.report = run_workload(platform, result.shape, replay, options);
  // A recorded program may have freed a request in place of waiting for it.
  std::erase_if(result.report.notices,
                [](const std::string& notice) { return notice.ends_with(unwaited_advice); });
  if (!result.report.hung) result.metrics = replay.metrics();
  result.lacks_overlap = lacks_overlap(definition.trace->summary);
  if (std::string notice = left_out_notice(definition.trace->summary); !notice.empty()) {
    result.report.notices.push_back(std::move(notice));
  }
}

/// A run that hangs keeps its report, which says more than a refusal could.
void check_collectives(const Interpreter& interpreter, JobReport& report) {
  const auto mismatch = interpreter.collectives().mismatch(!report.hung);
  if (!mismatch) return;
  const Location where = interpreter.locate(0, mismatch->line);
  if (!report.hung) throw InputError(where, mismatch->problem);
  report.notices.push_back(fmt::format("{}: {}", where.text(), mismatch->problem));
}

Result run_point(const Platform& platform, const Definition& definition, const Point& point,
                 JobOptions options, const ProgressReport& progress) {
  Compiler compiler(options.seed);
  Constants constants(definition, point, platform, compiler);
  Result result{.platform = platform.name(), .shape = constants.shape()};
  result.threads = count_threads(definition, constants);
  check_requirements(definition, constants);
  result.params = constants.values();
  result.measured = measured_figures(definition, constants, compiler);
  const ClusterParams& cluster = platform.params();
  for (const FaultDefinition& fault : definition.faults) {
    if (!constants.holds(fault.fields.find("if"))) continue;
    options.faults.push_back(make_fault(fault, constants, compiler, cluster.fabric.rails()));
  }
  if (definition.trace) {
    replay_trace(platform, definition, constants, options, result);
    return result;
  }
  const Program program = compile_program(definition, constants, compiler);
  Interpreter interpreter(program, {result.shape, cluster.host}, result.threads, options.seed,
                          definition.document.where().file);
  // A mistake in a metric should not have to wait for the end of a long run.
  evaluate_metrics(definition, constants, compiler, {program, interpreter});
  interpreter.watch(progress);
  interpreter.report_timers_to(options.observer);
  result.report = run_workload(platform, result.shape, interpreter, options);
  check_collectives(interpreter, result.report);
  for (const std::string& notice : compiler.notices()) result.report.notices.push_back(notice);
  for (std::string& notice : constants.unused_sweeps())
    result.report.notices.push_back(std::move(notice));
  if (!result.report.hung) {
    result.metrics =
        evaluate_metrics(definition, constants, compiler, {program, interpreter, &result.report});
  }
  return result;
}

}  // namespace

Result simulate(const Platform& platform, const Scenario& scenario, const Point& point,
                const JobOptions& options, const ProgressReport& progress) {
  const std::vector<Setting> settings = scenario.platform_settings(point);
  return run_point(settings.empty() ? platform : platform.with(settings), scenario.definition(),
                   point, options, progress);
}

OrderSearch search_orders(const Platform& platform, const Scenario& scenario, const Point& point,
                          std::uint64_t seed, const OrderLimits& limits) {
  const std::vector<Setting> settings = scenario.platform_settings(point);
  const Platform own = settings.empty() ? platform : platform.with(settings);
  const Definition& definition = scenario.definition();
  Compiler compiler(seed);
  Constants constants(definition, point, own, compiler);
  check_requirements(definition, constants);
  const JobShape& shape = constants.shape();
  if (definition.trace) {
    return search_orders(Replay(*definition.trace->trace, core_speed(definition, constants)),
                         shape.ranks, seed, limits);
  }
  const Program program = compile_program(definition, constants, compiler);
  const Interpreter interpreter(program, {shape, own.params().host},
                                count_threads(definition, constants), seed,
                                definition.document.where().file);
  return search_orders(interpreter, shape.ranks, seed, limits);
}

JobReport run_workload(const Platform& platform, const JobShape& shape, Workload& workload,
                       const JobOptions& options) {
  const Platform sized = platform.for_job(shape.ranks);
  JobReport report = run_job(sized.params(), shape, workload, options);
  std::vector<std::string> notices = platform.notices();
  if (const auto crowding = crowding_notice(shape, workload.threads(), platform))
    notices.push_back(*crowding);
  for (const Fault& fault : options.faults) {
    if (const std::string reason = why_harmless(fault, sized.params()); !reason.empty()) {
      notices.push_back(
          fmt::format("the fault on line {} can stop nothing: {}", fault.line, reason));
    }
  }
  report.notices.insert(report.notices.begin(), notices.begin(), notices.end());
  return report;
}

std::vector<Platform> load_platforms(const Scenario& scenario, const std::vector<Point>& points) {
  // Points share the very YAML value that names their platform, so its address identifies it.
  std::map<const Location*, Platform> loaded;
  std::vector<Platform> platforms;
  platforms.reserve(points.size());
  for (const Point& point : points) {
    const Yaml reference = scenario.platform(point);
    auto found = loaded.find(&reference.where());
    if (found == loaded.end())
      found = loaded.emplace(&reference.where(), Platform::load(reference)).first;
    platforms.push_back(found->second);
  }
  return platforms;
}

void for_each_point(const std::vector<Point>& points, int jobs, const ProgressReport& progress,
                    const std::function<void(std::size_t, const ProgressReport&)>& work) {
  std::atomic<double> total = 0;
  parallel_for(points.size(), jobs, [&](std::size_t i) {
    double done = 0;
    const ProgressReport report = [&](double share) {
      const double gain = share - std::exchange(done, share);
      if (progress) progress((total += gain) / static_cast<double>(points.size()));
    };
    try {
      work(i, report);
    } catch (const InputError& error) {
      if (points.size() == 1) throw;
      throw InputError(fmt::format("{} (with {})", error.what(), points[i].text()));
    }
    report(1);
  });
}

std::vector<Result> run_sweep(const Scenario& scenario, const std::vector<Point>& points,
                              const SweepOptions& options) {
  const std::vector<Platform> platforms = load_platforms(scenario, points);
  std::vector<Result> results(points.size());
  for_each_point(points, options.jobs, options.progress,
                 [&](std::size_t i, const ProgressReport& progress) {
                   results[i] = simulate(platforms[i], scenario, points[i], options.job, progress);
                 });
  return results;
}

}  // namespace weft
