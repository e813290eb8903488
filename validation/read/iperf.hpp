#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/error.hpp"
#include "sim/units.hpp"

namespace weft::reading {

/// One run of iperf, from its text or its JSON.
struct IperfRun {
  /// A rate over a stretch of time.
  struct Row {
    enum class Kind : std::uint8_t { interval, sender, receiver };

    Kind kind = Kind::interval;
    std::string stream;    // "SUM" for all together
    bool is_back = false;  // the second direction of --bidir
    double seconds = 0;
    double rate = 0;  // MB/s
    std::optional<double> retransmits;
  };

  Location where;
  std::vector<Row> rows;
  std::optional<int> streams;
  std::optional<Bytes> write_size;
  std::optional<int> segment_size;
  std::string local, remote;
  std::string protocol;  // if it is not TCP
  bool is_paced = false;
  /// Why it did not finish, if so.
  std::string error;
};

/// From what -J prints, or the lines of --json-stream. Nothing if that is not whole.
std::optional<IperfRun> iperf_run_in(const std::vector<std::string>& documents);

}  // namespace weft::reading
