#include "models/job.hpp"

#include <deque>

#include "models/cluster_params.hpp"
#include "models/job_gauges.hpp"
#include "models/mpi/hang.hpp"
#include "models/mpi/job_observer.hpp"
#include "models/mpi/unwaited.hpp"
#include "models/nccl/nccl.hpp"
#include "models/network/engine.hpp"
#include "models/transports/shm/shm_endpoint.hpp"

namespace weft {
namespace {

/// One run: owns the hardware, lends it to the transports, puts threads on cores, and reports.
class Job final : LibraryClient, JobGauges {
 public:
  Job(const ClusterParams& cluster, const JobShape& shape, Workload& workload,
      const JobOptions& options);

  JobReport run(const Pulse& pulse);

 private:
  void attention(int rank, Trail trail) override;
  void approaching(int rank) const override {
    prefetch<3>(threads_[static_cast<std::size_t>(rank) * static_cast<std::size_t>(per_rank_)]);
  }

  [[nodiscard]] Terms terms() const override;
  [[nodiscard]] OfThread of_thread(int rank, int thread) const override;
  [[nodiscard]] std::uint64_t events() const override { return events_.scheduled(); }
  [[nodiscard]] Settling settling(std::int64_t iterations) const override;
  void pass_over(std::int64_t iterations) const override { library_.pass_over(iterations); }
  [[nodiscard]] std::vector<LinkLoad> links() const override {
    return fabric_->busiest_links(SIZE_MAX);
  }
  [[nodiscard]] bool can_settle() const;

  void start_rank(int rank);
  void share_cores();
  void report_cpu_use(JobReport& report) const;
  std::span<Thread> threads_of(int rank);
  /// Calls `visit(thread, core)` for the programs' threads, with cores numbered through the job.
  template <class Threads, class Visit>
  void for_each_seat(Threads& threads, Visit visit) const;
  [[nodiscard]] std::size_t cores() const;

