#include "models/nccl/nccl.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "models/cluster_params.hpp"
#include "models/mpi/job_report.hpp"
#include "models/nccl/proxy.hpp"

namespace weft {
namespace {

using BlockKind = NcclBlock::Kind;

class Streams;
struct RunningBlock;
struct Launch;

/// The slots between two blocks. It outlives a call, so a sender can run only so far ahead.
struct SlotFifo {
  struct Slice {
    Passage at;
    Trail trail{};
    bool is_last = false;
  };

  Ring<Slice> arrived;
  int used = 0;
  bool is_remote = false;
  RunningBlock* writer = nullptr;
  RunningBlock* reader = nullptr;
};

struct RunningBlock final : Event {
  void fire() override;

  [[nodiscard]] bool takes() const { return step >= plan->lead; }
  [[nodiscard]] bool gives() const { return step < plan->steps - plan->lead; }

  Streams* streams = nullptr;
  Launch* launch = nullptr;
  const NcclBlock* plan = nullptr;
  std::vector<SlotFifo*> inputs;
  std::vector<SlotFifo*> outputs;
  std::int64_t step = 0;
  int under_way = 0;  // of a scatter
  Time free_at = Time::never();
  Trail trail{};
  bool is_due = false;
};

/// A call of one rank. Its event is its end.
struct Launch final : Event {
  void fire() override;

  Streams* streams = nullptr;
  Launch* next = nullptr;
  Request* request = nullptr;  // null once it has ended
  const GpuGroup* group = nullptr;
  Fifo<Launch>* stream = nullptr;
  int rank = 0;
  NcclKernel kernel;
  std::vector<RunningBlock> blocks;
  std::size_t running = 0;
  Time time;  // when it was queued, and then the latest end of a block
  Trail trail{};
};

double wire_share(NcclProtocol protocol) {
  return protocol == NcclProtocol::ll ? 0.5 : protocol == NcclProtocol::ll128 ? 120.0 / 128 : 1;
}

class Streams final : public Nccl {
 public:
  Streams(const ClusterParams& cluster, const Hardware& hardware, const Placement& placement)
      : cluster_(cluster),
        nccl_(cluster.nccl),
        events_(hardware.events),
        observer_(hardware.observer),
        placement_(placement),
        planner_(cluster, placement),
        proxies_(cluster, hardware, placement,
                 [this](ProxiedSlice& slice, Time when) {
                   arrive(static_cast<Transfer&>(slice), when);
                 }),
        links_(2 * static_cast<std::size_t>(placement.ranks())) {}

  void launch(const Operation& operation, Request& request, Cpu& cpu) override {
    const auto [context, peer, role] = request.envelope;
    // A send and a receive together are one group, and so one launch.
    if (operation.call != Call::sendrecv || role == receive)
      cpu.spend(Delay::overhead, nccl_.launch);
    request.kind = Request::Kind::kernel;
    Launch& launch = launches_.take();
    launch.streams = this;
    launch.request = &request;
    launch.rank = cpu.rank;
    launch.time = cpu.now;
    launch.trail = cpu.trail;
    if (role == collective) {
      plan_collective(launch, operation.collective);
    } else {
      check_fit(operation, context, role == send ? cpu.rank : peer, role == send ? peer : cpu.rank,
                role == send);
      launch.kernel = role == send ? planner_.send(cpu.rank, peer, operation.send.size)
                                   : KernelPlanner::receive(peer);
    }
    launch.stream = &streams_[{cpu.rank, context, peer, role}];
    const bool is_idle = launch.stream->empty();
    launch.stream->push(launch);
    if (is_idle) start(launch);
  }

  void report(JobReport& report) override {
    report.messages += std::llround(slices_);
    report.bytes += bytes_;
    report.notices.insert(report.notices.end(), notices_.begin(), notices_.end());
    launches_.for_each([&](const Launch& launch) {
      if (launch.request == nullptr) return;
      // A kernel that is stuck went on after its host had made the last call.
      report.time = std::max(report.time, launch.time);
      if (launch.group == nullptr) return;
      const auto calls = [&](int rank) { return calls_[{launch.request->envelope.context, rank}]; };
      const int last = std::ranges::min(launch.group->members, {}, calls);
      launch.request->envelope.source = calls(last) < calls(launch.rank) ? last : any_source;
    });
  }

