#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <system_error>

#include "sim/error.hpp"

namespace weft {

/// A file without a name, so that none is left however the process ends. Each call may throw
/// IoError. Any number of threads may read it at once.
class TemporaryFile {
 public:
  TemporaryFile() { check(file_ && std::setvbuf(file_.get(), nullptr, _IONBF, 0) == 0); }

  void write(std::int64_t offset, std::string_view text) {
    check(seek(offset) && std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size());
  }

  /// Fills `space` with what has been written, and returns its length.
  std::int64_t read(std::int64_t offset, std::span<char> space) const {
    const std::lock_guard lock(position_);
    check(seek(offset) && std::fread(space.data(), space.size(), 1, file_.get()) == 1);
    return std::ssize(space);
  }

 private:
  [[nodiscard]] bool seek(std::int64_t offset) const {
    return std::fseek(file_.get(), offset, SEEK_SET) == 0;
  }

  static void check(bool done) {
    if (done) return;
    throw IoError(
        fmt::format("cannot use a temporary file: {}", std::generic_category().message(errno)));
  }

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
  mutable std::mutex position_;
};

}  // namespace weft
