#include "models/mpi/hang.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weft {
namespace {

/// The rank whose next move `request` needs, or any_source.
int peer_of(const Request& request) {
  return request.kind == Request::Kind::send ? request.connection->to : request.envelope.source;
}

std::string tag_text(const Envelope& envelope) {
  if (is_collective(envelope)) return "";
  return envelope.tag == any_tag ? " (any tag)" : fmt::format(" (tag {})", envelope.tag);
}

std::string reason_for(const Request& request) {
  const int peer = peer_of(request);
  const std::string rank = peer == any_source ? "any rank" : fmt::format("rank {}", peer);
  const std::string tag = tag_text(request.envelope);
  if (request.kind == Request::Kind::receive) {
    return request.matched ? fmt::format("its {} message from {}{} has stopped part way",
                                         to_text(request.size), rank, tag)
                           : fmt::format("no message has come from {}{}", rank, tag);
  }
  return fmt::format(
      "its {} message to {}{} {}", to_text(request.size), rank, tag,
      request.awaits_match && !request.matched ? "needs a matching receive" : "cannot leave");
}

void describe(StuckThread& stuck, std::vector<const Request*>& awaited) {
  std::ranges::stable_sort(awaited, {}, [](const Request* request) {
    return std::pair(request->line, peer_of(*request));
  });
  stuck.reason = reason_for(*awaited.front());
  if (awaited.size() > 1) stuck.reason += fmt::format(", and {} more are open", awaited.size() - 1);
  stuck.needs_buffering = std::ranges::all_of(awaited, [](const Request* request) {
    return request->awaits_match && !request->matched && request->mode == SendMode::standard;
  });
  for (const Request* request : awaited) {
    if (peer_of(*request) != any_source) stuck.waits_for.push_back(peer_of(*request));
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

}  // namespace

void diagnose_hang(std::span<const Thread> threads, int per_rank, const Library& library,
                   const Workload& workload, Hang& hang) {
  std::vector<std::vector<const Request*>> awaited(threads.size());
  library.requests().for_each([&](const Request& request) {
    if (request.kind != Request::Kind::send && request.kind != Request::Kind::receive) return;
    const auto& owner = static_cast<const Thread&>(*request.owner);
    if (owner.awaits(request)) {
      awaited[static_cast<std::size_t>(&owner - threads.data())].push_back(&request);
    }
  });

  for (std::size_t index = 0; index < threads.size(); ++index) {
    const Thread& thread = threads[index];
    if (thread.ended()) continue;
    StuckThread& stuck = hang.stuck.emplace_back();
    stuck.rank = thread.rank();
    stuck.thread = static_cast<int>(index) % per_rank;
    stuck.where = workload.locate(stuck.rank, thread.line());
    stuck.call = thread.in_test_loop() ? "test loop" : thread.call_name();
    stuck.spinning = thread.spinning();
    if (!thread.paused()) {
      invariant(!awaited[index].empty(), "a thread is stuck with nothing to wait for");
      describe(stuck, awaited[index]);
      continue;
    }
    stuck.reason = "it is paused";
    if (stuck.thread == 0) {
      hang.transport_faults.push_back(fmt::format("rank {} is paused for good", stuck.rank));
    }
  }

  for (const Process& process : library.processes()) {
    process.connections.for_each([&](const Connection& connection) {
      std::string blockage = connection.channel->blockage(connection);
      if (!blockage.empty()) hang.transport_faults.push_back(std::move(blockage));
    });
  }
  hang.cycle = find_cycle(hang.stuck, library.processes().size());
}

}  // namespace weft
