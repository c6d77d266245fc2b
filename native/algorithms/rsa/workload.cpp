#include "algorithms/rsa/workload.hpp"

#include "algorithms/shared/message.hpp"
#include "algorithms/shared/rsa_keys.hpp"
#include "schemes/oaep.hpp"

namespace pkbench {
namespace {

constexpr const char* kOaepHash = "SHA256";
constexpr size_t kBlocksPerChunk = 64;

// A block is one byte taken as a number, or as many as OAEP has room for.
class RsaWorkload final : public Workload {
 public:
  explicit RsaWorkload(const WorkloadSetup& setup)
      : key_(to_rsa_key(setup.key, setup.chosen)),
        padded_(setup.chosen.text("encoding") == "block"),
        message_{setup.seed, size_t(setup.chosen.number("message_length")),
                 padded_ ? key_.bytes() - Oaep(kOaepHash).overhead() : 1},
        library_makes_keys_(setup.offer().lists("keygen")),
        engine_(setup.make_engine()),
        loaded_(engine_->load(key_.parts())),
        oaep_seeds_(draw_oaep_seeds(setup)) {}

  EngineInfo info() const override { return engine_->info(); }
  size_t items() const override { return message_.blocks(); }
  void write_message(MutableBytes input) const override { message_.write(input); }

  std::vector<Phase> phases() const override {
    return message_.phases(key_.bytes(), std::bind_front(&RsaWorkload::encrypt, this),
                           std::bind_front(&RsaWorkload::decrypt, this));
  }

  Metrics sizes() const override { return {{"public_key_bytes", key_.bytes()}, {"output_bytes", key_.bytes()}}; }

  bool generates_key_from_seed() const override { return !library_makes_keys_; }

  Key generate_key(uint64_t seed) const override {
    if (library_makes_keys_) {
      Buffer p(key_.bytes()), q(key_.bytes());
      engine_->run("keygen", {1, {}, {p, q}});
      return to_key(rsa_key_from(to_integer(p), to_integer(q)));
    }
    const RsaKey key = generate_rsa_key(key_.bits(), seed);
    engine_->load(key.parts());
    return to_key(key);
  }

 private:
  Nonces draw_oaep_seeds(const WorkloadSetup& setup) const {
    Seeded seeded(setup.seed);
    return Nonces(padded_ ? setup.world.share_of(items()) : Range{}, Oaep(kOaepHash).seed_bytes(),
                  [&](size_t index, MutableBytes seed) { seeded.fill("oaep", index, seed); });
  }

  std::optional<Oaep> padding() const { return padded_ ? std::make_optional<Oaep>(kOaepHash) : std::nullopt; }

  void encrypt(Range items, const Batch& batch, int) const {
    const size_t size = key_.bytes();
    std::optional<Oaep> oaep = padding();
    Buffer numbers;
    in_chunks(items.size(), kBlocksPerChunk, [&](size_t first, size_t count) {
      numbers.resize(count * size);
      for (size_t i = 0; i < count; ++i) {
        const Bytes block = batch.input(0, first + i);
        const size_t index = items.begin + first + i;
        if (oaep) {
          oaep->encode(block, oaep_seeds_.of({index, index + 1}), slice(numbers, size, i));
        } else {
          slice(numbers, size, i).back() = block[0];
        }
      }
      loaded_->run("encrypt", {count, {numbers}, {batch.part(first, count).output(0)}});
    });
  }

  void decrypt(Range items, const Batch& batch, int) const {
    const size_t size = key_.bytes();
    std::optional<Oaep> oaep = padding();
    Buffer numbers;
    in_chunks(items.size(), kBlocksPerChunk, [&](size_t first, size_t count) {
      numbers.resize(count * size);
      loaded_->run("decrypt", {count, {batch.part(first, count).input(0)}, {numbers}});
      for (size_t i = 0; i < count; ++i) {
        const MutableBytes number = slice(numbers, size, i);
        const std::optional<Bytes> block = oaep ? oaep->decode(number) : as_character(number);
        if (!block || block->size() != message_.block_bytes) throw std::runtime_error("a block did not decrypt");
        std::ranges::copy(*block, batch.output(0, first + i).begin());
      }
    });
  }

  static std::optional<Bytes> as_character(Bytes number) {
    if (std::any_of(number.begin(), number.end() - 1, std::identity())) return std::nullopt;
    return number.last(1);
  }

  RsaKey key_;
  bool padded_;
  Message message_;
  bool library_makes_keys_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Operations> loaded_;
  Nonces oaep_seeds_;
};

}  // namespace

std::unique_ptr<Workload> rsa_workload(const WorkloadSetup& setup) { return std::make_unique<RsaWorkload>(setup); }

}  // namespace pkbench
