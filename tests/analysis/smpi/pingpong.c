/* Prints each size on the command line, and half its round trip in microseconds. */

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  enum { trips = 4 };
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int word = 1; word < argc; ++word) {
    const int size = atoi(argv[word]);
    char* message = calloc((size_t)size + 1, 1);
    const double start = MPI_Wtime();
    for (int leg = 0; leg < 2 * trips; ++leg) {
      if (leg % 2 == rank) {
        MPI_Send(message, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
      } else {
        MPI_Recv(message, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
    }
    if (rank == 0) printf("%d %.4f\n", size, (MPI_Wtime() - start) * 1e6 / (2 * trips));
    free(message);
  }
  MPI_Finalize();
  return 0;
}
