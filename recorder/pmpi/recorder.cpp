#include "recorder/pmpi/recorder.hpp"

#include <cstdlib>

#include "recorder/variables.hpp"

namespace weft::pmpi {

Recorder& recorder = *new Recorder;

namespace {

Hooks* installed = nullptr;
thread_local OpenCall left_out;

int start_after(int result) {
  if (result != MPI_SUCCESS) return result;
  recorder.groups.start();
  const Group& world = *recorder.groups[MPI_COMM_WORLD];
  // A spawned job has a rank 0 of its own.
  MPI_Comm parent;
  PMPI_Comm_get_parent(&parent);
  recorder.journal.start(parent == MPI_COMM_NULL ? std::getenv(record_folder_variable) : nullptr,
                         world.rank, world.size);
  recorder.watch.start(installed->site);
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
    const Entry entry({.begin = recorder.journal.now()});
    recorder.requests.finish();
    recorder.journal.finish();
  }
  return PMPI_Finalize();
}

/// Its time counts as computing, which is all that can be said of it on another platform.
void leave_out() {
  left_out.begin = recorder.journal.now();
  recorder.watch.open(left_out);
}

void resume() {
  const std::scoped_lock lock(recorder.mutex);
  recorder.watch.close(left_out);
  recorder.journal.pass_over(installed->site().function, left_out.begin);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void weft_install(Hooks* given) {
  Hooks& hooks = *(installed = given);
  hooks.leave_out = leave_out;
  hooks.resume = resume;
  WEFT_WRAP(Init, init);
  WEFT_WRAP(Init_thread, init_thread);
  WEFT_WRAP(Finalize, finalize);
  wrap_point_to_point(hooks);
  wrap_completion(hooks);
  wrap_collectives(hooks);
  wrap_communicators(hooks);
  wrap_one_sided(hooks);
}

}  // namespace weft::pmpi
