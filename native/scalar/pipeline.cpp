#include "parallel/ring.hpp"
#include "scalar/add_subtract.hpp"
#include "scalar/methods.hpp"

namespace pkbench {
namespace {

struct Term {
  Point point;
  int digit;  // Zero ends a product.
};

// Goes straight on to the next product while the adder finishes this one.
void run_doubler(const Group& group, const Recoding& recoding, Bytes scalars, std::span<const Point> bases,
                 Ring<Term>& ring) {
  const auto emit = [&](int digit, const Point& point) {
    ring.push([&](Term& term) {
      term.point = point;
      term.digit = digit;
    });
  };
  for (size_t i = 0; i < bases.size(); ++i) {
    std::visit([&](const auto& digits) { double_right_to_left(group, digits, bases[i], emit); },
               recoding.digits(scalar_of(scalars, bases, i)));
    emit(0, {});
  }
  ring.flush();
}

// A product replaces its base only after the doubler has ended it.
void run_adder(const Group& group, int window, std::span<Point> products, Ring<Term>& ring) {
  Adder adder(group, window);
  for (size_t done = 0; done < products.size();) {
    ring.pop([&](const Term& term) {
      if (term.digit != 0) {
        adder.add(term.digit, term.point);
      } else {
        products[done++] = adder.take_total();
      }
    });
  }
}

}  // namespace

ScalarMethod pipeline(const Group& group, Recoding recoding, Team& team, size_t buffer_slots) {
  const auto ring = std::make_shared<Ring<Term>>(buffer_slots, team.placement().crowded());
  return [&group, recoding, &team, ring](Bytes scalars, std::span<Point> points) {
    team.run(2, [&](int member) {
      if (member == 0) {
        run_doubler(group, recoding, scalars, points, *ring);
      } else {
        run_adder(group, recoding.window, points, *ring);
      }
    });
  };
}

}  // namespace pkbench
