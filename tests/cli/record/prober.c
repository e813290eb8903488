// Rank 0 works and then sends. Rank 1 finds out in the way that its argument names, then works as
// long before it receives.

#include <mpi.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv) {
  const int work = 100000;
  int rank, found = 0;
  double value = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int twice = strcmp(argv[1], "mprobe-twice") == 0;
  if (rank == 0) {
    if (twice) MPI_Send(&value, 1, MPI_DOUBLE, 1, 7, MPI_COMM_WORLD);
    usleep(work);
    MPI_Send(&value, 1, MPI_DOUBLE, 1, 7, MPI_COMM_WORLD);
  } else if (strcmp(argv[1], "mprobe") == 0) {
    MPI_Message message;
    MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
    usleep(work);
    MPI_Mrecv(&value, 1, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
  } else if (twice) {
    MPI_Message messages[2];
    for (int i = 0; i < 2; ++i) MPI_Mprobe(0, 7, MPI_COMM_WORLD, &messages[i], MPI_STATUS_IGNORE);
    usleep(work);
    for (int i = 0; i < 2; ++i) MPI_Mrecv(&value, 1, MPI_DOUBLE, &messages[i], MPI_STATUS_IGNORE);
  } else if (strcmp(argv[1], "status") == 0) {
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, &request);
    while (!found) MPI_Request_get_status(request, &found, MPI_STATUS_IGNORE);
    usleep(work);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else {
    if (strcmp(argv[1], "probe") == 0) {
      MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
      while (!found) MPI_Iprobe(MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    }
    usleep(work);
    MPI_Recv(&value, 1, MPI_DOUBLE, 0, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  // A ready send, once its receive is known to be posted.
  MPI_Request reply;
  if (rank == 0) MPI_Irecv(&value, 1, MPI_DOUBLE, 1, 8, MPI_COMM_WORLD, &reply);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) MPI_Wait(&reply, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Rsend(&value, 1, MPI_DOUBLE, 0, 8, MPI_COMM_WORLD);
  return MPI_Finalize();
}
