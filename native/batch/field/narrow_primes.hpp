// The primes that NarrowField is compiled for, as signed digits, lowest first. The top digit is a power of two.
#pragma once

namespace pkbench::batch {
namespace {

// The lowest digit is -1, so that a step of Montgomery reduction needs no multiplication to find its multiplier.
struct ByMontgomery {
  static constexpr bool folds = false;
  static constexpr char name[] = "sparse Montgomery reduction";
};

// Only the two lowest digits and the top one are not zero, so the high half of a product folds into the low half.
struct ByFolding {
  static constexpr bool folds = true;
  static constexpr char name[] = "folding reduction";
};

struct NarrowP256 : ByMontgomery {
  static constexpr int limb_bits = 29, digits[] = {-1, 0, 0, 1 << 9, 0, 0, 1 << 18, -(1 << 21), 1 << 24};
};

struct NarrowSecp256k1 : ByFolding {
  static constexpr int limb_bits = 29, digits[] = {-977, -8, 0, 0, 0, 0, 0, 0, 1 << 24};
};

struct NarrowCurve25519 : ByFolding {
  static constexpr int limb_bits = 29, digits[] = {-19, 0, 0, 0, 0, 0, 0, 0, 1 << 23};
};

struct NarrowP384 : ByMontgomery {
  static constexpr int limb_bits = 28;
  static constexpr int digits[] = {-1, 1 << 4, 0, -(1 << 12), -(1 << 16), 0, 0, 0, 0, 0, 0, 0, 0, 1 << 20};
};

struct NarrowP521 : ByMontgomery {
  static constexpr int limb_bits = 28, digits[] = {-1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1 << 17};
};

}  // namespace
}  // namespace pkbench::batch
