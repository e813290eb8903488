#pragma once

// What the preloaded library and the recorder for each MPI library agree on.

#include <array>
#include <cstddef>
#include <cstdint>

// clang-format off
/// A function, and the form with 64-bit counts that MPI 4 gives it.
#define WEFT_COUNTED(X, name) X(name) X(name##_c)
#define WEFT_COLLECTIVE(X, name, immediate) \
  WEFT_COUNTED(X, name) WEFT_COUNTED(X, immediate) WEFT_COUNTED(X, name##_init)

/// Every function of MPI 4.0 that communicates, or starts or ends something that does. One for
/// which the recorder has no wrapper is counted as left out.
#define WEFT_MPI_FUNCTIONS(X) \
  X(Init) X(Init_thread) X(Finalize) X(Start) X(Startall) X(Request_free) X(Cancel) X(Wait) \
  X(Waitall) X(Waitany) X(Waitsome) X(Test) X(Testall) X(Testany) X(Testsome) \
  X(Request_get_status) X(Probe) X(Iprobe) X(Mprobe) X(Improbe) X(Barrier) X(Ibarrier) \
  X(Barrier_init) X(Comm_dup) X(Comm_dup_with_info) X(Comm_idup) X(Comm_idup_with_info) \
  X(Comm_split) X(Comm_split_type) X(Comm_create) X(Comm_create_group) X(Cart_create) \
  X(Cart_sub) X(Graph_create) X(Dist_graph_create) X(Dist_graph_create_adjacent) \
  X(Intercomm_create) X(Intercomm_merge) X(Comm_free) X(Comm_disconnect) X(Comm_spawn) \
  X(Comm_spawn_multiple) X(Comm_accept) X(Comm_connect) X(Comm_join) X(Comm_create_from_group) \
  X(Intercomm_create_from_groups) X(Psend_init) X(Precv_init) X(Fetch_and_op) \
  X(Compare_and_swap) X(Win_create_dynamic) X(Win_free) X(Win_fence) X(Win_post) X(Win_start) \
  X(Win_complete) X(Win_wait) X(Win_test) X(Win_lock) X(Win_unlock) X(Win_lock_all) \
  X(Win_unlock_all) X(Win_flush) X(Win_flush_all) X(Win_flush_local) X(Win_flush_local_all) \
  X(File_open) X(File_close) X(File_sync) X(File_set_view) X(File_set_size) X(File_preallocate) \
  X(File_seek_shared) X(File_set_info) X(File_set_atomicity) \
  WEFT_COUNTED(X, Send) WEFT_COUNTED(X, Ssend) WEFT_COUNTED(X, Bsend) WEFT_COUNTED(X, Rsend) \
  WEFT_COUNTED(X, Isend) WEFT_COUNTED(X, Issend) WEFT_COUNTED(X, Ibsend) WEFT_COUNTED(X, Irsend) \
  WEFT_COUNTED(X, Recv) WEFT_COUNTED(X, Irecv) WEFT_COUNTED(X, Sendrecv) \
  WEFT_COUNTED(X, Sendrecv_replace) WEFT_COUNTED(X, Isendrecv) \
  WEFT_COUNTED(X, Isendrecv_replace) WEFT_COUNTED(X, Send_init) WEFT_COUNTED(X, Ssend_init) \
  WEFT_COUNTED(X, Bsend_init) WEFT_COUNTED(X, Rsend_init) WEFT_COUNTED(X, Recv_init) \
  WEFT_COUNTED(X, Buffer_detach) \
  WEFT_COUNTED(X, Mrecv) WEFT_COUNTED(X, Imrecv) WEFT_COUNTED(X, Put) WEFT_COUNTED(X, Get) \
  WEFT_COUNTED(X, Accumulate) WEFT_COUNTED(X, Get_accumulate) WEFT_COUNTED(X, Rput) \
  WEFT_COUNTED(X, Rget) WEFT_COUNTED(X, Raccumulate) WEFT_COUNTED(X, Rget_accumulate) \
  WEFT_COUNTED(X, Win_create) WEFT_COUNTED(X, Win_allocate) WEFT_COUNTED(X, Win_allocate_shared) \
  WEFT_COUNTED(X, File_read) WEFT_COUNTED(X, File_read_at) WEFT_COUNTED(X, File_read_all) \
  WEFT_COUNTED(X, File_read_at_all) WEFT_COUNTED(X, File_read_shared) \
  WEFT_COUNTED(X, File_read_ordered) WEFT_COUNTED(X, File_iread) WEFT_COUNTED(X, File_iread_at) \
  WEFT_COUNTED(X, File_iread_all) WEFT_COUNTED(X, File_iread_at_all) \
  WEFT_COUNTED(X, File_iread_shared) WEFT_COUNTED(X, File_read_all_begin) \
  WEFT_COUNTED(X, File_read_at_all_begin) WEFT_COUNTED(X, File_read_ordered_begin) \
  WEFT_COUNTED(X, File_write) WEFT_COUNTED(X, File_write_at) WEFT_COUNTED(X, File_write_all) \
  WEFT_COUNTED(X, File_write_at_all) WEFT_COUNTED(X, File_write_shared) \
  WEFT_COUNTED(X, File_write_ordered) WEFT_COUNTED(X, File_iwrite) \
  WEFT_COUNTED(X, File_iwrite_at) WEFT_COUNTED(X, File_iwrite_all) \
  WEFT_COUNTED(X, File_iwrite_at_all) WEFT_COUNTED(X, File_iwrite_shared) \
  WEFT_COUNTED(X, File_write_all_begin) WEFT_COUNTED(X, File_write_at_all_begin) \
  WEFT_COUNTED(X, File_write_ordered_begin) \
  WEFT_COLLECTIVE(X, Bcast, Ibcast) WEFT_COLLECTIVE(X, Reduce, Ireduce) \
  WEFT_COLLECTIVE(X, Allreduce, Iallreduce) WEFT_COLLECTIVE(X, Scan, Iscan) \
  WEFT_COLLECTIVE(X, Exscan, Iexscan) WEFT_COLLECTIVE(X, Reduce_scatter, Ireduce_scatter) \
  WEFT_COLLECTIVE(X, Reduce_scatter_block, Ireduce_scatter_block) \
  WEFT_COLLECTIVE(X, Gather, Igather) WEFT_COLLECTIVE(X, Gatherv, Igatherv) \
  WEFT_COLLECTIVE(X, Scatter, Iscatter) WEFT_COLLECTIVE(X, Scatterv, Iscatterv) \
  WEFT_COLLECTIVE(X, Allgather, Iallgather) WEFT_COLLECTIVE(X, Allgatherv, Iallgatherv) \
  WEFT_COLLECTIVE(X, Alltoall, Ialltoall) WEFT_COLLECTIVE(X, Alltoallv, Ialltoallv) \
  WEFT_COLLECTIVE(X, Alltoallw, Ialltoallw) \
  WEFT_COLLECTIVE(X, Neighbor_allgather, Ineighbor_allgather) \
  WEFT_COLLECTIVE(X, Neighbor_allgatherv, Ineighbor_allgatherv) \
  WEFT_COLLECTIVE(X, Neighbor_alltoall, Ineighbor_alltoall) \
  WEFT_COLLECTIVE(X, Neighbor_alltoallv, Ineighbor_alltoallv) \
  WEFT_COLLECTIVE(X, Neighbor_alltoallw, Ineighbor_alltoallw)
// clang-format on

namespace weft::pmpi {

#define WEFT_ENUMERATOR(name) name,
enum Function : std::uint16_t { WEFT_MPI_FUNCTIONS(WEFT_ENUMERATOR) function_count };
#undef WEFT_ENUMERATOR

/// A call, and where it returns to.
struct Site {
  const char* function = "";
  const void* caller = nullptr;
};

/// What a recorder offers. It exports one function, `weft_install`, which fills this in.
struct Hooks {
  std::array<void*, function_count> wrappers;
  /// Around a call that has no wrapper.
  void (*leave_out)();
  void (*resume)();
  /// Given to the recorder: the call that this thread is in.
  Site (*site)();
};

}  // namespace weft::pmpi