  void step(RunningBlock& block) {
    block.is_due = false;
    const NcclBlock& plan = *block.plan;
    const Time start = events_.now();
    const bool takes = block.takes();
    const bool gives = block.gives();
    bool is_last = ++block.step == plan.steps;
    Time fed = start;
    for (SlotFifo* input : block.inputs) {
      if (!takes) break;
      const SlotFifo::Slice slice = input->arrived.pop();
      if (slice.at.head == start) block.trail = slice.trail;
      if (plan.kind == BlockKind::sink) is_last = slice.is_last;
      fed = std::max(fed, slice.at.tail);
      --input->used;
    }
    if (plan.kind == BlockKind::sink) {
      block.free_at = fed;
    } else {
      work(block, gives, is_last, fed);
    }
    for (SlotFifo* input : block.inputs) wake(input->writer);
    if (is_last && plan.kind != BlockKind::scatter) return end(block);
    wake(&block);
  }

  void end(Launch& launch) {
    Request& request = *std::exchange(launch.request, nullptr);
    Fifo<Launch>& stream = *launch.stream;
    stream.pop();
    const Cpu cpu{
        .now = events_.now(), .observer = observer_, .trail = launch.trail, .rank = launch.rank};
    launches_.give_back(launch);
    if (!stream.empty()) {
      if (stream.front().time < cpu.now) stream.front().trail = cpu.trail;
      start(stream.front());
    }
    request.owner->complete(request, cpu);
  }

 private:
  struct Transfer : ProxiedSlice {
    SlotFifo* fifo = nullptr;
    RunningBlock* scatter = nullptr;
    bool is_last = false;
  };

  /// Sends and receives pair off in order, and NCCL fails on a message that does not fit.
  void check_fit(const Operation& operation, int context, int from, int to, bool sends) {
    const Bytes own = sends ? operation.send.size : operation.receive.capacity;
    Ring<Bytes>& others = unpaired_[{context, from, to, sends ? 0 : 1}];
    if (others.empty()) {
      unpaired_[{context, from, to, sends ? 1 : 0}].push(own);
      return;
    }
    const Bytes other = others.pop();
    if (sends ? own <= other : other <= own) return;
    throw InputError(fmt::format(
        "at line {}, rank {} sends {} to a receive of {} on rank {}; make the receive as long",
        operation.line, from, to_text(std::max(own, other)), to_text(std::min(own, other)), to));
  }

  void plan_collective(Launch& launch, const CollectiveCall& call) {
    launch.group = &planner_.groups().of(call);
    const NcclChoice choice = tune(cluster_, *launch.group, call);
    launch.kernel = planner_.collective(launch.rank, call, choice);
    ++calls_[{launch.request->envelope.context, launch.rank}];
    if (!choice.fell_back) return;
    notices_.insert(fmt::format(
        "NCCL_ALGO and NCCL_PROTO leave nothing that can run {} on {} GPUs of {} node{}, so Ring "
        "Simple does; a recent NCCL would stop with an error",
        name_of(call.kind), launch.group->ranks(), launch.group->nodes(),
        launch.group->nodes() == 1 ? "" : "s"));
  }

  void start(Launch& launch) {
    launch.time = std::max(launch.time, events_.now()) + nccl_.kernel_start +
                  nccl_.channel_start * launch.kernel.channels;
    note(observer_, launch.trail, Delay::overhead, launch.time);
    launch.running = launch.kernel.blocks.size();
    launch.blocks.resize(launch.running);
    if (launch.running == 0) return events_.schedule(launch.time, launch);
    const int context = launch.request->envelope.context;
    const auto fifo = [&](int from, int to, int connection) {
      SlotFifo* found = &fifos_[{context, from, to, connection}];
      found->is_remote = placement_.node_of(from) != placement_.node_of(to);
      return found;
    };
    for (std::size_t index = 0; index < launch.running; ++index) {
      RunningBlock& block = launch.blocks[index];
      block.streams = this;
      block.launch = &launch;
      block.plan = &launch.kernel.blocks[index];
      for (const NcclPeer& from : block.plan->inputs)
        block.inputs.emplace_back(fifo(from.rank, launch.rank, from.connection))->reader = &block;
      for (const NcclPeer& to : block.plan->outputs) {
        if (block.plan->kind == BlockKind::scatter) break;
        block.outputs.emplace_back(fifo(launch.rank, to.rank, to.connection))->writer = &block;
      }
      if (!block.plan->follows) begin(block, launch.time, launch.trail);
    }
  }

