"""Exchanges buffers and objects, and tries a call that only MPI 4 has."""

from array import array

from mpi4py import MPI


def exchange(world: MPI.Comm, other: int) -> list[float]:
    own, received, total = (array("d", [other] * 3) for _ in range(3))
    world.Sendrecv(own, other, recvbuf=received, source=other)
    world.Allreduce(received, total)
    return list(total)


world = MPI.COMM_WORLD
results = world.gather(exchange(world, 1 - world.rank))
try:
    world.Barrier_init().Free()
    persistent = True
except NotImplementedError:
    persistent = False
if world.rank == 0:
    print(f"MPI {MPI.Get_version()[0]}", MPI.get_vendor()[0], persistent, results)
