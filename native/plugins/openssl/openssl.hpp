// Ownership and errors for OpenSSL's C interface.
#pragma once

// Tables for a point of one's own, and a shared inversion, are deprecated in OpenSSL 3 and have no successors.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include <utility>

#include "plugin.hpp"

namespace plugin::openssl {

[[noreturn]] inline void fail_with_reason() {
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  fail(std::string("OpenSSL failed: ") + (reason ? reason : "it gave no reason"));
}

inline void check(int status) {
  if (status <= 0) fail_with_reason();
}

template <class T>
T* check(T* object) {
  if (!object) fail_with_reason();
  return object;
}

// Converts to the plain pointer that OpenSSL's functions take.
template <class T, auto free>
class Owned {
 public:
  Owned() = default;
  explicit Owned(T* object) : object_(check(object)) {}
  Owned(Owned&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Owned& operator=(Owned other) noexcept { return std::swap(object_, other.object_), *this; }
  ~Owned() { free(object_); }

  operator T*() const { return object_; }

 private:
  T* object_ = nullptr;
};

using Integer = Owned<BIGNUM, BN_free>;
using Pkey = Owned<EVP_PKEY, EVP_PKEY_free>;
using PkeyContext = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

inline BIGNUM* read(Bytes bytes, BIGNUM* into) { return check(BN_bin2bn(bytes.data(), int(bytes.size()), into)); }
inline Integer integer(Bytes bytes) { return Integer(read(bytes, nullptr)); }
inline void write(const BIGNUM* number, MutableBytes out) { check(BN_bn2binpad(number, out.data(), int(out.size()))); }

inline OSSL_PARAM octets(const char* name, Bytes bytes) {
  return OSSL_PARAM_construct_octet_string(name, const_cast<uint8_t*>(bytes.data()), bytes.size());
}

inline PkeyContext context_of(EVP_PKEY* key) { return PkeyContext(EVP_PKEY_CTX_new_from_pkey(nullptr, key, nullptr)); }

inline PkeyContext importer_of(const char* key_type) {
  PkeyContext importer(EVP_PKEY_CTX_new_from_name(nullptr, key_type, nullptr));
  check(EVP_PKEY_fromdata_init(importer));
  return importer;
}

inline Pkey import_key(EVP_PKEY_CTX* importer, int selection, OSSL_PARAM* parts) {
  EVP_PKEY* key = nullptr;
  check(EVP_PKEY_fromdata(importer, &key, selection, parts));
  return Pkey(key);
}

}  // namespace plugin::openssl
