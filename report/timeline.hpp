#pragma once

#include <string>

#include "analysis/history.hpp"

namespace weft {

/// A trace in the JSON format that Perfetto and chrome://tracing read. A node is a process and a
/// thread a track, with a slice for each call, its core's work inside, and an arrow for each
/// message.
class Timeline {
 public:
  /// Adds a run, which starts at 0 like any other. `label` tells its nodes from theirs.
  void add(const History& history, const Result& result, const Placement& placement,
           const std::string& label);

  [[nodiscard]] std::string json() const;

 private:
  std::string events_;
  /// The first of each that is not yet used. Perfetto keeps process and thread 0 for the kernel.
  std::size_t process_ = 1;
  std::size_t track_ = 1;
  std::size_t arrow_ = 1;
};

}  // namespace weft
