// A window is written as a communicator of its own, and every transfer as a put or a get.

#include <set>

#include "recorder/pmpi/recorder.hpp"

namespace weft::pmpi {
namespace {

struct Window {
  SharedGroup group;
  std::set<int> locked;
  bool all_locked = false;
  // Of the epochs that MPI_Win_start and MPI_Win_post have opened.
  std::vector<int> targets;
  std::vector<int> origins;
};

std::map<MPI_Win, Window>& windows() {
  static auto& all = *new std::map<MPI_Win, Window>;
  return all;
}

/// Null, and counted, if its making was left out.
Window* window_of(MPI_Win handle) {
  const auto found = windows().find(handle);
  if (found != windows().end()) return &found->second;
  recorder.journal.leave_out("calls that reach another job");
  return nullptr;
}

/// The members agree on a context, and learn each other's addresses and keys.
void make_window(MPI_Comm parent, MPI_Win* made) {
  constexpr int address_and_key = 16;
  const Group* group = collective_group(parent);
  if (group == nullptr) return;
  recorder.journal.line("allreduce", group->id, static_cast<int>(sizeof(int)));
  recorder.journal.line("allgather", group->id, address_and_key);
  if (!recorder.journal.is_saving()) windows()[*made] = {recorder.groups.make(parent)};
}

void create(void*, MPI_Aint, MPI_Aint, MPI_Info, MPI_Comm parent, MPI_Win* made) {
  make_window(parent, made);
}

void allocate(MPI_Aint, MPI_Aint, MPI_Info, MPI_Comm parent, void*, MPI_Win* made) {
  make_window(parent, made);
}

void create_dynamic(MPI_Info, MPI_Comm parent, MPI_Win* made) {
  make_window(parent, made);
}

void fence(int, MPI_Win handle) {
  if (const Window* window = window_of(handle)) recorder.journal.line("fence", window->group->id);
}

int free_window(MPI_Win* place) {
  MPI_Win handle = *place;
  const auto describe = [&] {
    fence(0, handle);
    if (!recorder.journal.is_saving()) windows().erase(handle);
  };
  return record<true>([&] { return PMPI_Win_free(place); }, describe);
}

void transfer(const char* verb, const void* buffer, std::int64_t size, int target, MPI_Win handle,
              MPI_Request* request = nullptr) {
  const Window* window = window_of(handle);
  if (window == nullptr || target == MPI_PROC_NULL) return;
  recorder.journal.line(verb, window->group->id, window->group->world_rank(target),
                        recorder.journal.carry(size), buffer_number(buffer));
  if (request != nullptr) recorder.requests.access(request);
}

void put(const void* source, MPI_Count count, MPI_Datatype type, int target, MPI_Aint, MPI_Count,
         MPI_Datatype, MPI_Win window, MPI_Request* request = nullptr) {
  transfer("put", source, bytes_of(count, type), target, window, request);
}

void get(void* result, MPI_Count count, MPI_Datatype type, int target, MPI_Aint, MPI_Count,
         MPI_Datatype, MPI_Win window, MPI_Request* request = nullptr) {
  transfer("get", result, bytes_of(count, type), target, window, request);
}

void accumulate(const void* source, MPI_Count count, MPI_Datatype type, int target, MPI_Aint,
                MPI_Count, MPI_Datatype, MPI_Op, MPI_Win window, MPI_Request* request = nullptr) {
  transfer("put", source, bytes_of(count, type), target, window, request);
}

void get_accumulate(const void* source, MPI_Count, MPI_Datatype, void* result, MPI_Count,
                    MPI_Datatype, int target, MPI_Aint, MPI_Count count, MPI_Datatype type,
                    MPI_Op operation, MPI_Win window, MPI_Request* request = nullptr) {
  if (operation != MPI_NO_OP) transfer("put", source, bytes_of(count, type), target, window);
  transfer("get", result, bytes_of(count, type), target, window, request);
}

void fetch_and_op(const void*, void* result, MPI_Datatype type, int target, MPI_Aint, MPI_Op,
                  MPI_Win window) {
  transfer("get", result, bytes_of(1, type), target, window);
}

void compare_and_swap(const void*, const void*, void* result, MPI_Datatype type, int target,
                      MPI_Aint, MPI_Win window) {
  transfer("get", result, bytes_of(1, type), target, window);
}

template <class... Arguments>
void flush(Arguments...) {
  recorder.journal.line("flush");
}

void lock(int kind, int target, int assertions, MPI_Win handle) {
  Window* window = window_of(handle);
  if (window == nullptr || target == MPI_PROC_NULL || (assertions & MPI_MODE_NOCHECK) != 0) return;
  recorder.journal.line("lock", window->group->id, window->group->world_rank(target),
                        kind == MPI_LOCK_SHARED ? Words().add("shared") : Words());
  if (!recorder.journal.is_saving()) window->locked.insert(target);
}

void lock_all(int assertions, MPI_Win handle) {
  Window* window = window_of(handle);
  if (window == nullptr || (assertions & MPI_MODE_NOCHECK) != 0) return;
  recorder.journal.line("lock", window->group->id, "all");
  if (!recorder.journal.is_saving()) window->all_locked = true;
}

void unlock_all(MPI_Win handle) {
  Window* window = window_of(handle);
  if (window == nullptr || !std::exchange(window->all_locked, false)) return flush();
  recorder.journal.line("unlock", window->group->id, "all");
}

void unlock(int target, MPI_Win handle) {
  Window* window = window_of(handle);
  if (window == nullptr || window->locked.erase(target) == 0) return flush();
  recorder.journal.line("unlock", window->group->id, window->group->world_rank(target));
}

// Libraries open and close an epoch among a few ranks with empty messages.
enum EpochTag : std::uint8_t { exposed, completed };

void tell(const Window& window, const std::vector<int>& ranks, EpochTag tag) {
  for (const int rank : ranks) recorder.journal.line("isend", 0, window.group->id, rank, tag, 0, 1);
}

void hear(const Window& window, const std::vector<int>& ranks, EpochTag tag) {
  for (const int rank : ranks) recorder.journal.line("recv", window.group->id, rank, tag, 1);
}

void post(MPI_Group origins, int, MPI_Win handle) {
  if (Window* window = window_of(handle))
    tell(*window, window->origins = world_ranks(origins), exposed);
}

/// It may return before the targets have posted, so a replay waits for them at the epoch's end.
int start(MPI_Group group, int assertions, MPI_Win handle) {
  const std::vector<int> targets = world_ranks(group);
  const auto describe = [&] {
    Window* window = window_of(handle);
    if (window == nullptr) return;
    if (recorder.journal.is_saving()) return hear(*window, targets, exposed);
    window->targets = targets;
  };
  return record<true>([&] { return PMPI_Win_start(group, assertions, handle); }, describe);
}

void complete(MPI_Win handle) {
  const Window* window = window_of(handle);
  if (window == nullptr) return;
  hear(*window, window->targets, exposed);
  if (recorder.journal.is_saving()) return;
  flush();
  tell(*window, window->targets, completed);
}

void wait(MPI_Win handle) {
  if (const Window* window = window_of(handle)) hear(*window, window->origins, completed);
}

void test(MPI_Win handle, int* done) {
  if (*done == 0) return recorder.journal.poll();
  wait(handle);
}

}  // namespace

void wrap_one_sided(Hooks& hooks) {
  WEFT_BOTH_COUNTS(WEFT_BLOCKING, Win_create, create);
  WEFT_BOTH_COUNTS(WEFT_BLOCKING, Win_allocate, allocate);
  WEFT_BOTH_COUNTS(WEFT_BLOCKING, Win_allocate_shared, allocate);
  WEFT_BLOCKING(Win_create_dynamic, create_dynamic);
  WEFT_WRAP(Win_free, free_window);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Put, put);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Rput, put);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Get, get);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Rget, get);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Accumulate, accumulate);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Raccumulate, accumulate);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Get_accumulate, get_accumulate);
  WEFT_BOTH_COUNTS(WEFT_DESCRIBE, Rget_accumulate, get_accumulate);
  WEFT_DESCRIBE(Fetch_and_op, fetch_and_op);
  WEFT_DESCRIBE(Compare_and_swap, compare_and_swap);
  WEFT_BLOCKING(Win_fence, fence);
  WEFT_DESCRIBE(Win_flush, flush);
  WEFT_DESCRIBE(Win_flush_all, flush);
  WEFT_DESCRIBE(Win_flush_local, flush);
  WEFT_DESCRIBE(Win_flush_local_all, flush);
  WEFT_BLOCKING(Win_lock, lock);
  WEFT_DESCRIBE(Win_unlock, unlock);
  WEFT_BLOCKING(Win_lock_all, lock_all);
  WEFT_DESCRIBE(Win_unlock_all, unlock_all);
  WEFT_DESCRIBE(Win_post, post);
  WEFT_WRAP(Win_start, start);
  WEFT_BLOCKING(Win_complete, complete);
  WEFT_BLOCKING(Win_wait, wait);
  WEFT_DESCRIBE(Win_test, test);
}

}  // namespace weft::pmpi
