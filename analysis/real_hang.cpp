// Messages with one envelope match in order, and so do the collectives of one communicator.
// Counting them tells which of the calls that had not returned had no partner yet.

#include "analysis/real_hang.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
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
  std::size_t place = 0;  // of a collective, among those of its communicator
};

/// What the members of a collective must agree on.
struct Signature {
  Collective kind = Collective::barrier;
  bool nonblocking = false;
  int root = 0;
  Bytes size;

  friend auto operator<=>(const Signature&, const Signature&) = default;

  [[nodiscard]] std::string text() const {
    return fmt::format("{}{}{}", name_of(kind, nonblocking),
                       kind == Collective::barrier ? "" : " of " + to_text(size),
                       root > 0 ? fmt::format(" with root {}", root) : "");
  }
};

Signature signature_of(const CollectiveCall& call) {
  return {call.kind, call.nonblocking, call.root, call.size};
}

struct RankState {
  std::optional<Stop> stop;
  std::vector<Posted> awaited;
  std::vector<Posted> open;
  Time between_polls;  // its computing since any other call
  /// By context: how many collectives it has started.
  std::map<int, std::size_t> started;
  /// By context and place: those in which it differs from the first member to have them.
  std::map<std::pair<int, std::size_t>, Signature> odd;
};

/// What a call still lacks: nothing if its partner has come, and no list if that is not known.
using Lack = std::optional<std::vector<Awaited>>;

class CallMatching {
 public:
  explicit CallMatching(const StoppedTrace& trace) : trace_(trace) {
    for (int rank = 0; rank < trace.ranks(); ++rank) read(rank);
    for (const auto& [line, wanted] : wildcards_) settle(line, wanted);
  }

  [[nodiscard]] const RankState& state(int rank) const {
    return ranks_[static_cast<std::size_t>(rank)];
  }
  [[nodiscard]] const std::string& disagreement() const { return disagreement_; }

  [[nodiscard]] Lack lacking(int rank, const Posted& posted) const {
    using State = Awaited::State;
    const Operation& call = posted.operation;
    if (call.call == Call::collective) return absent_from(posted);
    if (call.call == Call::lock) return holder_against(rank, call);
    const Answer answer =
        posted.is_send ? has_receive(rank, call) : has_message(wanted_by(rank, call), call.line);
    if (answer == Answer::perhaps) return std::nullopt;
    if (answer == Answer::yes) return std::vector<Awaited>();
    if (!posted.is_send)
      return std::vector{
          Awaited{State::no_message, call.line, call.receive.from, call.receive.tag}};
    return std::vector{
        Awaited{call.send.mode == SendMode::standard ? State::needs_buffer : State::needs_receive,
                call.line, call.send.to, call.send.tag, false, call.send.size}};
  }

 private:
  enum class Answer : std::uint8_t { no, perhaps, yes };
  /// Destination, context, source and tag.
  using Envelope = std::tuple<int, int, int, int>;
  /// The calls with one envelope, by their lines in rising order.
  struct Route {
    std::vector<int> sends;
    std::vector<int> receives;
    std::vector<int> rivals;  // wildcards that may have taken a message of this route or another
  };

  static Envelope wanted_by(int rank, const Operation& call) {
    return {rank, call.context, call.receive.from, call.receive.tag};
  }
  static std::size_t before(const std::vector<int>& lines, int line) {
    return static_cast<std::size_t>(std::ranges::lower_bound(lines, line) - lines.begin());
  }

  void read(int rank) {
    RankState& own = ranks_.emplace_back();
    const std::unique_ptr<RankReader> reader = trace_.read(rank, {});
    std::map<int, Posted> open;
    DryRun run;
    while (const Operation* call = run.next(*reader)) {
      if (call->call != Call::test)
        own.between_polls =
            call->call == Call::compute ? own.between_polls + call->duration : Time();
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
      if (!call->opens_request() && trace_.stop_of(*reader))
        own.awaited.insert(own.awaited.end(), posted.begin(), posted.end());
    }
    own.stop = trace_.stop_of(*reader);
    for (const auto& [name, request] : open) own.open.push_back(request);
    // It does not hold the lock that it is waiting for.
    for (const Posted& posted : own.awaited) {
      const Operation& call = posted.operation;
      if (call.call == Call::lock) locks_[call.context].erase({rank, call.send.to});
    }
  }

