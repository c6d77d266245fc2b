//! ecdsa, ecdh and ec-multiply. Curve25519 has functions of its own, on bytes.

use std::ptr::{null, null_mut};

use aws_lc_sys::point_conversion_form_t::POINT_CONVERSION_UNCOMPRESSED as UNCOMPRESSED;
use aws_lc_sys::*;

use crate::interface::{unsupported, Batch, Case, Fields, Info, Result};
use crate::library::{check, number, verdict, write_number, Hash, Owned};

/// One of the library's static groups.
struct Group(*const EC_GROUP);

impl Group {
    /// The group of the case's curve, or None for Curve25519.
    fn of(settings: &Fields) -> Option<Self> {
        let group = match settings.text(c"curve") {
            "P-224" => EC_group_p224,
            "P-256" => EC_group_p256,
            "P-384" => EC_group_p384,
            "P-521" => EC_group_p521,
            "secp256k1" => EC_group_secp256k1,
            _ => return None,
        };
        Some(Self(unsafe { group() }))
    }

    fn new_point(&self) -> Result<Owned<EC_POINT>> {
        Owned::new(unsafe { EC_POINT_new(self.0) }, EC_POINT_free)
    }

    /// Reads a point from 04, x, y, the only form that TLS 1.3 takes.
    fn parse(&self, encoded: &[u8], point: &Owned<EC_POINT>) -> Result {
        if encoded[0] != UNCOMPRESSED as u8 {
            return Err("a public key is not an uncompressed point".into());
        }
        check(unsafe { EC_POINT_oct2point(self.0, point.raw, encoded.as_ptr(), encoded.len(), null_mut()) })
            .map_err(|_| "a point is not on the curve".into())
    }

    fn write(&self, point: *const EC_POINT, out: &mut [u8]) -> Result {
        let size = unsafe { EC_POINT_point2oct(self.0, point, UNCOMPRESSED, out.as_mut_ptr(), out.len(), null_mut()) };
        check((size == out.len()).into())
    }

    fn new_key(&self) -> Result<Owned<EC_KEY>> {
        let key = Owned::new(unsafe { EC_KEY_new() }, EC_KEY_free)?;
        check(unsafe { EC_KEY_set_group(key.raw, self.0) }).map(|()| key)
    }

    fn load_key(&self, parts: &Fields) -> Result<Owned<EC_KEY>> {
        let (key, secret, public) = (self.new_key()?, parts.get(c"secret"), parts.get(c"public"));
        if !secret.is_empty() {
            check(unsafe { EC_KEY_set_private_key(key.raw, number(secret)?.raw) })?;
        }
        if !public.is_empty() {
            let point = self.new_point()?;
            self.parse(public, &point)?;
            check(unsafe { EC_KEY_set_public_key(key.raw, point.raw) })?;
        }
        Ok(key)
    }

    fn keypair_from_seed(&self, batch: &Batch) -> Result {
        let point = self.new_point()?;
        batch.each(|[seed], [secret, public]| {
            secret.copy_from_slice(seed);
            check(unsafe { EC_POINT_mul(self.0, point.raw, number(seed)?.raw, null(), null(), null_mut()) })?;
            self.write(point.raw, public)
        })
    }
}

pub struct Ecdsa(Group, Hash);

impl Case for Ecdsa {
    type Key = Owned<EC_KEY>;

    fn open(settings: &Fields, info: &mut Info) -> Result<Self> {
        info.describe(c"ECDSA_do_sign and ECDSA_do_verify", c"signs in constant time");
        let group = Group::of(settings).ok_or_else(|| unsupported("AWS-LC has no ECDSA on this curve"))?;
        Ok(Self(group, Hash::named(settings.text(c"hash"))?))
    }

    fn load_key(&self, parts: &Fields) -> Result<Self::Key> {
        self.0.load_key(parts)
    }
}

