// Standard parameters are from the std-curves database (github.com/J08nY/std-curves, MIT licence).
//
// The toy curves have no security. For w bits, p is the largest prime below 2^w that is 3 mod 4, a = -3, b is the
// least that gives a prime order other than p, and the generator is the point of least positive x and lesser y.
#include "curve/curve.hpp"

namespace pkbench {
namespace {

mpz_class hex(const char* digits) { return mpz_class(digits, 16); }

}  // namespace

const std::vector<Curve>& named_curves() {
  static const std::vector<Curve> curves = {
      {.name = "toy-32",
       .p = hex("fffffffb"),
       .A = 0,
       .a = hex("fffffff8"),
       .b = hex("1f"),
       .gx = 2,
       .gy = hex("7e5d6c92"),
       .n = hex("ffffe365"),
       .h = 1},
      {.name = "toy-64",
       .p = hex("ffffffffffffff43"),
       .A = 0,
       .a = hex("ffffffffffffff40"),
       .b = hex("11"),
       .gx = 1,
       .gy = hex("3ad301c032dfbf9f"),
       .n = hex("1000000016ac6624d"),
       .h = 1},
      {.name = "toy-96",
       .p = hex("ffffffffffffffffffffffef"),
       .A = 0,
       .a = hex("ffffffffffffffffffffffec"),
       .b = hex("49"),
       .gx = 2,
       .gy = hex("6eaad194bd901851b2f6cfaa"),
       .n = hex("ffffffffffffc9e15e67db59"),
       .h = 1},
      // SEC 2 v1.0
      {.name = "secp128r1",
       .p = hex("fffffffdffffffffffffffffffffffff"),
       .A = 0,
       .a = hex("fffffffdfffffffffffffffffffffffc"),
       .b = hex("e87579c11079f43dd824993c2cee5ed3"),
       .gx = hex("161ff7528b899b2d0c28607ca52c5b86"),
       .gy = hex("cf5ac8395bafeb13c02da292dded7a83"),
       .n = hex("fffffffe0000000075a30d1b9038a115"),
       .h = 1},
      // SEC 2 v1.0
      {.name = "secp160r1",
       .p = hex("ffffffffffffffffffffffffffffffff7fffffff"),
       .A = 0,
       .a = hex("ffffffffffffffffffffffffffffffff7ffffffc"),
       .b = hex("1c97befc54bd7a8b65acf89f81d4d4adc565fa45"),
       .gx = hex("4a96b5688ef573284664698968c38bb913cbfc82"),
       .gy = hex("23a628553168947d59dcc912042351377ac5fb32"),
       .n = hex("100000000000000000001f4c8f927aed3ca752257"),
       .h = 1},
      // FIPS 186-4 D.1.2.1 (secp192r1)
      {.name = "P-192",
       .p = hex("fffffffffffffffffffffffffffffffeffffffffffffffff"),
       .A = 0,
       .a = hex("fffffffffffffffffffffffffffffffefffffffffffffffc"),
       .b = hex("64210519e59c80e70fa7e9ab72243049feb8deecc146b9b1"),
       .gx = hex("188da80eb03090f67cbf20eb43a18800f4ff0afd82ff1012"),
       .gy = hex("7192b95ffc8da78631011ed6b24cdd573f977a11e794811"),
       .n = hex("ffffffffffffffffffffffff99def836146bc9b1b4d22831"),
       .h = 1},
      // Aranha, Barreto, Pereira, Ricardini, IACR ePrint 2013/647
      {.name = "M-221",
       .p = hex("1ffffffffffffffffffffffffffffffffffffffffffffffffffffffd"),
       .A = hex("1c93a"),
       .a = 1,
       .b = 0,
       .gx = 4,
       .gy = hex("f7acdd2a4939571d1cef14eca37c228e61dbff10707dc6c08c5056d"),
       .n = hex("40000000000000000000000000015a08ed730e8a2f77f005042605b"),
       .h = 8},
      // FIPS 186-4 D.1.2.2 (secp224r1)
      {.name = "P-224",
       .p = hex("ffffffffffffffffffffffffffffffff000000000000000000000001"),
       .A = 0,
       .a = hex("fffffffffffffffffffffffffffffffefffffffffffffffffffffffe"),
       .b = hex("b4050a850c04b3abf54132565044b0b7d7bfd8ba270b39432355ffb4"),
       .gx = hex("b70e0cbd6bb4bf7f321390b94a03c1d356c21122343280d6115c1d21"),
       .gy = hex("bd376388b5f723fb4c22dfe6cd4375a05a07476444d5819985007e34"),
       .n = hex("ffffffffffffffffffffffffffff16a2e0b8f03e13dd29455c5c2a3d"),
       .h = 1},
      // RFC 7748 section 4.1
      {.name = "Curve25519",
       .p = hex("7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed"),
       .A = hex("76d06"),
       .a = 1,
       .b = 0,
       .gx = 9,
       .gy = hex("20ae19a1b8a086b4e01edd2c7748d14c923d4d7e6d7c61b229e9c5a27eced3d9"),
       .n = hex("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed"),
       .h = 8},
      // FIPS 186-4 D.1.2.3 (secp256r1)
      {.name = "P-256",
       .p = hex("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff"),
       .A = 0,
       .a = hex("ffffffff00000001000000000000000000000000fffffffffffffffffffffffc"),
       .b = hex("5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b"),
       .gx = hex("6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"),
       .gy = hex("4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"),
       .n = hex("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551"),
       .h = 1},
      // SEC 2 v2.0
      {.name = "secp256k1",
       .p = hex("fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f"),
       .A = 0,
       .a = 0,
       .b = 7,
       .gx = hex("79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"),
       .gy = hex("483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8"),
       .n = hex("fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141"),
       .h = 1},
      // Aranha, Barreto, Pereira, Ricardini, IACR ePrint 2013/647
      {.name = "M-383",
       .p = hex("7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff"
                "ffffffffffffffffffffff45"),
       .A = hex("1f82fe"),
       .a = 1,
       .b = 0,
       .gx = 12,
       .gy = hex("1ec7ed04aaf834af310e304b2da0f328e7c165f0e8988abd3992861290f617aa1f1b2e7d"
                 "0b6e332e969991b62555e77e"),
       .n = hex("10000000000000000000000000000000000000000000000006c79673ac36ba6e7a32576f"
                "7b1b249e46bbc225be9071d7"),
       .h = 8},
      // FIPS 186-4 D.1.2.4 (secp384r1)
      {.name = "P-384",
       .p = hex("fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff"
                "0000000000000000ffffffff"),
       .A = 0,
       .a = hex("fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff"
                "0000000000000000fffffffc"),
       .b = hex("b3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d"
                "8a2ed19d2a85c8edd3ec2aef"),
       .gx = hex("aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25d"
                 "bf55296c3a545e3872760ab7"),
       .gy = hex("3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce"
                 "1d7e819d7a431d7c90ea0e5f"),
       .n = hex("ffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db2"
                "48b0a77aecec196accc52973"),
       .h = 1},
      // Aranha, Barreto, Pereira, Ricardini, IACR ePrint 2013/647
      {.name = "M-511",
       .p = hex("7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff"
                "ffffffffffffffffffffffffffffffffffffffffffffffffffffff45"),
       .A = hex("81806"),
       .a = 1,
       .b = 0,
       .gx = 5,
       .gy = hex("2fbdc0ad8530803d28fdbad354bb488d32399ac1cf8f6e01ee3f96389b90c809422b9429"
                 "e8a43dbf49308ac4455940abe9f1dbca542093a895e30a64af056fa5"),
       .n = hex("100000000000000000000000000000000000000000000000000000000000000017b5feff"
                "30c7f5677ab2aeebd13779a2ac125042a6aa10bfa54c15bab76baf1b"),
       .h = 8},
      // RFC 5639 section 3.7
      {.name = "brainpoolP512r1",
       .p = hex("aadd9db8dbe9c48b3fd4e6ae33c9fc07cb308db3b3c9d20ed6639cca703308717d4d9b00"
                "9bc66842aecda12ae6a380e62881ff2f2d82c68528aa6056583a48f3"),
       .A = 0,
       .a = hex("7830a3318b603b89e2327145ac234cc594cbdd8d3df91610a83441caea9863bc2ded5d5a"
                "a8253aa10a2ef1c98b9ac8b57f1117a72bf2c7b9e7c1ac4d77fc94ca"),
       .b = hex("3df91610a83441caea9863bc2ded5d5aa8253aa10a2ef1c98b9ac8b57f1117a72bf2c7b9"
                "e7c1ac4d77fc94cadc083e67984050b75ebae5dd2809bd638016f723"),
       .gx = hex("81aee4bdd82ed9645a21322e9c4c6a9385ed9f70b5d916c1b43b62eef4d0098eff3b1f78"
                 "e2d0d48d50d1687b93b97d5f7c6d5047406a5e688b352209bcb9f822"),
       .gy = hex("7dde385d566332ecc0eabfa9cf7822fdf209f70024a57b1aa000c55b881f8111b2dcde49"
                 "4a5f485e5bca4bd88a2763aed1ca2b2fa8f0540678cd1e0f3ad80892"),
       .n = hex("aadd9db8dbe9c48b3fd4e6ae33c9fc07cb308db3b3c9d20ed6639cca70330870553e5c41"
                "4ca92619418661197fac10471db1d381085ddaddb58796829ca90069"),
       .h = 1},
      // FIPS 186-4 D.1.2.5 (secp521r1)
      {.name = "P-521",
       .p = hex("1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff"
                "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffff"),
       .A = 0,
       .a = hex("1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff"
                "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffc"),
       .b = hex("51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e1561939"
                "51ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00"),
       .gx = hex("c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3dbaa14b5e"
                 "77efe75928fe1dc127a2ffa8de3348b3c1856a429bf97e7e31c2e5bd66"),
       .gy = hex("11839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17273e662c97ee7"
                 "2995ef42640c550b9013fad0761353c7086a272c24088be94769fd16650"),
       .n = hex("1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffa51868"
                "783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409"),
       .h = 1},
  };
  return curves;
}

}  // namespace pkbench