  void begin(RunningBlock& block, Time when, Trail trail) {
    block.free_at = when + block.plan->delay;
    block.trail = trail;
    wake(&block);
  }

  /// Schedules the block's next step, if it has a slice from each input and a slot at each output.
  void wake(RunningBlock* block) {
    if (block == nullptr || block->is_due || block->free_at == Time::never()) return;
    const NcclBlock& plan = *block->plan;
    if (plan.kind == BlockKind::scatter &&
        (block->step == plan.steps || block->under_way == plan.slots))
      return;
    Time when = std::max(block->free_at, events_.now());
    for (const SlotFifo* input : block->inputs) {
      if (!block->takes()) break;
      if (input->arrived.empty()) return;
      when = std::max(when, input->arrived[0].at.head);
    }
    // Between nodes the sender and the receiver each have slots.
    for (const SlotFifo* output : block->outputs) {
      if (block->gives() && output->used >= plan.slots * (output->is_remote ? 2 : 1)) return;
    }
    block->is_due = true;
    events_.schedule(when, *block);
  }

  /// When a transfer from one GPU to another, which can start at `ready`, ends.
  Time carry(int from, int to, Time ready, Time duration) {
    const Time left = links_[2 * static_cast<std::size_t>(from)].book(ready, duration);
    const Time entered = links_[2 * static_cast<std::size_t>(to) + 1].book(ready, duration);
    return std::max(left, entered) + duration;
  }

  /// `fed` is when the last of the step's input arrives.
  void work(RunningBlock& block, bool gives, bool is_last, Time fed) {
    const NcclBlock& plan = *block.plan;
    const int rank = block.launch->rank;
    const Time start = events_.now();
    // The last steps of a ring drain it, which happens only once.
    const double stretched = gives ? plan.dilation : 1;
    const Bytes payload = plan.slice.scaled(stretched);
    const Bytes size = payload.scaled(1 / wire_share(plan.protocol));
    const Time latency = nccl_.of(plan.protocol).step.scaled(stretched);
    const Time ready = start + latency;
    // In a bundle, one channel's wait is hidden by the others' transfers unless the link is idle.
    Time end = start + latency.scaled(plan.bundle) + payload / plan.rate;
    note(observer_, block.trail, Delay::overhead, ready);
    note(observer_, block.trail, Delay::copy, end);
    const Time on_link = size / plan.link_rate;
    const Time waits = latency.scaled(plan.bundle - 1);
    if (plan.kind == BlockKind::broadcast)
      end = std::max(end, carry(rank, rank, ready, on_link) + waits);
    for (std::size_t index = 0; gives && index < block.outputs.size(); ++index) {
      if (block.outputs[index]->is_remote || plan.outputs[index].rank == rank) continue;
      end = std::max(end, carry(rank, plan.outputs[index].rank, ready, on_link) + waits);
    }
    note(observer_, block.trail, Delay::memory, end);
    const Time first = (end - start).scaled(1 / plan.bundle);
    const bool streams = plan.protocol != NcclProtocol::simple;
    block.free_at = end;
    const Passage made{streams ? ready : start + first,
                       std::max(end, fed + (streams ? latency : first))};
    block.launch->time = std::max(block.launch->time, made.tail);
    if (!gives) return;

    const auto outputs =
        static_cast<std::int64_t>(plan.kind == BlockKind::relay ? block.outputs.size() : 1);
    slices_ += static_cast<double>(outputs) * plan.requests * stretched;
    bytes_ += payload * outputs;
    const auto proxy = [&](const NcclPeer& to, SlotFifo* fifo) {
      Transfer& transfer = transfers_.take();
      transfer.trail = block.trail;
      transfer.fifo = fifo;
      transfer.scatter = fifo == nullptr ? &block : nullptr;
      transfer.is_last = is_last;
      proxies_.send(transfer, rank, planner_.groups().gpu_of(rank), to, plan, size, stretched,
                    made);
    };
    if (plan.kind == BlockKind::scatter) {
      ++block.under_way;
      proxy(plan.outputs[static_cast<std::size_t>(block.step - 1) % plan.outputs.size()], nullptr);
    }
    const Time hop = cluster_.gpus.hop.scaled(stretched);
    for (std::size_t index = 0; index < block.outputs.size(); ++index) {
      SlotFifo& output = *block.outputs[index];
      ++output.used;
      if (output.is_remote) {
        proxy(plan.outputs[index], &output);
        continue;
      }
      output.arrived.push({{made.head + hop, made.tail + hop}, block.trail, is_last});
      wake(output.reader);
    }
  }

