#include "batch/ecdsa_scalars.hpp"
#include "batch/engines/engines.hpp"
#include "batch/engines/key_pairs.hpp"
#include "parallel/kernel.hpp"
#include "support/hash.hpp"

namespace pkbench::batch {
namespace {

Number number_in(Bytes bytes) {
  Number number;
  read_words(number.word, Number::words, bytes.data(), bytes.size());
  return number;
}

void write_number(const Number& number, MutableBytes out) { write_words(out.data(), out.size(), number.word); }

// FIPS 186-5, section 6.4, on curves whose order is whole bytes or longer than any hash.
class BatchEcdsa final : public Engine {
 public:
  BatchEcdsa(const EngineSetup& setup, const Form* lanes, std::string hash)
      : pairs_(setup, lanes),
        scalars_(make_ecdsa_scalars(number_in(shortest_bytes(pairs_.batch.curve.n)))),
        hash_(std::move(hash)) {}

  EngineInfo info() const override {
    return {pairs_.batch.description(), "constant time, with one inversion for each batch; no table for the public key",
            max_batch};
  }

  void run(std::string_view, const Batch& batch) const override {
    std::ranges::copy(batch.input(0), batch.output(0).begin());
    in_chunks(batch.count, max_batch,
              [&](size_t first, size_t count) { pairs_.write_public_keys(batch.part(first, count)); });
  }

  std::unique_ptr<Operations> load(const Key& key) const override { return std::make_unique<LoadedKey>(*this, key); }

 private:
  struct LoadedKey final : Operations {
    LoadedKey(const BatchEcdsa& its_engine, const Key& key)
        : engine(its_engine),
          secret(key.contains("secret") ? number_in(engine.pairs_.secret_of(key)) : Number{}),
          point(engine.pairs_.point_of(key)) {}

    void run(std::string_view operation, const Batch& batch) const override {
      Hash hash(engine.hash_.c_str());
      in_chunks(batch.count, max_batch, [&](size_t first, size_t count) {
        const Batch some = batch.part(first, count);
        std::vector<Number> z = engine.hashes_of(some, hash);
        if (operation == "verify") return engine.verify(point, z, some);
        engine.sign(secret, z, engine.nonces_for(some, operation == "sign"), some);
      });
    }

    const BatchEcdsa& engine;
    const Number secret;
    const Buffer point;
  };

  Number residue(Bytes bytes) const {
    Number number = number_in(bytes);
    scalars_->reduce(number);
    return number;
  }

  std::vector<Number> hashes_of(const Batch& batch, Hash& hash) const {
    std::vector<Number> z(batch.count);
    uint8_t digest[Hash::kLongest];
    const size_t size = hash.size();
    for (size_t i = 0; i < batch.count; ++i) {
      hash.update(batch.input(0, i)).finish({digest, size});
      z[i] = residue({digest, std::min(size, pairs_.scalar_bytes)});
    }
    return z;
  }

  Buffer nonces_for(const Batch& batch, bool random) const {
    Buffer nonces(batch.count * pairs_.scalar_bytes);
    if (random) {
      pairs_.draw_secrets(nonces);
      return nonces;
    }
    for (size_t i = 0; i < batch.count; ++i) {
      if (!pairs_.is_valid_scalar(batch.input(1, i))) throw BadRequest("a nonce must be from 1 to the order less 1");
    }
    std::ranges::copy(batch.input(1), nonces.begin());
    return nonces;
  }

  // An r or s of zero is as unlikely as guessing the key, and is not tried again.
  void sign(const Number& secret, const std::vector<Number>& z, const Buffer& nonces, const Batch& batch) const {
    const size_t size = pairs_.scalar_bytes, point = pairs_.point_bytes, count = batch.count;
    Buffer points(count * point);
    pairs_.generator->multiply({points.data(), point}, scalars_in({nonces.data(), size}), {}, count);
    std::vector<Number> r(count), k(count), s(count);
    for (size_t i = 0; i < count; ++i) {
      r[i] = residue(slice(points, point / 2, 2 * i));
      k[i] = number_in(slice(nonces, size, i));
    }
    scalars_->sign(s.data(), z.data(), r.data(), k.data(), secret, count);
    for (size_t i = 0; i < count; ++i) {
      write_number(r[i], batch.output(0, i).first(size));
      write_number(s[i], batch.output(0, i).last(size));
    }
  }

  void verify(Bytes public_point, std::vector<Number>& z, const Batch& batch) const {
    const size_t size = pairs_.scalar_bytes, point = pairs_.point_bytes, count = batch.count;
    const MutableBytes verdicts = batch.output(0);
    // A signature that is out of range goes through as (1, 1), since a zero would spoil the batch's inverses.
    std::vector<Number> r(count, {{1}}), s(count, {{1}});
    for (size_t i = 0; i < count; ++i) {
      const Bytes signature = batch.input(1, i);
      verdicts[i] = pairs_.is_valid_scalar(signature.first(size)) && pairs_.is_valid_scalar(signature.last(size));
      if (verdicts[i]) r[i] = number_in(signature.first(size)), s[i] = number_in(signature.last(size));
    }
    std::vector<Number> u2 = r;
    scalars_->divide(z.data(), u2.data(), s.data(), count);
    Buffer factors(2 * count * size), terms(count * point), sums(count * point);
    for (size_t i = 0; i < count; ++i) {
      write_number(z[i], slice(factors, size, 2 * i));
      write_number(u2[i], slice(factors, size, 2 * i + 1));
    }
    pairs_.batch.multiply({terms.data(), point}, {{factors.data() + size, 2 * size}, size}, {public_point.data()}, {},
                          count);
    pairs_.generator->multiply({sums.data(), point}, {{factors.data(), 2 * size}, size}, {terms.data(), point}, count);
    for (size_t i = 0; i < count; ++i) {
      const Bytes sum = slice(sums, point, i);
      verdicts[i] &= !is_infinity(sum) && is_equal(residue(sum.first(point / 2)), r[i]);
    }
  }

  const KeyPairs pairs_;
  const std::unique_ptr<EcdsaScalars> scalars_;
  const std::string hash_;
};

}  // namespace

std::unique_ptr<Engine> make_ecdsa(const EngineSetup& setup, const Form* lanes) {
  const Buffer& hash = setup.settings.at("hash");
  return std::make_unique<BatchEcdsa>(setup, lanes, std::string(hash.begin(), hash.end()));
}

}  // namespace pkbench::batch
