#include "scenarios/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "models/mpi/job_observer.hpp"
#include "scenarios/constants.hpp"
#include "scenarios/polling_loop.hpp"
#include "scenarios/steady_loops.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

using Kind = Instruction::Kind;

constexpr std::int64_t idle_iteration_limit = 50'000'000;
constexpr std::uint64_t calls_between_reports = 1 << 16;
constexpr Bytes frame_memory_limit = 2048_MiB;

/// Keeps the programs' random streams apart from those of the models.
constexpr std::uint64_t first_stream = std::uint64_t{0x5ce} << 48;

void refuse_if_nobody(const Operand& operand, const char* field, Slot value) {
  if (value == nobody)
    operand.source->refuse(fmt::format("'{}' is nobody, which only 'to' and 'from' can be", field));
}

[[noreturn]] void refuse_range(const Operand& operand, const char* field, Slot value, Slot most) {
  refuse_if_nobody(operand, field, value);
  operand.source->refuse(value < 0
                             ? fmt::format("'{}' is {}, but cannot be negative", field, value)
                             : fmt::format("'{}' is {}, past the limit of {}", field, value, most));
}

[[noreturn]] void refuse_rank(const Operand& operand, const char* field, Slot value, int ranks) {
  refuse_if_nobody(operand, field, value);
  operand.source->refuse(
      fmt::format("'{}' is {}, but the ranks are 0 to {}; wrap it with '% ranks', {}or guard the "
                  "step with 'if'",
                  field, value, ranks - 1,
                  std::string_view(field) == "root" ? "" : "give 'nobody' at an edge, "));
}

}  // namespace

/// A thread's place in the program. All else that it knows is in its frame.
class Interpreter::Thread final : public StepSource {
 public:
  Thread(Interpreter& run, Slot* frame)
      : run_(run), frame_(frame), next_(run.program_.instructions.data()) {}

  void next(const CallStatus& status, Operation& operation) override {
    if (nulls_ && nulls_->held_back) [[unlikely]] {
      operation = *nulls_->held_back;
      return nulls_->held_back.reset();
    }
    try {
      if (run_.program_.status_slot >= 0) keep(status);
      const Instruction& call = advance(status.now);
      if (call.call != Call::end) next_ = &call + 1;
      describe(call, operation);
      if (run_.steady_) run_.steady_->calls(number(), rank(), call, operation);
      if (run_.program_.status_slot >= 0) {
        if (!nulls_ || !nulls_->found) follow_polling(call, status.now, operation);
        if (nulls_ && std::exchange(nulls_->received, false)) probe_nobody_before(operation);
      }
      if (++run_.calls_ % calls_between_reports == 0) report_progress(call);
    } catch (const InputError& error) {
      const std::string thread =
          run_.threads_ > 1 ? fmt::format(", thread {}", frame_[Program::thread_slot]) : "";
      throw InputError(fmt::format("{} (on rank {}{})", error.what(), rank(), thread));
    }
  }

 private:
  /// Requests to and from nobody, which are complete at once and never reach the library.
  struct NullRequests {
    std::map<std::pair<int, bool>, std::int64_t> open;  // by name, and whether they receive
    // Of the last call.
    bool found = false;  // by a test or waitany
    bool received = false;
    std::optional<Operation> held_back;
  };

  [[nodiscard]] int rank() const { return static_cast<int>(frame_[Program::rank_slot]); }
  /// Through the job.
  [[nodiscard]] std::size_t number() const {
    return static_cast<std::size_t>(frame_[Program::rank_slot] * run_.threads_ +
                                    frame_[Program::thread_slot]);
  }

  void report_progress(const Instruction& call) const {
    if (!run_.progress_ || call.outer_loop < 0) return;
    const Slot* loop = frame_ + call.outer_loop;
    run_.progress_(static_cast<double>(loop[0]) / static_cast<double>(loop[1]));
  }

  void follow_polling(const Instruction& call, Time now, Operation& operation) {
    if (!polling_) {
      if (call.loop < 0 || (call.call != Call::test && call.call != Call::waitany)) return;
      polling_ = std::make_unique<PollingLoop>(run_.program_, frame_, run_.file_, run_.timed_);
    }
    polling_->before(call, now, operation);
  }

