/* Makes each kind of call that the recorder knows, on 3 ranks. Every case has its own tag or size,
   by which record_test.cpp finds it in the trace. It also checks what it receives. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int rank;
static char out[1 << 16];
static char in[1 << 16];

static void expect(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "rank %d: wrong %s\n", rank, what);
  MPI_Abort(WORLD, 9);
}

static void wildcards(void) {
  MPI_Request request;
  MPI_Status status;
  if (rank == 2) {
    MPI_Send(out, 3, MPI_INT, 0, 11, WORLD);
    MPI_Ssend(out, 5, MPI_DOUBLE, 0, 12, WORLD);
  } else if (rank == 0) {
    MPI_Recv(in, 99, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(in, 99, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    /* Enough lines that the irecv's has gone to the file before its source is known. */
    for (int i = 0; i < 4000; ++i) MPI_Barrier(MPI_COMM_SELF);
    MPI_Wait(&request, &status);
    expect(status.MPI_SOURCE == 2 && status.MPI_TAG == 12, "status");
  }
  MPI_Barrier(WORLD);
}

static void derived_types(void) {
  MPI_Datatype column;
  MPI_Type_vector(10, 2, 7, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  const int next = rank == 2 ? MPI_PROC_NULL : rank + 1;
  const int previous = rank == 0 ? MPI_PROC_NULL : rank - 1;
  MPI_Sendrecv(out, 3, column, next, 20, in, 3, column, previous, 20, WORLD, MPI_STATUS_IGNORE);
  MPI_Type_free(&column);
}

static void persistent_requests(void) {
  MPI_Request requests[2];
  MPI_Recv_init(in, 300, MPI_CHAR, MPI_ANY_SOURCE, 30, WORLD, &requests[0]);
  MPI_Send_init(out, 300, MPI_CHAR, (rank + 1) % 3, 30, WORLD, &requests[1]);
  for (int i = 0; i < 3; ++i) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

static void completions(void) {
  MPI_Request requests[6];
  int index = 0;
  int flag = 0;
  int done = 0;
  int indices[6];
  for (int i = 0; i < 3; ++i) MPI_Irecv(in + i, 1, MPI_CHAR, i, 40, WORLD, &requests[i]);
  for (int i = 0; i < 3; ++i) MPI_Isend(out, 1, MPI_CHAR, i, 40, WORLD, &requests[3 + i]);
  MPI_Waitany(6, requests, &index, MPI_STATUS_IGNORE);
  while (!flag) MPI_Testany(6, requests, &index, &flag, MPI_STATUS_IGNORE);
  MPI_Testsome(6, requests, &done, indices, MPI_STATUSES_IGNORE);
  MPI_Waitsome(6, requests, &done, indices, MPI_STATUSES_IGNORE);
  for (flag = 0; !flag;) MPI_Testall(6, requests, &flag, MPI_STATUSES_IGNORE);
}

static void unfinished_requests(void) {
  static char attached[1024];
  MPI_Request request;
  MPI_Irecv(in, 1, MPI_CHAR, 1, 50, WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Buffer_attach(attached, sizeof attached);
  if (rank == 0) {
    MPI_Isend(out, 51, MPI_CHAR, 1, 51, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Bsend(out, 52, MPI_CHAR, 1, 52, WORLD);
  } else if (rank == 1) {
    MPI_Message message;
    MPI_Probe(0, 51, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(in, 51, MPI_CHAR, 0, 51, WORLD, MPI_STATUS_IGNORE);
    MPI_Mprobe(MPI_ANY_SOURCE, 52, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, 52, MPI_CHAR, &message, MPI_STATUS_IGNORE);
  }
}

static void communicators(void) {
  MPI_Comm reversed, twin, side, inter, ring;
  MPI_Comm_split(WORLD, 0, -rank, &reversed);
  MPI_Comm_dup(reversed, &twin);
  if (rank == 0) MPI_Send(out, 60, MPI_CHAR, 0, 60, twin);
  if (rank == 2) MPI_Recv(in, 60, MPI_CHAR, MPI_ANY_SOURCE, 60, twin, MPI_STATUS_IGNORE);
  MPI_Bcast(out, 61, MPI_CHAR, 2, reversed);
  MPI_Comm_free(&twin);

  MPI_Comm_split(WORLD, rank == 0, 0, &side);
  MPI_Intercomm_create(side, 0, WORLD, rank == 0 ? 1 : 0, 62, &inter);
  if (rank == 0) MPI_Send(out, 63, MPI_CHAR, 1, 63, inter);
  if (rank == 2) MPI_Recv(in, 63, MPI_CHAR, 0, 63, inter, MPI_STATUS_IGNORE);
  MPI_Barrier(inter);

  MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &ring);
  MPI_Neighbor_alltoall(out, 64, MPI_CHAR, in, 64, MPI_CHAR, ring);
}

static void collectives(void) {
  const int counts[] = {1, 2, 3};
  const int own[] = {rank + 1, rank + 1, rank + 1};
  const int places[] = {0, 10, 20};
  int sum = rank;
  MPI_Request requests[2];
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, WORLD);
  expect(sum == 3, "sum");
  MPI_Reduce(out, in, 70, MPI_INT, MPI_SUM, 1, WORLD);
  MPI_Scan(out, in, 71, MPI_INT, MPI_SUM, WORLD);
  MPI_Exscan(out, in, 71, MPI_INT, MPI_SUM, WORLD);
  MPI_Gather(rank == 1 ? MPI_IN_PLACE : out, rank == 1 ? 0 : 72, MPI_CHAR, in, 72, MPI_CHAR, 1,
             WORLD);
  MPI_Scatter(out, rank == 2 ? 73 : 0, MPI_CHAR, in, 73, MPI_CHAR, 2, WORLD);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 74, MPI_CHAR, WORLD);
  MPI_Alltoall(out, 75, MPI_CHAR, in, 75, MPI_CHAR, WORLD);
  MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);
  MPI_Reduce_scatter_block(out, in, 76, MPI_INT, MPI_SUM, WORLD);
  MPI_Gatherv(out, rank + 1, MPI_INT, in, rank == 0 ? counts : NULL, places, MPI_INT, 0, WORLD);
  MPI_Scatterv(out, rank == 0 ? counts : NULL, places, MPI_INT, in, rank + 1, MPI_INT, 0, WORLD);
  MPI_Allgatherv(out, rank + 1, MPI_INT, in, counts, places, MPI_INT, WORLD);
  MPI_Alltoallv(out, counts, places, MPI_INT, in, own, places, MPI_INT, WORLD);

  /* The ranks complete these in different orders. */
  MPI_Ibcast(out, 77, MPI_CHAR, 0, WORLD, &requests[0]);
  MPI_Iallreduce(MPI_IN_PLACE, in, 78, MPI_INT, MPI_SUM, WORLD, &requests[1]);
  MPI_Wait(&requests[rank % 2], MPI_STATUS_IGNORE);
  MPI_Wait(&requests[1 - rank % 2], MPI_STATUS_IGNORE);
}

static void one_sided(void) {
  MPI_Win window;
  char* base;
  MPI_Win_allocate(64, 1, MPI_INFO_NULL, WORLD, &base, &window);
  MPI_Win_fence(0, window);
  MPI_Put("abc", 4, MPI_CHAR, (rank + 1) % 3, 0, 4, MPI_CHAR, window);
  MPI_Win_fence(0, window);
  expect(strcmp(base, "abc") == 0, "window");
  char word[4];
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Get(word, 4, MPI_CHAR, 0, 0, 4, MPI_CHAR, window);
  MPI_Win_unlock(0, window);
  MPI_Win_lock_all(0, window);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  wildcards();
  derived_types();
  persistent_requests();
  completions();
  unfinished_requests();
  communicators();
  collectives();
  one_sided();
  if (rank == 1) usleep(50000);
  MPI_Finalize();
  return 0;
}
