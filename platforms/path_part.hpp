#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

/// The names into which a critical path is split.
enum class PathPart : std::uint8_t {
  compute,
  overhead,
  copy,
  reduction,
  registration,
  buffer_growth,
  memory,
  descheduled,
  adapter,
  bus,
  wire,
  queueing,
  back_off,
  handshake,
  flow_control,
};
inline constexpr std::size_t path_part_count = 15;

}  // namespace weft
