// The questions that MPI leaves open: put to a chooser, or settled as an earlier run settled them.

#include <algorithm>
#include <limits>
#include <utility>

#include "models/mpi/orders/execution.hpp"

namespace weft::orders {
namespace {

/// In a goal, in place of a transfer's serial: the thread is to leave its call.
constexpr std::uint32_t whole_thread = std::numeric_limits<std::uint32_t>::max();

constexpr std::size_t notes_kept = 8;

}  // namespace

/// Once every thread waits. False if there is nothing to settle.
bool Execution::settle_a_question() {
  if (plan_.laggards.end > 0) {
    if (lagging_.empty()) return false;
    const int thread = plan_.laggards.highest_first ? *lagging_.rbegin() : *lagging_.begin();
    lagging_.erase(thread);
    ++steps_;
    begin_call(actor(thread));
    return true;
  }
  while (!undecided_.empty()) {
    ++steps_;
    const auto start = plan_.chooser != nullptr ? plan_.chooser->start(actors_.size()) : 0;
    auto next = undecided_.lower_bound(static_cast<int>(start));
    if (next == undecided_.end()) next = undecided_.begin();
    Actor& asker = actor(*next);
    if (plan_.chooser == nullptr) {
      if (const auto goal = way_forward(asker)) return hasten(*goal);
    } else if (plan_.chooser->start(2) == 0 ? ask_receives(asker) || ask_call(asker)
                                            : ask_call(asker) || ask_receives(asker)) {
      return met_questions_ = true;
    }
    undecided_.erase(next);
  }
  return fail_overdue_tests();
}

/// `all` that the receive has not passed over; or else the first, passed over or not.
std::vector<Transfer*> Execution::offers_to(const Transfer& receive, bool all) {
  const Mailbox& box = mailbox(receive.receiver);
  const auto [first, end] = senders_for(receive);
  int middle = first;
  if (plan_.chooser != nullptr)
    middle += static_cast<int>(plan_.chooser->start(static_cast<std::size_t>(end - first)));
  std::vector<Transfer*> offers;
  for (auto [from, to] : {std::pair(middle, end), std::pair(first, middle)}) {
    while (Transfer* message = box.oldest_message(receive, from, to)) {
      ++steps_;
      from = message->id.thread + 1;
      if (box.obstacle(receive, *message) != nullptr) continue;
      if (!all) return {message};
      if (std::ranges::count(receive.passed_over, message->id) == 0) offers.push_back(message);
    }
  }
  return offers;
}

bool Execution::ask_receives(Actor& actor) {
  for (const std::uint32_t serial : actor.offered) {
    Transfer& receive = actor.transfers.at(serial);
    const std::vector<Transfer*> offers = offers_to(receive, plan_.chooser->is_thorough());
    if (offers.empty()) continue;
    const std::size_t answer = plan_.chooser->answer(
        {.offers = offers, .may_wait = true, .receive = &receive, .step = steps_});
    if (answer == offers.size()) {
      for (const Transfer* message : offers) receive.passed_over.push_back(message->id);
      return true;
    }
    Transfer& message = *offers[answer];
    note({Note::Kind::took, actor.thread, receive.line, message.id.thread, message.line});
    match(receive, message);
    return true;
  }
  return false;
}

/// A futile test stands for all those of its loop, and waits for one of them to succeed.
std::vector<int> Execution::names_asked(const Actor& actor) {
  if (actor.call.call == Call::test && actor.call.polling == Polling::futile)
    return {actor.polled.begin(), actor.polled.end()};
  return {actor.call.request};
}

bool Execution::can_fail(const Actor& actor) {
  return actor.call.call == Call::test ? actor.call.polling != Polling::futile
                                       : actor.call.deadline != Time::never();
}

bool Execution::ask_call(Actor& actor) {
  if (actor.state != Actor::State::asking) return false;
  std::vector<Transfer*> offers;
  bool some_open = false;
  for (const int name : names_asked(actor)) {
    some_open = some_open || !is_empty(named(actor.open, name));
    auto [next, end] = named(actor.complete, name);
    if (next != end && !plan_.chooser->is_thorough()) {
      const std::uint32_t first = next->first.second;
      const auto skip = plan_.chooser->start(std::size_t{std::prev(end)->first.second} - first + 1);
      next = actor.complete.lower_bound({name, first + static_cast<std::uint32_t>(skip)});
      end = std::next(next);
    }
    for (; next != end; ++next, ++steps_) {
      if (next->second->passed_over_in != actor.calls) offers.push_back(next->second);
    }
  }
  const bool fails = can_fail(actor) && !actor.holds_out;
  const bool overdue = fails && actor.failures >= plan_.most_failures;
  cut_failures_short_ = cut_failures_short_ || overdue;
  if (offers.empty() && overdue) overdue_.insert(actor.thread);
  const bool may_fail = fails && !overdue;
  if (offers.empty() && !may_fail) return false;
  const std::size_t answer = plan_.chooser->answer({offers, may_fail, some_open});
  if (answer < offers.size()) {
    answer_call(actor, offers[answer]);
  } else if (answer == offers.size() && may_fail) {
    answer_call(actor, nullptr);
  } else {
    actor.holds_out = true;
    overdue_.erase(actor.thread);
    for (Transfer* request : offers) request->passed_over_in = actor.calls;
  }
  return true;
}

void Execution::answer_call(Actor& actor, Transfer* found) {
  if (plan_.chooser != nullptr && plan_.order != nullptr)
    order_of(actor.thread)
        .answers.push_back(found != nullptr ? std::int64_t{found->id.serial} : Order::failed);
  overdue_.erase(actor.thread);
  rouse(actor);
  if (found == nullptr) {
    ++actor.failures;
    ++failed_tests_;
    note({Note::Kind::failed, actor.thread, actor.call.line});
    return end_test(actor, nullptr);
  }
  note({Note::Kind::completed, actor.thread, actor.call.line, actor.thread, found->line});
  if (found->name == actor.call.request) return end_test(actor, found);
  actor.polled.clear();
  actor.due = found;
  end_test(actor, nullptr);
}

bool Execution::fail_overdue_tests() {
  const bool any = !overdue_.empty();
  while (!overdue_.empty()) answer_call(actor(*overdue_.begin()), nullptr);
  return any;
}

/// Of two messages from one thread, the later is taken to be complete later.
Transfer* Execution::choose_last(Actor& actor, const std::vector<Transfer*>& receives) {
  std::map<int, Transfer*> latest;
  for (Transfer* receive : receives) {
    Transfer*& kept = latest[receive->sender];
    if (kept == nullptr || kept->id < receive->id) kept = receive;
  }
  std::vector<Transfer*> offers;
  offers.reserve(latest.size());
  for (const auto& [sender, receive] : latest) offers.push_back(receive);
  Transfer* last = offers.front();
  if (offers.size() == 1) return last;
  met_questions_ = true;
  if (plan_.chooser != nullptr) {
    last = offers[plan_.chooser->answer({offers})];
    if (plan_.order != nullptr) order_of(actor.thread).answers.push_back(last->id.serial);
  } else {
    for (Transfer* offer : offers) {
      if (next_answer(actor) == offer->id.serial) last = offer;
    }
    ++actor.answers_used;
  }
  note({Note::Kind::completed, actor.thread, actor.call.line, actor.thread, last->line});
  return last;
}

bool Execution::had_rival(const Contest& contest) {
  if (!std::exchange(knows_leftovers_, true)) {
    for (const Transfer* left : unmatched())
      last_unmatched_[{left->receiver, left->sends(), left->id.thread, left->envelope}] = steps_;
  }
  // A lone thread has no rival receives.
  for (auto next = last_unmatched_.lower_bound({contest.receiver, per_rank_ == 1, -1, {}});
       next != last_unmatched_.end() && std::get<0>(next->first) == contest.receiver; ++next) {
    ++steps_;
    const auto& [receiver, sends, thread, envelope] = next->first;
    if (next->second < contest.step || !overlap(envelope, contest.envelope)) continue;
    if (sends ? !std::ranges::binary_search(contest.senders, thread) : thread != contest.thread)
      return true;
  }
  return false;
}

Order::OfThread& Execution::order_of(int thread) {
  return plan_.order->threads[static_cast<std::size_t>(thread)];
}

Order::Partner Execution::partner_of(const Transfer& transfer) {
  const std::vector<Order::Partner>& partners = order_of(transfer.id.thread).partners;
  return transfer.id.serial < partners.size() ? partners[transfer.id.serial] : Order::Partner();
}

std::optional<std::int64_t> Execution::next_answer(const Actor& actor) {
  const std::vector<std::int64_t>& answers = order_of(actor.thread).answers;
  if (actor.answers_used >= answers.size()) return std::nullopt;
  return answers[actor.answers_used];
}

bool Execution::follow_answer(Actor& actor) {
  const auto answer = next_answer(actor);
  if (!answer) return false;
  Transfer* found = nullptr;
  if (*answer != Order::failed) {
    found = find({actor.thread, static_cast<std::uint32_t>(*answer)});
    if (found == nullptr || !actor.complete.contains({found->name, found->id.serial})) return false;
  }
  ++actor.answers_used;
  answer_call(actor, found);
  return true;
}

/// A thread that has anything on offer is not stuck. Returns what must then happen next.
std::optional<Id> Execution::way_forward(Actor& actor) {
  for (const std::uint32_t serial : actor.offered) {
    const Transfer& receive = actor.transfers.at(serial);
    if (!offers_to(receive, false).empty()) return receive.id;
  }
  if (actor.state != Actor::State::asking) return std::nullopt;
  const auto has_complete = [&](int name) { return !is_empty(named(actor.complete, name)); };
  if (!can_fail(actor) && std::ranges::none_of(names_asked(actor), has_complete))
    return std::nullopt;
  return Id{actor.thread, whole_thread};
}

/// Lets one call return early, without which the order cannot reach `goal`. Since no other does,
/// the run gets stuck wherever a library could leave this order stuck.
bool Execution::hasten(Id goal) {
  std::vector<Id> goals = {goal};
  std::set<Id> seen;
  while (!goals.empty()) {
    ++steps_;
    goal = goals.back();
    goals.pop_back();
    if (goal.thread < 0 || !seen.insert(goal).second) continue;
    if (goal.serial == whole_thread) {
      if (hasten_thread(actor(goal.thread), goals)) return true;
      continue;
    }
    const Transfer& transfer = *find(goal);
    if (transfer.kind == Transfer::Kind::collective) {
      for (const Actor& absent : actors_of(transfer.receiver))
        goals.push_back({absent.thread, whole_thread});
      continue;
    }
    const Id partner = partner_of(transfer).id;
    const Transfer* other = find(partner);
    if (other == nullptr) {
      goals.push_back({partner.thread, whole_thread});
    } else if (!other->matched && other->sends() != transfer.sends()) {
      const Mailbox& box = mailbox(transfer.receiver);
      const Transfer* obstacle =
          transfer.sends() ? box.obstacle(*other, transfer) : box.obstacle(transfer, *other);
      if (obstacle != nullptr) goals.push_back(obstacle->id);
    }
  }
  return false;
}

/// Releases the thread if it only lacks a library's leave; else adds what it lacks to `goals`.
bool Execution::hasten_thread(Actor& actor, std::vector<Id>& goals) {
  if (actor.state == Actor::State::gathering) {
    if (const int member = actor.gathering->needed_by(actor.call.collective.rank); member >= 0) {
      for (const Actor& absent : actors_of(actor.gathering->world_rank(member)))
        goals.push_back({absent.thread, whole_thread});
      return false;
    }
    note({Note::Kind::left, actor.thread, actor.call.line});
    left_early_ = true;
    actor.gathering = nullptr;
    rouse(actor);
    return true;
  }
  Transfer* lacking = nullptr;
  if (actor.state == Actor::State::waiting) {
    lacking = awaited(actor, actor.open).first->second;
  } else if (actor.state == Actor::State::asking && next_answer(actor)) {
    lacking = find({actor.thread, static_cast<std::uint32_t>(*next_answer(actor))});
  }
  if (lacking == nullptr || !actor.open.contains({lacking->name, lacking->id.serial})) return false;
  if (!lacking->may_be_buffered()) {
    goals.push_back(lacking->id);
    return false;
  }
  note({Note::Kind::buffered, actor.thread, lacking->line});
  complete(*lacking);
  return true;
}

void Execution::note(const Note& note) {
  // The failed tests of several threads come in turns.
  const auto last =
      note.kind == Note::Kind::failed
          ? std::ranges::find(notes_.rbegin(), notes_.rend(), note.thread, &Note::thread)
          : notes_.rbegin();
  const auto deed = [](const Note& one) {
    return std::tie(one.kind, one.thread, one.line, one.other_thread, one.other_line);
  };
  if (last != notes_.rend() && deed(*last) == deed(note)) {
    ++last->times;
    return;
  }
  ++choices_;
  notes_.push_back(note);
  if (notes_.size() <= notes_kept) return;
  if (const Note& oldest = notes_.front(); oldest.kind == Note::Kind::took)
    earlier_matches_[{oldest.thread, rank_of(oldest.other_thread)}] = oldest;
  notes_.pop_front();
}

}  // namespace weft::orders
