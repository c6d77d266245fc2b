// Working memory that a thread keeps between batches, so that no batch pays for page faults.
#pragma once

#include <cstddef>

namespace pkbench::batch {

// Aligned to a cache line. Blocks are returned in the reverse order of borrowing.
void* borrow_block(std::size_t bytes);
void return_block();

namespace {

// An uninitialised array of a trivial type. Only ever a local variable.
template <class T>
class Scratch {
 public:
  explicit Scratch(std::size_t count) : data_(static_cast<T*>(borrow_block(count * sizeof(T)))) {}
  Scratch(const Scratch&) = delete;
  ~Scratch() { return_block(); }

  operator T*() const { return data_; }

 private:
  T* data_;
};

}  // namespace
}  // namespace pkbench::batch
