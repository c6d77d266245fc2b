title: ElGamal on threads and ranks
summary: EC ElGamal on P-256, divided among OpenMP threads and MPI ranks. On two cores it takes under half a minute.
spec:
  algorithm: ec-elgamal
  curve: P-256
  message_length: 128*cores
  processes: [1, 2]
  threads: auto
  rounds: 8
  # On two cores its first round starts with the serial case, so the first timing does not wait for mpirun.
  seed: 5
