#pragma once

#include <stdexcept>
#include <string>

namespace pkbench {

// The caller's mistake; the message names the field and what is allowed. The binary exits 2.
struct BadRequest : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A valid input that this implementation cannot take. Known-answer verification skips it.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// An implementation's output failed a check.
struct WrongOutput : std::runtime_error {
  explicit WrongOutput(const std::string& what) : std::runtime_error("wrong output: " + what) {}
};

// A plug-in's own report that it failed.
struct LibraryError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace pkbench
