#include "scenarios/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "models/cluster_params.hpp"
#include "models/collectives/algorithms.hpp"
#include "models/collectives/schedule.hpp"
#include "models/mpi/eager_limit.hpp"
#include "models/nccl/kernel.hpp"
#include "scenarios/dry_run.hpp"
#include "scenarios/hop_counter.hpp"
#include "scenarios/interpreter.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

// Work is counted in calls and in the actions of collectives.
constexpr std::int64_t most_work = 4'000'000;
constexpr int most_sampled_ranks = 16;
constexpr int fewest_sampled_ranks = 4;
/// A loop is followed for so much work. For one whose rounds differ, that is for each rank of the
/// job, so that a small job's survey stays a small part of its run.
constexpr std::int64_t work_in_a_loop = 64;
constexpr std::int64_t work_in_a_trace = 2000;  // likewise
/// Fewer peers and requests than this, over all its members, make a collective no burden.
constexpr double wide_collective = 1e6;

double breadth(const RankLoad& load) {
  return load.peers + load.open;
}

/// Adds up sends, and the peers that they go to.
class SendCounter {
 public:
  SendCounter(const ClusterParams& cluster, const Placement& placement, HopCounter& hops, int rank)
      : placement_(placement),
        hops_(hops),
        shm_(cluster.mpi.shm),
        loopback_(cluster.loopback()),
        rank_(rank),
        met_(static_cast<std::size_t>(placement.ranks())) {}

  void count(int to, Bytes size, RankLoad& load) {
    const auto bytes = static_cast<double>(size.count());
    ++load.messages;
    load.bytes += bytes;
    if (reach_between(placement_, loopback_, rank_, to) == Reach::network) {
      ++load.network_messages;
      load.hops += hops_.hops(placement_.node_of(rank_), placement_.node_of(to), size);
    } else if (shm_.rendezvous == Rendezvous::copy ||
               size <= std::max(shm_.eager_limit, shm_.copy_below)) {
      load.queued_bytes += bytes;
    }
    auto met = met_[static_cast<std::size_t>(to)];
    if (!met) ++load.peers;
    met = true;
  }

  /// Returns the most requests of any round.
  double count(Schedule& schedule, RankLoad& load, std::int64_t& work) {
    double widest = 0;
    for (std::vector<Action> round; work < most_work && schedule.next_round(round); round.clear()) {
      double requests = 0;
      for (const Action& action : round) {
        if (action.kind == Action::Kind::send) count(action.peer, action.size, load);
        if (action.kind == Action::Kind::send || action.kind == Action::Kind::receive) ++requests;
      }
      widest = std::max(widest, requests);
      work += 1 + std::ssize(round);
    }
    return widest;
  }

 private:
  const Placement& placement_;
  HopCounter& hops_;
  const ProtocolParams& shm_;
  bool loopback_;
  int rank_;
  std::vector<bool> met_;
};

/// Finds an alltoall that a program spells out: receives from many ranks, then sends to new peers.
class ExchangeWatch {
 public:
  /// The rank has sent to so many `peers`. Returns the width of the exchange that it is in.
  double see(const Operation& operation, double peers) {
    if (operation.call == Call::irecv) {
      if (operation.receive.from != any_source) sources_.insert(operation.receive.from);
      peers_before_ = peers;
    } else if (operation.call == Call::isend) {
      return std::min(static_cast<double>(sources_.size()), peers) - peers_before_;
    } else if (operation.call != Call::compute && !sources_.empty()) {
      sources_ = {};
    }
    return 0;
  }

 private:
  std::unordered_set<int> sources_;
  double peers_before_ = 0;
};

/// Where a thread was when it entered a loop.
struct LoopWatch {
  const Instruction* begin = nullptr;
  bool is_uniform = false;
  Slot counter = unset;
  Slot first = 0;
  RankLoad before;
  std::int64_t work_before = 0;
};

class Surveyor {
 public:
  Surveyor(const ClusterParams& cluster, const Placement& placement, Workload& workload)
      : cluster_(cluster),
        placement_(placement),
        workload_(workload),
        planner_(cluster.collectives, placement),
        hops_(cluster, placement) {}

  void cut_loops_of(Interpreter& interpreter, const Program& program) {
    interpreter_ = &interpreter;
    for (const Instruction& begin : program.instructions) {
      if (begin.kind != Instruction::Kind::begin_loop) continue;
      const Instruction& end = program.instructions[static_cast<std::size_t>(begin.target) - 1];
      loops_.push_back({&begin, end.kind == Instruction::Kind::uniform_loop});
    }
  }

