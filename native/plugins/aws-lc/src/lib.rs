//! AWS-LC as a pkbench plug-in, through the C interface that its makers' crate exposes.

mod curves;
mod ed25519;
mod interface;
mod library;
mod post_quantum;
mod rsa;

use curves::{Ecdh, Ecdsa, Multiply};
use ed25519::Ed25519;
use interface::{Offer, Plugin, VERSION};
use post_quantum::{MlDsa, MlKem};
use rsa::{Rsa, RsaPss};

#[no_mangle]
pub extern "C" fn pkbench_describe() -> *const Plugin {
    let offers = vec![
        offer!(Multiply, c"ec-multiply", Some(c"P-224 P-256 P-384 P-521 secp256k1 Curve25519"),
            keyed: [], keyless: [multiply]),
        offer!(Rsa, c"rsa", None, keyed: [encrypt, decrypt], keyless: [keygen]),
        offer!(Ecdsa, c"ecdsa", Some(c"P-256 P-384 P-521 secp256k1"),
            keyed: [sign, verify, sign_with_nonce], keyless: [keypair_from_seed]),
        offer!(Ed25519, c"ed25519", None, keyed: [sign, verify], keyless: [keypair_from_seed]),
        offer!(RsaPss, c"rsa-pss", None, keyed: [sign, verify], keyless: []),
        offer!(MlDsa, c"ml-dsa", None, keyed: [sign, verify, verify_mu], keyless: [keypair_from_seed]),
        offer!(Ecdh, c"ecdh", Some(c"P-256 P-384 P-521 Curve25519"),
            keyed: [derive], keyless: [keypair, keypair_from_seed]),
        offer!(MlKem, c"ml-kem", None,
            keyed: [encapsulate, encapsulate_with_nonce, decapsulate], keyless: [keypair, keypair_from_seed]),
    ]
    .leak();
    unsafe {
        aws_lc_sys::CRYPTO_library_init();
        // A process's first random number waits for CPU jitter to be gathered, which is no part of an operation.
        aws_lc_sys::RAND_bytes(&mut 0, 1);
    }
    Box::leak(Box::new(Plugin {
        version: VERSION,
        library: unsafe { aws_lc_sys::OpenSSL_version(aws_lc_sys::OPENSSL_VERSION) },
        help: c"Amazon's libcrypto, with assembly from s2n-bignum".as_ptr(),
        offers: offers.as_ptr(),
        offer_count: offers.len(),
    }))
}
