"""ring.c's traffic, from Python."""
from mpi4py import MPI

MESSAGES = 10
BYTES = 1000

world = MPI.COMM_WORLD
right = (world.rank + 1) % world.size
for _ in range(MESSAGES):
    world.Sendrecv(bytearray(BYTES), dest=right, sendtag=0, recvbuf=bytearray(BYTES))

one_int = [bytearray(4), MPI.INT]
world.Allreduce(MPI.IN_PLACE, one_int)
