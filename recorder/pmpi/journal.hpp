#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>

#include "recorder/pmpi/clock.hpp"
#include "recorder/pmpi/trace_file.hpp"

namespace weft::pmpi {

/// Keeps a rank's time, in nanoseconds, and writes its calls in the format of docs/traces.md.
class Journal {
 public:
  /// With no `folder` nothing is written.
  void start(const char* folder, int rank, int ranks);
  void finish();

  /// Makes the file whole as that of a rank that was stopped here. `describe` adds the call that it
  /// has been in since `begin`, which the next save writes over.
  void save(std::int64_t begin = 0, const std::function<void(TraceFile&)>& describe = {});
  /// Whether the call that is being written has not returned.
  [[nodiscard]] bool is_saving() const { return is_saving_; }
  /// Grows with every call but a poll.
  [[nodiscard]] std::int64_t progress() const { return progress_; }
  [[nodiscard]] bool polls() const { return polls_; }

  std::int64_t now() { return clock_.now(); }
  /// Around the lines of a call that began at `begin` and has now returned.
  void enter(std::int64_t begin);
  void leave(const char* function);
  /// The call sends so many bytes to a partner.
  std::int64_t carry(std::int64_t bytes) {
    if (!is_saving_) sent_ += bytes;
    concern(bytes);
    return bytes;
  }
  /// It is filed under the longest message that it concerns.
  void concern(std::int64_t bytes) {
    if (!is_saving_) longest_ = std::max({longest_, bytes, std::int64_t{1}});
  }

  [[nodiscard]] std::int64_t longest() const { return longest_; }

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

  /// The same for a whole call, which has returned.
  void pass_over(const char* function, std::int64_t begin);

  TraceFile& file() { return file_; }

 private:
  struct Spent {
    std::int64_t calls = 0;
    std::int64_t bytes = 0;
    std::int64_t time = 0;
  };

  void add_spent(const char* function, std::int64_t time);
  void write_end();

  TraceFile file_;
  Clock clock_;
  std::int64_t clock_cost_ = 0;
  std::int64_t started_ = 0;
  std::int64_t cpu_started_ = 0;
  std::int64_t returned_ = 0;   // from the last call
  std::int64_t gap_ = 0;        // between that and this call
  std::int64_t unwritten_ = 0;  // computing
  std::int64_t computed_ = 0;
  std::int64_t lines_ = 0;
  // Of this call.
  std::int64_t begin_ = 0;
  std::int64_t sent_ = 0;
  std::int64_t longest_ = 0;
  /// By function, and by the power of two that the longest message is at most.
  std::map<std::pair<const char*, std::int64_t>, Spent> spent_;
  std::int64_t progress_ = 0;
  bool is_saving_ = false;
  bool polls_ = false;   // this call
  bool polled_ = false;  // the last
  std::map<std::string_view, std::int64_t> left_out_;
};

}  // namespace weft::pmpi
