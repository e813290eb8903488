// Making a communicator is written as the collectives by which libraries agree on it.

#include <tuple>

#include "recorder/pmpi/recorder.hpp"

namespace weft::pmpi {
namespace {

void write_agreement(const char* verb, int size, MPI_Comm among, MPI_Request* request = nullptr) {
  if (const Group* group = collective_group(among)) {
    Words words;
    words.add(verb, group->id, size);
    recorder.requests.collective(request != nullptr ? words.add("nonblocking") : words, request);
  }
}

void agree_on_context(MPI_Comm among, MPI_Request* request = nullptr) {
  write_agreement("allreduce", sizeof(int), among, request);
}

void declare(MPI_Comm made) {
  if (made != MPI_COMM_NULL) recorder.groups.declare(made, made);
}

/// The last argument is where the new communicator is put.
template <class... Rest>
void derive(MPI_Comm parent, Rest... rest) {
  agree_on_context(parent);
  declare(*std::get<sizeof...(rest) - 1>(std::tuple(rest...)));
}

/// The ranks first learn each other's colour and key.
template <class... Rest>
void split(MPI_Comm parent, Rest... rest) {
  write_agreement("allgather", 2 * sizeof(int), parent);
  derive(parent, rest...);
}

void immediate_dup(MPI_Comm parent, MPI_Comm* made, MPI_Request* request) {
  agree_on_context(parent, request);
  recorder.groups.declare(*made, parent);
}

void agree_among_members(MPI_Comm made) {
  declare(made);
  if (made != MPI_COMM_NULL) agree_on_context(made);
}

void create_group(MPI_Comm, MPI_Group, int, MPI_Comm* made) {
  agree_among_members(*made);
}

void merge(MPI_Comm, int, MPI_Comm* made) {
  agree_among_members(*made);
}

template <auto Original>
int free_communicator(MPI_Comm* communicator) {
  MPI_Comm handle = *communicator;
  {
    // Beforehand, as another thread may be given the handle at once.
    const std::scoped_lock lock(recorder.mutex);
    recorder.groups.forget(handle);
  }
  return record([&] { return Original(communicator); }, [] {});
}

}  // namespace

void wrap_communicators(Hooks& hooks) {
  WEFT_BLOCKING(Comm_dup, derive);
  WEFT_BLOCKING(Comm_dup_with_info, derive);
  WEFT_DESCRIBE(Comm_idup, immediate_dup);
  WEFT_BLOCKING(Comm_create, derive);
  WEFT_DESCRIBE(Comm_create_group, create_group);
  WEFT_BLOCKING(Comm_split, split);
  WEFT_BLOCKING(Comm_split_type, split);
  WEFT_BLOCKING(Cart_create, derive);
  WEFT_BLOCKING(Cart_sub, split);
  WEFT_BLOCKING(Graph_create, derive);
  WEFT_BLOCKING(Dist_graph_create, derive);
  WEFT_BLOCKING(Dist_graph_create_adjacent, derive);
  WEFT_DESCRIBE(Intercomm_create, derive);
  WEFT_DESCRIBE(Intercomm_merge, merge);
  WEFT_WRAP(Comm_free, free_communicator<PMPI_Comm_free>);
  WEFT_WRAP(Comm_disconnect, free_communicator<PMPI_Comm_disconnect>);
}

}  // namespace weft::pmpi
