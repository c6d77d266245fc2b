title: "Al-Khatib and Saif: Montgomery curves, level by level"
summary: Up to four threads share the field operations of each doubling and addition, in three coordinate systems.
spec:
  algorithm: ec-multiply
  implementation: textbook
  curve: M-221
  message_length: 1
  options: {split: field-levels, coordinates: [homogeneous, lopez-dahab, jacobian]}
  sweeps:
    - {threads: 4, message_length: 16, options: {operation: [point-double, point-add], thread_start: new}}
    - {threads: 4, options: {method: naf, thread_start: new}}
    - {threads: 2, options: {method: naf}}
    - {threads: 4, options: {method: [binary, ladder], coordinates: homogeneous, thread_start: new}}
    - {threads: 2, implementation: portable, options: {method: naf, coordinates: homogeneous}}
    - message_length: 256
      options: {operation: [field-multiply, field-add, field-invert], coordinates: auto, split: message}
  rounds: 6
full:
  sweeps:
    - {threads: [2, 4], message_length: 16, options: {operation: [point-double, point-add], thread_start: [waiting, new]}}
    - threads: [2, 4]
      implementation: [textbook, portable]
      options: {method: [binary, naf, ladder], thread_start: [waiting, new]}
    - curve: [M-221, Curve25519, M-383, M-511]
      options: {method: [binary, naf, ladder], coordinates: [affine, homogeneous, lopez-dahab, jacobian], split: message}
    - message_length: 256
      options: {operation: [field-multiply, field-add, field-invert], coordinates: auto, split: message}
    - algorithm: ec-elgamal
      message_length: 256
      options: {cipher: shared-point, method: naf, split: message}
  rounds: 10
paper:
  citation: >-
    M. Al-Khatib and W. Saif, “Improved Software Implementation for Montgomery Elliptic Curve Cryptosystem”,
    Computers, Materials & Continua 70(3), 2022, doi:10.32604/cmc.2022.021483.
  bibtex: |
    @article{al-khatib-saif,
      author = {Al-Khatib, M. and Saif, W.},
      title = {Improved Software Implementation for {Montgomery} Elliptic Curve Cryptosystem},
      journal = {Computers, Materials \& Continua},
      volume = {70},
      number = {3},
      year = {2022},
      doi = {10.32604/cmc.2022.021483}
    }
  claim: Running a formula's field operations in parallel is up to 2.5 times as fast, most of all with NAF in homogeneous coordinates.
  hardware: Intel i7-4770, 4 cores, 3.40 GHz, 4 GB; Windows 7, Java 1.8 BigInteger
  cores: 4
  hardware_threads: 8
  repetitions: Not stated
  x_title: Coordinates
  case: {algorithm: ec-multiply, implementation: textbook, curve: M-221, processes: 1}
  assumptions:
    - The available text has lost its equations, so we derived the formulas and their levels ourselves.
    - It has no captions either; the tables are numbered in the order in which they appear.
    - >-
      The comparison uses four threads, started anew for every level as in the paper, on GMP in place of Java's
      BigInteger. The experiment also measures threads that wait.
    - The scalar's length is not stated. Ours are as long as the curve's order.
    - The ratios of table 4 are one printed time over another, and its unit is inferred from table 5.
    - Table 5 compares with earlier work on unstated inputs, so we have no counterpart to it.
    - >-
      The paper's encryption adds one fixed point to every character, which makes it a substitution cipher.
      The full form measures it, labelled as insecure.
