// Ownership and errors for OpenSSL's C interface.
#pragma once

// Tables for a point of one's own, a shared inversion, a given nonce and padding alone are deprecated in OpenSSL 3,
// and have no successors.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/objects.h>
#include <openssl/param_build.h>
#include <openssl/rand.h>
#include <openssl/rsa.h>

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

// 1 if a verifier's status accepts the signature, else 0. A verifier may refuse a malformed signature with an error.
inline uint8_t verdict(int status) {
  if (status != 1) ERR_clear_error();
  return status == 1;
}

template <class T>
T* check(T* object) {
  if (!object) fail_with_reason();
  return object;
}

// An owning pointer that converts to the plain one that OpenSSL's functions take.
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
using EcGroup = Owned<EC_GROUP, EC_GROUP_free>;
using EcPoint = Owned<EC_POINT, EC_POINT_free>;
using DigestContext = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;
using Pkey = Owned<EVP_PKEY, EVP_PKEY_free>;
using PkeyContext = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

inline BIGNUM* read(Bytes bytes, BIGNUM* into) { return check(BN_bin2bn(bytes.data(), int(bytes.size()), into)); }
inline Integer integer(Bytes bytes) { return Integer(read(bytes, nullptr)); }
inline void write(const BIGNUM* number, MutableBytes out) { check(BN_bn2binpad(number, out.data(), int(out.size()))); }

// OpenSSL's NID for a curve, or zero if it has none.
inline int curve_id(const char* name) {
  const int nist = EC_curve_nist2nid(name);
  return nist ? nist : OBJ_sn2nid(name);
}

}  // namespace plugin::openssl
