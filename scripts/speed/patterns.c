/* The scenarios in this folder as an MPI program: patterns NAME SIZE REPEATS PER_NODE */

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { sides = 4, most_extra_bytes = 100 * 32 };

struct Job {
  int rank, ranks, per_node, size;
  char *out, *in;
};

static void pingpong(const struct Job* job) {
  const int peer = 1 - job->rank;
  if (job->rank == 0) MPI_Send(job->out, job->size, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
  MPI_Recv(job->in, job->size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (job->rank == 1) MPI_Send(job->out, job->size, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
}

static void stream(const struct Job* job) {
  if (job->rank / job->per_node % 2 == 0) {
    MPI_Send(job->out, job->size, MPI_BYTE, job->rank + job->per_node, 0, MPI_COMM_WORLD);
  } else {
    MPI_Recv(job->in, job->size, MPI_BYTE, job->rank - job->per_node, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
}

static void alltoall(const struct Job* job) {
  MPI_Alltoall(job->out, job->size, MPI_BYTE, job->in, job->size, MPI_BYTE, MPI_COMM_WORLD);
}

static void allreduce(const struct Job* job) {
  MPI_Allreduce(job->out, job->in, job->size / 8, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
}

static void halo(const struct Job* job) {
  const int offsets[sides] = {1, job->ranks - 1, 32, job->ranks - 32};
  const int room = job->size + most_extra_bytes;
  MPI_Request requests[2 * sides];
  for (int side = 0; side < sides; ++side) {
    const int size = job->size + (job->rank * sides + side) * 37 % 101 * 32;
    MPI_Irecv(job->in + side * room, room, MPI_BYTE,
              (job->rank + job->ranks - offsets[side]) % job->ranks, side, MPI_COMM_WORLD,
              &requests[2 * side]);
    MPI_Isend(job->out, size, MPI_BYTE, (job->rank + offsets[side]) % job->ranks, side,
              MPI_COMM_WORLD, &requests[2 * side + 1]);
  }
  MPI_Waitall(2 * sides, requests, MPI_STATUSES_IGNORE);
}

static const struct {
  const char* name;
  void (*once)(const struct Job*);
} patterns[] = {{"pingpong", pingpong},   {"stream", stream}, {"alltoall", alltoall},
                {"allreduce", allreduce}, {"halo", halo},     {NULL, NULL}};

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int which = 0;
  while (argc == 5 && patterns[which].name && strcmp(patterns[which].name, argv[1]) != 0) ++which;
  if (argc != 5 || !patterns[which].name) {
    fputs("usage: patterns NAME SIZE REPEATS PER_NODE\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  struct Job job = {.size = atoi(argv[2]), .per_node = atoi(argv[4])};
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.ranks);

  /* Weft moves no data, so SMPI is spared that too: it skips copies between shared buffers. */
  const size_t blocks = patterns[which].once == alltoall ? (size_t)job.ranks : sides;
  const size_t bytes = blocks * (size_t)(job.size + most_extra_bytes);
  job.out = SMPI_SHARED_MALLOC(bytes);
  job.in = SMPI_SHARED_MALLOC(bytes);

  for (int repeats = atoi(argv[3]); repeats > 0; --repeats) patterns[which].once(&job);
  if (job.rank == 0) puts("finished");
  MPI_Finalize();
  return 0;
}
