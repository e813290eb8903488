#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/back_pressure.hpp"
#include "analysis/explain/breakdown.hpp"
#include "analysis/explain/diagnosis/hypothesis.hpp"

namespace weft {

/// What a run is judged by: one of its scenario's metrics, or else its time.
struct Figure {
  std::string name;  // "latency", "time"
  double value = 0;  // in `unit`
  std::string unit;  // "us", "MB/s", "s"
  bool is_rate = false;
  bool hung = false;
  bool killed = false;  // for want of memory; it counts as hung too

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

/// A run that has been taken apart.
struct ProfiledRun {
  Subject subject;
  /// As the job saw it, with every setting applied.
  Platform platform;
  std::string label;  // "size=512"; empty for a lone run
  Figure figure;
  Breakdown breakdown;
  /// The figure as a time: itself, or for a rate the time that one message takes at it.
  Time basis;
  std::optional<double> measured;  // in the figure's unit
  std::vector<Gain> gains;
  std::vector<BackPressure> back_pressure;

  [[nodiscard]] const Result& result() const { return breakdown.result; }
  [[nodiscard]] double cost() const { return figure.cost(); }
  /// What a repeat costs, in a unit that is the same on every machine.
  [[nodiscard]] double effort() const;
  [[nodiscard]] bool uses(bool on_node) const {
    return breakdown.largest_message(on_node).has_value();
  }
  /// How much of `basis` falls to `part`.
  [[nodiscard]] Time time_in(PathPart part) const {
    return basis.scaled(breakdown.path().share(part));
  }
  /// `figure`, with the measured value.
  [[nodiscard]] Figure measured_figure() const;
  /// The share of the run for which back-pressure holds up its worst victim.
  [[nodiscard]] double share_held() const;
};

using ProfiledRuns = std::vector<ProfiledRun>;

/// Why a setting matters.
struct Mechanism {
  /// With what `names` then holds.
  enum class Kind : std::uint8_t {
    declared,           // the key whose declaration tells
    set_by_job_size,    // the same
    declared_remedy,    // what the remedy's declaration tells
    algorithm_in_use,   // the algorithm, and the collective
    algorithm_changes,  // the collective; then the algorithm and the label of each run
    ranks_dealt_round_nodes,
    ranks_on_one_socket,
    ranks_across_sockets,
    pinned_buffers,
    path_shared_with_congestion,
    hypothesis,  // about a real cluster; what that is told with
  };

  Kind kind = Kind::declared;
  std::vector<std::string> names;
  Hypothesis hypothesis{};
};

/// A repeat with one setting moved.
struct Experiment {
  std::string key;          // a platform key, or a key of the scenario
  std::string native_name;  // the library's name for it, or ""
  std::string from;
  std::string to;
  /// The first has the new value; the others keep all else as it was.
  std::vector<Setting> settings;
  /// The same as the real library takes it, such as "btl_vader_eager_limit=8192"; or "".
  std::string native_setting;
  Mechanism mechanism;
  /// What a finding's two runs then gave; for a lone run, its figure before and after.
  Figure first;
  Figure second;
  /// The share that went away: of the difference, of a lone run's time, or of a model's misfit.
  double removed = 0;
};

/// Why is one run slower than another?
struct Question {
  enum class Kind : std::uint8_t { difference, step, dip, inversion, hang };

  Kind kind = Kind::difference;
  std::string key;  // in which they differ
  /// Indices of runs.
  std::size_t slow = 0;
  std::size_t reference = 0;
  /// For a step, dip or inversion: the slow run's cost over what was expected of it.
  double excess = 1;
  bool by_size = false;

  [[nodiscard]] std::size_t first() const { return std::min(slow, reference); }
  [[nodiscard]] std::size_t second() const { return std::max(slow, reference); }
};

std::string_view name_of(Question::Kind kind);

/// What came of moving one setting at a time.
struct Causes {
  /// Absent if the model has no explanation.
  std::optional<Experiment> best;
  /// The other settings that removed some of the difference, the most telling first.
  std::vector<Experiment> others;
  /// The keys that were moved to no effect.
  std::vector<std::string> ruled_out;
  /// Settings left untried, since the runs are long.
  std::size_t untried = 0;
  /// What makes a smaller job that shows it too. If any, all but `best` were tried on that.
  std::vector<Setting> reduced_to;
};

/// The seed's hand in a result.
struct Luck {
  std::vector<std::string> draws;  // from `random_draws`
  /// How many were tried; 0 if the runs are too long.
  std::size_t seeds = 0;
  /// With how many of them a finding shows.
  std::size_t shows = 0;
  /// The best and the worst that they give a lone run.
  std::array<Figure, 2> range;
};

/// The other slices of a sweep, each known by its settings, as in "per_node=4".
struct SweepExtent {
  /// Those that show the same, with its excess there.
  std::vector<std::pair<std::string, double>> present;
  std::vector<std::string> absent;
  /// Whether it is absent only because every run there loses time in the same way.
  bool all_suffer = false;
};

/// A difference between two runs, and what is responsible.
struct Finding {
  Question question;
  /// Judged by the metric that shows the difference, and with any diagnosed fault in place.
  ProfiledRun slow;
  ProfiledRun reference;
  /// Of the unexpected time.
  PartShares shares;
  Causes causes;
  /// False for a measured anomaly that the model lacks. `causes.others` then has any threshold
  /// that would give it.
  bool in_model = true;
  /// Whether back-pressure holds bystanders up in the slower run, and much less in the other.
  bool spreads = false;
  std::optional<Luck> luck;
  SweepExtent extent;
};

/// A metric that is no time or rate, and changes much while the runs' figure does not.
struct MetricChange {
  std::string name;
  std::string unit;
  /// Each a value, and the index of its run.
  std::pair<double, std::size_t> least;
  std::pair<double, std::size_t> most;
};

/// A workload under one eager limit.
struct EagerTrial {
  struct Run {
    double relative_time = 1;
    std::string label;
  };

