#include "workloads/rsa.hpp"

#include "catalogue/algorithms.hpp"
#include "schemes/oaep.hpp"
#include "support/errors.hpp"
#include "workloads/message.hpp"

namespace pkbench {
namespace {

constexpr const char* kOaepHash = "SHA256";
constexpr size_t kBlocksPerChunk = 64;

Key to_key(const RsaKey& key) { return {{"n", key.n}, {"e", key.e}, {"d", key.d}, {"p", key.p}, {"q", key.q}}; }

Key seeded_rsa_key(const Case& chosen, uint64_t seed) {
  return to_key(generate_rsa_key(chosen.number("key_bits"), seed));
}

RsaKey working_key(const WorkloadSetup& setup) {
  RsaKey key = to_rsa_key(setup.key);
  if (int64_t(key.bits()) != setup.options.chosen.number("key_bits"))
    throw BadRequest("key: n must have key_bits bits");
  return key;
}

// A block is one byte taken as a number, or as many as OAEP has room for.
class RsaWorkload final : public Workload {
 public:
  explicit RsaWorkload(const WorkloadSetup& setup)
      : options_(setup.options),
        key_(working_key(setup)),
        padded_(options_.chosen.text("encoding") == "block"),
        message_{setup.seed, size_t(options_.chosen.number("message_length")),
                 padded_ ? key_.bytes() - Oaep(kOaepHash).overhead() : 1},
        engine_(make_rsa_engine(key_, options_)),
        oaep_seeds_(draw_oaep_seeds(setup)) {}

  EngineInfo info() const override { return engine_->info(); }
  size_t items() const override { return message_.blocks(); }
  void write_input(MutableBytes input) const override { message_.write(input); }

  std::vector<Phase> phases() const override {
    return {{"encrypt", {message_.block_bytes, key_.bytes(), std::bind_front(&RsaWorkload::encrypt, this)}},
            message_.recovered_by({key_.bytes(), message_.block_bytes, std::bind_front(&RsaWorkload::decrypt, this)})};
  }

  Key generate_key(uint64_t seed) const override {
    const RsaKey key = generate_rsa_key(key_.bits(), seed);
    make_rsa_engine(key, options_);
    return to_key(key);
  }

 private:
  Nonces draw_oaep_seeds(const WorkloadSetup& setup) const {
    Seeded seeded(setup.seed);
    return Nonces(padded_ ? setup.world.share_of(items()) : Range{}, Oaep(kOaepHash).seed_bytes(),
                  [&](size_t index, MutableBytes seed) { seeded.fill("oaep", index, seed); });
  }

  std::optional<Oaep> padding() const { return padded_ ? std::make_optional<Oaep>(kOaepHash) : std::nullopt; }

  void encrypt(Range items, Bytes blocks, MutableBytes ciphertexts) const {
    const size_t size = key_.bytes();
    std::optional<Oaep> oaep = padding();
    Buffer numbers;
    in_chunks(items.size(), kBlocksPerChunk, [&](size_t first, size_t count) {
      numbers.resize(count * size);
      for (size_t i = 0; i < count; ++i) {
        const Bytes block = slice(blocks, message_.block_bytes, first + i);
        const size_t index = items.begin + first + i;
        if (oaep) {
          oaep->encode(block, oaep_seeds_.of({index, index + 1}), slice(numbers, size, i));
        } else {
          slice(numbers, size, i).back() = block[0];
        }
      }
      engine_->encrypt(numbers, slice(ciphertexts, size, first, count));
    });
  }

  void decrypt(Range items, Bytes ciphertexts, MutableBytes blocks) const {
    const size_t size = key_.bytes();
    std::optional<Oaep> oaep = padding();
    Buffer numbers;
    in_chunks(items.size(), kBlocksPerChunk, [&](size_t first, size_t count) {
      numbers.resize(count * size);
      engine_->decrypt(slice(ciphertexts, size, first, count), numbers);
      for (size_t i = 0; i < count; ++i) {
        const MutableBytes number = slice(numbers, size, i);
        const std::optional<Bytes> block = oaep ? oaep->decode(number) : as_character(number);
        if (!block || block->size() != message_.block_bytes) throw std::runtime_error("a block did not decrypt");
        std::ranges::copy(*block, slice(blocks, message_.block_bytes, first + i).begin());
      }
    });
  }

  static std::optional<Bytes> as_character(Bytes number) {
    if (std::any_of(number.begin(), number.end() - 1, std::identity())) return std::nullopt;
    return number.last(1);
  }

  Options options_;
  RsaKey key_;
  bool padded_;
  Message message_;
  std::unique_ptr<RsaEngine> engine_;
  Nonces oaep_seeds_;
};

}  // namespace

RsaKey to_rsa_key(const Key& key) {
  RsaKey rsa(key_part(key, "n"), key_part(key, "e"), key_part(key, "d"), key_part(key, "p"), key_part(key, "q"));
  // Not in the constructor, which timed key generation calls too.
  if (!mpz_probab_prime_p(rsa.p.get_mpz_t(), 1) || !mpz_probab_prime_p(rsa.q.get_mpz_t(), 1)) {
    throw BadRequest("key: p and q must be prime");
  }
  return rsa;
}

std::unique_ptr<RsaEngine> make_rsa_engine(const RsaKey& key, const Options& options) {
  return implementation_of(options.chosen).rsa.make({key, options.chosen.flag("crt"), options});
}

Benchmark rsa_benchmark() { return {rsa_algorithm(), seeded_rsa_key, make_workload<RsaWorkload>}; }

}  // namespace pkbench
