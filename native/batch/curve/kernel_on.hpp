// The curve kernel on any field type. Each file of forms/ instantiates it privately.
#pragma once

#include "batch/curve/fixed_base.hpp"
#include "batch/curve/ladder.hpp"
#include "batch/curve/square_root.hpp"
#include "batch/curve/windowed.hpp"

namespace pkbench::batch {
namespace {

template <Field F>
class CurveKernelOn final : public CurveKernel {
  using Point = F::Pair;

 public:
  explicit CurveKernelOn(const CurveConstants& curve)
      : CurveKernel(F::lanes, F::limbs, F::radix_bits, F::reduction), group_(curve) {}

  bool multiply(PointsOut out, Scalars scalars, PointsIn bases, PointsIn minuends, std::size_t count) const override {
    const std::size_t bundles = group_.bundles(count);
    const Scratch<Point> points(bundles);
    const Scratch<Mask> absent(bundles), infinite(bundles);
    if (!group_.load_checked(points, absent, bases, count)) return false;
    if (group_.curve.montgomery_a) {
      ladder_.multiply(points, infinite, scalars, count);
    } else {
      windowed_.multiply(points, infinite, scalars, count);
    }
    for (std::size_t i = 0; i < bundles; ++i) infinite[i] |= absent[i];

    if (minuends.first) {
      const Scratch<Point> others(bundles);
      if (!group_.load_checked(others, absent, minuends, count)) return false;
      for (std::size_t i = 0; i < bundles; ++i) group_.f.sub(points[i].y, group_.zero, points[i].y);
      add_any(group_, +points, +infinite, +others, +absent, bundles);
    }
    group_.store(out, points, infinite, count);
    return true;
  }

  void multiply_x(PointsOut xs, Scalars scalars, std::size_t count) const override {
    const std::size_t bundles = group_.bundles(count);
    const Scratch<typename F::Element> elements(bundles);
    Number numbers[F::lanes];
    for (std::size_t i = 0; i < bundles * F::lanes; ++i) {
      const std::uint8_t* bytes = xs.first + (i < count ? i : count - 1) * xs.stride;
      read_words(numbers[i % F::lanes].word, Number::words, bytes, group_.field_bytes);
      if ((i + 1) % F::lanes == 0) group_.f.load(elements[i / F::lanes], numbers);
    }
    ladder_.multiply_u(elements, scalars, count);
    for (std::size_t i = 0; i < count; ++i) {
      if (i % F::lanes == 0) group_.f.store(numbers, elements[i / F::lanes]);
      write_words(xs.first + i * xs.stride, group_.field_bytes, numbers[i % F::lanes].word);
    }
  }

  FixedBase* tabulate(const std::uint8_t* base) const override { return new Table<F>(group_, base); }

  void lift_vartime(PointsOut points, bool* found, std::size_t count) const override {
    constexpr std::size_t width = F::lanes;
    for (std::size_t first = 0; first < count; first += width) {
      const std::size_t used = count - first < width ? count - first : width;
      std::uint8_t* bytes = points.first + first * points.stride;
      Number numbers[width] = {};
      for (std::size_t i = 0; i < used; ++i) {
        read_words(numbers[i].word, Number::words, bytes + i * points.stride, group_.field_bytes);
      }
      typename F::Element x, square, y;
      group_.f.load(x, numbers);
      group_.f.add(x, x, group_.x_shift);
      group_.y_squared(square, x);
      const Mask has_root = square_root(group_, y, square);

      Mask odd = 0;
      group_.f.store(numbers, y);
      for (std::size_t i = 0; i < used; ++i) odd |= static_cast<Mask>(numbers[i].word[0] & 1) << i;
      group_.f.negate_where(odd, y);
      group_.f.store(numbers, y);
      for (std::size_t i = 0; i < used; ++i) {
        found[first + i] = has_root >> i & 1;
        write_words(bytes + i * points.stride + group_.field_bytes, group_.field_bytes, numbers[i].word);
      }
    }
  }

 private:
  const Group<F> group_;
  const Windowed<F> windowed_{group_};
  const Ladder<F> ladder_{group_};
};

// A kernel on the first of these fields that suits the prime, or null.
template <Field... Fields>
CurveKernel* new_kernel_on_first(const CurveConstants& curve) {
  CurveKernel* kernel = nullptr;
  ((kernel = !kernel && Fields::suits(curve.p) ? new CurveKernelOn<Fields>(curve) : kernel), ...);
  return kernel;
}

}  // namespace
}  // namespace pkbench::batch
