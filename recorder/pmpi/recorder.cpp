#include "recorder/pmpi/recorder.hpp"

#include <cstdlib>

#include "recorder/variables.hpp"

namespace weft::pmpi {

Recorder& recorder = *new Recorder;

namespace {

int start_after(int result) {
  if (result != MPI_SUCCESS) return result;
  int level = 0;
  PMPI_Query_thread(&level);
  recorder.has_threads = level == MPI_THREAD_MULTIPLE;
  recorder.groups.start();
  const Group& world = *recorder.groups[MPI_COMM_WORLD];
  // A spawned job has a rank 0 of its own.
  MPI_Comm parent;
  PMPI_Comm_get_parent(&parent);
  recorder.journal.start(parent == MPI_COMM_NULL ? std::getenv(record_folder_variable) : nullptr,
                         world.rank, world.size);
  return result;
}

int init(int* argc, char*** argv) {
  return start_after(PMPI_Init(argc, argv));
}

int init_thread(int* argc, char*** argv, int required, int* provided) {
  return start_after(PMPI_Init_thread(argc, argv, required, provided));
}

int finalize() {
  {
    const Entry entry(recorder.journal.now());
    recorder.requests.finish();
    recorder.journal.finish();
  }
  return PMPI_Finalize();
}

/// Its time counts as computing, which is all that can be said of it on another platform.
void leave_out(const char* name) {
  const std::scoped_lock lock(recorder.mutex);
  recorder.journal.leave_out(name);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void weft_install(Hooks* installed) {
  Hooks& hooks = *installed;
  hooks.leave_out = leave_out;
  WEFT_WRAP(Init, init);
  WEFT_WRAP(Init_thread, init_thread);
  WEFT_WRAP(Finalize, finalize);
  wrap_point_to_point(hooks);
  wrap_completion(hooks);
  wrap_collectives(hooks);
  wrap_communicators(hooks);
}

}  // namespace weft::pmpi
