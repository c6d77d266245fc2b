//! rsa and rsa-pss.

use std::ffi::c_int;
use std::ptr::null_mut;

use aws_lc_sys::*;

use crate::interface::{unsupported, Batch, Case, Fields, Info, Result};
use crate::library::{check, number, verdict, write_number, Hash, Owned};

type Key = Owned<RSA>;

fn load(parts: &Fields, crt: bool) -> Result<Key> {
    let [n, e, d, p, q, dp, dq, q_inverse] =
        [c"n", c"e", c"d", c"p", c"q", c"dp", c"dq", c"q_inverse"].map(|name| number(parts.get(name)));
    let key = unsafe {
        if parts.get(c"d").is_empty() {
            RSA_new_public_key_large_e(n?.raw, e?.raw)
        } else if crt {
            RSA_new_private_key_large_e(n?.raw, e?.raw, d?.raw, p?.raw, q?.raw, dp?.raw, dq?.raw, q_inverse?.raw)
        } else {
            RSA_new_private_key_no_crt(n?.raw, e?.raw, d?.raw)
        }
    };
    // The library has limits of its own on the sizes of a key's numbers.
    Owned::new(key, RSA_free).map_err(|cause| unsupported(&cause))
}

pub struct Rsa {
    crt: bool,
    key_bits: c_int,
}

impl Case for Rsa {
    type Key = Key;

    fn open(settings: &Fields, info: &mut Info) -> Result<Self> {
        info.describe(
            c"RSA_encrypt and RSA_decrypt, without padding",
            c"constant time, with blinding; checks each decryption by encrypting it",
        );
        Ok(Self { crt: settings.text(c"crt") != "false", key_bits: settings.text(c"key_bits").parse().unwrap_or(0) })
    }

    fn load_key(&self, parts: &Fields) -> Result<Key> {
        load(parts, self.crt)
    }
}

impl Rsa {
    pub fn encrypt(&self, key: &Key, batch: &Batch) -> Result {
        batch.each(|[from], [to]| unsafe {
            check(RSA_encrypt(key.raw, &mut 0, to.as_mut_ptr(), to.len(), from.as_ptr(), from.len(), RSA_NO_PADDING))
        })
    }

    pub fn decrypt(&self, key: &Key, batch: &Batch) -> Result {
        batch.each(|[from], [to]| unsafe {
            check(RSA_decrypt(key.raw, &mut 0, to.as_mut_ptr(), to.len(), from.as_ptr(), from.len(), RSA_NO_PADDING))
        })
    }

    pub fn keygen(&self, batch: &Batch) -> Result {
        // The library would round any other size down.
        if self.key_bits < 256 || self.key_bits % 128 != 0 {
            return Err(unsupported("AWS-LC makes only keys of a multiple of 128 bits, from 256"));
        }
        let exponent = number(&[1, 0, 1])?;
        batch.each(|[], [p, q]| unsafe {
            let key = Owned::new(RSA_new(), RSA_free)?;
            check(RSA_generate_key_ex(key.raw, self.key_bits, exponent.raw, null_mut()))?;
            write_number(RSA_get0_p(key.raw), p)?;
            write_number(RSA_get0_q(key.raw), q)
        })
    }
}

pub struct RsaPss(Hash);

const SALT_BYTES: c_int = 32;

impl Case for RsaPss {
    type Key = Key;

    fn open(_: &Fields, info: &mut Info) -> Result<Self> {
        info.describe(
            c"RSA_sign_pss_mgf1 and RSA_verify_pss_mgf1",
            c"constant time, with blinding; checks each signature",
        );
        Hash::named("SHA-256").map(Self)
    }

    fn load_key(&self, parts: &Fields) -> Result<Key> {
        load(parts, true)
    }
}

impl RsaPss {
    pub fn sign(&self, key: &Key, batch: &Batch) -> Result {
        let Hash(hash) = self.0;
        batch.each(|[message], [signature]| unsafe {
            let (digest, size) = self.0.of(message)?;
            let (out, room) = (signature.as_mut_ptr(), signature.len());
            check(RSA_sign_pss_mgf1(key.raw, &mut 0, out, room, digest.as_ptr(), size, hash, hash, SALT_BYTES))
        })
    }

    pub fn verify(&self, key: &Key, batch: &Batch) -> Result {
        let Hash(hash) = self.0;
        batch.each(|[message, signature], [out]| unsafe {
            let (digest, size) = self.0.of(message)?;
            let (given, length) = (signature.as_ptr(), signature.len());
            verdict(RSA_verify_pss_mgf1(key.raw, digest.as_ptr(), size, hash, hash, SALT_BYTES, given, length), out)
        })
    }
}