  const ClusterParams& cluster_;
  Workload& workload_;
  const JobOptions& options_;
  const Engine& engine_;
  Placement placement_;
  int program_threads_;
  int per_rank_;  // with the progress thread, which comes last and has a core to itself
  EventQueue events_;
  Nodes nodes_;
  std::unique_ptr<Fabric> fabric_;
  Library library_;
  CollectivePlanner planner_;
  SharedSteps steps_;
  ThreadContext context_;
  std::unique_ptr<Nccl> nccl_;
  std::vector<Thread> threads_;
  std::deque<SharedCore> shared_cores_;
};

Job::Job(const ClusterParams& cluster, const JobShape& shape, Workload& workload,
         const JobOptions& options)
    : cluster_(cluster),
      workload_(workload),
      options_(options),
      engine_(options.engine != nullptr ? *options.engine : native_engine()),
      placement_(shape, cluster.host),
      program_threads_(workload.threads()),
      per_rank_(program_threads_ + static_cast<int>(cluster.mpi.progress == Progress::async)),
      nodes_(cluster.host, placement_.nodes(), cluster.fabric.adapters, events_),
      fabric_(engine_.make_fabric({cluster.fabric, placement_.nodes(), events_, options.observer,
                                   options.seed, options.links})),
      library_(cluster.mpi,
               {options.unbuffered, options.observer, options.roomy_connections,
                cluster.transport->rma && cluster.rdma.puts,
                cluster.transport->rma && cluster.rdma.gets},
               placement_, workload, nodes_.memory, events_, *this),
      planner_(cluster.collectives, placement_),
      steps_(events_, nodes_.memory, placement_, cluster.host.kernel, cluster.collectives),
      context_{
          cluster.mpi,
          cluster.host.kernel,
          events_,
          library_,
          *this,
          planner_,
          steps_,
          ColdPaths(cluster.mpi,
                    {cluster.transport->in_kernel, cluster.shm.single_copy == SingleCopy::kernel},
                    shape.ranks),
          per_rank_ > 1,
          workload.reads_status()},
      threads_(static_cast<std::size_t>(shape.ranks) * static_cast<std::size_t>(per_rank_)) {
  const Hardware hardware{nodes_,  cluster.fabric,   *fabric_,
                          events_, options.observer, options.seed};
  const auto with = [&](const ProtocolParams& protocol) {
    return EndpointContext{hardware,
                           placement_,
                           protocol,
                           cluster.mpi.poll_overhead,
                           library_,
                           options.faults,
                           cluster.mpi.on_node != OnNode::shared_memory};
  };
  library_.attach(cluster.transport->make(cluster, with(cluster.mpi.network)),
                  make_shm_endpoint(cluster.shm, with(cluster.mpi.shm)));
  if (workload.uses_gpus()) nccl_ = make_nccl(cluster, hardware, placement_);
  context_.gpus = nccl_.get();
  for (int rank = 0; rank < shape.ranks; ++rank) start_rank(rank);
  share_cores();
}

std::span<Thread> Job::threads_of(int rank) {
  const auto count = static_cast<std::size_t>(per_rank_);
  return std::span(threads_).subspan(static_cast<std::size_t>(rank) * count, count);
}

void Job::start_rank(int rank) {
  std::vector<Interruptions::Pause> pauses;
  for (const Fault& fault : options_.faults) {
    if (fault.kind == FaultKind::paused_rank && fault.rank == rank) {
      pauses.push_back({fault.at, fault.duration});
    }
  }
  const KernelParams& kernel = cluster_.host.kernel;
  Cpu cpu = {.rank = rank, .place = placement_.place_of(rank), .only_thread = per_rank_ == 1};
  int index = 0;
  for (Thread& thread : threads_of(rank)) {
    if (options_.observer != nullptr) cpu.observer = options_.observer->for_thread(rank, index);
    thread.start(context_, cpu, index < program_threads_ ? workload_.start(rank, index) : nullptr);
    ++index;
    if (pauses.empty() && kernel.noise_duration == Time()) continue;
    const auto stream = static_cast<std::uint64_t>(&thread - threads_.data());
    thread.interrupt_by({kernel, Random(options_.seed, ~stream), pauses});
  }
}

std::size_t Job::cores() const {
  return static_cast<std::size_t>(placement_.nodes()) *
         static_cast<std::size_t>(placement_.cores_per_node());
}

template <class Threads, class Visit>
void Job::for_each_seat(Threads& threads, Visit visit) const {
  const auto per_node = static_cast<std::size_t>(placement_.cores_per_node());
  // A rank with one thread is bound to its core. Several threads are dealt round the node.
  std::vector<std::size_t> dealt(static_cast<std::size_t>(placement_.nodes()));
  for (std::size_t index = 0; index < threads.size(); ++index) {
    if (static_cast<int>(index % static_cast<std::size_t>(per_rank_)) >= program_threads_) continue;
    const int rank = threads[index].rank();
    const auto node = static_cast<std::size_t>(placement_.node_of(rank));
    const std::size_t core = program_threads_ == 1
                                 ? static_cast<std::size_t>(placement_.core_of(rank))
                                 : dealt[node]++ % per_node;
    visit(threads[index], node * per_node + core);
  }
}

void Job::share_cores() {
  std::vector<int> load(cores());
  for_each_seat(threads_, [&](Thread& /*thread*/, std::size_t core) { ++load[core]; });
  std::unordered_map<std::size_t, SharedCore*> shared;
  for_each_seat(threads_, [&](Thread& thread, std::size_t core) {
    if (load[core] == 1) return;
    SharedCore*& scheduler = shared[core];
    if (scheduler == nullptr)
      scheduler = &shared_cores_.emplace_back(cluster_.host.kernel, events_);
    thread.share(*scheduler);
  });
}

void Job::attention(int rank, Trail trail) {
  const std::span<Thread> threads = threads_of(rank);
  if (per_rank_ == 1) {
    if (threads[0].idle()) threads[0].wake(events_.now(), trail);
    return;
  }
  // One thread inside a blocking call is enough; failing that, whichever tests next.
  for (Thread& thread : threads) {
    if (!thread.polling() || thread.ended()) continue;
    if (thread.idle()) thread.wake(events_.now(), trail);
    return;
  }
  const bool all_ended = std::ranges::all_of(threads, &Thread::ended);
  for (Thread& thread : threads) {
    const bool is_progress = &thread - threads.data() == program_threads_;
    if (thread.idle() && (thread.in_test_loop() || is_progress || all_ended)) {
      thread.wake(events_.now(), trail);
    }
  }
}

void Job::report_cpu_use(JobReport& report) const {
  std::vector<double> busy(cores());
  std::vector<char> spinning(cores());
  for_each_seat(threads_, [&](const Thread& thread, std::size_t core) {
    const bool spins_on = !thread.ended() && thread.spinning();
    const Time awake = thread.awake() + (spins_on ? report.time - thread.last_active() : Time());
    if (report.time > Time()) busy[core] += ratio(awake, report.time);
    if (spins_on) spinning[core] = 1;
  });
  const auto per_node = static_cast<std::size_t>(placement_.cores_per_node());
  for (std::size_t core = 0; core < busy.size(); ++core) {
    NodeUse& use = report.nodes[core / per_node];
    use.cpu += std::min(1.0, busy[core]) / static_cast<double>(per_node);
    use.cpu_in_hang += spinning[core] / static_cast<double>(per_node);
  }
}

/// Single packets are the reference. Noise is random, and time slices outlast many iterations.
bool Job::can_settle() const {
  return cluster_.fabric.granularity != Granularity::packet && &engine_ == &native_engine() &&
         cluster_.host.kernel.noise_duration == Time() && shared_cores_.empty() && !nccl_ &&
         library_.settling(0).has_value();
}

JobGauges::Terms Job::terms() const {
  Terms terms{.observed = options_.observer != nullptr || options_.links != nullptr};
  for (const Fault& fault : options_.faults) {
    const bool ends = fault.kind == FaultKind::paused_rank && fault.duration != Time::never();
    terms.last_fault = std::max(terms.last_fault, ends ? fault.at + fault.duration : Time::never());
  }
  return terms;
}

JobGauges::OfThread Job::of_thread(int rank, int thread) const {
  const int index = rank * per_rank_ + thread;
  const Thread& own = threads_[static_cast<std::size_t>(index)];
  return {own.messages(),       own.bytes(), own.awake(),   own.last_active(),
          own.holds_requests(), own.idle(),  own.spinning()};
}

Settling Job::settling(std::int64_t iterations) const {
  JobReport so_far;
  so_far.nodes.resize(static_cast<std::size_t>(placement_.nodes()));
  library_.report(so_far);
  Settling settling = library_.settling(iterations).value_or(Settling());
  settling.growth += so_far.peak_unexpected + so_far.rnr_stalls + so_far.retransmissions;
  for (const NodeUse& node : so_far.nodes) settling.growth += node.buffer_memory.count();
  return settling;
}

JobReport Job::run(const Pulse& pulse) {
  if (can_settle()) workload_.may_skip(*this);
  if (pulse) events_.on_pulse([&] { pulse(library_.received()); });
  if (options_.observer != nullptr) options_.observer->starting(events_);
  engine_.run(events_);
  JobReport report;
  report.events = events_.scheduled();
  report.nodes.resize(static_cast<std::size_t>(placement_.nodes()));
  for (const Thread& thread : threads_) {
    report.time = std::max(report.time, thread.last_active());
    report.hung = report.hung || !thread.ended();
  }
  report_cpu_use(report);
  library_.report(report);
  if (nccl_) nccl_->report(report);
  workload_.add_skipped(report);
  if (options_.observer != nullptr) options_.observer->ended(*fabric_);
  if (report.hung) {
    diagnose_hang(threads_, per_rank_, library_, workload_, report.hang);
  } else if (auto notice = unwaited_notice(threads_, library_, workload_)) {
    report.notices.push_back(std::move(*notice));
  }
  return report;
}

}  // namespace

JobReport run_job(const ClusterParams& cluster, const JobShape& shape, Workload& workload,
                  const JobOptions& options, const Pulse& pulse) {
  if (!workload.uses_gpus()) return Job(cluster, shape, workload, options).run(pulse);
  ClusterParams with_gpus = cluster;
  with_gpus.fabric = fabric_for_nccl(cluster.fabric);
  return Job(with_gpus, shape, workload, options).run(pulse);
}

}  // namespace weft