  /// Benchmarks put barriers round what they time, and these are no part of their figure.
  void pass_over_untimed_barriers(const Program& program) {
    int timers = 0;
    for (const Instruction& step : program.instructions) {
      if (step.kind == Instruction::Kind::start_timer) ++timers;
      if (step.kind == Instruction::Kind::stop_timer) --timers;
      if (timers > 0 && step.call == Call::collective && step.collective == Collective::barrier)
        timed_barriers_.insert(step.line);
    }
    has_timers_ = !program.timer_slots.empty();
  }

  void expect_calls(std::int64_t calls) {
    calls_of_a_rank_ = static_cast<double>(calls) / placement_.ranks();
    work_limit_ = std::min(most_work, work_in_a_trace * placement_.ranks());
  }

  /// Rank 0 is often a root, and stands only for itself. Each other stands for a stretch of ranks.
  Survey run() {
    const int ranks = placement_.ranks();
    const int wanted = std::min(ranks - 1, std::clamp(ranks / 16, 1, most_sampled_ranks - 1));
    std::vector<RankLoad> others;
    try {
      survey_.mean.add(load_of(0), 1.0 / ranks);
      std::int64_t work = work_;
      Random random(1, 0);
      const int count = work * wanted > most_work ? std::min(wanted, fewest_sampled_ranks) : wanted;
      for (int k = 0; k < count && (k < fewest_sampled_ranks || work < most_work); ++k) {
        const int stretch = (ranks - 1) / count;
        const auto place = static_cast<int>(random.below(static_cast<std::uint64_t>(stretch)));
        others.push_back(load_of(1 + k * stretch + place));
        work += work_;
      }
    } catch (const InputError&) {
      survey_.faulty = survey_.partial = true;
    }
    for (const RankLoad& load : others)
      survey_.mean.add(load, (1 - 1.0 / ranks) / static_cast<double>(others.size()));
    // A dry run receives nothing, so such a program may take quite another course.
    if (workload_.reads_status()) {
      survey_.computing = 0;
    } else if (!survey_.faulty) {
      survey_.least_peers = least_peers_;
      survey_.least_exchange = least_exchange_;
    }
    return survey_;
  }

 private:
  RankLoad load_of(int rank) {
    SendCounter sent(cluster_, placement_, hops_, rank);
    load_ = {};
    work_ = 0;
    guessed_peers_ = exchange_ = 0;
    double open = 0;
    for (int thread = 0; thread < workload_.threads(); ++thread) {
      load_.open = load_.computing = most_open_ = guessed_computing_ = 0;
      follow(rank, thread, sent);
      open += most_open_;
      survey_.computing = std::max(survey_.computing, load_.computing - guessed_computing_);
    }
    least_peers_ = std::min(least_peers_, load_.peers - guessed_peers_);
    least_exchange_ = std::min(least_exchange_, exchange_);
    if (work_ >= work_limit_ && calls_of_a_rank_ > 0) {
      const RankLoad seen = load_;
      load_.add(seen, std::max(0.0, calls_of_a_rank_ / seen.calls - 1));
      load_.peers = seen.peers;
    } else if (work_ >= work_limit_) {
      survey_.partial = true;
    }
    load_.open = open;
    load_.peers = std::min<double>(load_.peers, placement_.ranks());
    return load_;
  }

  /// Meanwhile `load_.open` is how many requests are open, so that a loop can multiply its growth.
  void follow(int rank, int thread, SendCounter& sent) {
    const std::unique_ptr<StepSource> source = workload_.start(rank, thread);
    std::unordered_map<int, double> open_by_name;
    for (LoopWatch& loop : loops_) loop.counter = unset;
    DryRun run;
    ExchangeWatch exchange;
    while (work_ < work_limit_ && run.next(*source) != nullptr) {
      for (LoopWatch& loop : loops_) cut_short(loop, interpreter_->frame(rank, thread));
      const Operation& operation = run.last();
      work_ += 1 + std::ssize(loops_) / 32;
      ++load_.calls;
      if (operation.on_gpu && operation.call != Call::compute) {
        count_kernel(operation, rank);
        continue;
      }
      if (sends(operation) || operation.accesses()) count_send(operation, rank, sent);
      if (operation.call == Call::compute)
        load_.computing +=
            (operation.duration +
             std::max(operation.alongside, operation.traffic / cluster_.host.core_bandwidth()))
                .in_seconds();
      if (operation.call == Call::collective) unfold(operation, rank, sent);
      count_requests(operation, open_by_name);
      exchange_ = std::max(exchange_, exchange.see(operation, load_.peers - guessed_peers_));
    }
  }

