// The batch kernels as engines. `tuned` and the automatic method of `portable` differ only in whether they may use
// vector lanes.
#pragma once

#include "batch/forms.hpp"
#include "engine/engine.hpp"

namespace pkbench::batch {

// Makes an engine that runs on this form's lanes, or on words if `lanes` is null.
using Factory = std::unique_ptr<Engine>(const EngineSetup& setup, const Form* lanes);

Factory make_multiply, make_elgamal, make_ecdsa, make_ecdh, make_rsa, make_rsa_pss;

}  // namespace pkbench::batch
