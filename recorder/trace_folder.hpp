#pragma once

#include <string>

namespace weft {

/// Where a recording goes. The ranks write beside it, so that it is whole or else untouched.
class TraceFolder {
 public:
  /// Refuses a `path` that holds anything but an earlier recording.
  explicit TraceFolder(const std::string& path);
  TraceFolder(const TraceFolder&) = delete;
  TraceFolder& operator=(const TraceFolder&) = delete;
  /// What the ranks wrote is left, if there is any, to show how far they came.
  ~TraceFolder();

  [[nodiscard]] const std::string& partial() const { return partial_; }
  [[nodiscard]] bool is_empty() const;
  void commit() const;

 private:
  std::string path_;
  std::string partial_;
};

}  // namespace weft
