title: "Kanniah and Samsudin: threaded Karatsuba and Montgomery"
summary: One scalar multiplication on two threads, which share either a field product or a step of the ladder.
spec:
  algorithm: ec-multiply
  implementation: portable
  key_bits: [32, 64, 96, 128, 160, 192]
  message_length: 16
  options: {coordinates: jacobian}
  sweeps:
    - options: {method: binary, multiplier: schoolbook}
    - {threads: 2, options: {method: binary, multiplier: karatsuba, split: karatsuba}}
    - {threads: 2, options: {method: ladder, multiplier: montgomery, split: ladder}}
  rounds: 10
full:
  sweeps:
    - options: {method: [binary, ladder], multiplier: [schoolbook, karatsuba, montgomery]}
    - {threads: [2, 3], options: {method: binary, multiplier: karatsuba, split: karatsuba}}
    - {threads: 2, options: {method: ladder, multiplier: [schoolbook, montgomery], split: ladder}}
  rounds: 20
paper:
  citation: >-
    U. S. Kanniah and A. Samsudin, “Multi-threading Elliptic Curve Cryptosystems”, Universiti Sains Malaysia.
  bibtex: |
    @misc{kanniah-samsudin,
      author = {Kanniah, Uma S. and Samsudin, Azman},
      title = {Multi-threading Elliptic Curve Cryptosystems},
      howpublished = {Universiti Sains Malaysia}
    }
  claim: Karatsuba's and Montgomery's methods speed up scalar multiplication, and a second core nearly halves its time.
  hardware: AMD Athlon 64 X2, 2 cores, 2.4 GHz; Windows XP, Visual C++ 6.0 with the debug runtime
  cores: 2
  hardware_threads: 2
  repetitions: Not stated
  x_title: Key size (bits)
  case: {algorithm: ec-multiply, implementation: portable, base: variable, scalars: random, coordinates: jacobian}
  assumptions:
    - The paper prints only times, so each ratio here is one printed time over another.
    - >-
      29 of its 30 times are multiples of 1/64, the tick of the Windows clock in seconds, so their unit is probably
      seconds. They are shown as printed.
    - No curve or coordinates are named. We use our usual curve of each size, in Jacobian coordinates.
    - We read “original” as double-and-add with schoolbook field multiplication.
    - >-
      Karatsuba's method on a point's x and y, as printed in the available text, is no scalar multiplication.
      We make it the field's multiplier, with its three half-products on separate threads.
    - >-
      “Montgomery” stands for both the ladder and the modular multiplication. The comparison uses both, with the
      ladder's addition and doubling on a thread each; the full form also measures them apart.
    - The ladder, as printed in the available text, is the one for binary fields. We use the one for prime fields.
