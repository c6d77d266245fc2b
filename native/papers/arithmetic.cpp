#include "papers/arithmetic.hpp"

#include "field/multipliers.hpp"
#include "papers/engines.hpp"

namespace pkbench {
namespace {

std::unique_ptr<AnyField> make_field(const mpz_class& p, std::string_view multiplier, Team* team) {
  if (multiplier == "gmp") return gmp_field(p);
  if (multiplier == "schoolbook") return schoolbook_field(p);
  return multiplier == "karatsuba" ? karatsuba_field(p, team) : montgomery_field(p);
}

}  // namespace

Arithmetic::Arithmetic(const Curve& curve, const EngineSetup& setup) {
  const Case& chosen = setup.chosen;
  const auto resolve = [&](const std::string& axis, const char* for_textbook, const char* for_others) -> std::string {
    if (chosen.text(axis) != "auto") return chosen.text(axis);
    return chosen.text("implementation") == "textbook" ? for_textbook : for_others;
  };
  const auto team_for = [&](std::string_view split) { return chosen.text("split") == split ? &setup.team : nullptr; };
  multiplier = resolve("multiplier", "gmp", "montgomery");
  coordinates = resolve("coordinates", "affine", "jacobian");
  method = resolve("method", "binary", "wnaf");

  field = make_field(curve.p, multiplier, team_for("karatsuba"));
  // A case that names its multiplier or coordinates compares them with others, so all those are built alike.
  const bool own_choice = chosen.text("multiplier") == "auto" && chosen.text("coordinates") == "auto";
  group = own_choice && multiplier == "montgomery" ? fixed_width_group(curve, *field)
                                                   : make_group(curve, *field, coordinates, team_for("field-levels"));
  if (method == "ladder") {
    multiply = montgomery_ladder(*group, team_for("ladder"));
  } else {
    const Recoding recoding = recoding_of(method, chosen.number("window"));
    multiply = team_for("pipeline") ? pipeline(*group, recoding, setup.team) : add_subtract(*group, recoding);
  }
}

bool leaves_all_to_auto(const Case& chosen) {
  if (chosen.values.contains("cipher") && chosen.text("cipher") != "elgamal") return false;
  return chosen.text("method") == "auto" && chosen.text("coordinates") == "auto" && chosen.text("multiplier") == "auto";
}

}  // namespace pkbench
