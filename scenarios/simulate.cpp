#include "scenarios/simulate.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/mpi/unwaited.hpp"
#include "platforms/parameters/collective_rules.hpp"
#include "scenarios/layer.hpp"
#include "scenarios/metrics.hpp"
#include "scenarios/ranges/error_model.hpp"
#include "scenarios/shape.hpp"
#include "scenarios/supervisor.hpp"
#include "scenarios/survey.hpp"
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

/// The `computing` of a scenario on the nodes of `platform`.
Computing computing_of(const Definition& definition, const Platform& platform, Constants& constants,
                       Compiler& compiler) {
  const HostParams& here = platform.params().host;
  const int sharing = constants.shape().per_node * constants.threads();
  Computing computing(here, sharing);
  if (!definition.computing) return computing;
  const Fields& fields = *definition.computing;
  const Expression& share = fields.required("memory_bound");
  const double memory_bound = compiler.real(share, constants, "memory_bound").number();
  if (!(memory_bound >= 0 && memory_bound <= 1))
    share.refuse("'memory_bound' is a share, from 0 to 1");
  const Expression* count = fields.find("per_node");
  const int per_node = count == nullptr ? 0 : constants.integer(*count, "per_node", 0, rank_limit);
  Yaml name = fields.word("processor");
  if (const auto term = name ? constants.find(name.text()) : std::nullopt;
      term && term->type.is_word())
    name = Yaml::scalar(std::string(term->word), name.where());
  if (!name || same_word(name.text(), "same")) {
    if (per_node > 0) computing.rescale_from(here, per_node, memory_bound);
    return computing;
  }
  const Platform there = usual_node_of(name);
  const int most = std::min(there.cores_per_node(),
                            definition.trace ? definition.trace->trace->ranks() : rank_limit);
  computing.rescale_from(there.params().host, per_node > 0 ? per_node : most, memory_bound);
  return computing;
}

CoreSpeed core_speed(const Definition& definition, Constants& constants) {
  CoreSpeed speed{.factor = speed_parameter(definition, constants, "core_speed")};
  if (definition.trace->trace->counts_flops())
    speed.flop_rate = speed_parameter(definition, constants, "flop_rate");
  return speed;
}

