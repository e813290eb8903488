#pragma once

#include <cstdint>
#include <vector>

#include "sim/units.hpp"

namespace weft {

/// How a stretch of a loop's iterations went, over all threads. Lap 0 ends where it begins.
class LapSeries {
 public:
  /// `thread` has ended `lap` at `now`, and `took` so long over it.
  void add(std::int64_t lap, std::size_t thread, Time now, Time took);
  /// Makes `lap` the new lap 0.
  void drop_before(std::int64_t lap);
  void clear() { laps_.clear(); }

  /// When the last thread ended `lap`.
  [[nodiscard]] Time end_of(std::int64_t lap) const { return at(lap).end; }
  /// After how many of the first `count` laps every thread's times repeat to the picosecond; 0
  /// unless they are seen twice over.
  [[nodiscard]] std::int64_t period(std::int64_t count) const;
  /// How far from an even pace the first `count` laps end: the width of the band, for whichever is
  /// worse of the first thread to end each and the last.
  [[nodiscard]] Time unevenness(std::int64_t count) const;

 private:
  struct Lap {
    Time first_end = Time::never();
    Time end;
    std::uint64_t checksum = 0;
  };

  [[nodiscard]] const Lap& at(std::int64_t lap) const {
    return laps_[static_cast<std::size_t>(lap)];
  }

  std::vector<Lap> laps_;
};

}  // namespace weft
