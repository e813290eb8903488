#include "models/mpi/hang.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/mpi/orders/search.hpp"

namespace weft {
namespace {

using State = Awaited::State;

std::string reason_for(const Awaited& request) {
  std::string peer = request.peer == any_source ? "any rank" : fmt::format("rank {}", request.peer);
  if (request.state == State::locked_out) return peer + " holds the lock";
  if (request.state == State::not_joined) return peer + " has not started the same collective";
  if (!request.in_collective)
    peer += request.tag == any_tag ? " (any tag)" : fmt::format(" (tag {})", request.tag);
  const std::string size = to_text(request.size);
  if (request.state == State::no_message) return "no message has come from " + peer;
  if (request.state == State::part_received)
    return fmt::format("its {} message from {} has stopped part way", size, peer);
  return fmt::format("its {} message to {} {}", size, peer,
                     request.state == State::cannot_leave ? "cannot leave"
                     : request.state == State::never_received
                         ? "would not be received even if every send were buffered"
                         : "needs a matching receive");
}

Awaited as_awaited(const Request& request) {
  if (request.kind == Request::Kind::kernel) {
    // With no peer to wait for, all members have launched it, and the network holds it up.
    const auto [context, peer, role] = request.envelope;
    const State state = role == GpuLibrary::send                            ? State::needs_receive
                        : role == GpuLibrary::receive || peer == any_source ? State::no_message
                                                                            : State::not_joined;
    return {state, request.line, peer, 0, true, request.size};
  }
  const bool sends = request.kind != Request::Kind::receive;
  const State state = !sends ? (request.matched ? State::part_received : State::no_message)
                      : !request.awaits_match || request.matched ? State::cannot_leave
                      : request.mode == SendMode::standard       ? State::needs_buffer
                                                                 : State::needs_receive;
  return {state,
          request.line,
          sends ? request.connection->to : request.envelope.source,
          request.envelope.tag,
          is_collective(request.envelope),
          request.size};
}

/// The requests that each thread waits for. A send that only lacks a buffer may also lack a
/// receive, which shows only in what the programs would go on to do.
std::vector<std::vector<Awaited>> awaited_by(std::span<const Thread> threads, int per_rank,
                                             const Library& library, const Workload& workload) {
  std::vector<std::vector<Awaited>> awaited(threads.size());
  std::vector<HeldSend> held;
  std::vector<std::pair<std::size_t, std::size_t>> places;  // of `held`, in `awaited`
  library.requests().for_each([&](const Request& request) {
    if (request.kind == Request::Kind::unused || request.kind == Request::Kind::unexpected ||
        request.kind == Request::Kind::collective || library.owns(request))
      return;
    const auto& owner = static_cast<const Thread&>(*request.owner);
    if (!owner.awaits(request)) return;
    const auto index = static_cast<std::size_t>(&owner - threads.data());
    const Awaited& added = awaited[index].emplace_back(
        request.kind == Request::Kind::lock
            ? Awaited{State::locked_out, request.line, library.holder_of(request)}
            : as_awaited(request));
    if (added.state != State::needs_buffer || added.in_collective) return;
    held.push_back({owner.rank() * workload.threads() + static_cast<int>(index) % per_rank,
                    static_cast<std::uint32_t>(request.order), added.peer, added.tag});
    places.emplace_back(index, awaited[index].size() - 1);
  });
  const auto ranks = static_cast<int>(library.processes().size());
  for (const std::size_t lost : never_received(workload, ranks, held)) {
    awaited[places[lost].first][places[lost].second].state = State::never_received;
  }
  return awaited;
}

}  // namespace

void describe_wait(StuckThread& stuck, std::vector<Awaited> awaited, bool needs_only_one) {
  if (awaited.empty()) {
    stuck.reason = "it tests for a request that is not open";
    return;
  }
  std::ranges::stable_sort(
      awaited, {}, [](const Awaited& request) { return std::pair(request.line, request.peer); });
  stuck.reason = reason_for(awaited.front());
  if (awaited.size() > 1) stuck.reason += fmt::format(", and {} more are open", awaited.size() - 1);
  const auto held = std::ranges::count(awaited, State::needs_buffer, &Awaited::state);
  stuck.needs_buffering = held == std::ssize(awaited) || (needs_only_one && held > 0);
  for (const Awaited& request : awaited) {
    if (request.peer != any_source) stuck.waits_for.push_back(request.peer);
  }
  std::ranges::sort(stuck.waits_for);
  stuck.waits_for.erase(std::unique(stuck.waits_for.begin(), stuck.waits_for.end()),
                        stuck.waits_for.end());
}

/// Peels off the ranks that wait only for ranks that do not wait; any walk over the rest loops.
std::vector<int> find_cycle(const std::vector<StuckThread>& stuck, std::size_t ranks) {
  const auto at = [](auto& list, int rank) -> auto& {
    return list[static_cast<std::size_t>(rank)];
  };
  std::vector<std::vector<int>> awaited(ranks);
  std::vector<std::vector<int>> waiters(ranks);
  std::vector<int> edges(ranks);
  for (const StuckThread& thread : stuck) {
    for (const int peer : thread.waits_for) {
      at(awaited, thread.rank).push_back(peer);
      at(waiters, peer).push_back(thread.rank);
      ++at(edges, thread.rank);
    }
  }
  std::vector<int> peeled;
  for (int rank = 0; rank < std::ssize(edges); ++rank) {
    if (at(edges, rank) == 0) peeled.push_back(rank);
  }
  for (std::size_t next = 0; next < peeled.size(); ++next) {
    for (const int waiter : at(waiters, peeled[next])) {
      if (--at(edges, waiter) == 0) peeled.push_back(waiter);
    }
  }
  if (peeled.size() == ranks) return {};

  const auto remains = [&](int rank) { return at(edges, rank) > 0; };
  std::vector<int> path;
  std::vector<char> seen(ranks);
  int rank = 0;
  while (!remains(rank)) ++rank;
  for (; at(seen, rank) == 0; rank = *std::ranges::find_if(at(awaited, rank), remains)) {
    at(seen, rank) = 1;
    path.push_back(rank);
  }
  path.erase(path.begin(), std::ranges::find(path, rank));
  std::rotate(path.begin(), std::ranges::min_element(path), path.end());
  return path;
}

void diagnose_hang(std::span<const Thread> threads, int per_rank, const Library& library,
                   const Workload& workload, Hang& hang) {
  std::vector<std::vector<Awaited>> awaited = awaited_by(threads, per_rank, library, workload);
  for (std::size_t index = 0; index < threads.size(); ++index) {
    const Thread& thread = threads[index];
    if (thread.ended()) continue;
    StuckThread& stuck = hang.stuck.emplace_back();
    stuck.rank = thread.rank();
    stuck.thread = static_cast<int>(index) % per_rank;
    stuck.where = workload.locate(stuck.rank, thread.line());
    stuck.call = thread.in_test_loop() ? test_loop_name : thread.call_name();
    stuck.spinning = thread.spinning();
    if (!thread.paused()) {
      invariant(!awaited[index].empty() || thread.in_test_loop(),
                "a thread is stuck with nothing to wait for");
      describe_wait(stuck, std::move(awaited[index]), thread.needs_only_one());
      if (thread.dozing()) stuck.reason += endless_loop_remark;
      continue;
    }
    stuck.reason = "it is paused";
    if (stuck.thread == 0) {
      hang.transport_faults.push_back(fmt::format("rank {} is paused for good", stuck.rank));
    }
  }

  for (const Process& process : library.processes()) {
    process.connections.for_each([&](const Connection* connection) {
      std::string blockage = connection->endpoint->blockage(*connection);
      if (!blockage.empty()) hang.transport_faults.push_back(std::move(blockage));
    });
  }
  hang.cycle = find_cycle(hang.stuck, library.processes().size());
}

}  // namespace weft
