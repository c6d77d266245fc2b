#include "portable/portable.hpp"

#include "field/montgomery_field.hpp"
#include "portable/elgamal.hpp"
#include "portable/multiply.hpp"

namespace pkbench {
namespace {

template <template <class> class Kind, class Interface, class Setup>
std::unique_ptr<Interface> for_width_of_curve(const Setup& setup) {
  return with_limb_count(setup.curve.bits(), [&](auto limbs) -> std::unique_ptr<Interface> {
    return std::make_unique<Kind<MontgomeryField<limbs>>>(setup, "montgomery-" + std::to_string(limbs) + "x64");
  });
}

}  // namespace

std::unique_ptr<MultiplyEngine> portable_multiply(const MultiplySetup& setup) {
  return for_width_of_curve<PortableMultiply, MultiplyEngine>(setup);
}

std::unique_ptr<ElGamalEngine> portable_elgamal(const ElGamalSetup& setup) {
  return for_width_of_curve<PortableElGamal, ElGamalEngine>(setup);
}

}  // namespace pkbench
