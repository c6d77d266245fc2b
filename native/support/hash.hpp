#pragma once

#include <memory>

#include "support/bytes.hpp"

struct evp_md_st;
struct evp_md_ctx_st;

namespace pkbench {

// One of OpenSSL's hashes. Making one takes locks, so keep it for many messages; use one per thread.
class Hash {
 public:
  static constexpr size_t kLongest = 64;

  // Takes OpenSSL's name, such as "SHA256" or "SHAKE256"; throws Unsupported for an unknown one.
  explicit Hash(const char* name);

  size_t size() const;
  Hash& update(Bytes bytes);
  // Ends the message and starts the next. `out` has size() bytes, or any number for SHAKE.
  void finish(MutableBytes out);

 private:
  std::unique_ptr<evp_md_st, void (*)(evp_md_st*)> algorithm_;
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace pkbench
