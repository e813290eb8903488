#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/breakdown.hpp"

namespace weft {

/// What a run is judged by: its scenario's first metric, or else its time.
struct Figure {
  std::string name;  // "latency", "time"
  double value = 0;  // in `unit`
  std::string unit;  // "us", "MB/s", "s"
  bool is_rate = false;

  /// "3.12 us"
  [[nodiscard]] std::string text() const;
};

/// What a run gained when it was repeated with one thing 10% better.
struct Gain {
  std::string name;  // "latency", "link_rate", "bus_rate", "message_rate", "core_speed", ...
  double saved = 0;  // a share of the time
};

struct ExplainedRun {
  std::string label;  // "size=512"; empty for a lone run
  Figure figure;
  Breakdown breakdown;
  std::vector<Gain> gains;
};

/// Two runs repeated with one setting moved.
struct Experiment {
  std::string key;          // a platform key, or a key of the scenario
  std::string native_name;  // the library's name for it, or ""
  std::string from;
  std::string to;
  /// Why the setting matters, as a sentence.
  std::string mechanism;
  Figure first;
  Figure second;
  /// The share of the difference that went away.
  double removed = 0;
};

/// A difference between two runs, and what is responsible.
struct Finding {
  enum class Kind : std::uint8_t { difference, step, dip, inversion };

  Kind kind = Kind::difference;
  std::string key;  // what differs between the two
  /// Indices into Explanation::runs.
  std::size_t first = 0;
  std::size_t second = 0;
  /// What was seen, as a sentence.
  std::string observation;
  /// Absent if the model has no explanation.
  std::optional<Experiment> cause;
  /// The other settings that were tried, the most telling first.
  std::vector<Experiment> others;
  /// The whole account, in paragraphs of plain text.
  std::vector<std::string> account;
};

std::string_view name_of(Finding::Kind kind);

/// A workload under one eager limit.
struct EagerTrial {
  Bytes limit;
  double relative_time = 1;  // over that under the present limit
  Bytes buffer_memory;       // on the fullest node
  bool hangs = false;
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

/// All that `weft explain` has to say about a scenario.
struct Explanation {
  std::string scenario;
  std::string about;
  /// The answer in a few sentences.
  std::vector<std::string> summary;
  std::vector<ExplainedRun> runs;
  std::vector<Finding> findings;
  std::vector<EagerAdvice> eager_limits;  // one for each channel that was used
};

}  // namespace weft
