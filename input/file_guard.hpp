#pragma once

#include <functional>
#include <string>

#include "sim/error.hpp"

namespace weft {

/// While one lives, no output may replace a file that has been read, under whatever name, and no
/// two outputs may share a file. Either is an InputError, from whichever call below comes second,
/// so an output that is claimed at the start is refused as soon as the input is opened.
/// It watches the whole process, so that no reader can be left out by mistake.
class FileGuard {
 public:
  /// Runs a write so that nothing interrupts it, which would leave its temporary file behind.
  using Shield = void (*)(const std::function<void()>& write);

  /// With `force`, outputs may replace inputs.
  FileGuard(bool force, Shield shield);
  FileGuard(const FileGuard&) = delete;
  FileGuard& operator=(const FileGuard&) = delete;
  ~FileGuard();
};

// Each is safe from any thread, and guards nothing without a guard.

/// `read_text` calls this; other readers must.
void note_input(const std::string& path);
/// Announces an output, once, before the work that leads to it.
void claim_output(const std::string& path, const Location& named_at);
/// `write_text` calls these two, so an output that was never claimed spares the inputs too.
void refuse_if_input(const std::string& path, const Location& named_at);
void shielded(const std::function<void()>& write);

}  // namespace weft
