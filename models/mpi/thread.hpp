#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "models/collectives/executor.hpp"
#include "models/mpi/cold_paths.hpp"
#include "models/mpi/dozing.hpp"
#include "models/mpi/gpu_library.hpp"
#include "models/mpi/library.hpp"
#include "models/mpi/overlapping.hpp"
#include "models/mpi/shared_steps.hpp"
#include "models/node/core.hpp"
#include "models/node/interruptions.hpp"

namespace weft {

/// What all the threads of a run share.
struct ThreadContext {
  const MpiParams& mpi;
  const KernelParams& kernel;
  EventQueue& events;
  Library& library;
  LibraryClient& ranks;
  CollectivePlanner& planner;
  SharedSteps& steps;
  ColdPaths cold;
  /// Whether a rank has several threads, which then take turns under the library's lock.
  bool locks = false;
  /// Whether the programs can tell one completed request from another.
  bool reads_status = true;
  GpuLibrary* gpus = nullptr;
  // Scratch space, which no thread keeps across an event.
  std::vector<Action> round;
  DozingThreads dozing{events};
  OverlappingCollectives overlapping;
  Pool<Operation> operations;  // large, and kept only until they are begun
  std::vector<Time> lock_free_at =
      std::vector<Time>(locks ? library.processes().size() : 0);  // by rank
};

/// One thread of a rank: a state machine that makes its program's calls and waits in them.
/// It takes in packets only while it is inside a call that waits.
class Thread final : public Event, public RequestOwner, ActionSink {
 public:
  /// With no `program` it is the library's progress thread, which only polls.
  void start(ThreadContext& context, const Cpu& cpu, std::unique_ptr<StepSource> program);
  void share(SharedCore& core);
  void interrupt_by(Interruptions interruptions);

  /// Something happened at `when`, at the end of `trail`, that an idle thread should look at.
  void wake(Time when, Trail trail);
  /// Its polling loop has run to its count.
  void give_up_polling();

  [[nodiscard]] bool idle() const { return idle_; }
  [[nodiscard]] bool paused() const { return paused_; }
  [[nodiscard]] bool ended() const { return call_ == Call::end && in_call_; }
  /// Whether it is inside a call that looks at every arrival as it comes.
  [[nodiscard]] bool polling() const { return in_call_ && !in_test_loop() && !paused_; }
  [[nodiscard]] bool in_test_loop() const { return test_interval_ > Time(); }
  /// Whether its present wait keeps a core busy.
  [[nodiscard]] bool spinning() const { return !paused_ && waiting() != Waiting::block; }
  [[nodiscard]] bool awaits(const Request& request) const;
  [[nodiscard]] bool dozing() const { return dozing_; }
  /// Whether any one of the requests that it awaits would release it.
  [[nodiscard]] bool needs_only_one() const { return dozing_ || call_ == Call::waitany; }
  [[nodiscard]] const char* call_name() const;
  [[nodiscard]] int line() const { return line_; }
  /// Of the first request without a name since the last waitall; 0 if there is none.
  [[nodiscard]] int unwaited_line() const { return unwaited_line_; }
  [[nodiscard]] int rank() const { return cpu_.rank; }
  /// When its program ended, or else when it last did anything.
  [[nodiscard]] Time last_active() const { return ended() ? status_.now : cpu_.now; }
  /// How long it has been awake, up to `last_active`.
  [[nodiscard]] Time awake() const { return last_active() - asleep_; }
  /// What it has sent, in collectives too.
  [[nodiscard]] std::int64_t messages() const { return messages_; }
  [[nodiscard]] Bytes bytes() const { return bytes_; }
  /// Whether an isend or irecv is incomplete, or has a name that is still to be waited for.
  [[nodiscard]] bool holds_requests() const {
    return open_ > open_blocking_ || (names_ && !names_->empty());
  }

 private:
  /// The open and the completed requests of one name.
  struct Named {
    int open = 0;
    int kept = 0;  // in `done`
    bool tested = false;
    Fifo<Request> done;
  };

  void fire() override;
  void look_ahead(int depth) const override;
  void complete(Request& request, const Cpu& cpu) override;
  void start(std::span<const Action> round, Executor& executor) override;

  bool wait_out(Time start);
  bool next_step_is_private();
  bool catch_up();
  bool step();
  bool step_in_call();
  void compute();
  void stream_a_slice(Operation& operation);
  void spend_computing(Time duration);
  void begin_poll();
  void go_idle();
  void doze(const Operation& test);
  void stop_dozing();
  void set_deadline(Time deadline);
  void reach_deadline();
  void begin(const Operation& operation);
  void begin_collective(const Operation& operation);
  void begin_one_sided(const Operation& operation, int context);
  void begin_on_gpu(const Operation& operation, int context);
  bool advance_overlapping();
  void finish_call();
  void lock();
  void unlock();

  Request& open(const Envelope& envelope, int peer, Buffer buffer, Bytes size);
  void send(const SendArguments& arguments, int context, Bytes extent, bool alone);
  void receive(const ReceiveArguments& arguments, int context, Bytes extent);
  void keep_done(Named& named, Request& request);
  void note_status(const Request& request);
  void retire(Request& request);
  void retire_one(Named& named);
  void retire_all(Named& named);
  [[nodiscard]] bool satisfied() const;
  [[nodiscard]] bool named_wait_is_over() const;
  [[nodiscard]] Waiting waiting() const;
  [[nodiscard]] Named* named(int name) const;

  /// Of a waitany. Few threads ever have one.
  struct Deadline {
    Time at;
    Alarm<Thread, &Thread::reach_deadline> alarm;
  };

  // What every step reads comes first, where it is fetched ahead with the event.
  ThreadContext* context_ = nullptr;
  Process* process_ = nullptr;
  Cpu cpu_;
  SharedCore* core_ = nullptr;
  Time next_interruption_ = Time::never();
  Operation* fetched_ = nullptr;  // the next call, if the program has been asked for it

  // The call in progress.
  Call call_ = Call::end;
  Collective collective_ = Collective::barrier;
  bool in_call_ = false;
  bool idle_ = false;
  bool paused_ = false;
  bool dozing_ = false;
  bool has_news_ = false;  // a named request has completed since the last futile test
  int line_ = 0;
  int name_ = 0;
  int poll_budget_ = 0;  // packets that the poll under way may still take
  Time test_interval_;
  Time computing_;
  std::optional<Executor> executor_;
  std::unique_ptr<StepSource> program_;

  int open_ = 0;
  int open_blocking_ = 0;
  int open_on_node_ = 0;
  int unwaited_line_ = 0;
  std::uint32_t sends_ = 0;
  int seat_ = 0;
  std::int64_t messages_ = 0;
  Bytes bytes_;
  std::unique_ptr<std::unordered_map<int, Named>> names_;

  std::unique_ptr<Deadline> deadline_;
  CallStatus status_;

  std::unique_ptr<Interruptions> interruptions_;
  Time asleep_;
};

}  // namespace weft
