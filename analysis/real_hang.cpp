// Messages with one envelope match in order, and so do the collectives of one communicator.
// Counting them tells which of the calls that had not returned had no partner yet.

#include "analysis/real_hang.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "models/mpi/hang.hpp"
#include "scenarios/dry_run.hpp"
#include "scenarios/traces/stopped.hpp"

namespace weft {
namespace {

/// A request, or a side of a blocking call.
struct Posted {
  Operation operation;
  bool is_send = false;
  std::int64_t place = 0;  // among its like, from 1
};

struct RankState {
  std::optional<Stop> stop;
  std::vector<Posted> awaited;
  std::vector<Posted> open;
  /// By context: how many collectives it has started, and the last.
  std::map<int, std::pair<std::int64_t, CollectiveCall>> collectives;
};

class CallMatching {
 public:
  explicit CallMatching(const StoppedTrace& trace) {
    for (int rank = 0; rank < trace.ranks(); ++rank) read(trace, rank);
  }

  [[nodiscard]] const RankState& state(int rank) const {
    return ranks_[static_cast<std::size_t>(rank)];
  }

  /// What `posted` still lacks; nothing if its partner has come.
  [[nodiscard]] std::vector<Awaited> lacking(int rank, const Posted& posted) const {
    using State = Awaited::State;
    const Operation& call = posted.operation;
    if (call.call == Call::collective) return absent_from(posted);
    if (call.call == Call::lock) {
      const auto holders = locks_.find({call.context, call.send.to});
      const auto other = std::ranges::find_if(
          holders->second, [&](int one) { return one != rank && !asks_for_lock(one, call); });
      if (other == holders->second.end()) return {};
      return {{State::locked_out, call.line, *other}};
    }
    if (!posted.is_send) {
      if (has_message(rank, posted)) return {};
      return {{State::no_message, call.line, call.receive.from, call.receive.tag}};
    }
    if (has_receive(rank, posted)) return {};
    return {{call.send.mode == SendMode::standard ? State::needs_buffer : State::needs_receive,
             call.line, call.send.to, call.send.tag, false, call.send.size}};
  }

 private:
  /// Destination, context, source and tag.
  using Envelope = std::tuple<int, int, int, int>;
  struct Counts {
    std::int64_t sends = 0;
    std::int64_t receives = 0;
  };

  void read(const StoppedTrace& trace, int rank) {
    RankState& own = ranks_.emplace_back();
    const std::unique_ptr<RankReader> reader = trace.read(rank, {});
    std::map<int, Posted> open;
    DryRun run;
    while (const Operation* call = run.next(*reader)) {
      std::vector<Posted> posted = count(rank, *call);
      if (call->opens_request() && call->request != 0 && !posted.empty()) {
        open[call->request] = posted.front();
        continue;
      }
      if (call->call == Call::waitall) {
        for (const auto& [name, request] : std::exchange(open, {})) posted.push_back(request);
      } else if (call->call == Call::wait && open.contains(call->request)) {
        posted.push_back(open.extract(call->request).mapped());
      }
      if (!call->opens_request() && trace.stop_of(*reader))
        own.awaited.insert(own.awaited.end(), posted.begin(), posted.end());
    }
    own.stop = trace.stop_of(*reader);
    for (const auto& [name, request] : open) own.open.push_back(request);
  }

  std::vector<Posted> count(int rank, const Operation& call) {
    std::vector<Posted> posted;
    const Envelope wanted{rank, call.context, call.receive.from, call.receive.tag};
    if (sends(call))
      posted.push_back(
          {call, true, ++counts_[{call.send.to, call.context, rank, call.send.tag}].sends});
    if (receives(call)) posted.push_back({call, false, ++counts_[wanted].receives});
    if (call.call == Call::probe) posted.push_back({call, false, counts_[wanted].receives + 1});
    if (call.call == Call::collective) {
      auto& [started, last] = ranks_.back().collectives[call.collective.context()];
      last = call.collective;
      posted.push_back({call, false, ++started});
    }
    if (call.call == Call::lock) {
      locks_[{call.context, call.send.to}].insert(rank);
      posted.push_back({call});
    }
    if (call.call == Call::unlock) locks_[{call.context, call.send.to}].erase(rank);
    return posted;
  }

