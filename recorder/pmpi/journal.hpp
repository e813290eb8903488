#pragma once

#include <cstdint>
#include <ctime>
#include <map>
#include <string_view>

#include "recorder/pmpi/trace_file.hpp"

namespace weft::pmpi {

/// Keeps a rank's time, in nanoseconds, and writes its calls in the format of docs/traces.md.
class Journal {
 public:
  /// With no `folder` nothing is written.
  void start(const char* folder, int rank, int ranks);
  void finish();

  [[nodiscard]] std::int64_t now() const { return read(clock_); }
  /// Around the lines of a call that began at `begin` and has now returned.
  void enter(std::int64_t begin);
  void leave();

  /// Starts a line with the computing since the last one.
  TraceFile& begin_line();
  template <class... Values>
  void line(const Values&... values) {
    begin_line().add(values...);
    file_.end_line();
  }
  /// A call that only gave the library a chance to make progress.
  void poll();
  /// `what` must be a literal.
  void leave_out(std::string_view what) { ++left_out_[what]; }

  TraceFile& file() { return file_; }

 private:
  static std::int64_t read(clockid_t clock) {
    timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
  }

  TraceFile file_;
  clockid_t clock_ = CLOCK_MONOTONIC;
  std::int64_t clock_cost_ = 0;
  std::int64_t started_ = 0;
  std::int64_t cpu_started_ = 0;
  std::int64_t returned_ = 0;   // from the last call
  std::int64_t gap_ = 0;        // between that and this call
  std::int64_t unwritten_ = 0;  // computing
  std::int64_t computed_ = 0;
  std::int64_t lines_ = 0;
  bool polls_ = false;   // this call
  bool polled_ = false;  // the last
  std::map<std::string_view, std::int64_t> left_out_;
};

}  // namespace weft::pmpi
