// Both ranks send first, which works for the short message and hangs for the long one.
#include <mpi.h>

int main(int argc, char** argv) {
  static char out[1 << 20], in[1 << 20];
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int size = 1; size <= 1 << 20; size <<= 20) {
    MPI_Send(out, size, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Recv(in, size, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (size > 1) break;
  }
  return MPI_Finalize();
}
