// The list for these tests: the papers' engines under each of our names. The batch kernels and the plug-ins have tests
// of their own, and would take minutes to compile with sanitisers.
#include "catalogue/implementation.hpp"
#include "papers/engines.hpp"

namespace pkbench {

const std::vector<Implementation>& own_implementations() {
  const auto named = [](const char* name, bool takes_methods, EngineFactory* rsa) -> Implementation {
    return {name,
            "",
            "",
            "",
            takes_methods,
            {{"ec-multiply", {papers_multiply}}, {"ec-elgamal", {papers_elgamal}}, {"rsa", {rsa}}}};
  };
  static const std::vector<Implementation> all = {named("tuned", false, textbook_rsa),
                                                  named("textbook", true, textbook_rsa),
                                                  named("portable", true, textbook_rsa)};
  return all;
}

}  // namespace pkbench
