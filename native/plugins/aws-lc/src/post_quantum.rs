//! ml-dsa and ml-kem, through EVP_PKEY.

use std::ffi::c_int;
use std::ptr::{null, null_mut};

use aws_lc_sys::*;

use crate::interface::{unsupported, Batch, Case, Fields, Info, Result};
use crate::library::{check, verdict, Owned};

type Key = Owned<EVP_PKEY>;
type Import = unsafe extern "C" fn(c_int, *const u8, usize) -> *mut EVP_PKEY;

fn parameter_set(settings: &Fields) -> Result<c_int> {
    Ok(match settings.text(c"parameter_set") {
        "44" => NID_MLDSA44,
        "65" => NID_MLDSA65,
        "87" => NID_MLDSA87,
        "512" => NID_MLKEM512,
        "768" => NID_MLKEM768,
        "1024" => NID_MLKEM1024,
        _ => return Err(unsupported("AWS-LC lacks this parameter set")),
    })
}

fn import(function: Import, parameter_set: c_int, bytes: &[u8]) -> Result<Key> {
    Owned::new(unsafe { function(parameter_set, bytes.as_ptr(), bytes.len()) }, EVP_PKEY_free)
}

fn save(key: &Key, secret: &mut [u8], public: &mut [u8]) -> Result {
    check(unsafe { EVP_PKEY_get_raw_private_key(key.raw, secret.as_mut_ptr(), &mut secret.len()) })?;
    check(unsafe { EVP_PKEY_get_raw_public_key(key.raw, public.as_mut_ptr(), &mut public.len()) })
}

fn context_of(key: &Key) -> Result<Owned<EVP_PKEY_CTX>> {
    Owned::new(unsafe { EVP_PKEY_CTX_new(key.raw, null_mut()) }, EVP_PKEY_CTX_free)
}

pub struct MlDsa(c_int);

impl Case for MlDsa {
    type Key = Key;

    fn open(settings: &Fields, info: &mut Info) -> Result<Self> {
        info.describe(
            c"EVP_DigestSign and EVP_DigestVerify",
            c"hedged; signing repeats until a candidate passes; expands the key again for each operation",
        );
        parameter_set(settings).map(Self)
    }

    fn load_key(&self, parts: &Fields) -> Result<Key> {
        match parts.get(c"secret") {
            [] => import(EVP_PKEY_pqdsa_new_raw_public_key, self.0, parts.get(c"public")),
            secret => import(EVP_PKEY_pqdsa_new_raw_private_key, self.0, secret),
        }
    }
}

impl MlDsa {
    pub fn sign(&self, key: &Key, batch: &Batch) -> Result {
        batch.each(|[message], [signature]| unsafe {
            let context = Owned::new(EVP_MD_CTX_new(), EVP_MD_CTX_free)?;
            check(EVP_DigestSignInit(context.raw, null_mut(), null(), null_mut(), key.raw))?;
            let mut size = signature.len();
            check(EVP_DigestSign(context.raw, signature.as_mut_ptr(), &mut size, message.as_ptr(), message.len()))
        })
    }

    pub fn verify(&self, key: &Key, batch: &Batch) -> Result {
        batch.each(|[message, signature], [out]| unsafe {
            let context = Owned::new(EVP_MD_CTX_new(), EVP_MD_CTX_free)?;
            check(EVP_DigestVerifyInit(context.raw, null_mut(), null(), null_mut(), key.raw))?;
            let (given, length) = (signature.as_ptr(), signature.len());
            verdict(EVP_DigestVerify(context.raw, given, length, message.as_ptr(), message.len()), out)
        })
    }

    /// The library signs mu too, but only with random numbers of its own.
    pub fn verify_mu(&self, key: &Key, batch: &Batch) -> Result {
        let context = context_of(key)?;
        check(unsafe { EVP_PKEY_verify_init(context.raw) })?;
        batch.each(|[mu, signature], [out]| unsafe {
            verdict(EVP_PKEY_verify(context.raw, signature.as_ptr(), signature.len(), mu.as_ptr(), mu.len()), out)
        })
    }

