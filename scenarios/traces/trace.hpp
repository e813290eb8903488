#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/mpi/operation.hpp"
#include "scenarios/computing.hpp"

namespace weft {

class Lines;

/// The cores on which a trace is replayed.
struct CoreSpeed {
  double factor = 1;       // 2 halves every stretch of computing
  double flop_rate = 1e9;  // a second, for a trace that counts work and not time
  Computing computing;

  /// How long work takes that took `nanoseconds`. Refuses, at `source`, a time past the limit.
  [[nodiscard]] Time time_for(double nanoseconds, const Lines& source) const;
};

/// What the ranks of a trace say of themselves, added up.
struct TraceSummary {
  std::int64_t calls = 0;
  std::int64_t operations = 0;  // that the replay makes, computing included
  /// Of a recorded run: the longest rank, and the mean time inside MPI.
  Time time;
  Time mpi_time;
  /// The least share of its time for which any rank had a core.
  double least_cpu_share = 1;
  /// The real run's calls, by function and by the power of two that their longest message is at
  /// most.
  struct Spent {
    double count = 0;
    double bytes = 0;
    double seconds = 0;

    void add(const Spent& more) {
      *this = {count + more.count, bytes + more.bytes, seconds + more.seconds};
    }
  };
  std::map<std::pair<std::string, std::int64_t>, Spent> spent;
  /// How often each thing happened that the replay leaves out.
  std::map<std::string, std::int64_t> left_out;

  /// Whether a rank's waits for a core would pass for a good part of its computing.
  [[nodiscard]] bool shared_cores() const { return least_cpu_share < 0.8; }
};

/// One rank's calls, read as they are asked for.
class RankReader : public StepSource {
 public:
  /// After the last call.
  virtual void add_to(TraceSummary& /*summary*/) const {}
};

/// The files of one run, in any of the formats. Safe to share between threads.
class Trace {
 public:
  virtual ~Trace() = default;

  [[nodiscard]] virtual int ranks() const = 0;
  [[nodiscard]] virtual std::string file(int rank) const = 0;
  [[nodiscard]] virtual std::unique_ptr<RankReader> read(int rank, CoreSpeed speed) const = 0;

  /// Whether it gives computing in flops.
  [[nodiscard]] virtual bool counts_flops() const { return false; }
  /// Whether it can tell by itself that no line is lost. A message that nobody receives is then the
  /// program's doing, and no sign of damage.
  [[nodiscard]] virtual bool knows_its_length() const { return false; }
  /// The likely cause of ranks that disagree.
  [[nodiscard]] virtual const char* why_inconsistent() const = 0;
};

/// A trace that has been read through once, and found whole and consistent.
struct CheckedTrace {
  std::unique_ptr<const Trace> trace;
  TraceSummary summary;

  /// Those that hold its calls, each once.
  [[nodiscard]] std::vector<std::string> files() const;
};

/// The reader of one format. trace.cpp lists them.
struct TraceFormat {
  std::string_view name;       // as what a user can name, for messages
  std::string_view extension;  // in lower case
  /// For a file that has no format's extension, and is at its first line. May be null.
  bool (*recognises)(Lines& lines) = nullptr;
  /// Unchecked.
  std::unique_ptr<Trace> (*read)(const std::string& path, const Location& named_at) = nullptr;
};

/// Whether `path` is a folder, or a file that is named or starts like a trace.
bool is_trace(const std::string& path);

/// Refuses a truncated or inconsistent trace, with the file and line.
CheckedTrace load_trace(const std::string& path, const Location& named_at);

}  // namespace weft