  /// The simulator spends about as much on a block's step as on a message within a node.
  void count_kernel(const Operation& operation, int rank) {
    if (!kernels_) kernels_.emplace(cluster_, placement_);
    NcclKernel kernel;
    std::string how;
    const CollectiveCall& call = operation.collective;
    if (operation.call == Call::collective) {
      const NcclChoice choice = tune(cluster_, kernels_->groups().of(call), call);
      kernel = kernels_->collective(rank, call, choice);
      how = call.kind == Collective::alltoall ? "sends and receives" : choice.text();
    } else if (sends(operation)) {
      kernel = kernels_->send(rank, operation.send.to, operation.send.size);
    }
    double bytes = 0;
    for (const NcclBlock& block : kernel.blocks) {
      const auto steps = static_cast<double>(block.steps);
      const double sent = steps * block.dilation * static_cast<double>(block.slice.count());
      load_.calls += 2 * steps;
      bytes += sent;
      const auto is_remote = [&](const NcclPeer& to) {
        return placement_.node_of(to.rank) != placement_.node_of(rank);
      };
      if (std::ranges::none_of(block.outputs, is_remote)) continue;
      load_.network_messages += steps;
      load_.messages += steps;
      load_.hops += 3 * std::max(steps, sent / (4 << 20));
    }
    work_ += 16;
    const double effort = Effort::of_message(bytes);
    load_.effort.count(effort, bytes);
    load_.effort.on_gpu += effort;
    if (how.empty()) return;
    load_.effort.collective += effort;
    if (effort > 2 * survey_.heaviest.effort) survey_.heaviest = {name_of(call.kind), how, effort};
  }

  void count_send(const Operation& operation, int rank, SendCounter& sent) {
    const SendArguments& send = operation.send;
    sent.count(send.to, send.size, load_);
    const auto bytes = static_cast<double>(send.size.count());
    load_.effort.count(Effort::of_message(bytes), bytes);
    survey_.overlaps = survey_.overlaps || operation.call != Call::send || load_.open > 0;
    if (placement_.node_of(rank) != placement_.node_of(send.to))
      survey_.longest_between_nodes = std::max(survey_.longest_between_nodes, send.size);
  }

  /// `sent` is the effort of the rank's messages in it, which a leaf of a tree has none of.
  void count_effort(const CollectiveCall& call, int members, double sent) {
    auto bytes = static_cast<double>(call.size.count());
    if (call.sizes != nullptr) {
      const Bytes total = std::accumulate(call.sizes->begin(), call.sizes->end(), Bytes());
      bytes = static_cast<double>(total.count()) / members;
    }
    const double effort = std::max(sent, Effort::of_message(bytes) * std::log2(members));
    const CollectivePolicy& policy = cluster_.collectives.of(call);
    const bool is_named = call.algorithm != Algorithm::library_choice;
    load_.effort.count(effort, bytes);
    load_.effort.collective += effort;
    if (is_named || policy.forced_is_assumed.has_value()) load_.effort.forced += effort;
    if (is_named ? row_of(call.algorithm).in_switches : cluster_.collectives.is_assumed(call.kind))
      load_.effort.assumed += effort;
    if (effort > 2 * survey_.heaviest.effort)
      survey_.heaviest = {name_of(call.kind), planner_.describe(call), effort};
  }

  void count_requests(const Operation& operation, std::unordered_map<int, double>& open_by_name) {
    most_open_ = std::max(most_open_, load_.open);
    if (operation.opens_request()) {
      ++load_.open;
      if (operation.request != 0) ++open_by_name[operation.request];
    } else if (operation.call == Call::waitall) {
      load_.open = 0;
      open_by_name = {};
    } else if (operation.call == Call::wait || operation.call == Call::waitany ||
               operation.call == Call::test) {
      const auto named = open_by_name.find(operation.request);
      if (named == open_by_name.end()) return;
      const double ended = operation.call == Call::wait ? named->second : 1;
      load_.open = std::max(0.0, load_.open - ended);
      if ((named->second -= ended) == 0) open_by_name.erase(named);
    }
  }

  /// Once enough of a loop has been seen, takes its other rounds to be like those, and moves its
  /// counter to the last.
  void cut_short(LoopWatch& loop, Slot* frame) {
    Slot& counter = frame[loop.begin->slot];
    const Slot last = counter == unset ? unset : frame[loop.begin->slot + 1] - 1;
    if (counter == loop.counter) return;
    const bool enters = loop.counter == unset || counter < loop.counter;
    loop.counter = counter;
    if (enters) {
      loop.first = counter;
      loop.before = load_;
      loop.work_before = work_;
    }
    // Any round of such a loop may be its last, so following it for long would prove nothing.
    const bool is_open_ended =
        loop.begin->idle_rounds != IdleRounds::no_break && workload_.reads_status();
    survey_.repeats = survey_.repeats || is_open_ended;
    const std::int64_t enough =
        std::min(most_work / 16,
                 work_in_a_loop * (loop.is_uniform || is_open_ended ? 1 : placement_.ranks()));
    if (counter >= last || counter - loop.first < 2 || work_ - loop.work_before < enough) return;
    const double times =
        static_cast<double>(last - counter) / static_cast<double>(counter - loop.first);
    counter = loop.counter = last;
    if (is_open_ended) {
      survey_.partial = true;
      return;
    }
    RankLoad seen = load_;
    seen.add(loop.before, -1);
    if (loop.is_uniform) seen.peers = 0;
    if (loop.begin->may_settle) seen.steady_messages = seen.messages;
    load_.add(seen, times);
    load_.open = std::max(0.0, load_.open);
    guessed_peers_ += seen.peers * times;
    guessed_computing_ = loop.is_uniform && guessed_computing_ == 0
                             ? 0
                             : guessed_computing_ + seen.computing * times;
    survey_.repeats = survey_.repeats || loop.is_uniform;
  }

