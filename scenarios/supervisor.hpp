#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "scenarios/forecast.hpp"

namespace weft {

/// A run that cannot fit (exit status 2). It is no InputError, since searches pass over those, and
/// their answers would then depend on the computer.
class TooLarge : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A run that was started, and did not fit (exit status 4).
class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The memory that a process may have.
struct MemoryLimit {
  Bytes most;
  Bytes free;          // what others leave of it
  std::string source;  // "this machine has", to come before the figure
};

/// Keeps the runs of a command within memory, and says beforehand what long ones will cost. Safe to
/// share between threads.
class Supervisor {
 public:
  /// What it needs of the computer. Any of the functions may be empty.
  struct Host {
    MemoryLimit memory;
    std::function<void(const std::string&)> say;
    /// Asked often, from any thread.
    std::function<bool()> is_nearly_full;
    /// Hands freed memory back to the system.
    std::function<void()> trim;
    /// Work that should take longer is refused; 0 for no limit.
    double most_seconds = 0;
    /// Ends a refusal, to say where else the work could be done.
    std::string elsewhere;
  };

  explicit Supervisor(Host host) : host_(std::move(host)) {}

  /// Before a batch starts on so many threads. Throws TooLarge if one of its runs cannot fit.
  /// `sequel` is a sentence on any work that will follow, for the announcement.
  void expect(const std::vector<Forecast>& runs, int threads, const std::string& sequel = "");
  /// Calls `work` once the runs under way leave it room, or none is left. Throws TooLarge, or
  /// OutOfMemory in place of std::bad_alloc.
  void run(const Forecast& forecast, const std::function<void()>& work);
  /// From inside a run: throws std::bad_alloc before the system would kill the process.
  void check() const;

 private:
  void vet(const std::vector<Forecast>& runs) const;
  /// With `mutex_` held.
  void announce(const std::vector<Forecast>& runs, int threads, const std::string& sequel);
  [[nodiscard]] std::string what_would_fit(const Forecast& run) const;

  Host host_;
  std::mutex mutex_;
  std::condition_variable room_;
  Bytes held_;
  int running_ = 0;
  double longest_announced_ = 0;
};

/// To two figures: "40 s", "12 min", "3.5 h".
std::string rough_duration(double seconds);

}  // namespace weft
