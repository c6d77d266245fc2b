# The private toolchain that ./run installs. Majors are pinned; Python packages are in requirements/.
name: pkbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - uv
  - nodejs=24
  # Native build
  - gxx=14
  - cmake=4
  - ninja=1
  - ccache=4
  - pkg-config
  - openmpi=5
  - gmp=6
  - nlohmann_json=3
  - patchelf
  # Peer libraries; OpenSSL also provides the hashes
  - openssl=3
  - libsecp256k1
  - libsodium=1
  # Servers
  - postgresql=18
  - redis-server=8
  # Tests
  - gtest=1
  - clang-format=21
  - valgrind=3
