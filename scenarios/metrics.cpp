#include "scenarios/metrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/suggest.hpp"
#include "scenarios/ranges/error_model.hpp"

namespace weft {
namespace {

/// The constants, with the timers and totals of a run.
class MetricScope : public Scope {
 public:
  MetricScope(Constants& constants, Compiler& compiler, const Readings& readings)
      : constants_(constants), compiler_(compiler), readings_(readings) {}

  /// Whether a stand-in was given for a timer that never ran.
  [[nodiscard]] bool is_incomplete() const { return incomplete_ || readings_.report == nullptr; }

  std::optional<Term> find(const std::string& name) override {
    if (auto term = constants_.find(name)) return term;
    const JobReport* report = readings_.report;
    if (name == "time") return of_job(report != nullptr ? report->time : Time(), std::nullopt);
    if (name == "messages") return compiler_.constant(report != nullptr ? report->messages : 0);
    if (name == "bytes") return compiler_.constant(report != nullptr ? report->bytes.count() : 0);
    if (name == "cores_per_node") return compiler_.constant(readings_.interpreter.cores_per_node());
    if (!readings_.program.timer_slots.contains(name)) return std::nullopt;
    throw InputError(where_,
                     fmt::format("each rank has its own timer '{0}'; write mean({0}), max({0}), "
                                 "min({0}) or elapsed({0}, RANK)",
                                 name));
  }

  [[nodiscard]] std::vector<std::string_view> names() const override {
    std::vector<std::string_view> names = constants_.names();
    names.insert(names.end(), {"time", "messages", "bytes", "cores_per_node"});
    return names;
  }

  std::optional<Term> call(const Syntax& call, const Expression& source) override {
    const std::size_t arguments = call.operands.size();
    if (call.text == "elapsed") {
      if (arguments != 2) source.refuse("write 'elapsed' as elapsed(TIMER, RANK)");
      return of_rank(timer(call.operands[0], source), call.operands[1], source);
    }
    if (arguments == 1 && call.text == "span") {
      const int slot = timer(call.operands[0], source);
      const auto span = readings_.interpreter.span(slot);
      return span ? of_job(*span, slot) : stand_in();
    }
    if (arguments != 1 || (call.text != "mean" && call.text != "max" && call.text != "min"))
      return std::nullopt;
    return over_threads(timer(call.operands[0], source), call.text);
  }

  Term compile(const Expression& expression) {
    where_ = expression.where();
    return compiler_.compile(expression, *this);
  }

 private:
  static double ticks(Time time) { return static_cast<double>(time.count()); }
  Term duration(double ticks) { return compiler_.constant(ticks, 1); }

  /// A time that waits for whichever thread computes longest, within a timer or in all.
  Term of_job(Time time, std::optional<int> slot) {
    if (readings_.run == nullptr) return duration(ticks(time));
    const Time computing = readings_.interpreter.most_computing(slot);
    return duration(range_end(*readings_.run, ticks(time), ticks(computing), readings_.stretch));
  }

  [[nodiscard]] double of_thread(Time elapsed, int slot, int rank, int thread) const {
    if (readings_.run == nullptr) return ticks(elapsed);
    const Time computing = readings_.interpreter.computing(slot, rank, thread);
    return range_end(*readings_.run, ticks(elapsed), ticks(computing), readings_.stretch);
  }

  Term stand_in() {
    incomplete_ = true;
    return duration(ticks(1_us));
  }

  [[nodiscard]] int timer(const Syntax& name, const Expression& source) const {
    const auto& timers = readings_.program.timer_slots;
    const auto found = timers.find(name.text);
    if (name.kind == Syntax::Kind::name && found != timers.end()) return found->second;
    std::vector<std::string_view> known;
    known.reserve(timers.size());
    for (const auto& timer : timers) known.emplace_back(timer.first);
    source.refuse(fmt::format("'{}' is not a timer; {}", name.text,
                              known.empty() ? "add a 'time' step" : suggest(name.text, known)));
  }

  Term of_rank(int slot, const Syntax& which, const Expression& source) {
    const Term term = compiler_.compile(which, source, constants_);
    const Slot rank = (*term.code)(nullptr);
    const int ranks = readings_.interpreter.ranks();
    if (!term.type.is_integer() || rank < 0 || rank >= ranks) {
      source.refuse(fmt::format("'elapsed' needs a rank from 0 to {}", ranks - 1));
    }
    const auto elapsed = readings_.interpreter.elapsed(slot, static_cast<int>(rank), 0);
    return elapsed ? duration(of_thread(*elapsed, slot, static_cast<int>(rank), 0)) : stand_in();
  }

