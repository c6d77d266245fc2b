// Writes a plug-in's offers as C++ classes: constructors open a case and load a key, and errors are exceptions.
#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "pkbench_plugin.h"

namespace plugin {

using Bytes = std::span<const uint8_t>;
using MutableBytes = std::span<uint8_t>;

[[noreturn]] inline void fail(const std::string& cause) { throw std::runtime_error(cause); }
[[noreturn]] inline void decline(const std::string& reason) { fail(PKBENCH_UNSUPPORTED("") + reason); }
[[noreturn]] inline void fail_off_curve() { fail("a point is not on the curve"); }

// A case's settings, or a key's parts. One that is absent is empty.
struct Fields {
  const pkbench_field* list;

  std::string_view text(const char* name) const { return pkbench_text(list, name); }
  Bytes operator[](const char* name) const {
    const pkbench_bytes value = pkbench_get(list, name);
    return {value.data, value.size};
  }
};

struct Batch {
  const pkbench_batch& arrays;
  const size_t count = arrays.count;

  Bytes in(int array, size_t item) const { return {pkbench_in(&arrays, array, item), arrays.in[array].size}; }
  MutableBytes out(int array, size_t item) const { return {pkbench_out(&arrays, array, item), arrays.out[array].size}; }

  // An item's message. Its pointer is never null, which some libraries refuse even for an empty message.
  Bytes message(size_t item) const {
    static constexpr uint8_t nothing = 0;
    return arrays.in[0].size ? in(0, item) : Bytes(&nothing, 0);
  }

  // Calls work(first, count) on runs of at most `size` items.
  void in_chunks(size_t size, auto work) const {
    for (size_t first = 0; first < count; first += size) work(first, std::min(size, count - first));
  }
};

inline void copy(Bytes from, MutableBytes to) { std::copy(from.begin(), from.end(), to.begin()); }
inline bool equal(Bytes a, Bytes b) { return std::equal(a.begin(), a.end(), b.begin(), b.end()); }

inline bool is_infinity(Bytes point) {
  return std::all_of(point.begin(), point.end(), [](uint8_t byte) { return byte == 0xff; });
}
inline void write_infinity(MutableBytes point) { std::fill(point.begin(), point.end(), 0xff); }

// The x and y of a public key, which TLS 1.3 takes only in this form: 04, x, y.
inline Bytes coordinates_of(Bytes public_key) {
  if (public_key.front() != 4) fail("a public key is not an uncompressed point");
  return public_key.subspan(1);
}

inline bool base_is_generator(Fields settings) {
  const Bytes base = settings["fixed_base"];
  const size_t half = base.size() / 2;
  return equal(base.first(half), settings["gx"]) && equal(base.last(half), settings["gy"]);
}

// The message of the exception that is being handled. Call it only in a catch block.
inline pkbench_error current_error() {
  thread_local std::string cause;
  try {
    throw;
  } catch (const std::exception& error) {
    cause = error.what();
  }
  return cause.c_str();
}

// Runs `work` and turns its exception into an error, since none may cross the C interface.
pkbench_error guarded(auto work) {
  try {
    work();
    return nullptr;
  } catch (const std::exception&) {
    return current_error();
  }
}

template <class State>
void invoke(void (State::*method)(const Batch&) const, void* state, void*, const Batch& batch) {
  (static_cast<const State*>(state)->*method)(batch);
}

template <class State, class Key>
void invoke(void (State::*method)(const Key&, const Batch&) const, void* state, void* key, const Batch& batch) {
  (static_cast<const State*>(state)->*method)(*static_cast<const Key*>(key), batch);
}

// An operation from a method of the offer's class, or of its first base, that takes a Batch, or a Key and a Batch.
template <auto method>
pkbench_operation operation(const char* name) {
  return {name, [](void* state, void* key, const pkbench_batch* batch) {
            return guarded([&] { invoke(method, state, key, Batch{*batch}); });
          }};
}

// An offer from a class.
// A case is a State(Fields settings, pkbench_info&), and a key a State::Key(const State&, Fields parts).
template <class State>
pkbench_offer offer(const char* algorithm, const char* sizes, std::initializer_list<pkbench_operation> operations,
                    const char* unavailable = nullptr) {
  pkbench_offer result{};
  result.algorithm = algorithm;
  result.sizes = sizes;
  result.unavailable = unavailable;
  result.open = [](const pkbench_field* settings, void** state, pkbench_info* info) {
    return guarded([&] { *state = new State(Fields{settings}, *info); });
  };
  result.close = [](void* state) { delete static_cast<State*>(state); };
  if constexpr (requires { typename State::Key; }) {
    using Key = typename State::Key;
    result.load_key = [](void* state, const pkbench_field* parts, void** key) {
      return guarded([&] { *key = new Key(*static_cast<const State*>(state), Fields{parts}); });
    };
    result.free_key = [](void* key) { delete static_cast<Key*>(key); };
  }
  if (operations.size() > std::size(result.operations)) fail("an offer has too many operations");
  std::copy(operations.begin(), operations.end(), result.operations);
  return result;
}

}  // namespace plugin
