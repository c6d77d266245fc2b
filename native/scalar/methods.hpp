// The scalar multiplication methods. All take variable time, and scalars of any length.
#pragma once

#include <functional>
#include <variant>

#include "curve/group.hpp"
#include "scalar/recoding.hpp"

namespace pkbench {

// Replaces each point by its product with the scalar of the same index.
using ScalarMethod = std::function<void(Bytes scalars, std::span<Point> points)>;

inline Bytes scalar_of(Bytes scalars, std::span<const Point> points, size_t index) {
  return slice(scalars, scalars.size() / points.size(), index);
}

// How a method reads its scalar.
struct Recoding {
  using Source = std::variant<Bits, MofView, Digits>;

  std::function<Source(Bytes scalar)> digits;
  int window = 2;
  bool right_to_left = false;  // On one thread; a pipeline always is.
};

// `method` is a value of the catalogue's axis. Only wnaf and wmof use the window.
Recoding recoding_of(std::string_view method, int window);

// Each method keeps a reference to its group, and to its team.
ScalarMethod add_subtract(const Group& group, Recoding recoding);

// One thread doubles and passes points through a circular buffer to another, which adds them up
// (Anagreh, Samsudin and Omar).
ScalarMethod pipeline(const Group& group, Recoding recoding, Team& team, size_t buffer_slots = 128);

// With a team, the addition and the doubling of each step run on two threads (Kanniah and Samsudin).
ScalarMethod montgomery_ladder(const Group& group, Team* team = nullptr);

}  // namespace pkbench
