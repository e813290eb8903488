// What went wrong in a run that has stopped.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "models/mpi/hang.hpp"
#include "models/mpi/orders/execution.hpp"

namespace weft::orders {
namespace {

/// Of the ranks that a collective waits for. Its members each list them.
constexpr int most_absent_listed = 64;

Awaited awaited_transfer(const Transfer& transfer) {
  if (transfer.kind == Transfer::Kind::collective)
    return {Awaited::State::not_joined, transfer.line, transfer.receiver};
  return {.state = !transfer.sends()            ? Awaited::State::no_message
                   : transfer.may_be_buffered() ? Awaited::State::needs_buffer
                                                : Awaited::State::needs_receive,
          .line = transfer.line,
          .peer = transfer.sends() ? transfer.receiver : transfer.envelope.source,
          .tag = transfer.envelope.tag,
          .size = transfer.size};
}

}  // namespace

Location Execution::locate(int thread, int line) const {
  return workload_->locate(rank_of(thread), line);
}

std::string Execution::name_thread(int thread) const {
  return per_rank_ > 1 ? fmt::format("thread {} of rank {}", thread % per_rank_, rank_of(thread))
                       : fmt::format("rank {}", thread);
}

std::string Execution::describe(const Note& note) const {
  const Location where = locate(note.thread, note.line);
  const Location other = locate(note.other_thread, note.other_line);
  const std::string from =
      other.file == where.file ? fmt::format("line {}", other.line) : other.text();
  const std::array deeds = {
      fmt::format("receives the message of {} ({})", name_thread(note.other_thread), from),
      fmt::format("finds the request of {} complete", from), std::string("finds nothing complete"),
      std::string("has its send buffered"),
      std::string("leaves the collective before all have entered")};
  return fmt::format("{} at {} {}{}", name_thread(note.thread), where.text(),
                     deeds[static_cast<std::size_t>(note.kind)],
                     note.times > 1 ? fmt::format(", {} times", note.times) : "");
}

void Execution::check_match(const Transfer& receive, const Transfer& message) {
  const bool early = message.mode == SendMode::ready && message.posted < receive.posted;
  if (!early && message.size <= receive.size) return;
  const std::string sender = name_thread(message.id.thread);
  const std::string sent = locate(message.id.thread, message.line).text();
  const std::string receiver = name_thread(receive.id.thread);
  const std::string posted = locate(receive.id.thread, receive.line).text();
  if (early) {
    fault_ = {Hazard::ready_send,
              fmt::format("nothing makes {} post its receive at {} before {} starts its ready send "
                          "at {}",
                          receiver, posted, sender, sent)};
  } else {
    fault_ = {
        Hazard::race,
        fmt::format("{} has room for {} at {}, but takes the {} that {} sends at {}", receiver,
                    to_text(receive.size), posted, to_text(message.size), sender, sent)};
  }
}

StuckThread Execution::describe_stuck(const Actor& actor) const {
  const Operation& call = actor.call;
  StuckThread stuck{.rank = rank_of(actor.thread),
                    .thread = actor.thread % per_rank_,
                    .where = locate(actor.thread, call.line),
                    .call = call.call == Call::test ? test_loop_name : name_of(call.call)};
  if (actor.state == Actor::State::gathering) {
    const Gathering& gathering = *actor.gathering;
    const int needed = gathering.needed_by(call.collective.rank);
    const int first = needed >= 0 ? needed : gathering.first_absent;
    stuck.call = name_of(call.collective.kind);
    stuck.reason = fmt::format("rank {} has not made the same call", gathering.world_rank(first));
    stuck.waits_for = {gathering.world_rank(first)};
    if (first != gathering.first_absent) return stuck;
    const int end =
        std::min(static_cast<int>(gathering.threads.size()), first + most_absent_listed);
    for (int member = first + 1; member < end; ++member) {
      if (gathering.threads[static_cast<std::size_t>(member)] < 0)
        stuck.waits_for.push_back(gathering.world_rank(member));
    }
    return stuck;
  }
  std::vector<Awaited> requests;
  const auto add = [&](Span span) {
    for (; span.first != span.second; ++span.first)
      requests.push_back(awaited_transfer(*span.first->second));
  };
  const bool asks = actor.state == Actor::State::asking;
  if (asks) {
    for (const int name : names_asked(actor)) add(named(actor.open, name));
  } else {
    add(awaited(actor, actor.open));
  }
  describe_wait(stuck, std::move(requests), asks);
  if (call.call == Call::test) stuck.reason += endless_loop_remark;
  return stuck;
}

Hazard Execution::hazard_of(const Hang& hang) const {
  const auto may_leave = [&](const StuckThread& stuck) {
    const Actor& one = actor(stuck.rank * per_rank_ + stuck.thread);
    return one.gathering != nullptr && one.gathering->needed_by(one.call.collective.rank) < 0;
  };
  const std::set<int> cycle(hang.cycle.begin(), hang.cycle.end());
  for (const bool in_cycle : {true, false}) {
    const auto some = [&](auto holds) {
      return std::ranges::any_of(hang.stuck, [&](const StuckThread& stuck) {
        return cycle.contains(stuck.rank) == in_cycle && holds(stuck);
      });
    };
    if (some(may_leave)) return Hazard::collective;
    if (some([](const StuckThread& stuck) { return stuck.needs_buffering; }))
      return Hazard::buffering;
  }
  if (choices_ > 0) return Hazard::race;
  const bool polls = std::ranges::count(hang.stuck, test_loop_name, &StuckThread::call) > 0;
  return polls ? Hazard::polling : Hazard::mismatch;
}

/// In a hang the receives that matter are those that the stuck threads name.
void Execution::list_leftovers(Flaw& flaw) const {
  const bool ended = flaw.hang.stuck.empty();
  std::map<std::tuple<int, int, int>, UnmatchedMessages> messages;
  std::set<std::pair<int, int>> receives;
  for (const Transfer* left : unmatched()) {
    const int thread = left->id.thread;
    if (left->sends()) {
      const UnmatchedMessages first{rank_of(thread), left->receiver, left->envelope.tag, left->size,
                                    locate(thread, left->line)};
      ++messages.try_emplace({first.from, first.to, first.tag}, first).first->second.count;
    } else if (ended && receives.emplace(thread, left->line).second) {
      StuckThread about;
      describe_wait(about, {awaited_transfer(*left)}, false);
      flaw.problems.push_back(fmt::format("{} ends with its receive at {} still open: {}",
                                          name_thread(thread), locate(thread, left->line).text(),
                                          about.reason));
    }
  }
  for (auto& [route, same] : messages) flaw.unmatched.push_back(std::move(same));
  if (!ended || gatherings_.empty()) return;
  const Gathering& gathering = gatherings_.begin()->second;
  const int caller = *std::ranges::max_element(gathering.threads);
  flaw.problems.push_back(fmt::format("{} calls {}, and rank {} never does", name_thread(caller),
                                      name_of(gathering.call.kind, gathering.call.nonblocking),
                                      gathering.world_rank(gathering.first_absent)));
}

/// Of a run that has ended with all its messages matched.
void Execution::list_unfinished(Flaw& flaw) const {
  flaw.hazard = Hazard::lock;
  for (const auto& [name, lock] : locks_) {
    for (const auto& [rank, held] : lock.holders) {
      if (held.first <= 0) continue;
      flaw.problems.push_back(fmt::format("rank {} ends holding the lock that it took at {}", rank,
                                          workload_->locate(rank, held.second).text()));
    }
  }
  if (!flaw.problems.empty()) return;
  flaw.hazard = Hazard::unfinished;
  for (const Actor& one : actors_) {
    const auto add = [&](const char* what, int line) {
      flaw.problems.push_back(fmt::format("{} ends without {} at {}", name_thread(one.thread), what,
                                          locate(one.thread, line).text()));
    };
    if (one.unflushed) add("flushing its put or get", *one.unflushed);
    const auto open = std::ranges::find_if(one.transfers, [](const auto& entry) {
      return entry.second.kind == Transfer::Kind::collective;
    });
    if (open != one.transfers.end()) add("waiting for its collective", open->second.line);
  }
}

std::string Execution::lock_doubt() const {
  std::set<int> exclusive;  // the contexts that have such a lock
  for (const auto& [name, lock] : locks_) {
    if (lock.is_exclusive) exclusive.insert(name.first);
  }
  for (const auto& [name, lock] : locks_) {
    const bool is_wanted =
        name.second == any_source
            ? exclusive.contains(name.first)
            : lock.is_exclusive && (lock.has_others || locks_.contains({name.first, any_source}));
    if (!is_wanted || !lock.held_over) continue;
    const auto [thread, line] = *lock.held_over;
    return fmt::format("{} may wait at {} while it holds a lock that another wants",
                       name_thread(thread), locate(thread, line).text());
  }
  return "";
}

/// The choice that matters most may lie far back: a stuck thread's taking a message of the very
/// rank that it now waits for.
const Execution::Note* Execution::match_to_blame(const Hang& hang) const {
  for (const StuckThread& stuck : hang.stuck) {
    for (const int rank : stuck.waits_for) {
      const int thread = stuck.rank * per_rank_ + stuck.thread;
      const auto found = earlier_matches_.find({thread, rank});
      if (found == earlier_matches_.end()) continue;
      const bool has_later = std::ranges::any_of(notes_, [&](const Note& one) {
        return one.kind == Note::Kind::took && one.thread == thread &&
               rank_of(one.other_thread) == rank;
      });
      return has_later ? nullptr : &found->second;
    }
  }
  return nullptr;
}

std::optional<Flaw> Execution::flaw() const {
  Flaw flaw{.choices = choices_,
            .left_collective_early = left_early_,
            .ranks = ranks_,
            .threads = per_rank_};
  if (fault_) {
    flaw.hazard = fault_->first;
    flaw.problems = {fault_->second};
  } else {
    for (const Actor& one : actors_) {
      if (one.state != Actor::State::ended) flaw.hang.stuck.push_back(describe_stuck(one));
    }
    list_leftovers(flaw);
    flaw.hang.cycle = find_cycle(flaw.hang.stuck, mailboxes_.size());
    flaw.hazard = flaw.hang.stuck.empty() ? Hazard::unmatched : hazard_of(flaw.hang);
    if (flaw.hang.stuck.empty() && flaw.unmatched.empty() && flaw.problems.empty()) {
      list_unfinished(flaw);
      if (flaw.problems.empty()) return std::nullopt;
    }
  }
  if (const Note* earlier = match_to_blame(flaw.hang))
    flaw.order.push_back("earlier, " + describe(*earlier));
  for (const Note& one : notes_) flaw.order.push_back(describe(one));
  return flaw;
}

}  // namespace weft::orders
