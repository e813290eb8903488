#include "analysis/blame.hpp"

#include <algorithm>

namespace weft {

const StuckThread& link_at(const Hang& hang, std::size_t place) {
  const int next = hang.cycle[(place + 1) % hang.cycle.size()];
  const auto threads = threads_of(hang, hang.cycle[place]);
  const auto found = std::ranges::find_if(threads, [&](const StuckThread& thread) {
    return std::ranges::find(thread.waits_for, next) != thread.waits_for.end();
  });
  invariant(found != threads.end(), "each rank of a cycle waits for the next");
  return *found;
}

std::span<const StuckThread> threads_of(const Hang& hang, int rank) {
  return {std::ranges::lower_bound(hang.stuck, rank, {}, &StuckThread::rank),
          std::ranges::upper_bound(hang.stuck, rank, {}, &StuckThread::rank)};
}

Blame blame_for(const Hang& hang) {
  if (!hang.transport_faults.empty()) return Blame::transport;
  // Buffering one send of a cycle opens it. A send outside any cycle is simply never received.
  for (std::size_t i = 0; i < hang.cycle.size(); ++i) {
    if (link_at(hang, i).needs_buffering) return Blame::buffering;
  }
  // A receive from any source closes a cycle without naming whom it waits for.
  const auto waits_for_anyone = [](const StuckThread& thread) { return thread.waits_for.empty(); };
  const bool frees_one =
      hang.cycle.empty() && std::ranges::any_of(hang.stuck, [&](const StuckThread& sender) {
        return sender.needs_buffering && std::ranges::all_of(sender.waits_for, [&](int rank) {
                 return std::ranges::any_of(threads_of(hang, rank), waits_for_anyone);
               });
      });
  return frees_one ? Blame::buffering : Blame::program;
}

const char* replay_doubt(const Result& result) {
  const Hang& hang = result.report.hang;
  if (!hang.transport_faults.empty()) return nullptr;
  if (result.lacks_overlap) return "it makes calls in turn that overlapped in the real run";
  // What a program reads through a window may keep its locks in order.
  const bool is_locked_out = std::ranges::any_of(hang.stuck, [](const StuckThread& stuck) {
    return stuck.call == "lock" && stuck.where.file.ends_with(".calls");
  });
  return is_locked_out ? "it may grant locks in an order that the real program rules out" : nullptr;
}

bool is_of_collective(const UnmatchedMessages& messages) {
  return messages.tag == any_tag;
}

}  // namespace weft
