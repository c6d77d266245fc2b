#pragma once

#include "engine/engine.hpp"
#include "scalar/methods.hpp"

namespace pkbench {

// Points that share a conversion to affine.
inline constexpr size_t kPointsPerChunk = 64;

// The field, group and scalar method that a case names. The split decides which of the three gets the team.
struct Arithmetic {
  Arithmetic(const Curve& curve, const EngineSetup& setup);

  std::string description() const { return method + "/" + coordinates + "/" + multiplier; }

  std::string multiplier, coordinates, method;  // With auto resolved.
  std::unique_ptr<AnyField> field;
  std::unique_ptr<Group> group;
  ScalarMethod multiply;
};

}  // namespace pkbench
