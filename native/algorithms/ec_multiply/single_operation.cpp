#include "algorithms/ec_multiply/single_operation.hpp"

#include "algorithms/shared/seeded_points.hpp"
#include "papers/arithmetic.hpp"

namespace pkbench {
namespace {

using Element = AnyField::Element;

// Operands and results are plain limbs, in arrays that come from the allocator and so are aligned for them.
template <class T, class Byte>
std::span<T> view_as(std::span<Byte> bytes) {
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <class T, class Operation>
Kernel pairwise(Operation operation) {
  return [operation](Range, const Batch& batch, int) {
    const auto operands = view_as<const T>(batch.input(0));
    const auto results = view_as<T>(batch.output(0));
    for (size_t i = 0; i < results.size(); ++i) results[i] = operation(operands[2 * i], operands[2 * i + 1]);
  };
}

// Item i has the coordinates of seeded point i as field operands, or the doubles of points i and i + 1 as point
// operands. Doubling them takes z away from 1, as it is in the middle of a scalar multiplication.
class SingleOperationWorkload final : public Workload {
 public:
  explicit SingleOperationWorkload(const WorkloadSetup& setup)
      : curve_(curve_named(setup.chosen.text("curve"))),
        operation_(setup.chosen.text("operation")),
        seed_(setup.seed),
        items_(setup.chosen.number("message_length")),
        arithmetic_(curve_, {setup.chosen, setup.team}),
        field_(*arithmetic_.field),
        group_(*arithmetic_.group) {}

  EngineInfo info() const override {
    return {operation_ + "/" + (on_points() ? arithmetic_.coordinates + "/" : "") + arithmetic_.multiplier};
  }

  size_t items() const override { return items_; }

  void write_message(MutableBytes input) const override {
    Buffer points((items_ + 1) * curve_.point_bytes());
    write_seeded_points(curve_, seed_, points);
    // The case's own group may start threads for every step, which would make preparing as slow as the run.
    const auto serial_group = make_group(curve_, field_, arithmetic_.coordinates);
    const auto point = [&](size_t i) { return serial_group->load(slice(points, curve_.point_bytes(), i)); };
    for (size_t i = 0; i < 2 * items_; ++i) {
      if (on_points()) {
        view_as<Point>(input)[i] = serial_group->twice(point((i + 1) / 2));
      } else {
        view_as<Element>(input)[i] = field_.load(slice(points, curve_.field_bytes(), i));
      }
    }
  }

  std::vector<Phase> phases() const override {
    const size_t size = on_points() ? sizeof(Point) : sizeof(Element);
    return {{.name = "multiply",
             .reads = {{kMessage, 2 * size}},
             .writes = {{"result", size}},
             .kernel = kernel(),
             .present = [this](size_t, Bytes result) { return present(result); },
             .digested_bytes = curve_.field_bytes()}};
  }

 private:
  bool on_points() const { return operation_.starts_with("point"); }

  Kernel kernel() const {
    if (operation_ == "point-double") return pairwise<Point>([this](auto& p, auto&) { return group_.twice(p); });
    if (operation_ == "point-add") return pairwise<Point>([this](auto& p, auto& q) { return group_.add(p, q); });
    if (operation_ == "field-add") return pairwise<Element>([this](auto& x, auto& y) { return field_.add(x, y); });
    if (operation_ == "field-multiply") return pairwise<Element>([this](auto& x, auto& y) { return field_.mul(x, y); });
    return pairwise<Element>([this](auto& x, auto&) { return field_.invert_vartime(x); });
  }

  Buffer present(Bytes result) const {
    Buffer bytes(on_points() ? curve_.point_bytes() : curve_.field_bytes());
    if (on_points()) {
      Point point = view_as<const Point>(result)[0];
      group_.store({&point, 1}, bytes);
    } else {
      field_.store(view_as<const Element>(result)[0], bytes);
    }
    return bytes;
  }

  const Curve& curve_;
  std::string operation_;
  uint64_t seed_;
  size_t items_;
  Arithmetic arithmetic_;
  const AnyField& field_;
  const Group& group_;
};

}  // namespace

std::unique_ptr<Workload> single_operation_workload(const WorkloadSetup& setup) {
  return std::make_unique<SingleOperationWorkload>(setup);
}

}  // namespace pkbench
