// The RSA kernel on any wide arithmetic. Each file of forms/ instantiates it privately.
#pragma once

#include "batch/rsa/modulus.hpp"

namespace pkbench::batch {
namespace {

template <class A>
class RsaKernelOn final : public RsaKernel {
  using Limb = A::Limb;

 public:
  explicit RsaKernelOn(const RsaConstants& key)
      : RsaKernel(A::lanes),
        key_(key),
        whole_(A::limbs_for(bit_size(key.n))),
        half_(A::limbs_for(bit_size(key.p) > bit_size(key.q) ? bit_size(key.p) : bit_size(key.q))),
        n_(key.n, whole_),
        p_(key.p, half_),
        q_(key.q, half_),
        q_inverse_(new Limb[2 * half_]) {
    p_.load_times_r(q_inverse_, key.q_inverse, 0);
    p_.load_times_r(q_inverse_ + half_, key.q_inverse, 1);
  }
  ~RsaKernelOn() override { delete[] q_inverse_; }

  void encrypt(std::uint8_t* out, const std::uint8_t* in, std::size_t count) const override {
    const Scratch<Limb> wide(2 * whole_);
    each_bundle(out, in, count, whole_, [&](Limb* x) { n_.raise_to_public(x, key_.e, wide); });
  }

  void decrypt(std::uint8_t* out, const std::uint8_t* in, std::size_t count) const override {
    if (key_.crt) return each_bundle(out, in, count, 2 * half_, [&](Limb* x) { decrypt_by_halves(x); });
    each_bundle(out, in, count, 2 * whole_, [&](Limb* wide) {
      const Scratch<Limb> x(whole_);
      n_.enter(x, wide);
      n_.raise_to_secret(x, key_.d, wide);
      n_.leave(x, wide);
      for (int i = 0; i < whole_; ++i) wide[i] = x[i];
    });
  }

 private:
  template <class Operation>
  void each_bundle(std::uint8_t* out, const std::uint8_t* in, std::size_t count, int limbs, Operation operation) const {
    const std::size_t size = key_.n.size, width = A::lanes;
    const Scratch<Limb> x(limbs);
    for (std::size_t first = 0; first < count; first += width) {
      const std::size_t used = count - first < width ? count - first : width;
      A::load(x, limbs, in + first * size, size, used);
      operation(+x);
      A::store(out + first * size, size, used, x, limbs < whole_ ? limbs : whole_);
    }
  }

  // Garner's formula: m = mq + q ((mp - mq) / q mod p). x has twice the limbs of a prime.
  void decrypt_by_halves(Limb* x) const {
    const Scratch<Limb> mp(half_), mq(half_), share(half_), wide(2 * half_);
    for (int i = 0; i < 2 * half_; ++i) wide[i] = x[i];
    p_.enter(mp, wide);
    p_.raise_to_secret(mp, key_.dp, wide);
    q_.enter(mq, x);
    q_.raise_to_secret(mq, key_.dq, wide);
    q_.leave(mq, wide);

    // mp still carries a factor R and mq does not, so each meets its own form of 1 / q.
    p_.mul(mp, mp, q_inverse_, wide);
    p_.mul(share, mq, q_inverse_ + half_, wide);
    p_.make_canonical(mp);
    p_.make_canonical(share);
    A::subtract_mod(mp, share, p_.limbs(), half_);
    A::multiply(x, mp, q_.limbs(), half_);
    A::add_to_product(x, mq, half_);
  }

  const RsaConstants key_;
  const int whole_, half_;  // Limbs of the modulus, and of either prime.
  const Modulus<A> n_, p_, q_;
  Limb* const q_inverse_;  // 1 / q and R / q, mod p.
};

}  // namespace
}  // namespace pkbench::batch
