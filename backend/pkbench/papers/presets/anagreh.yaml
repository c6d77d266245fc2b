title: "Anagreh, Samsudin and Omar: the MOF pipeline"
summary: One thread doubles and the other adds, joined by a circular buffer.
spec:
  algorithm: ec-multiply
  implementation: portable
  message_length: 64
  threads: 2
  options: {split: pipeline}
  sweeps:
    - {key_bits: [160, 192, 224, 256, 384, 512], options: {method: mof, scalars: [alternating, random]}}
    - {key_bits: [256, 512], options: {method: [naf, wnaf]}}
  rounds: 8
full:
  sweeps:
    - key_bits: [160, 192, 224, 256, 384, 512]
      options:
        method: [mof, mof-right-to-left, mof-left-to-right, wmof, naf, wnaf]
        scalars: [alternating, random]
  rounds: 10
paper:
  citation: >-
    M. Anagreh, A. Samsudin and M. A. Omar, “Parallel Method for Computing Elliptic Curve Scalar Multiplication
    Based on MOF”, Universiti Sains Malaysia, 2014.
  bibtex: |
    @misc{anagreh,
      author = {Anagreh, Mohammad and Samsudin, Azman and Omar, Mohd Adib},
      title = {Parallel Method for Computing Elliptic Curve Scalar Multiplication Based on {MOF}},
      howpublished = {Universiti Sains Malaysia},
      year = {2014}
    }
  claim: With doublings on one core and additions on another, a MOF scalar multiplication is up to 1.9 times as fast.
  hardware: Intel Pentium T4500, 2 cores, 2.30 GHz; Windows 7, Visual C++ 2008, OpenMP
  cores: 2
  hardware_threads: 2
  repetitions: Mean of 10
  x_title: Key size (bits)
  case: {algorithm: ec-multiply, implementation: portable, base: variable, method: mof, processes: 1}
  assumptions:
    - No curve or coordinates are named. We use our usual curve of each size, in projective coordinates.
    - >-
      Algorithms 2 to 5, as printed in the available text, negate the top digit or skip digits. Repaired, the scan
      runs from the lowest bit, adds the digit's multiple of the running point, and then doubles that point.
    - N = 1 is taken to mean a scalar of alternating bits, and N = 1/2 a random one.
    - The printed times are too short for their unit, about 170 clock cycles for a point operation, so compare ratios.
    - Plain MOF is no lighter than binary, so the experiment also measures NAF and wNAF.
