program exchange
  use mpi
  implicit none
  integer :: rank, request, error
  double precision :: values(5) = 1
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  if (rank == 0) then
    call MPI_Send(values, 5, MPI_DOUBLE_PRECISION, 1, 7, MPI_COMM_WORLD, error)
  else
    call MPI_Irecv(values, 5, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, request, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  end if
  call MPI_Finalize(error)
end program
