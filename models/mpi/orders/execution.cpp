#include "models/mpi/orders/execution.hpp"

#include <algorithm>
#include <utility>

namespace weft::orders {
namespace {

/// Threads take turns, so that one that never blocks leaves no flood behind it.
constexpr int calls_in_a_turn = 64;

}  // namespace

Execution::Execution(const Workload& workload, int ranks, const Plan& plan)
    : workload_(workload.untimed()),
      plan_(plan),
      ranks_(ranks),
      per_rank_(workload.threads()),
      heeds_tests_(workload.heeds_tests()),
      actors_(static_cast<std::size_t>(ranks) * static_cast<std::size_t>(per_rank_)),
      mailboxes_(static_cast<std::size_t>(ranks)) {
  invariant(workload_ != nullptr, "the programs can be run without a clock");
  if (plan.order != nullptr && plan.chooser != nullptr)
    plan.order->threads.assign(actors_.size(), {});
  for (int thread = 0; thread < std::ssize(actors_); ++thread) {
    actor(thread).thread = thread;
    actor(thread).program = workload_->start(rank_of(thread), thread % per_rank_);
    rouse(actor(thread));
  }
}

std::span<Execution::Actor> Execution::actors_of(int rank) {
  return {&actor(rank * per_rank_), static_cast<std::size_t>(per_rank_)};
}

Transfer* Execution::find(Id id) {
  if (id.thread < 0) return nullptr;
  auto& transfers = actor(id.thread).transfers;
  const auto found = transfers.find(id.serial);
  return found == transfers.end() ? nullptr : &found->second;
}

Execution::Span Execution::named(const Requests& requests, int name) {
  return {requests.lower_bound({name, 0}), requests.upper_bound({name, UINT32_MAX})};
}

Execution::Span Execution::awaited(const Actor& actor, const Requests& requests) {
  if (actor.call.call == Call::waitall) return {requests.begin(), requests.end()};
  return named(requests, actor.call.call == Call::wait ? actor.call.request : blocking);
}

Execution::End Execution::run(std::int64_t most_steps) {
  try {
    while (!fault_) {
      if (steps_ > most_steps) return End::out_of_steps;
      if (roused_.empty() && !settle_a_question()) break;
      if (roused_.empty()) continue;
      Actor& next = actor(roused_.front());
      roused_.pop_front();
      attend(next);
    }
  } catch (const InputError& error) {
    fault_ = {Hazard::race, error.what()};
  }
  const auto can_move = [&](Actor& one) { return way_forward(one).has_value(); };
  return !fault_ && std::ranges::any_of(actors_, can_move) ? End::abandoned : End::stopped;
}

void Execution::rouse(Actor& actor) {
  if (!std::exchange(actor.queued, true)) roused_.push_back(actor.thread);
}

void Execution::attend(Actor& actor) {
  actor.queued = false;
  make_settled_matches(actor);
  const std::int64_t last_call = actor.calls + calls_in_a_turn;
  while (!fault_ && step(actor)) {
    if (actor.calls == last_call) return rouse(actor);
  }
  if (!actor.queued && (!actor.offered.empty() || actor.state == Actor::State::asking))
    undecided_.insert(actor.thread);
}

/// False if the thread has to wait.
bool Execution::step(Actor& actor) {
  switch (actor.state) {
    case Actor::State::running:
      ++steps_;
      ++actor.calls;
      actor.program->next(actor.status, actor.call);
      begin_call(actor);
      return true;
    case Actor::State::waiting:
      if (!is_empty(awaited(actor, actor.open))) return false;
      end_wait(actor);
      return true;
    case Actor::State::asking:
      return plan_.chooser == nullptr && follow_answer(actor);
    case Actor::State::gathering:
      if (actor.gathering != nullptr) {
        if (!leaves_early(actor.call.collective) ||
            actor.gathering->needed_by(actor.call.collective.rank) >= 0)
          return false;
        left_early_ = true;
      }
      actor.gathering = nullptr;
      actor.state = Actor::State::running;
      return true;
    case Actor::State::lagging:
    case Actor::State::ended:
      break;
  }
  return false;
}

void Execution::begin_call(Actor& actor) {
  const Operation& operation = actor.call;
  const Call call = operation.call;
  if (call == Call::compute) {
    actor.status.now = std::min(actor.status.now + operation.duration, Time::limit());
    return;
  }
  if (call == Call::probe && operation.receive.from < any_source) {
    // One of nobody only leaves its status.
    actor.status = {.now = actor.status.now, .source = operation.receive.from};
    return;
  }
  follow_one_sided(actor);
  if (call == Call::test || call == Call::waitany) return begin_test(actor);
  actor.polled.clear();
  actor.due = nullptr;
  if (call == Call::collective) return enter_collective(actor);
  if (operation.accesses() || call == Call::lock || call == Call::unlock) return;
  if (call == Call::end) {
    actor.state = Actor::State::ended;
    return;
  }
  const int rank = rank_of(actor.thread);
  const bool immediate = call == Call::isend || call == Call::irecv;
  const int name = immediate ? operation.request : blocking;
  if (call == Call::recv || call == Call::irecv || call == Call::sendrecv || call == Call::probe) {
    if (actor.thread >= plan_.laggards.first && actor.thread < plan_.laggards.end &&
        actor.state != Actor::State::lagging &&
        partner_of({.id = {actor.thread, actor.serials}}).is_ready_send) {
      actor.state = Actor::State::lagging;
      lagging_.insert(actor.thread);
      return;
    }
    met_wildcards_ = met_wildcards_ || operation.receive.from == any_source;
    post(actor, {.kind = call == Call::probe ? Transfer::Kind::probe : Transfer::Kind::receive,
                 .receiver = rank,
                 .envelope = {operation.context, operation.receive.from, operation.receive.tag},
                 .size = operation.receive.capacity,
                 .name = name});
  }
  if (call == Call::send || call == Call::isend || call == Call::sendrecv) {
    post(actor, {.mode = operation.send.mode,
                 .receiver = operation.send.to,
                 .envelope = {operation.context, rank, operation.send.tag},
                 .size = operation.send.size,
                 .name = name,
                 .sends_before = actor.sends++});
  }
  actor.state = immediate ? Actor::State::running : Actor::State::waiting;
}

void Execution::follow_one_sided(Actor& actor) {
  const Operation& call = actor.call;
  if (call.accesses()) actor.unflushed = call.line;
  if (call.call == Call::waitall || (call.call == Call::wait && call.request == access_request))
    actor.unflushed.reset();
  const LockName name{call.context, call.send.to};
  if (!actor.locks.empty() && may_wait(actor)) {
    // Locks that all take in rising order cannot wait for each other.
    const auto first =
        call.call == Call::lock ? actor.locks.lower_bound(name) : actor.locks.begin();
    for (auto held = first; held != actor.locks.end(); ++held) {
      auto& over = locks_[*held].held_over;
      if (!over) over = {actor.thread, call.line};
    }
  }
  if (call.call != Call::lock && call.call != Call::unlock) return;
  Lock& lock = locks_.try_emplace(name, Lock{actor.thread}).first->second;
  auto& [count, line] = lock.holders[rank_of(actor.thread)];
  if (call.call == Call::lock) {
    lock.has_others = lock.has_others || lock.first_thread != actor.thread;
    lock.is_exclusive = lock.is_exclusive || call.send.mode == SendMode::sync;
    line = call.line;
    ++count;
    actor.locks.insert(name);
  } else {
    if (--count == 0) lock.holders.erase(rank_of(actor.thread));
    actor.locks.erase(name);
  }
}

/// Whether its call may have to wait for another thread.
bool Execution::may_wait(const Actor& actor) {
  const Operation& call = actor.call;
  if (call.call == Call::waitall) return !actor.open.empty() || !actor.complete.empty();
  if (call.call == Call::wait || call.call == Call::waitany || call.call == Call::test) {
    return !is_empty(named(actor.open, call.request)) ||
           !is_empty(named(actor.complete, call.request));
  }
  return !call.opens_request() && call.call != Call::unlock;
}

void Execution::begin_test(Actor& actor) {
  const Operation& operation = actor.call;
  const bool tests = operation.call == Call::test;
  const bool futile = tests && operation.polling == Polling::futile;
  met_endless_loops_ = met_endless_loops_ || futile;
  if (futile) {
    actor.polled.insert(operation.request);
    actor.due = nullptr;
  } else if (actor.due != nullptr) {
    return end_test(actor, actor.due->name == operation.request ? actor.due : nullptr);
  } else if ((tests && (!heeds_tests_ || operation.polling == Polling::again)) ||
             (is_empty(named(actor.open, operation.request)) &&
              is_empty(named(actor.complete, operation.request)))) {
    return end_test(actor, nullptr);
  }
  actor.state = Actor::State::asking;
  actor.holds_out = false;
}

void Execution::end_test(Actor& actor, Transfer* found) {
  actor.state = Actor::State::running;
  actor.status.done = found != nullptr;
  if (found == nullptr) {
    if (heeds_tests_) actor.polled.insert(actor.call.request);
    if (actor.call.deadline != Time::never())
      actor.status.now = std::max(actor.status.now, actor.call.deadline);
    return;
  }
  actor.failures = 0;
  actor.polled.clear();
  actor.due = nullptr;
  retire(actor, *found);
}

void Execution::post(Actor& actor, Transfer transfer) {
  transfer.id = {actor.thread, actor.serials++};
  transfer.line = actor.call.line;
  transfer.posted = steps_;
  Transfer& posted =
      actor.transfers.emplace_hint(actor.transfers.end(), transfer.id.serial, std::move(transfer))
          ->second;
  actor.open[{posted.name, posted.id.serial}] = &posted;
  if (plan_.chooser != nullptr && plan_.order != nullptr)
    order_of(actor.thread).partners.emplace_back();
  Mailbox& box = mailbox(posted.receiver);
  box.add(posted);
  if (!posted.sends()) return offer_to(&posted);
  met_ready_sends_ = met_ready_sends_ || posted.mode == SendMode::ready;
  if (plan_.early && posted.may_be_buffered()) complete(posted);
  for (const Actor& receiver : actors_of(posted.receiver)) {
    if (receiver.open.empty()) continue;
    for (Transfer* receive : box.oldest_receives(posted, receiver.thread)) offer_to(receive);
  }
}

void Execution::offer_to(Transfer* receive) {
  if (receive == nullptr) return;
  Actor& owner = actor(receive->id.thread);
  owner.offered.insert(receive->id.serial);
  rouse(owner);
}

std::pair<int, int> Execution::senders_for(const Transfer& receive) const {
  const int source = receive.envelope.source;
  if (source == any_source) return {0, ranks_ * per_rank_};
  return {source * per_rank_, (source + 1) * per_rank_};
}

/// Those that are not in question: a lone thread's receive from one rank, or any in a given order.
void Execution::make_settled_matches(Actor& actor) {
  for (auto next = actor.offered.begin(); next != actor.offered.end() && !fault_;) {
    const std::uint32_t serial = *next;
    Transfer& receive = actor.transfers.at(serial);
    const Mailbox& box = mailbox(receive.receiver);
    const auto [first, end] = senders_for(receive);
    Transfer* message = box.oldest_message(receive, first, end);
    if (message == nullptr || box.oldest_receive(receive.envelope, actor.thread) != &receive) {
      next = actor.offered.erase(next);
      continue;
    }
    const bool in_question = end - first > 1;
    if (in_question) message = plan_.chooser == nullptr ? find(partner_of(receive).id) : nullptr;
    if (message != nullptr && !message->matched && message->sends() &&
        message->receiver == receive.receiver && overlap(receive.envelope, message->envelope) &&
        box.obstacle(receive, *message) == nullptr) {
      if (in_question)
        note({Note::Kind::took, actor.thread, receive.line, message->id.thread, message->line});
      match(receive, *message);
    } else {
      ++steps_;
    }
    next = actor.offered.upper_bound(serial);
  }
}

void Execution::match(Transfer& receive, Transfer& message) {
  const bool takes = receive.kind == Transfer::Kind::receive;
  if (takes) check_match(receive, message);
  if (plan_.chooser != nullptr && plan_.order != nullptr) {
    order_of(receive.id.thread).partners[receive.id.serial] = {
        message.id, takes && message.mode == SendMode::ready};
    if (takes) order_of(message.id.thread).partners[message.id.serial] = {receive.id};
  }
  if (plan_.chooser != nullptr && plan_.chooser->is_thorough()) {
    for (const Transfer* side : {&receive, &message})
      last_unmatched_[{side->receiver, side->sends(), side->id.thread, side->envelope}] = steps_;
  }
  Mailbox& box = mailbox(receive.receiver);
  box.remove(receive);
  actor(receive.id.thread).offered.erase(receive.id.serial);
  offer_to(box.oldest_receive(receive.envelope, receive.id.thread));
  for (Actor& fellow : actors_of(receive.receiver)) {
    if (!fellow.offered.empty()) rouse(fellow);
  }
  receive.matched = true;
  receive.envelope = message.envelope;
  receive.size = message.size;
  receive.sender = message.id.thread;
  complete(receive);
  if (!takes) return;
  box.remove(message);
  message.matched = true;
  if (message.retired) {
    actor(message.id.thread).transfers.erase(std::uint32_t{message.id.serial});
  } else {
    complete(message);
  }
}

void Execution::complete(Transfer& transfer) {
  Actor& owner = actor(transfer.id.thread);
  auto entry = owner.open.extract({transfer.name, transfer.id.serial});
  if (entry.empty()) return;
  owner.complete.insert(std::move(entry));
  rouse(owner);
}

void Execution::end_wait(Actor& actor) {
  actor.state = Actor::State::running;
  auto [next, end] = awaited(actor, actor.complete);
  actor.status.done = next != end;
  // The status is that of whichever receive was complete last.
  std::vector<Transfer*> receives;
  while (next != end) {
    Transfer& transfer = *(next++)->second;
    if (transfer.receives() && workload_->reads_status()) {
      receives.push_back(&transfer);
    } else {
      retire(actor, transfer);
    }
  }
  if (receives.empty()) return;
  Transfer* last = choose_last(actor, receives);
  for (Transfer* receive : receives) {
    if (receive != last) retire(actor, *receive);
  }
  retire(actor, *last);
}

void Execution::retire(Actor& actor, Transfer& transfer) {
  actor.status.line = transfer.line;
  if (transfer.receives()) {
    actor.status.source = transfer.envelope.source;
    actor.status.tag = transfer.envelope.tag;
    actor.status.size = transfer.size;
  }
  const std::uint32_t serial = transfer.id.serial;
  transfer.retired = true;
  actor.complete.erase({transfer.name, serial});
  if (transfer.matched) actor.transfers.erase(serial);
}

int Execution::Gathering::world_rank(int member) const {
  return call.communicator == nullptr || call.communicator->members.empty()
             ? member
             : call.communicator->members[static_cast<std::size_t>(member)];
}

int Execution::Gathering::needed_by(int member) const {
  const Collective kind = call.kind;
  if (kind == Collective::barrier || kind == Collective::alltoallv) return first_absent;
  if (call.size == Bytes()) return -1;
  if (kind == Collective::bcast || kind == Collective::scatter)
    return threads[static_cast<std::size_t>(call.root)] < 0 ? call.root : -1;
  if (kind == Collective::reduce || kind == Collective::gather)
    return member == call.root ? first_absent : -1;
  if (kind == Collective::scan || kind == Collective::exscan)
    return first_absent < member ? first_absent : -1;
  return first_absent;
}

void Execution::enter_collective(Actor& actor) {
  const CollectiveCall& call = actor.call.collective;
  const Communicator* group = call.communicator;
  const Signature signature{call.context(), call.kind, call.root, call.size, call.nonblocking};
  const std::int64_t earlier = collectives_entered_[{rank_of(actor.thread), signature}]++;
  const auto [entry, is_new] = gatherings_.try_emplace({signature, earlier});
  Gathering& gathering = entry->second;
  if (is_new) {
    const bool is_world = group == nullptr || group->members.empty();
    gathering = {call, std::vector<int>(is_world ? mailboxes_.size() : group->members.size(), -1)};
  }
  std::vector<int>& threads = gathering.threads;
  threads[static_cast<std::size_t>(call.rank)] = actor.thread;
  if (call.overlaps) {
    const Id id{actor.thread, actor.serials++};
    Transfer& request = actor.transfers[id.serial] = {.kind = Transfer::Kind::collective,
                                                      .id = id,
                                                      .name = actor.call.request,
                                                      .line = actor.call.line,
                                                      .posted = steps_,
                                                      .matched = true};
    actor.open[{request.name, id.serial}] = &request;
    if (plan_.chooser != nullptr && plan_.order != nullptr)
      order_of(actor.thread).partners.emplace_back();
    gathering.requests.emplace_back(call.rank, id);
  } else {
    actor.state = Actor::State::gathering;
    actor.gathering = &gathering;
  }
  const auto was_absent = threads.begin() + gathering.first_absent;
  const auto absent = std::find(was_absent, threads.end(), -1);
  gathering.first_absent = static_cast<int>(absent - threads.begin());
  const bool all_in = absent == threads.end();
  if (all_in || absent != was_absent || call.rank == call.root ||
      std::ssize(gathering.requests) == 1) {
    complete_requests(gathering, all_in);
  } else if (call.overlaps) {
    find(gathering.requests.back().second)->receiver = gathering.world_rank(gathering.first_absent);
  }
  if (!all_in && !leaves_early(call)) return;
  // The root may have the data for all; another member only for those above it in a scan.
  const bool frees_all = all_in || call.rank == call.root;
  for (const int thread : frees_all ? std::span(threads) : std::span(was_absent, absent)) {
    if (thread < 0 || this->actor(thread).gathering != &gathering) continue;
    if (all_in) this->actor(thread).gathering = nullptr;
    rouse(this->actor(thread));
  }
  if (all_in) gatherings_.erase(entry);
}

/// A request that stays open has as its receiver a member who is absent.
void Execution::complete_requests(Gathering& gathering, bool all_in) {
  std::erase_if(gathering.requests, [&](const std::pair<int, Id>& entry) {
    Transfer& request = *find(entry.second);
    if (!all_in) request.receiver = gathering.world_rank(gathering.first_absent);
    if (!all_in && (!plan_.early || gathering.needed_by(entry.first) >= 0)) return false;
    complete(request);
    return true;
  });
}

bool Execution::all_ended() const {
  return std::ranges::count(actors_, Actor::State::ended, &Actor::state) == std::ssize(actors_);
}

std::vector<const Transfer*> Execution::unmatched() const {
  std::vector<const Transfer*> left;
  for (const Actor& one : actors_) {
    for (const auto& [serial, transfer] : one.transfers) {
      if (!transfer.matched) left.push_back(&transfer);
    }
  }
  return left;
}

}  // namespace weft::orders
