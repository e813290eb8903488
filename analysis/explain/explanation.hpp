#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/back_pressure.hpp"
#include "analysis/explain/breakdown.hpp"

namespace weft {

/// What a run is judged by: one of its scenario's metrics, or else its time.
struct Figure {
  std::string name;  // "latency", "time"
  double value = 0;  // in `unit`
  std::string unit;  // "us", "MB/s", "s"
  bool is_rate = false;
  bool hung = false;
  bool killed = false;  // for want of memory; it counts as hung too

  /// "3.12 us"
  [[nodiscard]] std::string text() const;
  /// Rises with the time taken; infinite for a run that hung.
  [[nodiscard]] double cost() const;
};

/// What a run gained when it was repeated with one thing 10% better.
struct Gain {
  std::string name;  // "latency", "link_rate", "bus_rate", "message_rate", "core_speed", ...
  double saved = 0;  // a share of the time
};

/// The arguments of one call of `simulate`, and what to read from its result.
struct Subject {
  Platform platform;
  Scenario scenario;
  Point point;
  std::size_t draw = 0;    // which of the seeds
  std::size_t metric = 0;  // which of the scenario's

  [[nodiscard]] Subject with(const std::vector<Setting>& settings) const;
};

struct ExplainedRun {
  Subject subject;
  std::string label;  // "size=512"; empty for a lone run
  Figure figure;
  Breakdown breakdown;
  /// The figure as a time: itself, or for a rate the time that one message takes at it.
  Time basis;
  std::optional<double> measured;  // in the figure's unit
  std::vector<Gain> gains;
  std::vector<BackPressure> back_pressure;

  /// How much of `basis` falls to `part`.
  [[nodiscard]] Time time_in(PathPart part) const {
    return basis.scaled(breakdown.path().share(part));
  }
};

/// A repeat with one setting moved.
struct Experiment {
  std::string key;          // a platform key, or a key of the scenario
  std::string native_name;  // the library's name for it, or ""
  std::string from;
  std::string to;
  /// "KEY=VALUE" for each --set that repeats it.
  std::vector<std::string> settings;
  /// The same as the real library takes it, such as "btl_vader_eager_limit=8192"; or "".
  std::string native_setting;
  /// Why the setting matters, as a sentence.
  std::string mechanism;
  /// What a finding's two runs then gave; for a lone run, its figure before and after.
  Figure first;
  Figure second;
  /// The share that went away: of the difference, of a lone run's time, or of a model's misfit.
  double removed = 0;
};

/// A difference between two runs, and what is responsible.
struct Finding {
  enum class Kind : std::uint8_t { difference, step, dip, inversion, hang };

  Kind kind = Kind::difference;
  std::string key;  // what differs between the two
  /// Indices into Explanation::runs.
  std::size_t first = 0;
  std::size_t second = 0;
  /// What was seen, as a sentence.
  std::string observation;
  /// Absent if the model has no explanation.
  std::optional<Experiment> cause;
  /// The other settings that removed some of it, the most telling first.
  std::vector<Experiment> others;
  /// The keys that were moved to no effect.
  std::vector<std::string> ruled_out;
  /// Settings left untried, since the runs are long.
  std::size_t untried = 0;
  /// "KEY=VALUE" for a smaller job that shows it too. If any, all but `cause` were tried on that.
  std::vector<std::string> reduced_to;
  /// The whole account, in paragraphs of plain text.
  std::vector<std::string> account;
  /// Of the two runs, if the finding is about another metric than they are judged by.
  std::optional<std::array<Figure, 2>> figures;
  /// Whether back-pressure holds bystanders up in the slower run, and much less in the other.
  bool spreads = false;
  /// If the seed has a hand in it, a sentence that says so.
  std::string luck;
};

std::string_view name_of(Finding::Kind kind);

/// A workload under one eager limit.
struct EagerTrial {
  Bytes limit;
  double relative_time = 1;  // over that under the present limit
  Bytes buffer_memory;       // on the fullest node
  bool hangs = false;
  /// "KEY=VALUE" for each --set that gives it.
  std::vector<std::string> settings;
};

struct EagerAdvice {
  std::string key;
  std::string native_name;
  EagerTrial present;
  EagerTrial best;
  std::vector<EagerTrial> trials;  // by limit
  /// The recommendation, as a sentence or two.
  std::string text;
};

/// Why measurements differ from what their platform should give.
struct Diagnosis {
  double median_error = 0;
  double worst_error = 0;
  /// The single fault that explains the gap, if there is a gap and one does.
  std::optional<Experiment> fault;
  double median_error_with_fault = 0;
  /// Those that fit as well as `fault`.
  std::vector<Experiment> rivals;
  std::vector<std::string> account;
};

/// All that `weft explain` has to say about a scenario.
struct Explanation {
  std::string scenario;
  std::string about;
  /// The answer in a few sentences.
  std::vector<std::string> summary;
  std::vector<ExplainedRun> runs;
  std::vector<Finding> findings;
  /// For a lone run: the single changes that help, the most telling first.
  std::vector<Experiment> remedies;
  std::vector<EagerAdvice> eager_limits;  // one for each channel that was used
  std::optional<Diagnosis> diagnosis;

  /// The setting that matters most: the fault, or the first finding's cause, or the first remedy.
  [[nodiscard]] const Experiment* cause() const;
};

}  // namespace weft