  void arrive(Transfer& transfer, Time when) {
    transfers_.give_back(transfer);
    if (transfer.fifo != nullptr) {
      transfer.fifo->arrived.push({{when, when}, transfer.trail, transfer.is_last});
      return wake(transfer.fifo->reader);
    }
    RunningBlock& block = *transfer.scatter;
    if (--block.under_way > 0 || block.step < block.plan->steps) return wake(&block);
    block.free_at = std::max(block.free_at, when);
    block.trail = transfer.trail;
    end(block);
  }

  void end(RunningBlock& block) {
    for (SlotFifo* input : block.inputs) input->reader = nullptr;
    for (SlotFifo* output : block.outputs) output->writer = nullptr;
    Launch& launch = *block.launch;
    launch.time = std::max(launch.time, block.free_at);
    launch.trail = block.trail;
    if (&block != &launch.blocks.back() && (&block)[1].plan->follows)
      begin((&block)[1], block.free_at, block.trail);
    if (--launch.running > 0) return;
    if (!launch.kernel.ends_jointly) return events_.schedule(launch.time, launch);
    std::vector<Launch*>& ended = ended_[launch.request->envelope.context];
    ended.push_back(&launch);
    if (std::ssize(ended) < launch.group->ranks()) return;
    const Launch& last = *std::ranges::max(ended, {}, &Launch::time);
    for (Launch* member : ended) {
      member->trail = last.trail;
      events_.schedule(last.time, *member);
    }
    ended.clear();
  }

  const ClusterParams& cluster_;
  const NcclParams& nccl_;
  EventQueue& events_;
  Observer* observer_;
  const Placement& placement_;
  KernelPlanner planner_;
  Proxies proxies_;
  std::vector<Resource> links_;  // out of each GPU, and into it
  std::map<std::array<int, 4>, Fifo<Launch>> streams_;
  std::map<std::array<int, 4>, SlotFifo> fifos_;
  std::map<std::array<int, 4>, Ring<Bytes>> unpaired_;
  std::map<std::array<int, 2>, std::int64_t> calls_;  // collective ones, by context and rank
  std::map<int, std::vector<Launch*>> ended_;         // by context
  Pool<Launch> launches_;
  Pool<Transfer> transfers_;
  double slices_ = 0;
  Bytes bytes_;
  std::set<std::string> notices_;
};

void RunningBlock::fire() {
  streams->step(*this);
}

void Launch::fire() {
  streams->end(*this);
}

}  // namespace

std::unique_ptr<Nccl> make_nccl(const ClusterParams& cluster, const Hardware& hardware,
                                const Placement& placement) {
  return std::make_unique<Streams>(cluster, hardware, placement);
}

FabricParams fabric_for_nccl(FabricParams fabric) {
  fabric.flow_control = true;
  if (fabric.granularity == Granularity::packet) return fabric;
  fabric.switch_buffer = std::max(fabric.switch_buffer, nccl_train * 8);
  fabric.congestion_window = Bytes();
  return fabric;
}

}  // namespace weft
