#include <openssl/core_names.h>

#include "peers/engines.hpp"
#include "peers/openssl.hpp"
#include "peers/x25519.hpp"

namespace pkbench::peers {
namespace {

ossl::Key x25519_key(EVP_PKEY_CTX* importer, const X25519Bytes* secret, const X25519Bytes* point) {
  OSSL_PARAM parts[3] = {}, *next = parts;
  const auto add = [&](const char* name, const X25519Bytes* value) {
    if (value) *next++ = OSSL_PARAM_construct_octet_string(name, const_cast<uint8_t*>(value->data()), value->size());
  };
  add(OSSL_PKEY_PARAM_PRIV_KEY, secret);
  add(OSSL_PKEY_PARAM_PUB_KEY, point);
  return ossl::import_key(importer, secret ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, parts);
}

void multiply_x25519(X25519Bytes* out, const X25519Bytes* scalars, const X25519Bytes* points, size_t count) {
  const ossl::KeyContext importer = ossl::importer_of("X25519");
  for (size_t i = 0; i < count; ++i) {
    size_t size = out[i].size();
    if (!points) {
      ossl::check(EVP_PKEY_get_raw_public_key(x25519_key(importer, &scalars[i], nullptr), out[i].data(), &size));
      continue;
    }
    // A secret alone would have its public key computed, a second multiplication. Given the point as that key, the
    // one object serves as both sides of the exchange.
    const ossl::Key key = x25519_key(importer, &scalars[i], &points[i]);
    const ossl::KeyContext exchange(EVP_PKEY_CTX_new_from_pkey(nullptr, key, nullptr));
    ossl::check(EVP_PKEY_derive_init(exchange));
    ossl::check(EVP_PKEY_derive_set_peer_ex(exchange, key, 0));
    if (EVP_PKEY_derive(exchange, out[i].data(), &size) > 0) continue;
    out[i] = {};  // It refuses where the product is infinity.
    ERR_clear_error();
  }
}

}  // namespace

std::unique_ptr<MultiplyEngine> openssl_x25519(const MultiplySetup& setup) {
  return x25519_engine(setup, {.kernel = "X25519 through EVP_PKEY", .library = ossl::version()}, multiply_x25519);
}

}  // namespace pkbench::peers
