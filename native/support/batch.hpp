#pragma once

#include <algorithm>
#include <initializer_list>

#include "plugins/pkbench_plugin.h"
#include "support/bytes.hpp"

namespace pkbench {

// The inputs and outputs of some items, as a plug-in gets them. An array that is not used has items of no bytes.
struct Batch : pkbench_batch {
  Batch() : pkbench_batch{} {}

  // A batch over whole arrays, each of `items` items, which must be at least one.
  Batch(size_t items, std::initializer_list<Bytes> inputs, std::initializer_list<MutableBytes> outputs) : Batch() {
    count = items;
    std::ranges::transform(inputs, in, [&](Bytes all) { return pkbench_bytes{all.data(), all.size() / items}; });
    std::ranges::transform(outputs, out,
                           [&](MutableBytes all) { return pkbench_space{all.data(), all.size() / items}; });
  }

  // A whole array, or one item of it.
  Bytes input(int array) const { return {in[array].data, count * in[array].size}; }
  Bytes input(int array, size_t item) const { return {pkbench_in(this, array, item), in[array].size}; }
  MutableBytes output(int array) const { return {out[array].data, count * out[array].size}; }
  MutableBytes output(int array, size_t item) const { return {pkbench_out(this, array, item), out[array].size}; }

  // One item's outputs, end to end.
  Buffer outputs_of(size_t item) const {
    Buffer bytes;
    for (const pkbench_space& array : out) append(bytes, {array.data + item * array.size, array.size});
    return bytes;
  }

  Batch part(size_t first, size_t items) const {
    Batch some = *this;
    some.count = items;
    for (pkbench_bytes& array : some.in) array.data += first * array.size;
    for (pkbench_space& array : some.out) array.data += first * array.size;
    return some;
  }
};

// The inputs of a batch, with outputs of its own that start as zeros.
class SpareBatch : public Batch {
 public:
  explicit SpareBatch(const Batch& like) : Batch(like) {
    for (size_t array = 0; array < std::size(out); ++array) {
      outputs_[array].resize(count * out[array].size);
      out[array].data = outputs_[array].data();
    }
  }
  SpareBatch(SpareBatch&&) = default;

  // The first item whose outputs differ from those in the other batch, or `count`.
  size_t first_difference(const Batch& other) const {
    size_t item = 0;
    while (item < count && outputs_of(item) == other.outputs_of(item)) ++item;
    return item;
  }

 private:
  Buffer outputs_[std::extent_v<decltype(out)>];
};

}  // namespace pkbench