  [[nodiscard]] Counts counts_of(const Envelope& envelope) const {
    const auto found = counts_.find(envelope);
    return found != counts_.end() ? found->second : Counts();
  }

  /// A recording keeps a wildcard only while it is open, and then it may have matched anything.
  [[nodiscard]] bool has_receive(int rank, const Posted& send) const {
    const Operation& call = send.operation;
    std::int64_t receives = 0;
    for (const int from : {rank, any_source}) {
      for (const int tag : {call.send.tag, any_tag})
        receives += counts_of({call.send.to, call.context, from, tag}).receives;
    }
    return receives >= send.place;
  }

  [[nodiscard]] bool has_message(int rank, const Posted& receive) const {
    const int context = receive.operation.context;
    const ReceiveArguments& wanted = receive.operation.receive;
    if (wanted.from != any_source && wanted.tag != any_tag)
      return counts_of({rank, context, wanted.from, wanted.tag}).sends >= receive.place;
    return std::any_of(counts_.lower_bound({rank, context, any_source, any_tag}),
                       counts_.lower_bound({rank, context + 1, any_source, any_tag}),
                       [&](const auto& entry) {
                         const auto& [to, on, from, tag] = entry.first;
                         return entry.second.sends > entry.second.receives &&
                                (wanted.from == any_source || wanted.from == from) &&
                                (wanted.tag == any_tag || wanted.tag == tag);
                       });
  }

  [[nodiscard]] bool asks_for_lock(int rank, const Operation& like) const {
    return std::ranges::any_of(state(rank).awaited, [&](const Posted& posted) {
      const Operation& call = posted.operation;
      return call.call == Call::lock && call.context == like.context &&
             call.send.to == like.send.to;
    });
  }

  /// The first few members that have not come, or have come with another call.
  [[nodiscard]] std::vector<Awaited> absent_from(const Posted& posted) const {
    constexpr std::size_t enough = 8;
    const CollectiveCall& call = posted.operation.collective;
    const auto [entry, is_new] =
        absent_.try_emplace({call.context(), posted.place, call.kind, call.root});
    std::vector<Awaited>& absent = entry->second;
    const auto members =
        call.communicator != nullptr ? call.communicator->members.size() : ranks_.size();
    for (std::size_t i = 0; is_new && i < members && absent.size() < enough; ++i) {
      const int member =
          call.communicator != nullptr ? call.communicator->members[i] : static_cast<int>(i);
      const auto theirs = state(member).collectives.find(call.context());
      if (theirs != state(member).collectives.end()) {
        const auto& [started, last] = theirs->second;
        const bool agrees = last.kind == call.kind && last.root == call.root;
        if (started > posted.place || (started == posted.place && agrees)) continue;
      }
      absent.push_back({Awaited::State::not_joined, 0, member});
    }
    return absent;
  }