  std::vector<Posted> count(int rank, const Operation& call) {
    std::vector<Posted> posted;
    if (sends(call)) {
      routes_[{call.send.to, call.context, rank, call.send.tag}].sends.push_back(call.line);
      posted.push_back({call, true});
    }
    if (receives(call) && (call.receive.from == any_source || call.receive.tag == any_tag)) {
      wildcards_.emplace_back(call.line, wanted_by(rank, call));
    } else if (receives(call)) {
      routes_[wanted_by(rank, call)].receives.push_back(call.line);
    }
    if (receives(call) || call.call == Call::probe || call.call == Call::lock)
      posted.push_back({call});
    if (call.call == Call::collective) posted.push_back({call, false, join(rank, call)});
    if (call.call == Call::lock) locks_[call.context][{rank, call.send.to}] = call.send.mode;
    if (call.call == Call::unlock) locks_[call.context].erase({rank, call.send.to});
    return posted;
  }

  /// Returns the collective's place.
  std::size_t join(int rank, const Operation& call) {
    const int context = call.collective.context();
    const Signature own = signature_of(call.collective);
    const std::size_t place = ranks_.back().started[context]++;
    auto& known = collectives_[context];
    if (place == known.size()) known.emplace_back(rank, own);
    const auto& [first, theirs] = known[place];
    if (theirs == own) return place;
    ranks_.back().odd[{context, place}] = own;
    if (disagreement_.empty()) {
      disagreement_ =
          fmt::format("rank {} has {} ({}) where rank {} has {}", rank, own.text(),
                      Location{trace_.file(rank), call.line}.text(), first, theirs.text());
    }
    return place;
  }

  /// Those that fit `wanted`, and may have had a message left for the receive at `line`.
  [[nodiscard]] std::vector<Envelope> offers_to(const Envelope& wanted, int line) const {
    const auto [rank, context, source, wanted_tag] = wanted;
    std::vector<Envelope> offers;
    const auto end = routes_.lower_bound({rank, context + 1, any_source, any_tag});
    for (auto next = routes_.lower_bound({rank, context, source, any_tag}); next != end; ++next) {
      const auto [to, on, from, tag] = next->first;
      if (source != any_source && from != source) break;
      const Route& route = next->second;
      if ((wanted_tag == any_tag || tag == wanted_tag) &&
          route.sends.size() > before(route.receives, line))
        offers.push_back(next->first);
    }
    return offers;
  }

  /// A recording keeps a wildcard only while it is open. It took the oldest message of some sender.
  void settle(int line, const Envelope& wanted) {
    std::vector<Envelope> offers = offers_to(wanted, line);
    const auto is_contested = [&](const Envelope& one) {
      return before(routes_[one].rivals, line) > 0;
    };
    if (std::ranges::none_of(offers, is_contested)) {
      const auto sender = [](const Envelope& one) { return std::get<2>(one); };
      std::ranges::sort(offers, {}, [&](const Envelope& one) {
        return std::pair(sender(one), routes_[one].sends[before(routes_[one].receives, line)]);
      });
      offers.erase(
          std::unique(offers.begin(), offers.end(),
                      [&](const auto& a, const auto& b) { return sender(a) == sender(b); }),
          offers.end());
    }
    // One whose only offer is contested has that message unless a rival has, so it counts too.
    for (const Envelope& one : offers) {
      std::vector<int>& takers = offers.size() == 1 ? routes_[one].receives : routes_[one].rivals;
      takers.insert(std::ranges::lower_bound(takers, line), line);
    }
  }

  [[nodiscard]] Answer has_receive(int rank, const Operation& send) const {
    const Route& route = routes_.at({send.send.to, send.context, rank, send.send.tag});
    const std::size_t earlier = before(route.sends, send.line);
    return route.receives.size() > earlier                         ? Answer::yes
           : route.receives.size() + route.rivals.size() > earlier ? Answer::perhaps
                                                                   : Answer::no;
  }

  [[nodiscard]] Answer has_message(const Envelope& wanted, int line) const {
    const std::vector<Envelope> offers = offers_to(wanted, line);
    const bool is_sure = std::ranges::any_of(offers, [&](const Envelope& one) {
      const Route& route = routes_.at(one);
      return route.sends.size() > before(route.receives, line) + before(route.rivals, line);
    });
    return is_sure ? Answer::yes : offers.empty() ? Answer::no : Answer::perhaps;
  }

