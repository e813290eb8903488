#include "recorder/pmpi/journal.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>
#include <tuple>
#include <utility>

#include "recorder/variables.hpp"

namespace weft::pmpi {
namespace {

/// Polls closer together than this are a loop that waits. How long it turns is for the replay to
/// say.
constexpr std::int64_t spin_gap = 200;
/// Bounds the lines that a program writes which tests between tiny pieces of work.
constexpr std::int64_t least_between_polls = 2000;
/// Small, so that it takes little of the program's cache.
constexpr std::size_t block_size = 32768;

}  // namespace

void Journal::start(const char* folder, int rank, int ranks) {
  if (folder != nullptr) file_.create(folder + ("/rank-" + std::to_string(rank) + ".calls"));
  for (const auto& [key, value] : {std::pair{"format:", 1}, {"rank:", rank}, {"ranks:", ranks}}) {
    file_.add(key, value);
    file_.end_line();
  }
  const char* clock = std::getenv(record_clock_variable);
  if (clock != nullptr && std::string_view(clock) == "cpu") clock_.count_cpu_time();
  clock_cost_ = std::numeric_limits<std::int64_t>::max();
  for (int trial = 0; trial < 32; ++trial) {
    const std::int64_t before = now();
    clock_cost_ = std::min(clock_cost_, now() - before);
  }
  save();
  cpu_started_ = Clock::read(CLOCK_THREAD_CPUTIME_ID);
  started_ = returned_ = now();
}

void Journal::finish() {
  line("finalize");
  const std::int64_t time = std::max(now() - started_, computed_);
  const std::int64_t cpu_time =
      clock_.counts_cpu_time()
          ? time
          : std::max<std::int64_t>(Clock::read(CLOCK_THREAD_CPUTIME_ID) - cpu_started_, 0);
  for (const auto& [key, value] : {std::pair{"calls:", lines_},
                                   {"time:", time},
                                   {"mpi_time:", time - computed_},
                                   {"cpu_time:", cpu_time}}) {
    file_.add(key, value);
    file_.end_line();
  }
  for (const auto& [kind, spent] : spent_) {
    file_.add("spent:", kind.first, kind.second, spent.calls, spent.bytes, spent.time);
    file_.end_line();
  }
  write_end();
  file_.close();
}

void Journal::save(std::int64_t begin, const std::function<void(TraceFile&)>& describe) {
  const std::int64_t tail = file_.position();
  const auto before = std::tuple(lines_, unwritten_, computed_, left_out_);
  is_saving_ = true;
  unwritten_ += std::max<std::int64_t>(begin - returned_, 0);
  line("stopped");
  if (describe) describe(file_);
  write_end();
  file_.save(tail);
  is_saving_ = false;
  std::tie(lines_, unwritten_, computed_, left_out_) = before;
}

void Journal::write_end() {
  for (const auto& [what, count] : left_out_) {
    file_.add("left_out:", count, what);
    file_.end_line();
  }
  file_.add("end");
  file_.end_line();
}

void Journal::enter(std::int64_t begin) {
  begin_ = begin;
  if (begin < returned_) leave_out("the overlap of calls from several threads");
  gap_ = std::max<std::int64_t>(begin - returned_ - clock_cost_, 0);
  unwritten_ += gap_;
  polled_ = std::exchange(polls_, false);
}

void Journal::add_spent(const char* function, std::int64_t time) {
  const auto longest = static_cast<std::uint64_t>(std::exchange(longest_, 0));
  Spent& spent = spent_[{function, longest > 0 ? std::bit_ceil(longest) : 0}];
  ++spent.calls;
  spent.bytes += std::exchange(sent_, 0);
  spent.time += std::max<std::int64_t>(time, 0);
}

void Journal::pass_over(const char* function, std::int64_t begin) {
  leave_out(function);
  add_spent(function, now() - begin);
  ++progress_;
}

void Journal::leave(const char* function) {
  add_spent(function, now() - begin_);
  if (!polls_) ++progress_;
  if (file_.text().size() >= block_size) save();
  returned_ = now();
}

TraceFile& Journal::begin_line() {
  ++lines_;
  computed_ += unwritten_;
  file_.add(std::exchange(unwritten_, 0));
  return file_;
}

void Journal::poll() {
  polls_ = true;
  if (polled_ && gap_ < spin_gap + clock_cost_) {
    unwritten_ -= gap_;
  } else if (!polled_ || unwritten_ >= least_between_polls) {
    line("poll");
  }
}

}  // namespace weft::pmpi
