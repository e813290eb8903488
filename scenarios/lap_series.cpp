#include "scenarios/lap_series.hpp"

#include <algorithm>

#include "sim/random.hpp"

namespace weft {

void LapSeries::add(std::int64_t lap, std::size_t thread, Time now, Time took) {
  const auto index = static_cast<std::size_t>(lap);
  if (index >= laps_.size()) laps_.resize(index + 1);
  laps_[index].first_end = std::min(laps_[index].first_end, now);
  laps_[index].end = std::max(laps_[index].end, now);
  laps_[index].checksum += scramble(scramble(thread) + static_cast<std::uint64_t>(took.count()));
}

void LapSeries::drop_before(std::int64_t lap) {
  laps_.erase(laps_.begin(), laps_.begin() + lap);
}

/// By the failure function of Knuth, Morris and Pratt: what is left beside the longest border.
std::int64_t LapSeries::period(std::int64_t count) const {
  const auto last = static_cast<std::size_t>(count);
  std::vector<std::size_t> border(last + 1);
  for (std::size_t lap = 2; lap <= last; ++lap) {
    const auto extends = [&](std::size_t length) {
      return laps_[length + 1].checksum == laps_[lap].checksum;
    };
    std::size_t length = border[lap - 1];
    while (length > 0 && !extends(length)) length = border[length];
    border[lap] = extends(length) ? length + 1 : 0;
  }
  return 2 * border[last] >= last ? static_cast<std::int64_t>(last - border[last]) : 0;
}

Time LapSeries::unevenness(std::int64_t count) const {
  const auto band = [&](Time Lap::*end) {
    const Time whole = at(count).*end - at(0).*end;
    Time earliest;
    Time latest;
    for (std::int64_t lap = 1; lap < count; ++lap) {
      const double share = static_cast<double>(lap) / static_cast<double>(count);
      const Time late = at(lap).*end - at(0).*end - whole.scaled(share);
      earliest = std::min(earliest, late);
      latest = std::max(latest, late);
    }
    return latest - earliest;
  };
  return std::max(band(&Lap::first_end), band(&Lap::end));
}

}  // namespace weft
