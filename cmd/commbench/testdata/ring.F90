! ring.c's traffic, through the binding that a macro chooses.
program ring
#if defined(F08)
  use mpi_f08
#elif defined(MODULE)
  use mpi
#endif
  implicit none
#if defined(HEADER)
  include 'mpif.h'
#endif
#if defined(F08)
  type(MPI_Request) :: request
#else
  integer :: request
#endif
  ! A message has 1000 bytes. Each turn sends two, of which one is persistent.
  integer, parameter :: words = 250, turns = 5
  integer :: me, ranks, right, left, i, error
  integer :: out(words), in(words)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  right = mod(me + 1, ranks)
  left = mod(me + ranks - 1, ranks)
  out = me

  call MPI_Send_init(out, words, MPI_INTEGER, right, 0, MPI_COMM_WORLD, request, error)
  do i = 1, turns
    call MPI_Sendrecv(out, words, MPI_INTEGER, right, 0, &
                      in, words, MPI_INTEGER, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    call MPI_Start(request, error)
    call MPI_Recv(in, words, MPI_INTEGER, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  end do
  call MPI_Request_free(request, error)

  call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 1, MPI_INTEGER, MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
end program
