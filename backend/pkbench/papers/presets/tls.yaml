title: TLS signatures and key exchange
summary: Classical and post-quantum algorithms at 128 bits of security, in every library, on one core and on all.
spec:
  security_bits: 128
  implementation: [all, -portable]
  threads: [1, cores]
  sweeps:
    # Short passes interleave finely, but our batch kernels need some dozens of items for each thread.
    - {algorithm: [ecdsa, ecdh], message_length: 64*cores}
    - {algorithm: ecdh, curve: Curve25519, message_length: 64*cores}
    - {algorithm: [ed25519, ml-kem], message_length: 32*cores}
    - {algorithm: rsa-pss, message_length: 8*cores}
    - {algorithm: ml-dsa, message_length: 16*cores}
    # The hybrid's parameter set, and what it costs a server that parses each client's key.
    - {algorithm: ml-kem, message_length: 32*cores, options: {parameter_set: 768}}
    - {algorithm: ml-kem, message_length: 32*cores, threads: 1, options: {parameter_set: 768, key_use: per-operation}}
  rounds: 6
full:
  implementation: all
  threads: [1, 2]
  security_bits: [128, 192, 256]
  sweeps:
    - {algorithm: [ecdsa, ecdh, ml-dsa, ml-kem], message_length: 512}
    - {algorithm: ed25519, security_bits: 128, message_length: 512}
    - {algorithm: ecdh, security_bits: 128, curve: Curve25519, message_length: 512}
    # RSA's keys for the higher levels take minutes to make.
    - {algorithm: rsa-pss, security_bits: [112, 128], message_length: 64}
    # Ranks, and unequal items dealt out as threads come free.
    - {algorithm: [ecdsa, ecdh, ml-dsa, ml-kem], security_bits: 128, message_length: 512, threads: 1, processes: 2}
    - {algorithm: ml-dsa, message_length: 512, threads: 2, options: {schedule: dynamic}}
    # One key for all threads, as in a server; and a key parsed each time, as a peer's is.
    - {algorithm: [ecdsa, ed25519, ml-dsa], security_bits: 128, message_length: 512, options: {key_use: shared}}
    - {algorithm: [ecdsa, ml-dsa, ml-kem], message_length: 512, threads: 1, options: {key_use: per-operation}}
    - {algorithm: ed25519, security_bits: 128, message_length: 512, threads: 1, options: {key_use: per-operation}}
    - {algorithm: rsa-pss, security_bits: [112, 128], message_length: 64, threads: 1, options: {key_use: per-operation}}
  rounds: 10
