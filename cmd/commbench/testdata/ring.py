"""ring.c's traffic, from Python."""
from mpi4py import MPI

world = MPI.COMM_WORLD
for _ in range(10):
    world.Sendrecv(bytearray(1000), (world.rank + 1) % world.size, 0, bytearray(1000))
world.Allreduce(MPI.IN_PLACE, [bytearray(4), MPI.INT])
