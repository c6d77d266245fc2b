// Runs a test suite on several forms of the kernels, but not on one that this CPU lacks.
#pragma once

#include <gtest/gtest.h>

#include "batch/forms.hpp"

namespace pkbench::batch {

struct EachForm : testing::TestWithParam<std::string> {
  void SetUp() override {
    if (!runnable_form(GetParam())) GTEST_SKIP() << "this CPU lacks the form's instructions";
  }

  static const Form& form() { return *runnable_form(GetParam()); }
  static std::string name(const testing::TestParamInfo<std::string>& info) { return info.param; }

  gmp_randclass random{gmp_randinit_default};
};

#define ON_FORMS(suite, ...) INSTANTIATE_TEST_SUITE_P(Forms, suite, testing::Values(__VA_ARGS__), suite::name)

}  // namespace pkbench::batch
