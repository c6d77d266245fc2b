// The fields that the lane forms are compiled for, cheapest first. Include ifma.hpp or plain.hpp first.
#pragma once

#include "batch/curve/kernel_on.hpp"
#include "batch/field/lane_field.hpp"

namespace pkbench::batch {
namespace {

inline CurveKernel* new_lane_curve(const CurveConstants& curve) {
  return new_kernel_on_first<LaneField<AnyPrime<3>>,              // Up to secp128r1.
                             LaneField<PseudoMersennePrime<5>>,   // M-221, Curve25519, secp256k1.
                             LaneField<P256Prime>,                //
                             LaneField<AnyPrime<5>>,              // secp160r1, P-192, P-224.
                             LaneField<P384Prime>,                //
                             LaneField<PseudoMersennePrime<8>>,   // M-383.
                             LaneField<AnyPrime<10>>,             // M-511, brainpoolP512r1.
                             LaneField<PseudoMersennePrime<11>>>  // P-521.
      (curve);
}

}  // namespace
}  // namespace pkbench::batch
