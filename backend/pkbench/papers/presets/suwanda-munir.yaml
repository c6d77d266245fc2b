title: "Suwanda and Munir: EC ElGamal with MPI, OpenMP and both"
summary: Each character is one point, and the message is divided among ranks and up to 1000 threads.
spec:
  algorithm: ec-elgamal
  implementation: textbook
  key_bits: 64
  sweeps:
    - {message_length: 1024, threads: [2, 4, 1000]}
    - {message_length: 1024, processes: 2, threads: [1, 2, 1000]}
    - {message_length: 4096, threads: [2, 1000]}
    - {message_length: 512*cores, threads: auto}
    - {message_length: 512*cores, processes: auto}
  keygen: false
  rounds: 6
full:
  key_bits: [64, 256]
  message_length: [1024, 4096, 16384, 32768, 65536]
  sweeps:
    - {processes: [1, 2], threads: [1, 2, 4, 10, 100, 1000]}
  rounds: 10
paper:
  citation: >-
    H. Suwanda and R. Munir, “Increasing Speed of Elliptic Curve ElGamal using Parallelization”,
    Bandung Institute of Technology, undated.
  bibtex: |
    @misc{suwanda-munir,
      author = {Suwanda, H. and Munir, R.},
      title = {Increasing Speed of Elliptic Curve {ElGamal} using Parallelization},
      howpublished = {Bandung Institute of Technology},
      note = {Undated}
    }
  claim: Dividing the message among processes and threads speeds up EC ElGamal, by up to 18 times on two cores.
  hardware: Intel i3-2370M, 2 cores, 2.40 GHz, 16 GB; Debian 11, g++ 10.2.1, Open MPI 4.1.0, Boost 1.80
  cores: 2
  hardware_threads: 4
  repetitions: Mean of 10
  x_title: Message length (characters)
  slowest_thread_timer: true
  case: {algorithm: ec-elgamal, implementation: textbook, encoding: char, cipher: elgamal, method: auto, split: message}
  assumptions:
    - No curve is named. We use a generated 64-bit curve and P-256.
    - No encoding is named. We use Koblitz's, with one character in each point.
    - >-
      The paper reports the time of the slowest thread, which leaves out the time that a thread waits for a core.
      We judge by the wall clock, and show that timer on the same runs.
    - Table XII is captioned as encryption, and read as decryption.
    - The paper's big integers are Boost's; ours are GMP's.
