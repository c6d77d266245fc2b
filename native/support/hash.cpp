#include "support/hash.hpp"

#include <openssl/evp.h>

#include <string>

#include "support/errors.hpp"

namespace pkbench {
namespace {

void check(int status) {
  if (status != 1) throw std::runtime_error("OpenSSL could not compute a hash");
}

}  // namespace

Hash::Hash(const char* name)
    : algorithm_(EVP_MD_fetch(nullptr, name, nullptr), EVP_MD_free), context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!algorithm_) throw Unsupported(std::string("OpenSSL has no hash named ") + name);
  check(EVP_DigestInit_ex2(context_.get(), algorithm_.get(), nullptr));
}

size_t Hash::size() const { return EVP_MD_get_size(algorithm_.get()); }

Hash& Hash::update(Bytes bytes) {
  check(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
  return *this;
}

void Hash::finish(MutableBytes out) {
  const bool extendable = EVP_MD_get_flags(algorithm_.get()) & EVP_MD_FLAG_XOF;
  check(extendable ? EVP_DigestFinalXOF(context_.get(), out.data(), out.size())
                   : EVP_DigestFinal_ex(context_.get(), out.data(), nullptr));
  check(EVP_DigestInit_ex2(context_.get(), nullptr, nullptr));
}

}  // namespace pkbench
