#pragma once

#include "curve/curve.hpp"
#include "engine/engine.hpp"

namespace pkbench {

// The curve's constants, for a library that does not know it by name.
inline Settings settings_of(const Curve& curve) {
  const auto element = [&](const mpz_class& value) { return to_bytes(value, curve.field_bytes()); };
  Settings settings = {{"p", element(curve.p)},       {"a", element(curve.a)},   {"b", element(curve.b)},
                       {"gx", element(curve.gx)},     {"gy", element(curve.gy)}, {"n", shortest_bytes(curve.n)},
                       {"h", shortest_bytes(curve.h)}};
  if (curve.is_montgomery()) settings["montgomery_a"] = shortest_bytes(curve.A);
  return settings;
}

}  // namespace pkbench