  void unfold(const Operation& operation, int rank, SendCounter& sent) {
    CollectiveCall call = operation.collective;
    // The other members are not there to say which blocks are empty.
    if (call.received == nullptr) call.received = call.sizes;
    const RankLoad before = load_;
    RankLoad own{.open = sent.count(*planner_.plan(call), load_, work_)};
    own.peers = load_.peers - before.peers;
    const bool is_world = call.communicator == nullptr || call.communicator->members.empty();
    const int members =
        is_world ? placement_.ranks() : static_cast<int>(call.communicator->members.size());
    if (call.kind != Collective::barrier || !has_timers_ ||
        timed_barriers_.contains(operation.line)) {
      count_effort(
          call, members,
          load_.messages - before.messages - 1 + Effort::of_message(load_.bytes - before.bytes));
    }
    most_open_ = std::max(most_open_, load_.open + own.open);
    const bool stands_for_others = rank > 0 || placement_.ranks() == 1;
    if (!stands_for_others || breadth(own) <= 2 * breadth(survey_.widest.load)) return;
    survey_.widest = {.name = fmt::format("{} ({})", name_of(call.kind), planner_.describe(call)),
                      .members = members,
                      .load = own};
    if (breadth(own) * placement_.ranks() > wide_collective) find_leanest(call, rank);
  }

  void find_leanest(CollectiveCall call, int rank) {
    WidestCollective& widest = survey_.widest;
    widest.leanest_load = widest.load;
    for (const Algorithm algorithm : algorithms_of(call.kind)) {
      call.algorithm = algorithm;
      RankLoad load;
      std::int64_t work = 0;
      load.open =
          SendCounter(cluster_, placement_, hops_, rank).count(*planner_.plan(call), load, work);
      if (work >= most_work || breadth(load) >= breadth(widest.leanest_load)) continue;
      widest.leanest = name_of(algorithm);
      widest.leanest_load = load;
    }
  }

  const ClusterParams& cluster_;
  const Placement& placement_;
  Workload& workload_;
  CollectivePlanner planner_;
  std::optional<KernelPlanner> kernels_;
  HopCounter hops_;
  Interpreter* interpreter_ = nullptr;
  /// Outer ones first, so that what they add is not taken for the work of one that has just begun.
  std::vector<LoopWatch> loops_;
  bool has_timers_ = false;
  std::unordered_set<int> timed_barriers_;  // by line
  double calls_of_a_rank_ = 0;
  std::int64_t work_limit_ = most_work;
  Survey survey_;
  double least_peers_ = placement_.ranks();
  double least_exchange_ = placement_.ranks();

  // Of the rank that is being followed.
  RankLoad load_;
  std::int64_t work_ = 0;
  double most_open_ = 0;
  double exchange_ = 0;
  // The parts of `load_` that were multiplied out of rounds which may differ.
  double guessed_peers_ = 0;
  double guessed_computing_ = 0;
};

}  // namespace

void RankLoad::add(const RankLoad& other, double times) {
  for (const auto figure :
       {&RankLoad::calls, &RankLoad::messages, &RankLoad::network_messages, &RankLoad::bytes,
        &RankLoad::queued_bytes, &RankLoad::hops, &RankLoad::peers, &RankLoad::computing,
        &RankLoad::open, &RankLoad::steady_messages}) {
    this->*figure += other.*figure * times;
  }
  effort.add(other.effort, times);
}

Survey survey_program(const ClusterParams& cluster, const Placement& placement,
                      Interpreter& interpreter, const Program& program) {
  Surveyor surveyor(cluster, placement, interpreter);
  surveyor.cut_loops_of(interpreter, program);
  surveyor.pass_over_untimed_barriers(program);
  return surveyor.run();
}

Survey survey_calls(const ClusterParams& cluster, const Placement& placement, Workload& workload,
                    std::int64_t calls) {
  Surveyor surveyor(cluster, placement, workload);
  surveyor.expect_calls(calls);
  return surveyor.run();
}

}  // namespace weft