  void keep(CallStatus status) {
    if (nulls_ && std::exchange(nulls_->found, false)) status.done = true;
    const Program& program = run_.program_;
    if (polling_) polling_->after(next_[-1], status);
    Slot* slots = frame_ + program.status_slot;
    slots[Program::last_source] = status.source;
    slots[Program::last_tag] = status.tag;
    slots[Program::last_size] = status.size.count();
    if (next_ == program.instructions.data()) {
      slots[Program::done] = 0;
    } else if (next_[-1].call == Call::test || next_[-1].call == Call::waitany) {
      slots[Program::done] = status.done ? 1 : 0;
    }
    for (std::size_t i = 0; i < program.splits.size(); ++i) {
      if (program.splits[i].source_slot < 0) continue;
      frame_[program.splits[i].source_slot] = nobody;
      if (status.source == nobody) continue;
      const auto& places = run_.splits_[i].places;
      const Split::Place source = places[static_cast<std::size_t>(status.source)];
      const bool is_fellow = source.group == places[static_cast<std::size_t>(rank())].group;
      frame_[program.splits[i].source_slot] = is_fellow ? source.rank : -1;
    }
  }

  /// The loops that have gone round since the last call.
  struct Idling {
    int first_body = std::numeric_limits<int>::max();
    std::int64_t iterations = 0;
  };

  /// Runs as far as the next call. Plain tests in order of frequency beat a table of jumps here.
  const Instruction& advance(Time now) {
    const Instruction* const first = run_.program_.instructions.data();
    Idling idling;
    const Instruction* at = next_;
    while (at->kind != Kind::call) at = jumps(*at, now, idling) ? first + at->target : at + 1;
    return *at;
  }

  /// Carries out an instruction, and returns whether to go on at its target.
  bool jumps(const Instruction& instruction, Time now, Idling& idling) {
    const Kind kind = instruction.kind;
    if (kind == Kind::count_loop || kind == Kind::uniform_loop) {
      const bool again = repeats(instruction, idling);
      if (instruction.may_settle && run_.steady_) {
        const Slot* loop = frame_ + instruction.slot;
        again ? run_.steady_->goes_round(number(), loop, now)
              : run_.steady_->leaves(number(), loop);
      }
      return again;
    }
    if (kind == Kind::jump) return !instruction.value || (*instruction.value.code)(frame_) == 0;
    Slot* const slot = frame_ + instruction.slot;
    if (kind == Kind::begin_loop) {
      slot[0] = 0;
      slot[1] = up_to(instruction.value, "repeat", std::numeric_limits<Slot>::max());
      if (instruction.may_settle && run_.steady_) run_.steady_->enters(number(), instruction, slot);
      return slot[1] == 0;
    }
    if (instruction.value) {
      *slot = (*instruction.value.code)(frame_);
    } else {
      if (run_.steady_) now += run_.steady_->lead(number());
      *slot =
          (*slot == unset ? 0 : *slot) + (kind == Kind::stop_timer ? now.count() : -now.count());
      auto& [first, last] = run_.spans_.try_emplace(instruction.slot, now, now).first->second;
      first = std::min(first, now);
      last = std::max(last, now);
      if (run_.observer_ != nullptr && frame_[Program::thread_slot] == 0)
        run_.observer_->timer(rank(), kind != Kind::stop_timer, now);
    }
    return false;
  }

  bool repeats(const Instruction& loop, Idling& idling) {
    // An iteration that made no call shows that those which are left would make none.
    if (loop.kind == Kind::uniform_loop && idling.first_body <= loop.target) return false;
    if (++frame_[loop.slot] == frame_[loop.slot + 1]) return false;
    if (++idling.iterations > idle_iteration_limit) refuse_idle_loop(loop);
    idling.first_body = std::min(idling.first_body, loop.target);
    return true;
  }

  [[noreturn]] void refuse_idle_loop(const Instruction& loop) const {
    throw InputError({run_.file_, loop.line},
                     fmt::format("this loop passes the limit of {} iterations in a row without a "
                                 "call; move the 'if' outside it, or lower its count",
                                 idle_iteration_limit));
  }

