#include "peers/peers.hpp"

#include "peers/engines.hpp"
#include "support/errors.hpp"

namespace pkbench::peers {
namespace {

// Stands where a factory is not built, so that the catalogue still lists the library under its algorithms.
template <class Engine, class Setup>
[[maybe_unused]] std::unique_ptr<Engine> not_built(const Setup&) {
  throw Unsupported("this library is not in this build");
}

[[maybe_unused]] std::string not_found(const std::string& library) { return library + " was not found at build time"; }

Rule only(const std::string& axis, const std::vector<Value>& values, const std::string& reason) {
  return {.when = {}, .require = {is(axis, values)}, .reason = reason};
}

Implementation openssl() {
  std::vector<Value> weierstrass;
  for (const Curve& curve : named_curves()) {
    if (!curve.is_montgomery()) weierstrass.push_back(curve.name);
  }
  std::vector<Value> with_x25519 = weierstrass;
  with_x25519.push_back("Curve25519");
  const Test p256 = is("curve", {"P-256"}), fixed = is("base", {"fixed"});
  return {.name = "openssl",
          .help = "OpenSSL's libcrypto",
          .multiply = {openssl_multiply,
                       {only("curve", with_x25519, "Of the Montgomery curves, OpenSSL has only Curve25519")},
                       {{{}, 9000, 1.3}, {{is("curve", {"P-256", "Curve25519"})}, 0.09}, {{p256, fixed}, 0.2}}},
          .elgamal = {openssl_elgamal,
                      {only("curve", weierstrass, "OpenSSL cannot add points of a Montgomery curve")},
                      {{{}, 27000, 1.3}, {{p256}, 0.05}}},
          .rsa = {openssl_rsa, {}, {{{}, 400, 1.8}}}};
}

Implementation libsecp256k1() {
  const Rule one_curve = only("curve", {"secp256k1"}, "libsecp256k1 has only secp256k1");
  Implementation peer{.name = "libsecp256k1",
                      .help = "Bitcoin Core's library for secp256k1",
                      .multiply = {not_built, {one_curve}, {{{}, 700}}},
                      .elgamal = {not_built, {one_curve}, {{{}, 1700}}}};
#ifdef PKBENCH_HAS_SECP256K1
  peer.multiply.make = secp256k1_multiply;
  peer.elgamal.make = secp256k1_elgamal;
#else
  peer.unavailable = not_found("libsecp256k1");
#endif
  return peer;
}

Implementation libsodium() {
  Implementation peer{
      .name = "libsodium",
      .help = "libsodium's X25519",
      .multiply = {not_built, {only("curve", {"Curve25519"}, "libsodium has only Curve25519")}, {{{}, 700}}}};
#ifdef PKBENCH_HAS_SODIUM
  peer.multiply.make = sodium_multiply;
#else
  peer.unavailable = not_found("libsodium");
#endif
  return peer;
}

Implementation crypto_mb() {
  Implementation peer{.name = "crypto-mb",
                      .help = "Intel's multi-buffer library, eight operations at a time",
                      .multiply = {not_built, {}, {{{}, 250, 2.2}}},
                      .rsa = {not_built, {}, {{{}, 9, 2.8}}}};
#ifdef PKBENCH_HAS_CRYPTO_MB
  const std::vector<Value> curves = crypto_mb_curves(), sizes = crypto_mb_rsa_sizes();
  if (curves.empty() || sizes.empty()) {
    peer.unavailable = "crypto_mb needs a CPU with AVX-512 IFMA or AVX-IFMA";
    return peer;
  }
  peer.multiply.make = crypto_mb_multiply;
  peer.multiply.rules = {only("curve", curves, "crypto_mb has P-256 and, with AVX-512, P-384, P-521 and Curve25519")};
  peer.rsa.make = crypto_mb_rsa;
  peer.rsa.rules = {only("key_bits", sizes, "crypto_mb has only keys of 1024, 2048, 3072 and 4096 bits")};
#else
  peer.unavailable = not_found("crypto_mb, which Intel ships for x86-64,");
#endif
  return peer;
}

}  // namespace

std::vector<Implementation> all() { return {openssl(), libsecp256k1(), libsodium(), crypto_mb()}; }

}  // namespace pkbench::peers
