#include "scalar/methods.hpp"

#include <stdexcept>

#include "scalar/add_subtract.hpp"

namespace pkbench {

Recoding recoding_of(std::string_view method, int window) {
  if (method == "binary") return {.digits = [](Bytes scalar) { return Bits(scalar); }};
  if (method == "naf") return {.digits = [](Bytes scalar) { return wnaf(scalar, 2); }};
  if (method == "wnaf") return {.digits = [=](Bytes scalar) { return wnaf(scalar, window); }, .window = window};
  if (method == "wmof") return {.digits = [=](Bytes scalar) { return wmof(scalar, window); }, .window = window};
  if (method == "mof") return {.digits = [](Bytes scalar) { return MofView(scalar); }, .right_to_left = true};
  if (method == "mof-right-to-left") return {.digits = mof_right_to_left, .right_to_left = true};
  if (method == "mof-left-to-right") return {.digits = mof_left_to_right};
  throw std::logic_error("unknown method");
}

ScalarMethod add_subtract(const Group& group, Recoding recoding) {
  return [&group, recoding](Bytes scalars, std::span<Point> points) {
    for (size_t i = 0; i < points.size(); ++i) {
      const auto multiply = [&](const auto& digits) {
        return recoding.right_to_left ? multiply_right_to_left(group, digits, recoding.window, points[i])
                                      : multiply_left_to_right(group, digits, recoding.window, points[i]);
      };
      points[i] = std::visit(multiply, recoding.digits(scalar_of(scalars, points, i)));
    }
  };
}

}  // namespace pkbench
