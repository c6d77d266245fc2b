// The RSA kernel on any wide arithmetic. Each file of forms/ instantiates it privately.
#pragma once

#include "batch/rsa/modulus.hpp"

namespace pkbench::batch {
namespace {

// The private operation modulo each prime.
template <class A>
class Halves {
  using Limb = A::Limb;

 public:
  explicit Halves(const RsaConstants& key)
      : n(A::limbs_for(bit_size(key.p) > bit_size(key.q) ? bit_size(key.p) : bit_size(key.q))),
        dp_(key.dp),
        dq_(key.dq),
        p_(key.p, n),
        q_(key.q, n),
        q_inverse_(new Limb[2 * n]) {
    p_.load_times_r(q_inverse_, key.q_inverse, 0);
    p_.load_times_r(q_inverse_ + n, key.q_inverse, 1);
  }
  ~Halves() { delete[] q_inverse_; }

  // Garner's formula: m = mq + q ((mp - mq) / q mod p). x has 2 n limbs.
  void decrypt(Limb* x) const {
    const Scratch<Limb> mp(n), mq(n), share(n), wide(2 * n);
    for (int i = 0; i < 2 * n; ++i) wide[i] = x[i];
    p_.enter(mp, wide);
    p_.raise_to_secret(mp, dp_, wide);
    q_.enter(mq, x);
    q_.raise_to_secret(mq, dq_, wide);
    q_.leave(mq, wide);

    // mp still carries a factor R and mq does not, so each meets its own form of 1 / q.
    p_.mul(mp, mp, q_inverse_, wide);
    p_.mul(share, mq, q_inverse_ + n, wide);
    p_.make_canonical(mp);
    p_.make_canonical(share);
    A::subtract_mod(mp, share, p_.limbs(), n);
    A::multiply(x, mp, q_.limbs(), n);
    A::add_to_product(x, mq, n);
  }

  const int n;  // Limbs of either prime.

 private:
  const BigNumber dp_, dq_;
  const Modulus<A> p_, q_;
  Limb* const q_inverse_;  // 1 / q and R / q, mod p.
};

template <class A>
class RsaKernelOn final : public RsaKernel {
  using Limb = A::Limb;

 public:
  explicit RsaKernelOn(const RsaConstants& key)
      : RsaKernel(A::lanes, A::name),
        key_(key),
        whole_(A::limbs_for(bit_size(key.n))),
        n_(key.n, whole_),
        halves_(key.crt ? new Halves<A>(key) : nullptr) {}
  ~RsaKernelOn() override { delete halves_; }

  void encrypt(std::uint8_t* out, const std::uint8_t* in, std::size_t count) const override {
    const Scratch<Limb> wide(2 * whole_);
    each_bundle(out, in, count, whole_, [&](Limb* x) { n_.raise_to_public(x, key_.e, wide); });
  }

  void decrypt(std::uint8_t* out, const std::uint8_t* in, std::size_t count) const override {
    if (halves_) return each_bundle(out, in, count, 2 * halves_->n, [&](Limb* x) { halves_->decrypt(x); });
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

  const RsaConstants key_;
  const int whole_;  // Limbs of the modulus.
  const Modulus<A> n_;
  const Halves<A>* const halves_;  // Null without the Chinese remainder theorem.
};

}  // namespace
}  // namespace pkbench::batch