  Term over_threads(int slot, const std::string& statistic) {
    const Interpreter& interpreter = readings_.interpreter;
    double sum = 0;
    double count = 0;
    double least = HUGE_VAL;
    Time most;
    for (int rank = 0; rank < interpreter.ranks(); ++rank) {
      for (int thread = 0; thread < interpreter.threads(); ++thread) {
        const auto elapsed = interpreter.elapsed(slot, rank, thread);
        if (!elapsed) continue;
        const double own = of_thread(*elapsed, slot, rank, thread);
        sum += own;
        ++count;
        least = std::min(least, own);
        most = std::max(most, *elapsed);
      }
    }
    if (count == 0) return stand_in();
    if (statistic == "max") return of_job(most, slot);
    return duration(statistic == "mean" ? sum / count : least);
  }

  Constants& constants_;
  Compiler& compiler_;
  const Readings& readings_;
  Location where_;
  bool incomplete_ = false;
};

void check_unit(const Term& term, const Expression& source, const MetricDefinition& metric) {
  if (!term.type.is_word() && term.type.time_power == metric.time_power) return;
  source.refuse(fmt::format("this is {}, but '{}' {}", term.type.text(), metric.name,
                            metric.unit.empty()
                                ? "has no unit; add one, such as 'unit: us'"
                                : fmt::format("is in {}; check the units", metric.unit)));
}

/// A run's first messages are slower than its timed ones, so what holds for the whole run is not
/// enough to keep a metric within the links' rate. A figure that is past a limit is not subject to
/// it.
void keep_within_links(const MetricDefinition& metric, const Circumstances& run, double value,
                       Range& range) {
  if (metric.time_power > 0) {
    const double least = static_cast<double>(run.longest_message.count()) / metric.scale;
    if (value >= least) range.low = std::max(range.low, least);
  } else if (const auto unit = find_unit(metric.unit); unit && unit->dimension == Dimension::rate) {
    const double most = run.most_bytes_a_second / unit->factor;
    if (value <= most) range.high = std::min(range.high, most);
  }
}

}  // namespace

std::vector<Metric> evaluate_metrics(const Definition& definition, Constants& constants,
                                     Compiler& compiler, const Readings& readings) {
  std::vector<Metric> metrics;
  for (const MetricDefinition& metric : definition.metrics) {
    MetricScope scope(constants, compiler, readings);
    const Term term = scope.compile(metric.value);
    check_unit(term, metric.value, metric);
    if (!scope.is_incomplete())
      metrics.push_back({metric.name, term.number() / metric.scale, metric.unit});
  }
  return metrics;
}

void add_metric_ranges(const Definition& definition, Constants& constants, Compiler& compiler,
                       Readings readings, const Circumstances& run, const Range& factors,
                       std::vector<Metric>& metrics) {
  readings.run = &run;
  for (const MetricDefinition& metric : definition.metrics) {
    const auto figure = std::ranges::find(metrics, metric.name, &Metric::name);
    if (figure == metrics.end() || metric.time_power == 0) continue;
    Range range{figure->value, figure->value};
    for (const double factor : {factors.low, factors.high}) {
      readings.stretch = factor;
      const double end =
          MetricScope(constants, compiler, readings).compile(metric.value).number() / metric.scale;
      range = {std::min(range.low, end), std::max(range.high, end)};
    }
    keep_within_links(metric, run, figure->value, range);
    figure->range = range;
  }
}

std::vector<Metric> measured_figures(const Definition& definition, Constants& constants,
                                     Compiler& compiler) {
  std::vector<Metric> figures;
  for (const Fields& entry : definition.measured) {
    if (!constants.holds(entry.find("if"))) continue;
    const Yaml source = entry.word("source");
    const auto add = [&](const MetricDefinition& metric, const Expression& figure) {
      const Term term = compiler.compile(figure, constants);
      check_unit(term, figure, metric);
      figures.push_back(
          {metric.name, term.number() / metric.scale, metric.unit, source ? source.text() : ""});
    };
    if (const Expression* time = entry.find("time"))
      add({"time", *time, "s", 1, picoseconds_a_second}, *time);
    for (const MetricDefinition& metric : definition.metrics) {
      if (const Expression* figure = entry.find(metric.name)) add(metric, *figure);
    }
  }
  return figures;
}

}  // namespace weft
