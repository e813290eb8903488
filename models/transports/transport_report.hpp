#pragma once

#include <string_view>
#include <vector>

#include "models/network/link_load.hpp"

namespace weft {

/// Ends a notice of what the seed decided. A mean over seeds leaves it off.
inline constexpr std::string_view try_other_seeds =
    ". They turn on which frame finds a buffer full, so this run is one draw; try other seeds";

/// What endpoints have to say once a run is over.
struct TransportReport {
  bool hung = false;                 // given, and set if the job was killed
  std::vector<Bytes> buffer_memory;  // by node
  std::int64_t rnr_stalls = 0;
  std::int64_t retransmissions = 0;
  Time exit_time;
  std::vector<LinkLoad> busiest_links;
  std::vector<std::string> notices;
  std::vector<std::string> faults;  // why messages cannot arrive
  bool out_of_memory = false;
};

}  // namespace weft