  void describe(const Instruction& call, Operation& operation) {
    operation.call = call.call;
    operation.on_gpu = call.on_gpu;
    operation.line = call.line;
    operation.request = call.request;
    if (call.index) {
      operation.request +=
          request_name_limit * static_cast<int>(up_to(call.index, "index", request_index_limit));
    }
    const Communicator* group = call.split < 0 ? nullptr : &group_of(call);
    operation.context = group == nullptr ? 0 : group->context;
    if (call.call == Call::collective) {
      describe_collective(call, group, operation.collective);
      return run_.collectives_.enter(operation.collective, call.line,
                                     call.request == access_request);
    }
    if (call.call == Call::compute) return describe_computing(call, operation);
    if (call.to) describe_send(call, group, operation.send);
    if (call.call == Call::recv || call.call == Call::irecv) {
      operation.receive = {source(call, group), call.tag ? tag(call) : any_tag,
                           call.size ? size(call) : Bytes::limit(), call.receive_buffer};
    } else if (call.call == Call::sendrecv) {
      operation.receive = {source(call, group), operation.send.tag, Bytes::limit(),
                           call.receive_buffer};
    }
    operation.duration =
        call.value ? as_duration(call.value.code->as<double>(frame_), *call.value.source) : Time();
    if (run_.lacks_peer_) [[unlikely]]
      return leave_out_nobody(operation);
    if (nulls_) [[unlikely]]
      complete_nulls(operation);
  }

  void leave_out_nobody(Operation& operation) {
    run_.lacks_peer_ = false;
    if (!nulls_) nulls_ = std::make_unique<NullRequests>();
    if (operation.call == Call::isend || operation.call == Call::irecv)
      ++nulls_->open[{operation.request, operation.call == Call::irecv}];
    nulls_->received = (operation.call == Call::recv || operation.call == Call::sendrecv) &&
                       operation.receive.from == nobody;
    const bool has_other_side = operation.call == Call::sendrecv &&
                                (operation.send.to != nobody || operation.receive.from != nobody);
    operation.call = !has_other_side               ? Call::compute
                     : operation.send.to == nobody ? Call::recv
                                                   : Call::send;
  }

  void complete_nulls(Operation& operation) {
    auto& open = nulls_->open;
    const bool for_all = operation.call == Call::waitall;
    const auto first = for_all ? open.begin() : open.lower_bound({operation.request, false});
    const auto end = for_all ? open.end() : open.upper_bound({operation.request, true});
    if (first == end) return;
    if (for_all || operation.call == Call::wait) {
      nulls_->received = std::any_of(first, end, [](const auto& one) { return one.first.second; });
      open.erase(first, end);
    } else if (operation.call == Call::test || operation.call == Call::waitany) {
      nulls_->found = true;
      nulls_->received = first->first.second;
      if (--first->second == 0) open.erase(first);
      operation = {.call = Call::compute, .line = operation.line};
    }
  }

  /// That leaves the status of a receive from nobody, until the next real one is complete.
  void probe_nobody_before(Operation& operation) {
    nulls_->held_back = operation;
    operation = {.call = Call::probe, .line = operation.line, .receive = {.from = nobody}};
  }

  void describe_computing(const Instruction& call, Operation& operation) {
    const Computing& computing = run_.program_.computing;
    if (call.flops) {
      const auto flops = call.flops.code->as<double>(frame_);
      if (!(flops >= 0)) call.flops.source->refuse("'flops' cannot be negative");
      computing.take_work(flops, call.size ? size(call) : Bytes(), operation);
    } else {
      computing.take_time(as_duration(call.value.code->as<double>(frame_), *call.value.source),
                          operation);
    }
    Slot& tally = frame_[call.slot];
    tally = std::min(std::max<Slot>(tally, 0) + computing.usual_time(operation).count(),
                     Time::limit().count());
  }

  void describe_send(const Instruction& call, const Communicator* group, SendArguments& send) {
    send = {world_rank(call.to, call.call == Call::get ? "from" : "to", group), tag(call),
            size(call), call.mode, call.send_buffer};
  }

  void describe_collective(const Instruction& call, const Communicator* group,
                           CollectiveCall& collective) {
    collective = {.kind = call.collective,
                  .algorithm = call.algorithm,
                  .root = call.value ? member(call.value, "root", group) : 0,
                  .communicator = group,
                  .rank = group == nullptr ? rank() : place(call).rank,
                  .nonblocking = call.overlaps,
                  .overlaps = call.overlaps};
    if (!call.uneven) {
      collective.size = call.size ? size(call) : Bytes();
      return;
    }
    if (!sizes_) sizes_ = std::make_unique<std::vector<Bytes>>();
    sizes_->clear();
    for (Slot& peer = frame_[call.slot] = 0; peer < size_of(group); ++peer)
      sizes_->push_back(size(call));
    collective.sizes = sizes_.get();
    if (call.collective == Collective::allgatherv)
      collective.size = std::accumulate(sizes_->begin(), sizes_->end(), Bytes());
  }

