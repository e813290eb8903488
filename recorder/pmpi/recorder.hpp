#pragma once

#include <mutex>

#include "recorder/pmpi/functions.hpp"
#include "recorder/pmpi/requests.hpp"

namespace weft::pmpi {

/// All that a rank remembers.
struct Recorder {
  Journal journal;
  Groups groups{journal};
  Requests requests{journal};
  /// What MPI_Mprobe has matched and MPI_Mrecv is yet to receive.
  std::unordered_map<MPI_Message, Message> probed;
  bool has_threads = false;
  std::mutex mutex;
};

/// Never destroyed, since programs call MPI_Finalize from their own exit handlers.
extern Recorder& recorder;

/// While it lives, the recorder is this thread's and writes a call that began at `begin`.
class Entry {
 public:
  explicit Entry(std::int64_t begin) {
    if (recorder.has_threads) recorder.mutex.lock();
    recorder.journal.enter(begin);
  }
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  ~Entry() {
    recorder.journal.leave();
    if (recorder.has_threads) recorder.mutex.unlock();
  }
};

/// Makes a call, and has `describe` write it if it succeeds.
template <class Call, class Describe>
int record(Call call, Describe describe) {
  const std::int64_t begin = recorder.journal.now();
  const int result = call();
  const Entry entry(begin);
  if (result == MPI_SUCCESS) {
    describe();
  } else {
    recorder.journal.leave_out("calls that returned an error");
  }
  return result;
}

/// The recorder needs a status even where the program does not.
template <class Argument>
void supply_status(Argument& /*argument*/, MPI_Status& /*spare*/) {}
inline void supply_status(MPI_Status*& status, MPI_Status& spare) {
  if (status == MPI_STATUS_IGNORE) status = &spare;
}

/// A function with the signature of `Original`, which calls that and then `Describe`.
template <auto Original, class Describe>
struct Wrapper;
template <class... Arguments, int (*Original)(Arguments...), class Describe>
struct Wrapper<Original, Describe> {
  static int call(Arguments... arguments) {
    [[maybe_unused]] MPI_Status spare;
    (supply_status(arguments, spare), ...);
    return record([&] { return Original(arguments...); }, [&] { Describe()(arguments...); });
  }
};

template <auto Original, class Describe>
void* wrapper_of(Describe /*describe*/) {
  return reinterpret_cast<void*>(&Wrapper<Original, Describe>::call);
}

/// For a function whose arguments after the call say all: `describe` takes the same ones.
#define WEFT_DESCRIBE(name, describe) \
  hooks.wrappers[name] = wrapper_of<PMPI_##name>([](auto... arguments) { describe(arguments...); })
/// For one that changes what must be written: `wrapper` makes the call itself.
#define WEFT_WRAP(name, wrapper) \
  hooks.wrappers[name] = reinterpret_cast<void*>(static_cast<decltype(&PMPI_##name)>(wrapper))

#if MPI_VERSION >= 4
#define WEFT_DESCRIBE_COUNTED(name, describe) \
  WEFT_DESCRIBE(name, describe);              \
  WEFT_DESCRIBE(name##_c, describe)
#else
#define WEFT_DESCRIBE_COUNTED WEFT_DESCRIBE
#endif

/// Of the data alone, whatever gaps a derived type has.
inline std::int64_t bytes_of(MPI_Count count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0) PMPI_Type_size_x(type, &size);
  return count * size;
}

/// One to nobody if the communicator reaches into another job.
Message message_of(Transfer transfer, const void* buffer, std::int64_t size, int peer, int tag,
                   MPI_Comm communicator);

/// Null, and counted, if collectives on it cannot be replayed.
const Group* collective_group(MPI_Comm communicator);

void wrap_point_to_point(Hooks& hooks);
void wrap_completion(Hooks& hooks);
void wrap_collectives(Hooks& hooks);
void wrap_communicators(Hooks& hooks);

}  // namespace weft::pmpi
