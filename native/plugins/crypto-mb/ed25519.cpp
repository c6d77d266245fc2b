#include <crypto_mb/ed25519.h>

#include "crypto_mb.hpp"

namespace plugin::crypto_mb {
namespace {

// A key, or half of a signature, as RFC 8032 writes it.
using Component = ed25519_sign_component;

class Ed25519 {
 public:
  struct Key {
    Key(const Ed25519&, Fields parts) {
      copy(parts["secret"], secret);
      copy(parts["public"], public_key);
      if (!parts["public"].empty()) return;
      check(mbx_ed25519_public_key_mb8(lane_pointers(1, [&](size_t) { return &public_key; }).data(),
                                       in_all_lanes(secret).data()));
    }

    Component secret = {}, public_key = {};
  };

  Ed25519(Fields, pkbench_info& info) {
    info.kernel = "mbx_ed25519_sign_mb8 and mbx_ed25519_verify_mb8";
    info.work = "signs in constant time";
    info.batch = lanes;
  }

  void sign(const Key& key, const Batch& batch) const {
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      const auto half = [&](size_t which) {
        return lane_pointers(count, [&](size_t i) { return components(batch.out(0, first + i)) + which; });
      };
      check(mbx_ed25519_sign_mb8(half(0).data(), half(1).data(), messages(batch, first, count).data(),
                                 lengths(batch).data(), in_all_lanes(key.secret).data(),
                                 in_all_lanes(key.public_key).data()));
    });
  }

  void verify(const Key& key, const Batch& batch) const {
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      const auto half = [&](size_t which) {
        return lane_pointers(count, [&](size_t i) { return components(batch.in(1, first + i)) + which; });
      };
      const mbx_status status =
          mbx_ed25519_verify_mb8(half(0).data(), half(1).data(), messages(batch, first, count).data(),
                                 lengths(batch).data(), in_all_lanes(key.public_key).data());
      for (size_t i = 0; i < count; ++i) {
        batch.out(0, first + i)[0] = accepted(status, i) && below_order(batch.in(1, first + i).last(sizeof(Component)));
      }
    });
  }

  void keypair_from_seed(const Batch& batch) const {
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      for (size_t i = 0; i < count; ++i) copy(batch.in(0, first + i), batch.out(0, first + i));
      check(mbx_ed25519_public_key_mb8(
          lane_pointers(count, [&](size_t i) { return components(batch.out(1, first + i)); }).data(),
          lane_pointers(count, [&](size_t i) { return components(batch.in(0, first + i)); }).data()));
    });
  }

 private:
  static Component* components(MutableBytes bytes) { return reinterpret_cast<Component*>(bytes.data()); }
  static const Component* components(Bytes bytes) { return reinterpret_cast<const Component*>(bytes.data()); }

  static std::array<const Component*, lanes> in_all_lanes(const Component& part) {
    return lane_pointers(1, [&](size_t) { return &part; });
  }

  static std::array<const uint8_t*, lanes> messages(const Batch& batch, size_t first, size_t count) {
    return lane_pointers(count, [&](size_t i) { return batch.message(first + i).data(); });
  }

  static std::array<int32u, lanes> lengths(const Batch& batch) {
    return lane_pointers(1, [&](size_t) { return int32u(batch.arrays.in[0].size); });
  }

  // Whether a signature's s is below the order. Some versions of the library let a larger s through.
  static bool below_order(Bytes little_endian) {
    static constexpr uint8_t order[] = {0x10, 0,    0,    0,    0,    0,    0,    0,    0,    0,    0,
                                        0,    0,    0,    0,    0,    0x14, 0xde, 0xf9, 0xde, 0xa2, 0xf7,
                                        0x9c, 0xd6, 0x58, 0x12, 0x63, 0x1a, 0x5c, 0xf5, 0xd3, 0xed};
    return std::lexicographical_compare(little_endian.rbegin(), little_endian.rend(), order, order + sizeof order);
  }
};

}  // namespace

pkbench_offer ed25519_offer() {
  return offer<Ed25519>(
      "ed25519", nullptr,
      {operation<&Ed25519::sign>("sign"), operation<&Ed25519::verify>("verify"),
       operation<&Ed25519::keypair_from_seed>("keypair_from_seed")},
      mbx_get_algo_info(MBX_ALGO_ED25519) ? nullptr : "crypto_mb's Ed25519 needs a CPU with AVX-512 IFMA");
}

}  // namespace plugin::crypto_mb
