// The shapes of prime that LaneField reduces by. Only the shape is compiled in; the prime is data.
#pragma once

namespace pkbench::batch {
namespace {

// `signs` has a character for each signed digit of the prime in radix 2^52, lowest first: '+', '-', '0', or 'u' for
// a lowest digit of -1. Montgomery reduction spends two multiply-adds on each '+' or '-', per limb.
template <int n>
struct AnyPrime {
  static constexpr int limbs = n;
  static constexpr char signs[] = "+++++++++++";
  static constexpr bool folds = false;
  static constexpr char name[] = "Montgomery reduction";
};

struct SparsePrime {
  static constexpr bool folds = false;
  static constexpr char name[] = "sparse Montgomery reduction";
};

struct P256Prime : SparsePrime {
  static constexpr int limbs = 5;
  static constexpr char signs[] = "u+0++";
};

struct P384Prime : SparsePrime {
  static constexpr int limbs = 8;
  static constexpr char signs[] = "+--0000+";
};

// 2^(52 n) mod p fits one limb, so the high half of a product folds into the low half at two multiply-adds a limb.
template <int n>
struct PseudoMersennePrime : AnyPrime<n> {
  static constexpr bool folds = true;
  static constexpr char name[] = "folding reduction";
};

}  // namespace
}  // namespace pkbench::batch
