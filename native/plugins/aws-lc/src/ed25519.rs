use aws_lc_sys::*;

use crate::interface::{Batch, Case, Fields, Info, Result};
use crate::library::{check, verdict};

pub struct Ed25519;

/// The seed and then the public key, as the library keeps a secret key.
type Key = [u8; 64];

fn expand(seed: &[u8]) -> Key {
    let (mut public, mut key) = ([0; 32], [0; 64]);
    unsafe { ED25519_keypair_from_seed(public.as_mut_ptr(), key.as_mut_ptr(), seed.as_ptr()) };
    key
}

impl Case for Ed25519 {
    type Key = Key;

    fn open(_: &Fields, info: &mut Info) -> Result<Self> {
        info.describe(c"ED25519_sign and ED25519_verify", c"signs in constant time");
        Ok(Self)
    }

    fn load_key(&self, parts: &Fields) -> Result<Key> {
        let (seed, public) = (parts.get(c"secret"), parts.get(c"public"));
        if public.is_empty() {
            return Ok(expand(seed));
        }
        let mut key = [0; 64];
        key[..seed.len()].copy_from_slice(seed);
        key[32..].copy_from_slice(public);
        Ok(key)
    }
}

impl Ed25519 {
    pub fn sign(&self, key: &Key, batch: &Batch) -> Result {
        batch.each(|[message], [signature]| {
            check(unsafe { ED25519_sign(signature.as_mut_ptr(), message.as_ptr(), message.len(), key.as_ptr()) })
        })
    }

    pub fn verify(&self, key: &Key, batch: &Batch) -> Result {
        batch.each(|[message, signature], [out]| unsafe {
            verdict(ED25519_verify(message.as_ptr(), message.len(), signature.as_ptr(), key[32..].as_ptr()), out)
        })
    }

    pub fn keypair_from_seed(&self, batch: &Batch) -> Result {
        batch.each(|[seed], [secret, public]| {
            secret.copy_from_slice(seed);
            public.copy_from_slice(&expand(seed)[32..]);
            Ok(())
        })
    }
}
