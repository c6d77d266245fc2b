// EVP_PKEY from and to bytes.
#pragma once

#include "points.hpp"

namespace plugin::openssl {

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

// Keys of one type that is not RSA: "EC" on a curve, or one whose parts are byte strings, such as "ED25519".
class KeyType {
 public:
  explicit KeyType(std::string name, std::string_view curve = "") : name_(std::move(name)), curve_(curve) {}

  // Imports a key, of which either part may be empty. OpenSSL would spend time on computing a public key that it is not
  // given.
  Pkey load(Bytes secret, Bytes public_key) const {
    OSSL_PARAM parts[4] = {}, *next = parts;
    NativeNumber number;
    if (on_curve()) *next++ = OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, mutable_curve(), 0);
    if (!secret.empty() && on_curve()) check(BN_bn2nativepad(integer(secret), number, sizeof number));
    if (!secret.empty()) *next++ = on_curve() ? secret_number(number) : octets(OSSL_PKEY_PARAM_PRIV_KEY, secret);
    if (!public_key.empty()) *next++ = octets(OSSL_PKEY_PARAM_PUB_KEY, public_key);
    return import_key(importer_of(name_.c_str()), secret.empty() ? EVP_PKEY_PUBLIC_KEY : EVP_PKEY_KEYPAIR, parts);
  }

  void keypair(const Batch& batch) const {
    const PkeyContext generator = new_generator();
    for (size_t i = 0; i < batch.count; ++i) generate(generator, batch.out(0, i), batch.out(1, i));
  }

  void keypair_from_seed(const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes seed = batch.in(0, i);
      if (on_curve()) {
        copy(seed, batch.out(0, i));
        write_public_point(seed, batch.out(1, i));
      } else if (seed.size() == batch.out(0, i).size()) {
        save(load(seed, {}), batch.out(0, i), batch.out(1, i));
      } else {
        const PkeyContext generator = new_generator();
        const OSSL_PARAM given[] = {octets("seed", seed), OSSL_PARAM_END};
        check(EVP_PKEY_CTX_set_params(generator, given));
        generate(generator, batch.out(0, i), batch.out(1, i));
      }
    }
  }

 protected:
  bool on_curve() const { return !curve_.empty(); }

  // A build may lack the special code for a curve, and is then several times as slow as one that has it.
  const char* describe_work(const char* work) {
    const bool general = on_curve() && !has_special_code(EcGroup(EC_GROUP_new_by_curve_name(curve_id(curve_.c_str()))));
    work_ = std::string(work) + (general ? "; this build has no special code for the curve" : "");
    return work_.c_str();
  }

 private:
  // A secret in the CPU's byte order, long enough for P-521.
  using NativeNumber = uint8_t[66];

  static OSSL_PARAM secret_number(NativeNumber& number) {
    return OSSL_PARAM_construct_BN(OSSL_PKEY_PARAM_PRIV_KEY, number, sizeof number);
  }

  char* mutable_curve() const { return const_cast<char*>(curve_.c_str()); }

  PkeyContext new_generator() const {
    PkeyContext generator(EVP_PKEY_CTX_new_from_name(nullptr, name_.c_str(), nullptr));
    check(EVP_PKEY_keygen_init(generator));
    if (on_curve()) check(EVP_PKEY_CTX_set_group_name(generator, curve_.c_str()));
    return generator;
  }

  void generate(EVP_PKEY_CTX* generator, MutableBytes secret, MutableBytes public_key) const {
    EVP_PKEY* key = nullptr;
    check(EVP_PKEY_generate(generator, &key));
    save(Pkey(key), secret, public_key);
  }

  void save(const EVP_PKEY* key, MutableBytes secret, MutableBytes public_key) const {
    NativeNumber number;
    OSSL_PARAM parts[] = {on_curve() ? secret_number(number) : octets(OSSL_PKEY_PARAM_PRIV_KEY, secret),
                          octets(on_curve() ? OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY : OSSL_PKEY_PARAM_PUB_KEY, public_key),
                          OSSL_PARAM_END};
    check(EVP_PKEY_get_params(key, parts) && OSSL_PARAM_modified(&parts[0]) && OSSL_PARAM_modified(&parts[1]));
    if (on_curve()) write(Integer(BN_native2bn(number, int(parts[0].return_size), nullptr)), secret);
  }

  // A secret's public point, through EC_POINT, since EVP_PKEY has no way to compute it.
  void write_public_point(Bytes secret, MutableBytes out) const {
    const EcGroup group(EC_GROUP_new_by_curve_name(curve_id(curve_.c_str())));
    const EcPoint point(EC_POINT_new(group));
    check(EC_POINT_mul(group, point, integer(secret), nullptr, nullptr, nullptr));
    const size_t size =
        EC_POINT_point2oct(group, point, POINT_CONVERSION_UNCOMPRESSED, out.data(), out.size(), nullptr);
    if (size != out.size()) fail("the secret is a multiple of the order");
  }

  const std::string name_, curve_;
  std::string work_;
};

// An offer's key, if the offer is a KeyType.
struct LoadedKey : Pkey {
  LoadedKey(const KeyType& type, Fields parts) : Pkey(type.load(parts["secret"], parts["public"])) {}
};

}  // namespace plugin::openssl
