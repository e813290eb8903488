#pragma once

#include <mutex>

#include "recorder/pmpi/requests.hpp"
#include "recorder/pmpi/watch.hpp"

namespace weft::pmpi {

/// All that a rank remembers.
struct Recorder {
  Journal journal;
  Groups groups{journal};
  Requests requests{journal};
  /// What MPI_Mprobe has matched and MPI_Mrecv is yet to receive.
  std::unordered_map<MPI_Message, Message> probed;
  Watch watch;
  std::mutex mutex;
};

/// Never destroyed, since programs call MPI_Finalize from their own exit handlers.
extern Recorder& recorder;

/// Times a call from now, and shows it to the watch. `describe` must outlive it.
template <class Describe>
void begin_call(OpenCall& call, const Describe* describe) {
  call.begin = recorder.journal.now();
  call.closure = describe;
  if (describe != nullptr)
    call.describe = [](const void* closure) { (*static_cast<const Describe*>(closure))(); };
  recorder.watch.open(call);
}

/// While it lives, the recorder is this thread's and writes a call that has returned.
class Entry {
 public:
  explicit Entry(const OpenCall& call) : lock_(recorder.mutex), function_(call.site.function) {
    recorder.watch.close(call);
    recorder.journal.enter(call.begin);
  }
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  ~Entry() { recorder.journal.leave(function_); }

 private:
  std::scoped_lock<std::mutex> lock_;
  const char* function_;
};

/// Makes a call, and has `describe` write it if it succeeds. Of one that `Blocks`, the watch may
/// ask for that sooner.
template <bool Blocks = false, class Call, class Describe>
int record(Call call, Describe describe) {
  OpenCall opened;
  begin_call(opened, Blocks ? &describe : nullptr);
  const int result = call();
  const Entry entry(opened);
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
template <auto Original, bool Blocks, class Describe>
struct Wrapper;
template <class... Arguments, int (*Original)(Arguments...), bool Blocks, class Describe>
struct Wrapper<Original, Blocks, Describe> {
  static int call(Arguments... arguments) {
    [[maybe_unused]] MPI_Status spare;
    (supply_status(arguments, spare), ...);
    return record<Blocks>([&] { return Original(arguments...); },
                          [&] { Describe()(arguments...); });
  }
};

template <auto Original, bool Blocks, class Describe>
void* wrapper_of(Describe /*describe*/) {
  return reinterpret_cast<void*>(&Wrapper<Original, Blocks, Describe>::call);
}

/// For a function whose arguments after the call say all: `describe` takes the same ones.
#define WEFT_DESCRIBE(name, describe) \
  hooks.wrappers[name] =              \
      wrapper_of<PMPI_##name, false>([](auto... arguments) { describe(arguments...); })
/// The same for one that may hang. While the journal is saving, `describe` reads no result.
#define WEFT_BLOCKING(name, describe) \
  hooks.wrappers[name] =              \
      wrapper_of<PMPI_##name, true>([](auto... arguments) { describe(arguments...); })
/// For one that changes what must be written: `wrapper` makes the call itself.
#define WEFT_WRAP(name, wrapper) \
  hooks.wrappers[name] = reinterpret_cast<void*>(static_cast<decltype(&PMPI_##name)>(wrapper))

#if MPI_VERSION >= 4
#define WEFT_BOTH_COUNTS(how, name, describe) \
  how(name, describe);                        \
  how(name##_c, describe)
#else
#define WEFT_BOTH_COUNTS(how, name, describe) how(name, describe)
#endif

/// Of the data alone, whatever gaps a derived type has.
inline std::int64_t bytes_of(MPI_Count count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0) PMPI_Type_size_x(type, &size);
  return count * size;
}

/// Caches and registration go by pages. Two that share a number only look warmer than they are.
inline int buffer_number(const void* buffer) {
  return static_cast<int>((reinterpret_cast<std::uintptr_t>(buffer) >> 12) % 999'983) + 1;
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
void wrap_one_sided(Hooks& hooks);

}  // namespace weft::pmpi