  Bytes limit;
  double relative_time = 1;  // over that under the present limit
  Bytes buffer_memory;       // on the fullest node
  bool hangs = false;
  std::vector<Setting> settings;
  Run gains_most;
  /// Absent if none loses much.
  std::optional<Run> loses_most;
};

struct EagerAdvice {
  std::string key;
  std::string native_name;
  std::size_t runs = 0;  // that use its channel
  EagerTrial present;
  EagerTrial best;
  /// By limit. None if the runs are too long.
  std::vector<EagerTrial> trials;
};

/// How far measurements are from a platform's figures, relative.
struct Misfit {
  double median = 0;
  double worst = 0;
};

/// A hypothesis that brings the model nearer to the measurements.
struct PossibleCause {
  /// It has no settings if only the shape of a curve speaks for it.
  Experiment experiment;
  Misfit misfit;  // with it in place
  /// For each run: the settings that bring it about, and the figure then, if that was simulated.
  std::vector<std::vector<Setting>> settings;
  std::vector<std::optional<double>> figures;
  /// What gives the library the value that the platform expects, in its own words; or "".
  std::string undo;

  [[nodiscard]] Hypothesis hypothesis() const { return experiment.mechanism.hypothesis; }
};

/// Neighbouring points of one curve that are all slower, or all quicker, than is expected of a
/// sound machine.
struct Gap {
  enum class Shape : std::uint8_t {
    lone_point,  // the curve has no other
    short_messages,
    middle,
    long_messages,
    throughout,
    one_of_several,  // on its curve
  };

  Shape shape = Shape::throughout;
  /// Indices of runs.
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t worst = 0;
  double factor = 1;  // the measured time over the predicted, at the worst
  /// Whether it opens or closes within one step of the size.
  bool abrupt = false;
};

/// Something in a log, beside its figures, that speaks for a kind of cause.
struct Clue {
  std::string_view kind;
  std::string_view fact;
  std::string value;
  /// By how much it raises the odds. A library may warn of one path, and run well on another.
  double weight = 10;
};

/// Whether measurements are what their platform should give, and if not, why.
struct Diagnosis {
  enum class Verdict : std::uint8_t { healthy, fault, unexplained };

  static constexpr std::size_t most_causes = 4;

  Verdict verdict = Verdict::healthy;
  Misfit misfit;
  /// For each run, what a sound machine should show.
  std::vector<Range> expected;
  /// The furthest from what is expected first.
  std::vector<Gap> gaps;
  /// Of different kinds, in the order in which to rule them out.
  std::vector<PossibleCause> causes;
  std::size_t faults_tried = 0;
  /// Those for which the runs are too long.
  std::size_t faults_untried = 0;
  /// Whether a sound machine is about as likely to show this as a faulty one.
  bool may_be_sound = false;
  /// Why a log cannot be judged by this platform at all, or "".
  std::string objection;
  /// Whether every path that the runs take was calibrated.
  bool calibrated = false;
  /// A tool beneath MPI whose long messages are as quick as expected, where MPI's are not; or "".
  std::string sound_beneath;
  /// In us: a floor of NCCL's times, well above the model's, that was put down to launches; or 0.
  double launch_floor = 0;
  std::vector<Clue> clues;
  /// Of a TCP stream, if they are so many that frames are being lost; else 0.
  std::int64_t retransmits = 0;
  /// Those that calibration would give.
  std::vector<std::string> warnings;
};

std::string_view name_of(Diagnosis::Verdict verdict);

/// All that `weft explain` finds in a scenario, or in measurements.
struct Explanation {
  std::string scenario;
  std::string about;
  ProfiledRuns runs;
  std::vector<Finding> findings;
  /// Weaker anomalies, which were not looked into.
  std::size_t passed_over = 0;
  std::vector<MetricChange> other_metrics;
  /// For a lone run: the single changes that help, the most telling first; and its luck.
  std::vector<Experiment> remedies;
  std::optional<Luck> luck;
  std::vector<EagerAdvice> eager_limits;  // one for each channel that was used
  /// Only for measurements.
  std::optional<Diagnosis> diagnosis;

  /// The setting that matters most: the fault, or the first finding's cause, or the first remedy.
  [[nodiscard]] const Experiment* cause() const;
  [[nodiscard]] bool any_hang() const;
};

}  // namespace weft
