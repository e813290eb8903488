#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>

#include "models/collectives/collective.hpp"
#include "sim/error.hpp"

namespace weft {

class JobGauges;
struct JobReport;

inline constexpr int any_source = -1;
inline constexpr int any_tag = -1;

inline constexpr int access_request = std::numeric_limits<int>::max();

enum class SendMode : std::uint8_t { standard, sync, ready };

enum class Call : std::uint8_t {
  send,
  isend,
  recv,
  irecv,
  sendrecv,
  waitall,  // every open request of the thread
  wait,     // every open request named `request`
  waitany,  // one of the open requests named `request`
  test,     // one poll; like waitany, but returns whether or not one is complete
  probe,    // waits for a message that `receive` would take, and leaves it queued
  // One-sided calls reach the rank `send.to`. Transfers are requests named `access_request`.
  put,
  get,
  lock,  // exclusively if `send.mode` is sync
  unlock,
  compute,
  collective,
  end,
};

/// A collective goes by the name of its kind.
inline const char* name_of(Call call) {
  constexpr std::array names = {"send", "isend",   "recv",    "irecv",      "sendrecv", "waitall",
                                "wait", "waitany", "test",    "probe",      "put",      "get",
                                "lock", "unlock",  "compute", "collective", "finalize"};
  static_assert(names.size() == static_cast<std::size_t>(Call::end) + 1);
  return names[static_cast<std::size_t>(call)];
}

/// What a program knows of its own next steps if a test fails.
enum class Polling : std::uint8_t {
  unknown,
  again,   // it will only come back to this test
  futile,  // it will only repeat the tests that have just failed, until one succeeds
};

struct SendArguments {
  int to = 0;  // a world rank
  int tag = 0;
  Bytes size;
  SendMode mode = SendMode::standard;
  std::int32_t buffer = Buffer::send;
};

struct ReceiveArguments {
  int from = 0;  // a world rank, or any_source
  int tag = 0;
  Bytes capacity = Bytes::limit();
  std::int32_t buffer = Buffer::receive;
};

/// One call that a program makes. Only the fields that `call` needs are read.
struct Operation {
  Call call = Call::end;
  Polling polling = Polling::unknown;  // of a test
  bool on_gpu = false;                 // NCCL makes the call, and not MPI
  int line = 0;
  int context = 0;  // of a point-to-point call's communicator
  /// The name of an isend's or irecv's request, or of those to wait for; 0 is none. Many open
  /// requests may share a name.
  int request = 0;
  SendArguments send;
  ReceiveArguments receive;
  /// Of a compute. On a wait it makes a test loop, with this much computing between the tests.
  /// On a futile test, it is how long a round of its loop takes.
  Time duration;
  /// Of a compute: what it moves to and from memory after `duration`, and what the core does
  /// meanwhile.
  Bytes traffic;
  Time alongside;
  /// A waitany returns by then, complete or not: the rank computes on another core meanwhile.
  /// On a futile test, it is when the loop would give up.
  Time deadline = Time::never();
  CollectiveCall collective;

  [[nodiscard]] bool accesses() const { return call == Call::put || call == Call::get; }
  [[nodiscard]] bool opens_request() const {
    return call == Call::isend || call == Call::irecv || accesses() ||
           (call == Call::collective && collective.overlaps);
  }
};

/// What a program can know about the call that it has just made.
struct CallStatus {
  Time now;
  /// After a test or waitany: whether a request was completed.
  bool done = false;
  /// Of the call that opened the request that was completed last.
  int line = 0;
  /// Of the last receive that the thread completed.
  int source = 0;
  int tag = 0;
  Bytes size;
};

/// The calls of one thread of one rank, made up as they are asked for.
class StepSource {
 public:
  virtual ~StepSource() = default;

  /// Fills in the next call, which is Call::end at the end. Peers, tags and sizes are in range.
  virtual void next(const CallStatus& status, Operation& operation) = 0;
};

/// The programs of all ranks, for one run.
class Workload {
 public:
  virtual ~Workload() = default;

  /// How many threads each rank runs.
  [[nodiscard]] virtual int threads() const = 0;
  [[nodiscard]] virtual std::unique_ptr<StepSource> start(int rank, int thread) = 0;
  /// Where `Operation::line` of a rank is, for errors and hang reports.
  [[nodiscard]] virtual Location locate(int rank, int line) const = 0;
  /// The same programs from their start, for a run that follows MPI's rules and keeps no time. Null
  /// if they cannot be had twice.
  [[nodiscard]] virtual std::unique_ptr<Workload> untimed() const { return nullptr; }
  /// Whether what a program does can depend on a call's status, or on what a test has completed.
  [[nodiscard]] virtual bool reads_status() const { return true; }
  [[nodiscard]] virtual bool heeds_tests() const { return true; }
  [[nodiscard]] virtual bool uses_gpus() const { return false; }

  /// Before the first call of a run in which steady loops may be skipped.
  virtual void may_skip(const JobGauges& /*gauges*/) {}
  /// After the last, while the gauges can still be read: adds what was skipped.
  virtual void add_skipped(JobReport& /*report*/) const {}
};

}  // namespace weft
