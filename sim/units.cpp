#include "sim/units.hpp"

#include <fmt/core.h>

#include <cmath>
#include <initializer_list>

#include "sim/error.hpp"

namespace weft {
namespace {

/// Steps up through `units`, each a thousand times the last, while four figures allow.
std::string with_decimal_unit(double value, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= 999.95 && unit + 1 != units.end(); ++unit) value /= 1000;
  return std::abs(value) < 9999.5 ? fmt::format("{:.4g} {}", value, *unit)
                                  : fmt::format("{:.0f} {}", value, *unit);
}

}  // namespace

void refuse_time_past_limit() {
  throw InputError(
      "simulated time passes the limit of 10 days; shorten the run, or check the units of its "
      "durations and rates");
}

std::string to_text(Time time) {
  if (time == Time()) return "0 s";
  return with_decimal_unit(static_cast<double>(time.count()), {"ps", "ns", "us", "ms", "s"});
}

std::string to_text(Bytes size) {
  std::int64_t count = size.count();
  const char* unit = "B";
  for (const char* larger : {"KiB", "MiB", "GiB", "TiB"}) {
    if (count == 0 || count % 1024 != 0) break;
    count /= 1024;
    unit = larger;
  }
  return fmt::format("{} {}", count, unit);
}

std::string to_text(Rate rate) {
  return with_decimal_unit(rate.in_bytes_per_second(), {"B/s", "kB/s", "MB/s", "GB/s", "TB/s"});
}

}  // namespace weft
