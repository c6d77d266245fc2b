title: ElGamal on threads and ranks
summary: EC ElGamal on P-256, divided among OpenMP threads and MPI ranks. It takes under half a minute.
spec:
  algorithm: ec-elgamal
  curve: P-256
  message_length: 256
  processes: [1, 2]
  threads: [1, 2]
  rounds: 8
  # Its first round starts with the serial case, so the first timing does not wait for mpirun.
  seed: 5
