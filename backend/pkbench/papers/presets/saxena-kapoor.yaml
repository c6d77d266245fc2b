title: "Saxena and Kapoor: RSA on GMP and OpenMP"
summary: Textbook RSA, a character at a time, with threads that divide the message, the exponent or the CRT halves.
spec:
  algorithm: rsa
  implementation: textbook
  message_length: 5000
  options: {crt: false}
  sweeps:
    - {key_bits: [128, 256, 512], threads: [2, 8]}
    - {key_bits: 512, message_length: 2500*cores, threads: auto}
    - {key_bits: 1024, message_length: 1000, threads: 2}
    - {key_bits: 256, threads: 2, options: {split: exponent}}
    - {key_bits: 256, threads: 2, options: {split: crt, crt: true}}
  rounds: 6
full:
  sweeps:
    - {key_bits: [128, 256, 512, 768, 1024, 1280], threads: [2, 4, 6, 8]}
    - {key_bits: 1024, message_length: [1000, 2000, 3000, 4000, 5000, 6000], threads: [2, 4, 6, 8]}
    - {key_bits: [128, 256, 512, 768, 1024, 1280], threads: [2, 4, 6, 8], options: {split: exponent}}
    - {key_bits: [128, 256, 512, 768, 1024, 1280], threads: 2, options: {split: crt, crt: true}}
  rounds: 25
paper:
  citation: >-
    S. Saxena and B. Kapoor, “An Efficient Parallel Algorithm for Secured Data Communications Using RSA Public Key
    Cryptography Method”, Chitkara University.
  bibtex: |
    @misc{saxena-kapoor,
      author = {Saxena, Sapna and Kapoor, Bhanu},
      title = {An Efficient Parallel Algorithm for Secured Data Communications Using {RSA} Public Key Cryptography Method},
      howpublished = {Chitkara University}
    }
  claim: With OpenMP, RSA runs about five times as fast on eight cores.
  hardware: AMD FX-8120, 8 cores, 3.10 GHz, 4 GB; Ubuntu 11.04, GCC, GMP, OpenMP
  cores: 8
  hardware_threads: 8
  repetitions: Mean of 25
  x_title: Cores
  case: {algorithm: rsa, implementation: textbook, encoding: char, crt: false, split: message, processes: 1}
  assumptions:
    - >-
      The algorithm of Figure 2, as printed in the available text, takes time linear in the exponent and mishandles
      its remainder. Repaired, each thread raises the base to its share of the exponent, which saves only a few
      squarings.
    - >-
      The published speedups fit dividing the message instead, so that is what they are compared with.
      The experiment also measures the repaired split, and the two CRT halves on two threads.
    - The paper prints speedups for eight cores only; the others here are one printed time over another.
    - The public exponent is taken to be 65537.
