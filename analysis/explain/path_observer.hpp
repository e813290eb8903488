#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "analysis/explain/breakdown.hpp"
#include "models/mpi/job_observer.hpp"

namespace weft {

/// A stretch of simulated time.
struct Stretch {
  Time start;
  Time end;
};

/// Finds a run's critical path without storing the run: each trail holds its own totals, and only
/// the recent trails and those that end in the future are kept. If the path goes through one that
/// was dropped, there is no answer, but the same run under `again()` keeps just those.
class PathObserver : public JobObserver {
 public:
  /// How many trails are kept at first: a power of two.
  explicit PathObserver(std::size_t kept = std::size_t{1} << 17);

  /// For a repeat of the run that this one watched. With `stretches`, which are in order and apart,
  /// only the time inside them counts.
  [[nodiscard]] PathObserver again(const std::vector<Stretch>& stretches = {}) const;

  void starting(const EventQueue& events) override { clock_ = &events; }
  Trail extend(Trail trail, Delay delay, Time until) override;
  void finish(int rank, Trail trail) override;
  void posted(const Packet& packet, bool on_node, const Cpu& cpu) override;
  Trail arrived(const Packet& packet) override;

  /// That of the rank which ended last.
  [[nodiscard]] std::optional<CriticalPath> path() const;
  /// Its part after the mark, or after as soon as it could be noted.
  [[nodiscard]] std::optional<CriticalPath> path_since_mark() const;

 protected:
  /// Has each trail note its totals when it passes `when`. Only the first call counts.
  void mark(Time when) { mark_ = mark_ == Time::never() ? when : mark_; }

 private:
  struct Totals {
    CriticalPath path;
    Time until;
    std::uint32_t at_mark = 0;  // an index into `at_mark_`, from 1
    bool broken = false;
  };
  struct Kept {
    Totals totals;
    std::int64_t uses = 0;
  };
  struct Departure {
    Totals totals;
    bool on_node = false;
  };

  const Totals& look_up(Trail trail);
  /// A new trail, the newest, that starts as a copy of `trail`.
  Totals& branch(Trail trail);
  void evict(std::uint64_t serial);
  void widen();
  [[nodiscard]] Time counted_by(Time instant) const;

  std::vector<Totals> ring_;
  std::size_t capacity_;
  std::uint64_t newest_ = 0;
  std::uint64_t oldest_ = 1;

  const EventQueue* clock_ = nullptr;
  Time last_turn_;  // when the ring last came round
  std::unordered_map<std::uint64_t, Totals> lingering_;
  Totals outside_ring_;

  std::vector<std::uint64_t> missed_;
  std::size_t missed_when_widened_ = 0;
  std::vector<std::uint64_t> to_keep_;  // falling, once for each use
  std::unordered_map<std::uint64_t, Kept> kept_;

  Time mark_ = Time::never();
  std::vector<CriticalPath> at_mark_;
  std::vector<Stretch> stretches_;
  std::vector<Time> counted_before_;

  std::unordered_map<const Packet*, Departure> under_way_;
  std::array<Time, 2> quickest_trip_{Time::never(), Time::never()};  // by `on_node`
  Totals last_;
};

}  // namespace weft