  [[nodiscard]] Split::Place place(const Instruction& call) const {
    return run_.splits_[static_cast<std::size_t>(call.split)]
        .places[static_cast<std::size_t>(rank())];
  }

  [[nodiscard]] const Communicator& group_of(const Instruction& call) const {
    const auto split = static_cast<std::size_t>(call.split);
    const int group = place(call).group;
    if (group >= 0) return run_.splits_[split].groups[static_cast<std::size_t>(group)];
    throw InputError({run_.file_, call.line},
                     fmt::format("a negative color leaves this rank out of '{0}'; guard the step "
                                 "with 'if: {0}.ranks > 0'",
                                 run_.program_.splits[split].name));
  }

  [[nodiscard]] int size_of(const Communicator* group) const {
    return group == nullptr ? run_.ranks() : static_cast<int>(group->members.size());
  }

  Slot up_to(const Operand& operand, const char* field, Slot most) {
    const Slot value = (*operand.code)(frame_);
    if (value < 0 || value > most) refuse_range(operand, field, value, most);
    return value;
  }

  int member(const Operand& operand, const char* field, const Communicator* group) {
    const Slot value = (*operand.code)(frame_);
    if (value < 0 || value >= size_of(group)) refuse_rank(operand, field, value, size_of(group));
    return static_cast<int>(value);
  }

  int world_rank(const Operand& operand, const char* field, const Communicator* group) {
    const Slot value = (*operand.code)(frame_);
    if (value < 0 || value >= size_of(group)) [[unlikely]] {
      if (value != nobody) refuse_rank(operand, field, value, size_of(group));
      run_.lacks_peer_ = true;
      return nobody;
    }
    return group == nullptr ? static_cast<int>(value)
                            : group->members[static_cast<std::size_t>(value)];
  }

  int source(const Instruction& call, const Communicator* group) {
    return call.from ? world_rank(call.from, "from", group) : any_source;
  }

  int tag(const Instruction& call) {
    return static_cast<int>(up_to(call.tag, "tag", std::numeric_limits<int>::max()));
  }

  Bytes size(const Instruction& call) {
    return Bytes(up_to(call.size, "size", Bytes::limit().count()));
  }

  Interpreter& run_;
  Slot* frame_;
  const Instruction* next_;
  std::unique_ptr<std::vector<Bytes>> sizes_;  // of an uneven collective
  std::unique_ptr<PollingLoop> polling_;
  std::unique_ptr<NullRequests> nulls_;
};

Interpreter::Interpreter(const Program& program, Placement placement, int threads,
                         std::uint64_t seed, std::string file)
    : program_(program),
      placement_(std::move(placement)),
      threads_(threads),
      seed_(seed),
      file_(std::move(file)),
      collectives_(ranks(), threads) {
  // A split takes about two slots' worth for each rank.
  const std::size_t slots =
      frame_start(ranks(), 0) + 2 * program.splits.size() * static_cast<std::size_t>(ranks());
  if (Bytes(static_cast<std::int64_t>(slots * sizeof(Slot))) > frame_memory_limit) {
    throw InputError(
        {file_},
        fmt::format("the variables, loops and communicators of {} ranks pass the limit of {}",
                    ranks(), to_text(frame_memory_limit)));
  }
  frames_.assign(frame_start(ranks(), 0), unset);
  int last_context = 0;
  for (const SplitCode& code : program.splits) splits_.push_back(split_world(code, last_context));
  collectives_.expect_contexts(last_context + 1);
}

Interpreter::~Interpreter() = default;

