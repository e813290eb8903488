#include "models/mpi/thread.hpp"

#include <limits>
#include <utility>

namespace weft {
namespace {

/// In place of a request's name: the call that opens it also waits for it.
constexpr int blocking = -1;

}  // namespace

void Thread::start(ThreadContext& context, const Cpu& cpu, std::unique_ptr<StepSource> program) {
  context_ = &context;
  process_ = &context.library.process(cpu.rank);
  cpu_ = cpu;
  program_ = std::move(program);
  if (program_) {
    call_ = Call::compute;
    context.events.schedule(Time(), *this);
  } else {
    in_call_ = idle_ = true;
  }
}

void Thread::share(SharedCore& core) {
  core_ = &core;
  seat_ = core.admit(*this);
}

void Thread::interrupt_by(Interruptions interruptions) {
  interruptions_ = std::make_unique<Interruptions>(std::move(interruptions));
  next_interruption_ = interruptions_->next();
}

void Thread::fire() {
  if (const Time now = context_->events.now(); now > cpu_.now) {
    cpu_.spend(Delay::descheduled, now - cpu_.now);
  }
  // With no other thread to mind, it runs ahead of the world for as long as its steps are private.
  const bool alone = core_ == nullptr && !context_->locks;
  for (Time start = cpu_.now;;) {
    if (cpu_.now >= next_interruption_ && !wait_out(start)) return;
    if (!(alone && next_step_is_private()) && !catch_up()) return;
    if (core_ != nullptr && !core_->claim(seat_)) return;
    start = cpu_.now;
    if (!step()) return go_idle();
  }
}

void Thread::look_ahead(int depth) const {
  if (depth == 1) {
    prefetch(open_);
    prefetch(*process_);
    prefetch_any<3>(fetched_);
    if (executor_) executor_->prefetch();
    prefetch_any<1>(program_.get());
  } else if (fetched_ != nullptr && fetched_->call == Call::isend) {
    if (Connection** known = process_->connections.find(fetched_->send.to)) prefetch(**known);
  } else if (process_->inbox.empty()) {
    process_->connections.prefetch();
  } else {
    prefetch(process_->inbox.front());
    prefetch_any(process_->posted.first());
    prefetch_any(process_->posted.last());
  }
}

/// Whether the next step reads nothing that another rank or an adapter could still change.
bool Thread::next_step_is_private() {
  if (in_call_) {
    if (!context_->overlapping.empty()) return false;
    // An arrival wakes an idle thread no earlier than its own clock.
    return satisfied() ? poll_budget_ == 0 && !executor_ : !process_->has_work() && !in_test_loop();
  }
  if (fetched_ == nullptr) return true;
  const bool receives = fetched_->call == Call::recv || fetched_->call == Call::irecv;
  // An adapter would match the receive before its time.
  if (receives && context_->mpi.network.matching == Matching::adapter) return false;
  return receives ? process_->unexpected.empty() : fetched_->call == Call::waitall;
}

/// Adds the interruptions since `start` to the clock. False if the thread will never run again.
bool Thread::wait_out(Time start) {
  const Time end = interruptions_->stretch(start, cpu_.now);
  next_interruption_ = interruptions_->next();
  if (end == Time::never()) {
    paused_ = true;
    if (core_ != nullptr) core_->idle(seat_, SharedCore::State::asleep);
  } else if (end > cpu_.now) {
    cpu_.spend(Delay::descheduled, end - cpu_.now);
  }
  return !paused_;
}

/// A step looks at queues that others fill, so the rest of the world must first reach this clock.
bool Thread::catch_up() {
  EventQueue& events = context_->events;
  if (cpu_.now == events.now() || events.skip_to(cpu_.now)) return true;
  events.schedule(cpu_.now, *this);
  return false;
}

/// Does the next small piece of work. False if there is none until something happens.
bool Thread::step() {
  if (in_call_) return step_in_call();
  if (computing_ > Time()) {
    compute();
  } else if (fetched_ != nullptr && fetched_->traffic > Bytes()) [[unlikely]] {
    stream_a_slice(*fetched_);
  } else if (Operation* operation = std::exchange(fetched_, nullptr)) {
    begin(*operation);
    context_->operations.give_back(*operation);
  } else {
    status_.now = cpu_.now;
    fetched_ = &context_->operations.take();
    program_->next(status_, *fetched_);
    if (fetched_->call == Call::isend || fetched_->call == Call::irecv)
      process_->connections.prefetch();
  }
  return true;
}

void Thread::compute() {
  const Time slice = core_ != nullptr ? core_->slice_end() - cpu_.now : computing_;
  const Time part = std::min(computing_, slice);
  computing_ -= part;
  spend_computing(part);
}

/// Memory serves whoever asks first, so a long stretch goes in slices, between which the node's
/// other cores have their turn. The call's other time is spent once no traffic is left.
void Thread::stream_a_slice(Operation& operation) {
  constexpr int slices = 8;
  constexpr Bytes least_slice = 64_KiB;
  if (call_ != Call::compute || name_ <= 0) {
    call_ = Call::compute;
    name_ = static_cast<int>(
        std::clamp<std::int64_t>(operation.traffic.count() / least_slice.count(), 1, slices));
    if (auto* watcher = watcher_of(cpu_)) watcher->entered(call_name(), operation, cpu_);
  }
  const Bytes traffic = operation.traffic / name_;
  const Time alongside = operation.alongside / name_--;
  operation.traffic -= traffic;
  operation.alongside -= alongside;
  computing_ = std::max(alongside, context_->library.memory().time_to_stream(cpu_, traffic));
  if (name_ == 0) {
    computing_ += operation.duration;
    context_->operations.give_back(*std::exchange(fetched_, nullptr));
  }
  compute();
}

void Thread::spend_computing(Time duration) {
  cpu_.spend(Delay::compute, duration);
  context_->cold.compute(rank(), duration);
}

/// Any call advances all of its rank's non-blocking collectives, as a progress thread does.
bool Thread::advance_overlapping() {
  OverlappingCollectives& overlapping = context_->overlapping;
  if (overlapping.empty() || cpu_.copying > 0) return false;
  // The call that starts one leaves it to the progress thread, if there is one.
  if (call_ == Call::collective && !executor_ && context_->mpi.progress == Progress::async)
    return false;
  return overlapping.advance(cpu_, *this, context_->round);
}

bool Thread::step_in_call() {
  if (advance_overlapping()) return true;
  const bool has_work = process_->has_work();
  if (has_work && poll_budget_ > 0) {
    --poll_budget_;
    lock();
    context_->library.poll(cpu_);
    unlock();
    return true;
  }
  poll_budget_ = 0;
  if (satisfied()) {
    if (executor_ && executor_->progress(*this, context_->round)) executor_.reset();
    if (!executor_) finish_call();
    return true;
  }
  if (!has_work) return false;
  if (in_test_loop() && cpu_.copying == 0) spend_computing(test_interval_);
  begin_poll();
  return true;
}

void Thread::begin_poll() {
  const int batch = context_->mpi.poll_batch;
  poll_budget_ = batch > 0 ? batch : std::numeric_limits<int>::max();
}

void Thread::go_idle() {
  idle_ = true;
  if (deadline_ && call_ == Call::waitany) deadline_->alarm.ring_by(deadline_->at);
  if (core_ == nullptr) return;
  const bool keeps_core = waiting() == Waiting::spin;
  core_->idle(seat_, keeps_core ? SharedCore::State::spinning : SharedCore::State::asleep);
}

/// The rounds of a polling loop that find nothing need no events, so the test blocks in their
/// place.
void Thread::doze(const Operation& test) {
  if (std::exchange(has_news_, false)) return;
  dozing_ = true;
  ++open_blocking_;
  test_interval_ = test.duration;
  context_->dozing.add(*this, test.deadline);
}

void Thread::stop_dozing() {
  dozing_ = false;
  --open_blocking_;
  context_->dozing.remove(*this);
}

void Thread::give_up_polling() {
  stop_dozing();
  if (!idle_) return;
  const Time left = std::max(context_->events.now(), cpu_.now) - cpu_.now;
  spend_computing(test_interval_ * ceil_div(left, test_interval_));
  wake(cpu_.now, cpu_.trail);
}

void Thread::set_deadline(Time deadline) {
  if (deadline_) {
    deadline_->at = deadline;
  } else if (deadline != Time::never()) {
    deadline_ = std::make_unique<Deadline>(Deadline{deadline, {context_->events, *this}});
  }
}

void Thread::reach_deadline() {
  if (!idle_ || call_ != Call::waitany) return;
  // An earlier call's alarm is left to ring, since a new one for each call would pile up.
  if (context_->events.now() < deadline_->at) return deadline_->alarm.ring_by(deadline_->at);
  spend_computing(std::max(deadline_->at, cpu_.now) - cpu_.now);
  wake(cpu_.now, cpu_.trail);
}

void Thread::wake(Time when, Trail trail) {
  idle_ = false;
  const Time since = cpu_.now;
  if (when > since) {
    cpu_.now = when;
    if (!in_test_loop()) cpu_.spare += when - since;
    cpu_.trail = trail;
    if (auto* watcher = watcher_of(cpu_)) watcher->woken(cpu_);
  }
  if (in_test_loop()) {
    // The tests that found nothing need no events.
    const std::int64_t tests = ceil_div(cpu_.now - since, test_interval_);
    spend_computing(since + test_interval_ * tests - cpu_.now);
  } else if (when > since && waiting() == Waiting::block) {
    if (!ended()) asleep_ += cpu_.now - since;
    cpu_.spend(Delay::descheduled, context_->kernel.wake_up);
  }
  begin_poll();
  context_->events.schedule(cpu_.now, *this);
}

Waiting Thread::waiting() const {
  if (ended()) return Waiting::block;
  if (in_test_loop()) return Waiting::spin;
  const MpiParams& mpi = context_->mpi;
  return open_on_node_ > 0 ? mpi.shm.wait : mpi.network.wait;
}

void Thread::lock() {
  if (!context_->locks) return;
  const Time free_at = context_->lock_free_at[static_cast<std::size_t>(rank())];
  if (free_at > cpu_.now) cpu_.spend(Delay::descheduled, free_at - cpu_.now);
  cpu_.spend(Delay::overhead, context_->mpi.lock_overhead);
}

void Thread::unlock() {
  if (context_->locks) context_->lock_free_at[static_cast<std::size_t>(rank())] = cpu_.now;
}

void Thread::begin(const Operation& operation) {
  if (operation.call == Call::probe && operation.receive.from < any_source) [[unlikely]] {
    // One of nobody only leaves its status.
    status_ = {.done = status_.done, .source = operation.receive.from};
    return;
  }
  cpu_.spare = Time();
  call_ = operation.call;
  line_ = operation.line;
  if (call_ == Call::collective) collective_ = operation.collective.kind;
  if (auto* watcher = watcher_of(cpu_)) watcher->entered(call_name(), operation, cpu_);
  if (call_ == Call::compute) {
    name_ = 0;
    computing_ = operation.duration;
    return compute();
  }
  in_call_ = true;
  if (call_ == Call::end) {
    // It goes on polling, as MPI_Finalize does, so that what it has sent still leaves.
    if (cpu_.observer != nullptr) cpu_.observer->finish(cpu_.rank, cpu_.trail);
    return;
  }

  lock();
  const int context = matching_context(operation.context, false);
  const bool immediate = operation.opens_request();
  name_ = immediate ? operation.request : blocking;
  if (operation.on_gpu) [[unlikely]]
    return begin_on_gpu(operation, context);
  cpu_.spend(Delay::overhead, context_->mpi.call_overhead);
  switch (call_) {
    case Call::recv:
    case Call::irecv:
      receive(operation.receive, context, Bytes());
      break;
    case Call::sendrecv:
      receive(operation.receive, context, Bytes());
      [[fallthrough]];
    case Call::send:
    case Call::isend:
      send(operation.send, context, operation.send.size,
           call_ == Call::sendrecv ? context_->mpi.blocking_sendrecv : !immediate);
      ++sends_;
      break;
    case Call::probe: {
      const ReceiveArguments& wanted = operation.receive;
      context_->library.start_probe(
          open({context, wanted.from, wanted.tag}, wanted.from, Buffer(), Bytes()), cpu_);
      break;
    }
    case Call::collective:
      begin_collective(operation);
      break;
    case Call::put:
    case Call::get:
    case Call::lock:
    case Call::unlock:
      begin_one_sided(operation, context);
      break;
    case Call::test:
      name_ = operation.request;
      if (Named* same = named(name_)) same->tested = true;
      if (operation.polling == Polling::futile) doze(operation);
      begin_poll();
      break;
    default:
      name_ = operation.request;
      test_interval_ = operation.duration;
      set_deadline(operation.deadline);
      if (!satisfied()) begin_poll();
  }
  unlock();
  if (poll_budget_ == 0 && !executor_ && context_->overlapping.empty() && satisfied())
    finish_call();
}

void Thread::begin_collective(const Operation& operation) {
  const CollectiveCall& call = operation.collective;
  cpu_.spend(Delay::overhead, context_->mpi.collective_overhead);
  if (call.overlaps) {
    Request& handle = open({}, rank(), Buffer(), Bytes());
    handle.kind = Request::Kind::collective;
    context_->overlapping.start(rank(), handle, call, context_->planner);
  } else {
    // Blocking collectives follow one another, and their messages do not overtake.
    executor_.emplace(context_->planner.plan(call), call, 0);
  }
  if (auto* watcher = watcher_of(cpu_)) watcher->collective(call, context_->planner);
}

void Thread::begin_on_gpu(const Operation& operation, int context) {
  const auto launch = [&](GpuLibrary::Role role, int peer, Bytes size) {
    context_->gpus->launch(operation, open({context, peer, role}, peer, Buffer(), size), cpu_);
  };
  if (call_ == Call::collective) launch(GpuLibrary::collective, rank(), Bytes());
  if (call_ == Call::recv || call_ == Call::irecv || call_ == Call::sendrecv)
    launch(GpuLibrary::receive, operation.receive.from, Bytes());
  if (call_ == Call::send || call_ == Call::isend || call_ == Call::sendrecv)
    launch(GpuLibrary::send, operation.send.to, operation.send.size);
  unlock();
  if (satisfied()) finish_call();
}

void Thread::begin_one_sided(const Operation& operation, int context) {
  Library& library = context_->library;
  const SendArguments& access = operation.send;
  if (access.to == any_source) return;  // a lock on all, which is taken to be free
  if (call_ == Call::unlock) return library.unlock_window(context, access.to, line_, cpu_);
  Request& request =
      open({context, rank(), access.to}, access.to, {access.buffer, access.size}, access.size);
  if (call_ == Call::lock) {
    request.mode = access.mode;
    return library.lock_window(request, cpu_);
  }
  ++messages_;
  bytes_ += access.size;
  library.start_access(request, access.to, call_ == Call::put, cpu_);
}

void Thread::start(std::span<const Action> round, Executor& executor) {
  const int context = matching_context(executor.context(), true);
  const int tag = executor.tag();
  cpu_.spare = Time();
  // Libraries write a round with one send as a blocking send or a sendrecv.
  const bool one_send = context_->mpi.blocking_sendrecv &&
                        std::ranges::count(round, Action::Kind::send, &Action::kind) == 1;
  lock();
  for (const Action& action : round) {
    if (action.kind == Action::Kind::withdraw) {
      context_->library.withdraw_receive(action.peer, {context, rank(), tag}, cpu_);
      continue;
    }
    if (action.kind == Action::Kind::claim) {
      Request& request = open({context, action.peer, tag}, action.peer, Buffer(), Bytes());
      context_->steps.claim(request, action.pieces, cpu_);
      continue;
    }
    if (action.kind == Action::Kind::release) {
      context_->steps.release(action.peer, {context, rank(), tag}, cpu_);
      continue;
    }
    // Flags and reads of a shared buffer are plain loads and stores.
    const bool is_flag = action.kind == Action::Kind::signal || action.kind == Action::Kind::await;
    if (!is_flag && !action.from_peer) cpu_.spend(Delay::overhead, context_->mpi.call_overhead);
    if (action.kind == Action::Kind::send) {
      const SendMode mode =
          action.send == Action::Send::synchronous ? SendMode::sync : SendMode::standard;
      send({action.peer, tag, action.size, mode, action.source.id}, context,
           std::max(action.source.extent, action.size),
           one_send && action.send != Action::Send::immediate);
    } else if (action.kind == Action::Kind::receive) {
      receive({action.peer, tag, Bytes::limit(), action.target.id}, context, action.target.extent);
    } else if (action.kind == Action::Kind::signal) {
      context_->steps.signal(action.peer, {context, rank(), tag}, cpu_);
    } else if (action.kind == Action::Kind::await) {
      if (context_->steps.share_node(rank(), action.peer))
        cpu_.spend(Delay::overhead, context_->mpi.poll_overhead);
      context_->steps.await(open({context, action.peer, tag}, action.peer, Buffer(), Bytes()),
                            cpu_);
    } else if (action.kind == Action::Kind::allocate) {
      context_->steps.allocate(action.pieces, action.size, cpu_);
    } else {
      context_->steps.move(action, cpu_);
    }
  }
  unlock();
}

Request& Thread::open(const Envelope& envelope, int peer, Buffer buffer, Bytes size) {
  Library& library = context_->library;
  Request& request = library.new_request();
  request.envelope = envelope;
  request.line = line_;
  request.owner = this;
  request.buffer = buffer;
  request.size = size;
  request.name = name_;
  request.on_node = library.shares_memory(rank(), peer == any_source ? rank() : peer);
  if (const Request* handle = context_->overlapping.advancing()) [[unlikely]] {
    request.owner = handle->owner;
    request.line = handle->line;
    request.name = OverlappingCollectives::inner;
    return request;
  }
  ++open_;
  open_on_node_ += static_cast<int>(request.on_node);
  if (name_ == blocking) {
    ++open_blocking_;
  } else if (name_ != 0) {
    if (!names_) names_ = std::make_unique<std::unordered_map<int, Named>>();
    ++(*names_)[name_].open;
  } else if (unwaited_line_ == 0) {
    unwaited_line_ = line_;
  }
  return request;
}

void Thread::send(const SendArguments& arguments, int context, Bytes extent, bool alone) {
  Request& request = open({context, rank(), arguments.tag}, arguments.to,
                          {arguments.buffer, extent}, arguments.size);
  ++messages_;
  bytes_ += arguments.size;
  request.order = sends_;
  request.blocking = alone;
  request.mode = arguments.mode;
  context_->cold.refill(cpu_, request.on_node, arguments.size, alone);
  context_->library.start_send(request, arguments.to, cpu_);
}

void Thread::receive(const ReceiveArguments& arguments, int context, Bytes extent) {
  Request& request = open({context, arguments.from, arguments.tag}, arguments.from,
                          {arguments.buffer, extent}, arguments.capacity);
  // Its size is not yet known, so a kernel copy is charged to its sender.
  context_->cold.refill(cpu_, request.on_node, Bytes(), false);
  context_->library.start_receive(request, cpu_);
}

void Thread::complete(Request& request, const Cpu& cpu) {
  if (request.name == OverlappingCollectives::inner) [[unlikely]] {
    Executor& executor = *context_->overlapping.of(rank(), request.envelope).executor;
    context_->library.release(request);
    executor.action_completed();
    if (executor.is_between_rounds()) context_->ranks.attention(rank(), cpu.trail);
    return;
  }
  --open_;
  open_on_node_ -= static_cast<int>(request.on_node);
  open_blocking_ -= static_cast<int>(request.name == blocking);
  if (is_collective(request.envelope)) executor_->action_completed();
  if (request.name > 0) {
    Named& same = *named(request.name);
    --same.open;
    keep_done(same, request);
    has_news_ = true;
    if (dozing_) stop_dozing();
  } else {
    retire(request);
  }
  if (idle_ && satisfied()) wake(cpu.now, cpu.trail);
}

/// Many that the program cannot tell apart are counted and not stored, so that a loop which waits
/// only at its end does not fill memory.
void Thread::keep_done(Named& named, Request& request) {
  constexpr int always_kept = 16;
  if (named.kept >= always_kept) {
    Request& last = named.done.back();
    const bool alike = last.line == request.line && last.kind == request.kind &&
                       last.envelope == request.envelope && last.size == request.size;
    if ((alike || !context_->reads_status) && last.pending < std::numeric_limits<int>::max()) {
      ++last.pending;
      last.line = request.line;
      return context_->library.release(request);
    }
  }
  request.done = true;
  request.pending = 1;
  named.done.push(request);
  ++named.kept;
}

void Thread::note_status(const Request& request) {
  status_.line = request.line;
  if (request.kind == Request::Kind::receive && !is_collective(request.envelope) &&
      request.name != access_request) {
    status_.source = request.envelope.source;
    status_.tag = request.envelope.tag;
    status_.size = request.size;
  }
}

void Thread::retire(Request& request) {
  note_status(request);
  context_->library.release(request);
}

void Thread::retire_one(Named& named) {
  if (--named.done.front().pending > 0) return note_status(named.done.front());
  --named.kept;
  retire(named.done.pop());
}

void Thread::retire_all(Named& named) {
  while (!named.done.empty()) retire(named.done.pop());
  named.kept = 0;
}

Thread::Named* Thread::named(int name) const {
  if (!names_) return nullptr;
  const auto found = names_->find(name);
  return found == names_->end() ? nullptr : &found->second;
}

bool Thread::satisfied() const {
  if (cpu_.copying > 0) return false;
  if (call_ == Call::wait || call_ == Call::waitany) return named_wait_is_over();
  return call_ != Call::end && (call_ == Call::waitall ? open_ : open_blocking_) == 0;
}

/// Out of line, so that `satisfied`, which every step asks, is small enough to be inlined.
[[gnu::noinline]] bool Thread::named_wait_is_over() const {
  const Named* same = named(name_);
  if (same == nullptr || same->open == 0) return true;
  return call_ == Call::waitany &&
         (!same->done.empty() || (deadline_ && cpu_.now >= deadline_->at));
}

bool Thread::awaits(const Request& request) const {
  if (request.done || ended()) return false;
  if (request.name == OverlappingCollectives::inner)
    return awaits(context_->overlapping.of(rank(), request.envelope).handle);
  if (dozing_) return request.name > 0 && named(request.name)->tested;
  return call_ == Call::waitall || request.name == name_;
}

void Thread::finish_call() {
  in_call_ = false;
  test_interval_ = Time();
  if (call_ == Call::waitall) unwaited_line_ = 0;
  if (call_ == Call::waitall && names_) {
    for (auto& [name, same] : *names_) retire_all(same);
    names_.reset();
  } else if (call_ == Call::wait || call_ == Call::waitany || call_ == Call::test) {
    Named* same = named(name_);
    status_.done = same != nullptr && !same->done.empty();
    if (status_.done) {
      call_ == Call::wait ? retire_all(*same) : retire_one(*same);
      if (same->open == 0 && same->done.empty()) names_->erase(name_);
    }
  }
  // What it leaves unread is now for another of the rank's threads.
  if (context_->locks && (process_->has_work() || context_->overlapping.can_advance(rank()))) {
    context_->ranks.attention(rank(), cpu_.trail);
  }
}

const char* Thread::call_name() const {
  return call_ == Call::collective ? name_of(collective_) : name_of(call_);
}

}  // namespace weft