impl Ecdsa {
    pub fn sign(&self, key: &Owned<EC_KEY>, batch: &Batch) -> Result {
        batch.each(|[message], [signature]| {
            let (digest, size) = self.1.of(message)?;
            write_signature(unsafe { ECDSA_do_sign(digest.as_ptr(), size, key.raw) }, signature)
        })
    }

    pub fn sign_with_nonce(&self, key: &Owned<EC_KEY>, batch: &Batch) -> Result {
        let sign = ECDSA_sign_with_nonce_and_leak_private_key_for_testing;
        batch.each(|[message, nonce], [signature]| {
            let (digest, size) = self.1.of(message)?;
            write_signature(unsafe { sign(digest.as_ptr(), size, key.raw, nonce.as_ptr(), nonce.len()) }, signature)
        })
    }

    pub fn verify(&self, key: &Owned<EC_KEY>, batch: &Batch) -> Result {
        let parsed = Owned::new(unsafe { ECDSA_SIG_new() }, ECDSA_SIG_free)?;
        batch.each(|[message, signature], [out]| unsafe {
            let (digest, size) = self.1.of(message)?;
            let (r, s) = signature.split_at(signature.len() / 2);
            for (bytes, part) in [(r, (*parsed.raw).r), (s, (*parsed.raw).s)] {
                check((!BN_bin2bn(bytes.as_ptr(), bytes.len(), part).is_null()).into())?;
            }
            verdict(ECDSA_do_verify(digest.as_ptr(), size, parsed.raw, key.raw), out)
        })
    }

    pub fn keypair_from_seed(&self, batch: &Batch) -> Result {
        self.0.keypair_from_seed(batch)
    }
}

fn write_signature(signature: *mut ECDSA_SIG, out: &mut [u8]) -> Result {
    let signature = Owned::new(signature, ECDSA_SIG_free)?;
    let (r, s) = out.split_at_mut(out.len() / 2);
    write_number(unsafe { ECDSA_SIG_get0_r(signature.raw) }, r)?;
    write_number(unsafe { ECDSA_SIG_get0_s(signature.raw) }, s)
}

pub struct Ecdh(Option<Group>);

pub enum EcdhKey {
    OnGroup(Owned<EC_KEY>),
    X25519(Vec<u8>),
}

impl Case for Ecdh {
    type Key = EcdhKey;

    fn open(settings: &Fields, info: &mut Info) -> Result<Self> {
        let group = Group::of(settings);
        match group {
            Some(_) => info.describe(
                c"EC_KEY_generate_key and ECDH_compute_key",
                c"constant time; checks that each point is on the curve",
            ),
            None => info.describe(c"X25519_keypair and X25519", c"constant time"),
        }
        Ok(Self(group))
    }

    fn load_key(&self, parts: &Fields) -> Result<EcdhKey> {
        match &self.0 {
            Some(group) => group.load_key(parts).map(EcdhKey::OnGroup),
            None => Ok(EcdhKey::X25519(parts.get(c"secret").to_vec())),
        }
    }
}

impl Ecdh {
    pub fn keypair(&self, batch: &Batch) -> Result {
        batch.each(|[], [secret, public]| unsafe {
            let Some(group) = &self.0 else {
                X25519_keypair(public.as_mut_ptr(), secret.as_mut_ptr());
                return Ok(());
            };
            let key = group.new_key()?;
            check(EC_KEY_generate_key(key.raw))?;
            write_number(EC_KEY_get0_private_key(key.raw), secret)?;
            group.write(EC_KEY_get0_public_key(key.raw), public)
        })
    }

    pub fn keypair_from_seed(&self, batch: &Batch) -> Result {
        if let Some(group) = &self.0 {
            return group.keypair_from_seed(batch);
        }
        batch.each(|[seed], [secret, public]| {
            secret.copy_from_slice(seed);
            unsafe { X25519_public_from_private(public.as_mut_ptr(), seed.as_ptr()) };
            Ok(())
        })
    }