  /// With no holder, it may be queued behind another that waits.
  [[nodiscard]] Lack holder_against(int rank, const Operation& call) const {
    for (const auto& [held, mode] : locks_.at(call.context)) {
      const auto [holder, target] = held;
      if (holder != rank && (mode == SendMode::sync || call.send.mode == SendMode::sync) &&
          (target == call.send.to || target == any_source || call.send.to == any_source))
        return std::vector{Awaited{Awaited::State::locked_out, call.line, holder}};
    }
    return std::nullopt;
  }

  /// The first few members that have not come, or have come with another call.
  [[nodiscard]] std::vector<Awaited> absent_from(const Posted& posted) const {
    constexpr std::size_t enough = 8;
    const CollectiveCall& call = posted.operation.collective;
    const std::pair key(call.context(), posted.place);
    const auto [entry, is_new] = absent_.try_emplace({key, signature_of(call)});
    std::vector<Awaited>& absent = entry->second;
    const Signature& usual = collectives_.at(call.context())[posted.place].second;
    const auto members =
        call.communicator != nullptr ? call.communicator->members.size() : ranks_.size();
    for (std::size_t i = 0; is_new && i < members && absent.size() < enough; ++i) {
      const int member =
          call.communicator != nullptr ? call.communicator->members[i] : static_cast<int>(i);
      const RankState& theirs = state(member);
      const auto started = theirs.started.find(call.context());
      if (started == theirs.started.end() || started->second <= posted.place ||
          (theirs.odd.contains(key) ? theirs.odd.at(key) : usual) != signature_of(call))
        absent.push_back({Awaited::State::not_joined, 0, member});
    }
    return absent;
  }

  const StoppedTrace& trace_;
  std::vector<RankState> ranks_;
  std::map<Envelope, Route> routes_;
  std::vector<std::pair<int, Envelope>> wildcards_;  // with their lines
  /// By context: each collective as the first member to have it made it, with that member.
  std::map<int, std::vector<std::pair<int, Signature>>> collectives_;
  std::string disagreement_;
  std::map<int, std::map<std::pair<int, int>, SendMode>> locks_;  // by context, holder and target
  mutable std::map<std::pair<std::pair<int, std::size_t>, Signature>, std::vector<Awaited>> absent_;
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
  bool is_unclear = false;
  for (const Posted& posted : own.stop->polls ? own.open : own.awaited) {
    const Lack more = matching.lacking(stuck.rank, posted);
    has_match = has_match || !more || more->empty();
    is_unclear = is_unclear || !more;
    if (more) lacking.insert(lacking.end(), more->begin(), more->end());
  }
  stuck.spinning = polls;
  if (lacking.empty()) {
    is_unclear = is_unclear || !has_match;
    stuck.reason = polls        ? "it polls"
                   : is_unclear ? "the recording does not tell what it waits for"
                                : "its partners have made their calls";
    if (!polls) (is_unclear ? found.unclear : found.matched).push_back(stuck.rank);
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
  found.disagreement = matching.disagreement();
  std::vector<Release> releases(static_cast<std::size_t>(found.ranks));
  // The same, if no loop gives up and no other thread acts.
  std::vector<Release> likely = releases;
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
    if (stop->polls && matching.state(rank).between_polls > stop->waited / 10) {
      stuck.reason += "; it spends time outside MPI between polls";
      found.working.push_back(rank);
    } else {
      likely[static_cast<std::size_t>(rank)] = release;
      if (!stop->has_threads && !stuck.spinning) releases[static_cast<std::size_t>(rank)] = release;
    }
    if (stop->has_threads) stuck.reason += "; its other threads may still act";
    found.longest_wait = std::max(found.longest_wait, stop->waited);
  }
  found.deadlocked = never_released(found, std::move(releases));
  if (found.deadlocked.empty()) found.suspected = never_released(found, std::move(likely));
  const auto may_go_on = [&](int rank) {
    return !std::ranges::binary_search(found.deadlocked, rank) &&
           !std::ranges::binary_search(found.suspected, rank) &&
           !std::ranges::binary_search(found.finished, rank);
  };
  std::vector<StuckThread>& held = found.deadlock.stuck;
  for (const StuckThread& stuck : found.hang.stuck) {
    if (may_go_on(stuck.rank)) continue;
    std::erase_if(held.emplace_back(stuck).waits_for, may_go_on);
    found.polls = found.polls || stuck.spinning;
    found.has_threads = found.has_threads || matching.state(stuck.rank).stop->has_threads;
  }
  found.hang.cycle = found.deadlock.cycle = find_cycle(held, static_cast<std::size_t>(found.ranks));
  return found;
}

}  // namespace weft
