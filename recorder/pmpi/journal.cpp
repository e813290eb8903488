#include "recorder/pmpi/journal.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "recorder/variables.hpp"

namespace weft::pmpi {
namespace {

/// Polls closer together than this are a loop that waits. How long it turns is for the replay to
/// say.
constexpr std::int64_t spin_gap = 200;
/// Bounds the lines that a program writes which tests between tiny pieces of work.
constexpr std::int64_t least_between_polls = 2000;

}  // namespace

void Journal::start(const char* folder, int rank, int ranks) {
  if (folder != nullptr) file_.create(folder + ("/rank-" + std::to_string(rank) + ".calls"));
  for (const auto& [key, value] : {std::pair{"format:", 1}, {"rank:", rank}, {"ranks:", ranks}}) {
    file_.add(key, value);
    file_.end_line();
  }
  const char* clock = std::getenv(record_clock_variable);
  if (clock != nullptr && std::string_view(clock) == "cpu") clock_ = CLOCK_THREAD_CPUTIME_ID;
  clock_cost_ = std::numeric_limits<std::int64_t>::max();
  for (int trial = 0; trial < 32; ++trial) {
    const std::int64_t before = now();
    clock_cost_ = std::min(clock_cost_, now() - before);
  }
  cpu_started_ = read(CLOCK_THREAD_CPUTIME_ID);
  started_ = returned_ = now();
}

void Journal::finish() {
  line("finalize");
  const std::int64_t time = std::max(now() - started_, computed_);
  const std::int64_t cpu_time =
      std::max<std::int64_t>(read(CLOCK_THREAD_CPUTIME_ID) - cpu_started_, 0);
  for (const auto& [key, value] : {std::pair{"calls:", lines_},
                                   {"time:", time},
                                   {"mpi_time:", time - computed_},
                                   {"cpu_time:", cpu_time}}) {
    file_.add(key, value);
    file_.end_line();
  }
  for (const auto& [what, count] : left_out_) {
    file_.add("left_out:", count, what);
    file_.end_line();
  }
  file_.add("end");
  file_.end_line();
  file_.close();
}

void Journal::enter(std::int64_t begin) {
  if (begin < returned_) leave_out("the overlap of calls from several threads");
  gap_ = std::max<std::int64_t>(begin - returned_ - clock_cost_, 0);
  unwritten_ += gap_;
  polled_ = std::exchange(polls_, false);
}

void Journal::leave() {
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
