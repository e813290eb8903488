#pragma once

#include "sim/units.hpp"

namespace weft {

// Each field is described where it is declared, in platforms/parameters/.

struct RdmaParams {
  Time latency;
  Time request_time;
  Time message_gap;
  Time read_time;
  Time fetch_time;
  Bytes inline_receive;
  Time scatter_time;
  Rate stream_rate;
  Rate inline_rate;
  Bytes mtu;
  Time register_call;
  Time register_page;
};

}  // namespace weft