    /// The library tells a seed from an expanded key by its length.
    pub fn keypair_from_seed(&self, batch: &Batch) -> Result {
        batch.each(|[seed], [secret, public]| {
            save(&import(EVP_PKEY_pqdsa_new_raw_private_key, self.0, seed)?, secret, public)
        })
    }
}

pub struct MlKem(c_int);

impl Case for MlKem {
    type Key = Key;

    fn open(settings: &Fields, info: &mut Info) -> Result<Self> {
        info.describe(
            c"EVP_PKEY_keygen, EVP_PKEY_encapsulate and EVP_PKEY_decapsulate",
            c"constant time; expands the key again for each operation",
        );
        parameter_set(settings).map(Self)
    }

    fn load_key(&self, parts: &Fields) -> Result<Key> {
        match (parts.get(c"secret"), parts.get(c"public")) {
            ([], public) => import(EVP_PKEY_kem_new_raw_public_key, self.0, public),
            (secret, []) => import(EVP_PKEY_kem_new_raw_secret_key, self.0, secret),
            (secret, public) => Owned::new(
                unsafe {
                    EVP_PKEY_kem_new_raw_key(self.0, public.as_ptr(), public.len(), secret.as_ptr(), secret.len())
                },
                EVP_PKEY_free,
            ),
        }
    }
}

impl MlKem {
    pub fn keypair(&self, batch: &Batch) -> Result {
        let generator = self.generator()?;
        batch.each(|[], [secret, public]| {
            let mut key = null_mut();
            check(unsafe { EVP_PKEY_keygen(generator.raw, &mut key) })?;
            save(&Owned::new(key, EVP_PKEY_free)?, secret, public)
        })
    }

    pub fn keypair_from_seed(&self, batch: &Batch) -> Result {
        let generator = self.generator()?;
        batch.each(|[seed], [secret, public]| {
            let mut key = null_mut();
            check(unsafe { EVP_PKEY_keygen_deterministic(generator.raw, &mut key, seed.as_ptr(), &mut seed.len()) })?;
            save(&Owned::new(key, EVP_PKEY_free)?, secret, public)
        })
    }

    pub fn encapsulate(&self, key: &Key, batch: &Batch) -> Result {
        let context = context_of(key)?;
        batch.each(|[], [sent, shared]| unsafe {
            check(EVP_PKEY_encapsulate(
                context.raw,
                sent.as_mut_ptr(),
                &mut sent.len(),
                shared.as_mut_ptr(),
                &mut shared.len(),
            ))
        })
    }

    pub fn encapsulate_with_nonce(&self, key: &Key, batch: &Batch) -> Result {
        let context = context_of(key)?;
        batch.each(|[nonce], [sent, shared]| unsafe {
            check(EVP_PKEY_encapsulate_deterministic(
                context.raw,
                sent.as_mut_ptr(),
                &mut sent.len(),
                shared.as_mut_ptr(),
                &mut shared.len(),
                nonce.as_ptr(),
                &mut nonce.len(),
            ))
        })
    }

    pub fn decapsulate(&self, key: &Key, batch: &Batch) -> Result {
        let context = context_of(key)?;
        batch.each(|[sent], [shared]| unsafe {
            check(EVP_PKEY_decapsulate(context.raw, shared.as_mut_ptr(), &mut shared.len(), sent.as_ptr(), sent.len()))
        })
    }

    fn generator(&self) -> Result<Owned<EVP_PKEY_CTX>> {
        let generator = Owned::new(unsafe { EVP_PKEY_CTX_new_id(EVP_PKEY_KEM, null_mut()) }, EVP_PKEY_CTX_free)?;
        check(unsafe { EVP_PKEY_CTX_kem_set_params(generator.raw, self.0) })?;
        check(unsafe { EVP_PKEY_keygen_init(generator.raw) })?;
        Ok(generator)
    }
}