    pub fn derive(&self, key: &EcdhKey, batch: &Batch) -> Result {
        match key {
            EcdhKey::OnGroup(key) => {
                let group = Group(unsafe { EC_KEY_get0_group(key.raw) });
                let point = group.new_point()?;
                batch.each(|[peer], [shared]| {
                    group.parse(peer, &point)?;
                    check(unsafe {
                        ECDH_compute_key(shared.as_mut_ptr().cast(), shared.len(), point.raw, key.raw, None)
                    })
                })
            }
            EcdhKey::X25519(secret) => batch.each(|[peer], [shared]| {
                check(unsafe { X25519(shared.as_mut_ptr(), secret.as_ptr(), peer.as_ptr()) })
                    .map_err(|_| "a point has small order".into())
            }),
        }
    }
}

pub struct Multiply {
    group: Option<Group>,
    fixed_base: Vec<u8>,
    on_generator: bool,
}

const INFINITY: u8 = 0xff;

impl Case for Multiply {
    type Key = ();

    fn open(settings: &Fields, info: &mut Info) -> Result<Self> {
        let group = Group::of(settings);
        match group {
            Some(_) => info.describe(c"EC_POINT_mul", c"constant time; one inversion for each point"),
            None => info.describe(c"X25519", c"constant time; x only; does not check that a point is on the curve"),
        }
        info.x_only = group.is_none().into();
        let fixed_base = settings.get(c"fixed_base").to_vec();
        let on_generator = fixed_base == [settings.get(c"gx"), settings.get(c"gy")].concat();
        Ok(Self { group, fixed_base, on_generator })
    }

    fn load_key(&self, _: &Fields) -> Result {
        Ok(())
    }
}

impl Multiply {
    pub fn multiply(&self, batch: &Batch) -> Result {
        let Some(group) = &self.group else {
            return batch.each(|[scalar, point], [product]| self.multiply_x25519(scalar, point, product));
        };
        let (base, result) = (group.new_point()?, group.new_point()?);
        let mut encoded = vec![UNCOMPRESSED as u8];
        batch.each(|[scalar, point], [product]| unsafe {
            let k = number(scalar)?;
            encoded.resize(1 + product.len(), 0);
            if self.on_generator {
                check(EC_POINT_mul(group.0, result.raw, k.raw, null(), null(), null_mut()))?;
            } else {
                encoded[1..].copy_from_slice(self.base(point));
                group.parse(&encoded, &base)?;
                check(EC_POINT_mul(group.0, result.raw, null(), base.raw, k.raw, null_mut()))?;
            }
            if EC_POINT_is_at_infinity(group.0, result.raw) == 1 {
                product.fill(INFINITY);
            } else {
                group.write(result.raw, &mut encoded)?;
                product.copy_from_slice(&encoded[1..]);
            }
            Ok(())
        })
    }

    fn base<'a>(&'a self, point: &'a [u8]) -> &'a [u8] {
        if point.is_empty() {
            &self.fixed_base
        } else {
            point
        }
    }

    fn multiply_x25519(&self, scalar: &[u8], point: &[u8], product: &mut [u8]) -> Result {
        if scalar.len() != 32 || scalar[31] % 8 != 0 || scalar[0] >> 6 != 1 {
            return Err(unsupported("X25519 takes only clamped scalars of 32 bytes"));
        }
        let little_endian = |bytes: &[u8]| -> [u8; 32] { std::array::from_fn(|i| bytes[31 - i]) };
        let (k, u) = (little_endian(scalar), little_endian(self.base(point)));
        if self.on_generator {
            unsafe { X25519_public_from_private(product.as_mut_ptr(), k.as_ptr()) };
        } else if unsafe { X25519(product.as_mut_ptr(), k.as_ptr(), u.as_ptr()) } == 0 {
            product.fill(INFINITY);
        }
        product[..32].reverse();
        Ok(())
    }
}
