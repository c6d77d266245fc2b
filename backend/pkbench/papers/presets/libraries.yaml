title: Our kernels beside the fastest libraries
summary: Every implementation on one thread, with the same inputs and the same checks, in one interleaved experiment.
spec:
  implementation: [all, -textbook]
  message_length: 128
  sweeps:
    - {algorithm: ec-multiply, curve: [P-256, secp256k1, Curve25519]}
    - {algorithm: ec-multiply, curve: P-256, options: {base: fixed}}
    - {algorithm: ec-elgamal, curve: P-256}
    - {algorithm: rsa, key_bits: 2048, message_length: 3040, options: {encoding: block}}
  keygen: false
  rounds: 6
full:
  message_length: 2048
  sweeps:
    - {algorithm: ec-multiply, curve: [P-256, secp256k1, Curve25519], options: {base: [variable, fixed]}}
    - {algorithm: ec-multiply, curve: [P-384, P-521], message_length: 512}
    - {algorithm: ec-elgamal, curve: [P-256, secp256k1]}
    # 128 blocks of OAEP at 2048 bits, and 64 at the larger sizes.
    - {algorithm: rsa, key_bits: 2048, message_length: 24320, options: {encoding: block}}
    - {algorithm: rsa, key_bits: 3072, message_length: 20352, options: {encoding: block}}
    - {algorithm: rsa, key_bits: 4096, message_length: 28544, options: {encoding: block}}
  rounds: 10