/// Adds the notices about the platform and the shape.
JobReport run_workload(const Platform& platform, const JobShape& shape, Workload& workload,
                       const JobOptions& options, const Pulse& pulse) {
  const Platform sized = platform.for_job(shape.ranks);
  JobReport report = run_job(sized.params(), shape, workload, options, pulse);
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

/// A run that hangs keeps its report, which says more than a refusal could.
void check_collectives(const Interpreter& interpreter, JobReport& report) {
  const auto mismatch = interpreter.collectives().mismatch(!report.hung);
  if (!mismatch) return;
  const Location where = interpreter.locate(0, mismatch->line);
  if (!report.hung) throw InputError(where, mismatch->problem);
  report.notices.push_back(fmt::format("{}: {}", where.text(), mismatch->problem));
}

/// One point of a scenario, checked and compiled.
class PointRun {
 public:
  PointRun(const Platform& platform, const Scenario& scenario, const Point& point,
           JobOptions options)
      : scenario_(scenario),
        definition_(scenario.definition()),
        point_(point),
        platform_(platform.with(scenario.platform_settings(point))),
        options_(std::move(options)),
        compiler_(options_.seed),
        constants_(definition_, point, platform_, compiler_),
        result_{.platform = platform_.name(), .shape = constants_.shape()} {
    result_.threads = count_threads(definition_, constants_);
    check_requirements(definition_, constants_);
    if (definition_.layer) platform_ = platform_.on_layer(layer_of(*definition_.layer, constants_));
    result_.params = constants_.values();
    result_.measured = measured_figures(definition_, constants_, compiler_);
    const int rails = platform_.params().fabric.rails();
    for (const FaultDefinition& fault : definition_.faults) {
      if (!constants_.holds(fault.fields.find("if"))) continue;
      options_.faults.push_back(make_fault(fault, constants_, compiler_, rails));
    }
    if (definition_.trace) {
      check_trace_shape();
      speed_ = core_speed(definition_, constants_);
    } else {
      program_ = compile_program(definition_, constants_, compiler_);
      if (program_.gpu_line > 0) {
        check_gpus(platform_, std::min(result_.shape.per_node, result_.shape.ranks),
                   {definition_.document.where().file, program_.gpu_line});
      }
      for (const Instruction& step : program_.instructions) {
        if (!row_of(step.algorithm).in_switches) continue;
        if (const std::string why = why_no_sharp(platform_.params()); !why.empty())
          throw InputError({definition_.document.where().file, step.line}, why);
      }
    }
    program_.computing = speed_.computing =
        computing_of(definition_, platform_, constants_, compiler_);
    if (const std::optional<Expression>& factor = definition_.uncertainty) {
      doubt_ = std::log(compiler_.real(*factor, constants_, "uncertainty").number());
      if (!(doubt_ >= 0 && doubt_ < 10))
        factor->refuse("'uncertainty' is a factor of 1 or more, such as 1.3");
    }
  }

  [[nodiscard]] Forecast forecast() const {
    const int ranks = result_.shape.ranks;
    const Platform sized = platform_.for_job(ranks);
    const auto seen = std::make_shared<const Survey>(survey(sized.params()));
    Forecast forecast = forecast_from(*seen, sized.params(), ranks, result_.threads, is_watched());
    forecast.survey = seen;
    const std::string swept = point_.text();
    forecast.job = fmt::format("{} on {} rank{}{}", scenario_.name(), with_commas(ranks),
                               ranks == 1 ? "" : "s", swept.empty() ? "" : " (" + swept + ")");
    return forecast;
  }

  Result run(const Forecast& known) {
    Supervisor* const supervisor = options_.supervisor;
    if (supervisor != nullptr || options_.progress || options_.with_ranges)
      forecast_ = known.ranks > 0 && !is_watched() ? known : forecast();
    if (supervisor != nullptr) {
      supervisor->run(forecast_, [&] { carry_out(); });
    } else {
      carry_out();
    }
    if (const auto origin = constants_.find("recorded_on");
        origin && origin->type.is_word() && same_word(origin->word, "same") &&
        point_.find("nodes.processor") && !program_.computing.rescales()) {
      result_.report.notices.emplace_back(
          "computing takes as long on any processor until 'recorded_on' names the one that it was "
          "timed on, as in --set recorded_on=epyc-7763");
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_watched() const {
    return options_.observer != nullptr || !options_.faults.empty();
  }

  void check_trace_shape() const {
    const int ranks = definition_.trace->trace->ranks();
    if (result_.shape.ranks == ranks && result_.threads == 1) return;
    definition_.document.refuse(
        fmt::format("the trace has {} ranks of one thread, and cannot be "
                    "replayed with others; set only nodes or per_node",
                    ranks));
  }

  [[nodiscard]] Interpreter make_interpreter() const {
    return {program_,
            {result_.shape, platform_.params().host},
            result_.threads,
            options_.seed,
            definition_.document.where().file};
  }

  [[nodiscard]] Survey survey(const ClusterParams& cluster) const {
    const Placement placement(result_.shape, cluster.host);
    if (definition_.trace) {
      Replay replay(*definition_.trace->trace, speed_);
      return survey_calls(cluster, placement, replay, definition_.trace->summary.operations);
    }
    Interpreter interpreter = make_interpreter();
    return survey_program(cluster, placement, interpreter, program_);
  }

  /// Progress goes by the messages if it is known how many there will be, and else by the loop.
  [[nodiscard]] bool counts_messages() const {
    return forecast_.messages > 0 && !forecast_.may_be_slower;
  }

  void tell(double share) {
    if (options_.supervisor != nullptr) options_.supervisor->check();
    share_ = std::clamp(share, share_, 0.999);
    if (options_.progress && share_ > 0) options_.progress(share_);
  }

  /// `interpreter` is null for a trace.
  Pulse pulse_for(const Interpreter* interpreter) {
    return [this, interpreter, simulated = forecast_, skipped = std::int64_t{0},
            pulses = std::int64_t{0}](std::int64_t received) mutable {
      if (interpreter != nullptr && interpreter->skipped_messages() > skipped) {
        skipped = interpreter->skipped_messages();
        simulated = forecast_.after_skipping(received, skipped);
      }
      tell(counts_messages() ? simulated.share_done(received, ++pulses) : 0);
    };
  }

  /// Gives the run's time its range, and returns the factors of its communication.
  Range add_range(Time computing) {
    const JobReport& report = result_.report;
    Circumstances run = circumstances_of(platform_.for_job(result_.shape.ranks), *forecast_.survey,
                                         result_, computing);
    run.doubt = doubt_;
    run.follows_processor = program_.follows_processor || program_.computing.rescales();
    result_.circumstances = std::make_shared<const Circumstances>(run);
    const Range factors = communication_factors(run, report.time, report.bytes);
    result_.range = time_range(run, report.time, factors);
    return factors;
  }

  void replay_trace() {
    const CheckedTrace& trace = *definition_.trace;
    Replay replay(*trace.trace, speed_);
    JobReport& report = result_.report;
    report = run_workload(platform_, result_.shape, replay, options_, pulse_for(nullptr));
    // A recorded program may have freed a request in place of waiting for it.
    std::erase_if(report.notices,
                  [](const std::string& notice) { return notice.ends_with(unwaited_advice); });
    result_.lacks_overlap = lacks_overlap(trace.summary);
    if (std::string notice = left_out_notice(trace.summary); !notice.empty())
      report.notices.push_back(std::move(notice));
    if (report.hung) return;
    if (options_.with_ranges) add_range(replay.most_computing());
    result_.metrics = replay.metrics(report.time, result_.range);
  }

  void carry_out() {
    if (definition_.trace) return replay_trace();
    Interpreter interpreter = make_interpreter();
    // A mistake in a metric should not have to wait for the end of a long run.
    evaluate_metrics(definition_, constants_, compiler_, {program_, interpreter});
    interpreter.watch([&](double share) { tell(counts_messages() ? 0 : share); });
    interpreter.report_timers_to(options_.observer);
    JobReport& report = result_.report;
    report = run_workload(platform_, result_.shape, interpreter, options_, pulse_for(&interpreter));
    if (interpreter.would_have_skipped()) {
      // Observers have heard every iteration, but the result must be that of any other run.
      options_.observer = nullptr;
      options_.links = nullptr;
      return carry_out();
    }
    check_collectives(interpreter, report);
    for (const std::string& notice : compiler_.notices()) report.notices.push_back(notice);
    for (std::string& notice : constants_.unused_sweeps())
      report.notices.push_back(std::move(notice));
    if (report.hung) return;
    const Readings readings{program_, interpreter, &report};
    result_.metrics = evaluate_metrics(definition_, constants_, compiler_, readings);
    if (!options_.with_ranges) return;
    const Range factors = add_range(interpreter.most_computing());
    add_metric_ranges(definition_, constants_, compiler_, readings, *result_.circumstances, factors,
                      result_.metrics);
  }

  const Scenario& scenario_;
  const Definition& definition_;
  const Point& point_;
  Platform platform_;
  JobOptions options_;
  Compiler compiler_;
  Constants constants_;
  Result result_;
  Program program_;  // unless it is a trace
  CoreSpeed speed_;  // if it is
  Forecast forecast_;
  double doubt_ = 0;
  double share_ = 0;
};

}  // namespace

Result simulate(const Platform& platform, const Scenario& scenario, const Point& point,
                const JobOptions& options, const Forecast& known) {
  return PointRun(platform, scenario, point, options).run(known);
}

Forecast forecast(const Platform& platform, const Scenario& scenario, const Point& point,
                  std::uint64_t seed) {
  try {
    return PointRun(platform, scenario, point, {.seed = seed}).forecast();
  } catch (const InputError&) {
    return {};
  }
}

OrderSearch search_orders(const Platform& platform, const Scenario& scenario, const Point& point,
                          std::uint64_t seed, const OrderLimits& limits) {
  const Platform own = platform.with(scenario.platform_settings(point));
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

void for_each_point(const std::vector<Point>& points, const SweepOptions& options,
                    const std::function<Forecast(std::size_t)>& forecast_of,
                    const std::function<void(std::size_t, const JobOptions&)>& work) {
  // A lone run speaks for itself.
  const std::vector<Forecast> forecasts =
      points.size() == 1 ? std::vector<Forecast>(1)
                         : forecast_each(points.size(), options.jobs, forecast_of);
  if (options.job.supervisor != nullptr)
    options.job.supervisor->expect(forecasts, thread_count(options.jobs));
  longest_first(seconds_of(forecasts), options.jobs, options.progress,
                [&](std::size_t i, const ProgressReport& report) {
                  JobOptions job = options.job;
                  if (options.progress) job.progress = report;
                  try {
                    work(i, job);
                  } catch (const InputError& error) {
                    if (points.size() == 1) throw;
                    throw InputError(fmt::format("{} (with {})", error.what(), points[i].text()));
                  }
                });
}

std::vector<Result> run_sweep(const Scenario& scenario, const std::vector<Point>& points,
                              const SweepOptions& options) {
  return run_sweep(scenario, points, load_platforms(scenario, points), options);
}

std::vector<Result> run_sweep(const Scenario& scenario, const std::vector<Point>& points,
                              const std::vector<Platform>& platforms, const SweepOptions& options) {
  std::vector<Result> results(points.size());
  std::vector<Forecast> known(points.size());
  for_each_point(
      points, options,
      [&](std::size_t i) {
        return known[i] = forecast(platforms[i], scenario, points[i], options.job.seed);
      },
      [&](std::size_t i, const JobOptions& job) {
        results[i] = simulate(platforms[i], scenario, points[i], job, known[i]);
      });
  return results;
}

}  // namespace weft