Interpreter::Split Interpreter::split_world(const SplitCode& code, int& last_context) const {
  std::vector<std::tuple<Slot, Slot, int>> order;
  for (int rank = 0; rank < ranks(); ++rank) {
    std::array<Slot, 2> frame{};
    frame[Program::rank_slot] = rank;
    frame[Program::node_slot] = placement_.node_of(rank);
    const Slot color = (*code.color.code)(frame.data());
    if (color >= 0) order.emplace_back(color, code.key ? (*code.key.code)(frame.data()) : 0, rank);
  }
  std::ranges::sort(order);
  Split split{.places = std::vector<Split::Place>(static_cast<std::size_t>(ranks()))};
  Slot current = -1;
  for (const auto& [color, key, rank] : order) {
    if (color != current) split.groups.push_back({.context = ++last_context});
    current = color;
    std::vector<int>& members = split.groups.back().members;
    split.places[static_cast<std::size_t>(rank)] = {static_cast<int>(split.groups.size()) - 1,
                                                    static_cast<int>(members.size())};
    members.push_back(rank);
  }
  return split;
}

std::size_t Interpreter::frame_start(int rank, int thread) const {
  return static_cast<std::size_t>((std::int64_t{rank} * threads_ + thread) * program_.frame_size);
}

std::unique_ptr<StepSource> Interpreter::start(int rank, int thread) {
  Slot* frame = &frames_[frame_start(rank, thread)];
  frame[Program::rank_slot] = rank;
  frame[Program::node_slot] = placement_.node_of(rank);
  frame[Program::thread_slot] = thread;
  if (program_.random_slot >= 0) {
    const auto stream = first_stream + static_cast<std::uint64_t>(rank * threads_ + thread);
    frame[program_.random_slot] = std::bit_cast<Slot>(Random(seed_, stream).bits());
  }
  for (std::size_t i = 0; i < splits_.size(); ++i) {
    const SplitCode& code = program_.splits[i];
    const Split::Place place = splits_[i].places[static_cast<std::size_t>(rank)];
    if (code.rank_slot >= 0) frame[code.rank_slot] = place.rank;
    if (code.ranks_slot < 0) continue;
    frame[code.ranks_slot] =
        place.group < 0
            ? 0
            : std::ssize(splits_[i].groups[static_cast<std::size_t>(place.group)].members);
  }
  return std::make_unique<Thread>(*this, frame);
}

std::unique_ptr<Workload> Interpreter::untimed() const {
  auto copy = std::make_unique<Interpreter>(program_, placement_, threads_, seed_, file_);
  copy->timed_ = false;
  return copy;
}

/// A test takes a request away from a later waitany.
bool Interpreter::heeds_tests() const {
  return reads_status() ||
         std::ranges::count(program_.instructions, Call::waitany, &Instruction::call) > 0;
}

bool Interpreter::uses_gpus() const {
  return program_.gpu_line > 0;
}

void Interpreter::may_skip(const JobGauges& gauges) {
  if (reads_status() || std::ranges::none_of(program_.instructions, &Instruction::may_settle))
    return;
  steady_ = std::make_unique<SteadyLoops>(program_, frames_.data(), placement_, threads_, gauges);
}

void Interpreter::add_skipped(JobReport& report) const {
  if (steady_) steady_->add_skipped(report);
}

bool Interpreter::would_have_skipped() const {
  return steady_ && steady_->held_back();
}

std::int64_t Interpreter::skipped_messages() const {
  return steady_ ? steady_->skipped_messages() : 0;
}

std::optional<Time> Interpreter::span(int timer_slot) const {
  const auto found = spans_.find(timer_slot);
  if (found == spans_.end()) return std::nullopt;
  return found->second.second - found->second.first;
}

std::optional<Time> Interpreter::elapsed(int timer_slot, int rank, int thread) const {
  const Slot total = frames_[frame_start(rank, thread) + static_cast<std::size_t>(timer_slot)];
  return total == unset ? std::nullopt : std::optional(Time(total));
}

Time Interpreter::computing(std::optional<int> timer_slot, int rank, int thread) const {
  Time total;
  for (const auto& [timers, slot] : program_.computing_slots) {
    const Slot tally = frames_[frame_start(rank, thread) + static_cast<std::size_t>(slot)];
    if (tally != unset && (!timer_slot || std::ranges::count(timers, *timer_slot) > 0))
      total += Time(tally);
  }
  return total;
}

Time Interpreter::most_computing(std::optional<int> timer_slot) const {
  Time most;
  for (int rank = 0; rank < ranks() && !program_.computing_slots.empty(); ++rank) {
    for (int thread = 0; thread < threads_; ++thread)
      most = std::max(most, computing(timer_slot, rank, thread));
  }
  return most;
}

}  // namespace weft
