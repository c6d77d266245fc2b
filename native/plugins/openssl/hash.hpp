#pragma once

#include "openssl.hpp"

namespace plugin::openssl {

using Hash = Owned<EVP_MD, EVP_MD_free>;

inline Hash hash_named(std::string_view name) {
  const std::string text(name);
  if (EVP_MD* hash = EVP_MD_fetch(nullptr, text.c_str(), nullptr)) return Hash(hash);
  ERR_clear_error();
  decline("OpenSSL has no hash named " + text);
}

// Hashes one message after another. Use one per thread.
class Hasher {
 public:
  explicit Hasher(const EVP_MD* hash) : hash_(hash) {}

  // The digest lasts until the next one.
  Bytes operator()(Bytes message) {
    unsigned size;
    check(EVP_DigestInit_ex2(context_, hash_, nullptr));
    check(EVP_DigestUpdate(context_, message.data(), message.size()));
    check(EVP_DigestFinal_ex(context_, digest_, &size));
    return {digest_, size};
  }

  // The number that ECDSA signs: the digest, cut or padded to the order's length. No digest is longer than P-521's
  // order, the only one that does not fill its bytes.
  void as_number(Bytes message, MutableBytes out) {
    const Bytes digest = (*this)(message);
    const size_t kept = std::min(digest.size(), out.size());
    std::fill(out.begin(), out.end() - kept, 0);
    copy(digest.first(kept), out.last(kept));
  }

 private:
  const EVP_MD* const hash_;
  const DigestContext context_{EVP_MD_CTX_new()};
  uint8_t digest_[EVP_MAX_MD_SIZE];
};

}  // namespace plugin::openssl
