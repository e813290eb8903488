#include "models/mpi/overlapping.hpp"

namespace weft {

void OverlappingCollectives::start(int rank, Request& handle, const CollectiveCall& call,
                                   CollectivePlanner& planner) {
  constexpr int sequences = 1 << 24;
  Open& open = open_[rank].emplace_back(Open{handle, call});
  if (call.sizes != nullptr) open.call.sizes = &(open.sizes = *call.sizes);
  if (call.received != nullptr) open.call.received = &(open.received = *call.received);
  // The members of a communicator start its collectives in one order. Blocking ones have 0.
  int& started = started_[{rank, call.context()}];
  started = started % sequences + 1;
  open.executor = std::make_unique<Executor>(planner.plan(open.call), open.call, started);
}

OverlappingCollectives::Open& OverlappingCollectives::of(int rank, const Envelope& envelope) {
  return *std::ranges::find_if(open_.at(rank), [&](const Open& open) {
    return open.executor->tag() == envelope.tag &&
           matching_context(open.executor->context(), true) == envelope.context;
  });
}

bool OverlappingCollectives::can_advance(int rank) const {
  const auto own = open_.find(rank);
  return own != open_.end() &&
         std::ranges::any_of(own->second, &Executor::is_between_rounds, &Open::executor);
}

bool OverlappingCollectives::advance(const Cpu& cpu, ActionSink& sink, std::vector<Action>& round) {
  const auto own = open_.find(cpu.rank);
  if (own == open_.end()) return false;
  const auto open = std::ranges::find_if(
      own->second, [](const Open& one) { return one.executor->is_between_rounds(); });
  if (open == own->second.end()) return false;
  Request& handle = open->handle;
  advancing_ = &handle;
  const bool is_done = open->executor->progress(sink, round);
  advancing_ = nullptr;
  if (!is_done) return true;
  own->second.erase(open);
  if (own->second.empty()) open_.erase(own);
  handle.owner->complete(handle, cpu);
  return true;
}

}  // namespace weft