  std::vector<RankState> ranks_;
  std::map<Envelope, Counts> counts_;
  std::map<std::pair<int, int>, std::set<int>> locks_;  // who holds or asks, by context and target
  mutable std::map<std::tuple<int, std::int64_t, Collective, int>, std::vector<Awaited>> absent_;
};

/// What would let a rank go on.
struct Release {
  /// How many more of the ranks that it waits for must go on; 0 if it is not held.
  std::size_t needs = 0;
  bool by_anyone = false;
};

Release describe(const CallMatching& matching, StuckThread& stuck, RealHang& found) {
  const RankState& own = matching.state(stuck.rank);
  const std::string& function = own.stop->function;
  const bool polls = own.stop->polls || function.starts_with("MPI_Test");
  const bool needs_one = polls || function == "MPI_Waitany" || function == "MPI_Waitsome";
  std::vector<Awaited> lacking;
  bool has_match = false;
  for (const Posted& posted : own.stop->polls ? own.open : own.awaited) {
    const std::vector<Awaited> more = matching.lacking(stuck.rank, posted);
    has_match = has_match || more.empty();
    lacking.insert(lacking.end(), more.begin(), more.end());
  }
  stuck.spinning = polls;
  if (lacking.empty()) {
    stuck.reason = polls       ? "it polls"
                   : has_match ? "its partners have made their calls"
                               : "the recording does not tell what it waits for";
    if (has_match && !polls) found.matched.push_back(stuck.rank);
    return {polls && !has_match ? 1U : 0U, true};
  }
  // The library may have buffered a send and completed it, so those count last, and the longest.
  const auto certainty = [](const Awaited& one) {
    return one.state == Awaited::State::needs_buffer ? one.size : Bytes::limit();
  };
  const Bytes surest = certainty(*std::ranges::max_element(lacking, {}, certainty));
  if (!needs_one)
    std::erase_if(lacking, [&](const Awaited& one) { return certainty(one) < surest; });
  const bool is_wild = std::ranges::count(lacking, any_source, &Awaited::peer) > 0;
  describe_wait(stuck, lacking, needs_one);
  if (stuck.needs_buffering && surest < Bytes::limit())
    found.held_send = std::max(found.held_send, surest);
  if (needs_one) return {has_match ? 0U : 1U, is_wild || polls};
  // Of equal sends to several ranks, any one may be that which holds it.
  const bool is_sure = !stuck.needs_buffering && !stuck.waits_for.empty();
  return {is_sure ? stuck.waits_for.size() : 1, stuck.waits_for.empty()};
}

/// Lets go on whoever can, and then those that wait only for them.
std::vector<int> never_released(const RealHang& found, std::vector<Release> releases) {
  const auto of = [](auto& list, int rank) -> auto& {
    return list[static_cast<std::size_t>(rank)];
  };
  std::vector<std::vector<int>> waiters(releases.size());
  std::vector<int> going = found.computing;
  for (const StuckThread& stuck : found.hang.stuck) {
    if (of(releases, stuck.rank).needs == 0) going.push_back(stuck.rank);
    for (const int peer : stuck.waits_for) of(waiters, peer).push_back(stuck.rank);
  }
  for (const StuckThread& stuck : found.hang.stuck) {
    Release& release = of(releases, stuck.rank);
    if (!going.empty() && release.by_anyone && std::exchange(release.needs, 0) > 0)
      going.push_back(stuck.rank);
  }
  for (std::size_t next = 0; next < going.size(); ++next) {
    for (const int waiter : of(waiters, going[next])) {
      std::size_t& needs = of(releases, waiter).needs;
      if (needs > 0 && --needs == 0) going.push_back(waiter);
    }
  }
  std::vector<int> held;
  for (const StuckThread& stuck : found.hang.stuck) {
    if (of(releases, stuck.rank).needs > 0) held.push_back(stuck.rank);
  }
  return held;
}

}  // namespace

RealHang read_real_hang(const std::string& folder) {
  const std::unique_ptr<StoppedTrace> trace = open_stopped_recording(folder);
  const CallMatching matching(*trace);
  RealHang found{folder, trace->ranks()};
  std::vector<Release> releases(static_cast<std::size_t>(found.ranks));
  for (int rank = 0; rank < found.ranks; ++rank) {
    const std::optional<Stop>& stop = matching.state(rank).stop;
    if (!stop || stop->function.empty()) {
      (stop ? found.computing : found.finished).push_back(rank);
      continue;
    }
    StuckThread& stuck = found.hang.stuck.emplace_back();
    stuck.rank = rank;
    stuck.call = stop->function;
    stuck.where =
        stop->source.file.empty() ? Location{trace->file(rank), stop->line} : stop->source;
    const Release release = describe(matching, stuck, found);
    if (stop->has_threads) {
      stuck.reason += "; its other threads may still act";
    } else {
      releases[static_cast<std::size_t>(rank)] = release;
    }
    found.longest_wait = std::max(found.longest_wait, stop->waited);
  }
  found.deadlocked = never_released(found, std::move(releases));
  const auto may_go_on = [&](int rank) {
    return !std::ranges::binary_search(found.deadlocked, rank) &&
           !std::ranges::binary_search(found.finished, rank);
  };
  std::vector<StuckThread>& held = found.deadlock.stuck;
  for (const StuckThread& stuck : found.hang.stuck) {
    if (may_go_on(stuck.rank)) continue;
    std::erase_if(held.emplace_back(stuck).waits_for, may_go_on);
    found.polls = found.polls || stuck.spinning;
  }
  found.hang.cycle = found.deadlock.cycle = find_cycle(held, static_cast<std::size_t>(found.ranks));
  return found;
}

}  // namespace weft
