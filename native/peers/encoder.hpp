#pragma once

#include <functional>

#include "schemes/elgamal.hpp"
#include "schemes/koblitz.hpp"

namespace pkbench::peers {

// Blocks as a library's own points, which `parse` makes from ours. No library has Koblitz's encoding, so they share
// the textbook's, with the table for characters.
template <class Point>
class Encoder {
 public:
  Encoder(const ElGamalSetup& setup, std::function<Point(Bytes)> parse) : curve_(setup.curve), parse_(parse) {
    const Buffer table = setup.block_bytes == 1 ? character_table(curve_) : Buffer{};
    for (size_t i = 0; i < table.size() / curve_.point_bytes(); ++i) {
      characters_.push_back(parse(slice(table, curve_.point_bytes(), i)));
    }
  }

  // The result is in the table or in `scratch`.
  const Point& encode(Bytes block, Point& scratch) const {
    if (!characters_.empty()) return characters_[block[0]];
    Buffer point(curve_.point_bytes());
    encode_block(curve_, block, point);
    return scratch = parse_(point);
  }

 private:
  const Curve& curve_;
  const std::function<Point(Bytes)> parse_;
  std::vector<Point> characters_;
};

}  // namespace pkbench::peers
