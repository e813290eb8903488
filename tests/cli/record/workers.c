// OpenMP's workers do all the computing.
#include <mpi.h>
#include <omp.h>
#include <time.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
#pragma omp parallel num_threads(3)
  for (struct timespec ran = {0}; omp_get_thread_num() > 0 && ran.tv_nsec < 200000000;) {
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &ran);
  }
  return MPI_Finalize();
}
