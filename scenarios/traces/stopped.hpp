#pragma once

#include <optional>
#include <string>

#include "scenarios/traces/trace.hpp"

namespace weft {

/// Where a rank was when its job was ended before MPI_Finalize.
struct Stop {
  /// In the rank's file. The lines after it are those of the call that had not returned.
  int line = 0;
  std::string function;  // "MPI_Send"; empty if the rank was computing
  bool polls = false;
  Time waited;
  /// In the program's source, or else in its binary; empty if that is not known.
  Location source;
  bool has_threads = false;
};

/// Such a recording has no end to replay. `weft check` catches this.
class StoppedRecording : public InputError {
 public:
  StoppedRecording(const Location& where, std::string path)
      : InputError(where,
                   "the program was stopped here, before MPI_Finalize, so it cannot be "
                   "replayed; weft check shows where each rank was"),
        folder(std::move(path)) {}

  std::string folder;
};

/// Reads each rank's calls up to its stop and, after that, the one that it was in.
class StoppedTrace : public Trace {
 public:
  /// Of one of its readers, from when it has come to the stop. Nothing if the rank had finished.
  [[nodiscard]] virtual const std::optional<Stop>& stop_of(const RankReader& reader) const = 0;
};

std::unique_ptr<StoppedTrace> open_stopped_recording(const std::string& folder);

}  // namespace weft
