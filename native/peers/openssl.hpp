// Ownership and errors for OpenSSL's C interface.
#pragma once

#include <openssl/bn.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include <memory>
#include <stdexcept>

#include "support/integers.hpp"

namespace pkbench::peers::ossl {

// Passes on a pointer or a status, and throws for a null or one that is not positive.
template <class Result>
Result check(Result result) {
  if constexpr (std::is_pointer_v<Result>) {
    if (result) return result;
  } else {
    if (result > 0) return result;
  }
  const char* reason = ERR_reason_error_string(ERR_get_error());
  throw std::runtime_error(std::string("OpenSSL failed: ") + (reason ? reason : "it gave no reason"));
}

template <auto free>
struct Free {
  void operator()(auto* object) const { free(object); }
};

template <class T, auto free>
struct Owned : std::unique_ptr<T, Free<free>> {
  Owned() = default;
  explicit Owned(T* object) : std::unique_ptr<T, Free<free>>(check(object)) {}
  operator T*() const { return this->get(); }
};

using Integer = Owned<BIGNUM, BN_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
using KeyContext = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

inline BIGNUM* read(Bytes bytes, BIGNUM* into) { return check(BN_bin2bn(bytes.data(), int(bytes.size()), into)); }
inline Integer integer(const mpz_class& value) { return Integer(read(to_bytes(value, byte_length(value)), nullptr)); }

inline Key import_key(EVP_PKEY_CTX* importer, int selection, OSSL_PARAM* parts) {
  EVP_PKEY* key = nullptr;
  check(EVP_PKEY_fromdata(importer, &key, selection, parts));
  return Key(key);
}

inline KeyContext importer_of(const char* key_type) {
  KeyContext importer(EVP_PKEY_CTX_new_from_name(nullptr, key_type, nullptr));
  check(EVP_PKEY_fromdata_init(importer));
  return importer;
}

inline std::string version() { return std::string("OpenSSL ") + OpenSSL_version(OPENSSL_VERSION_STRING); }

}  // namespace pkbench::peers::ossl
