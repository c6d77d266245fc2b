//! Ownership, errors, numbers and hashes in AWS-LC's C interface.

use std::ffi::{c_int, CStr};
use std::ptr::null_mut;

use aws_lc_sys::*;

use crate::interface::{unsupported, Result};

pub struct Owned<T> {
    pub raw: *mut T,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Owned<T> {
    /// Takes ownership of an object. A null pointer gives the library's latest error.
    pub fn new(raw: *mut T, free: unsafe extern "C" fn(*mut T)) -> Result<Self> {
        check(!raw.is_null() as c_int).map(|()| Self { raw, free })
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        unsafe { (self.free)(self.raw) }
    }
}

pub fn check(status: c_int) -> Result {
    if status > 0 {
        return Ok(());
    }
    unsafe {
        let reason = ERR_reason_error_string(ERR_get_error()).as_ref();
        ERR_clear_error();
        let reason = reason.map_or(c"it gave no reason", |text| CStr::from_ptr(text));
        Err(format!("AWS-LC failed: {}", reason.to_string_lossy()))
    }
}

/// Writes 1 if a verifier's status accepts the signature, else 0.
pub fn verdict(status: c_int, out: &mut [u8]) -> Result {
    if status != 1 {
        unsafe { ERR_clear_error() };
    }
    out[0] = (status == 1).into();
    Ok(())
}

pub fn number(bytes: &[u8]) -> Result<Owned<BIGNUM>> {
    Owned::new(unsafe { BN_bin2bn(bytes.as_ptr(), bytes.len(), null_mut()) }, BN_free)
}

pub fn write_number(number: *const BIGNUM, out: &mut [u8]) -> Result {
    check(unsafe { BN_bn2bin_padded(out.as_mut_ptr(), out.len(), number) })
}

pub struct Hash(pub *const EVP_MD);

impl Hash {
    pub fn named(name: &str) -> Result<Self> {
        let hash = match name {
            "SHA-1" => EVP_sha1,
            "SHA-224" => EVP_sha224,
            "SHA-256" => EVP_sha256,
            "SHA-384" => EVP_sha384,
            "SHA-512" => EVP_sha512,
            "SHA-512/224" => EVP_sha512_224,
            "SHA-512/256" => EVP_sha512_256,
            "SHA3-224" => EVP_sha3_224,
            "SHA3-256" => EVP_sha3_256,
            "SHA3-384" => EVP_sha3_384,
            "SHA3-512" => EVP_sha3_512,
            _ => return Err(unsupported(&format!("AWS-LC has no hash named {name}"))),
        };
        Ok(Self(unsafe { hash() }))
    }

    /// The digest, and its length.
    pub fn of(&self, message: &[u8]) -> Result<([u8; 64], usize)> {
        let (mut digest, mut size) = ([0; 64], 0);
        let data = message.as_ptr().cast();
        check(unsafe { EVP_Digest(data, message.len(), digest.as_mut_ptr(), &mut size, self.0, null_mut()) })?;
        Ok((digest, size as usize))
    }
}
