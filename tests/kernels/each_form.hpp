// Runs a test suite on several forms of the kernels, but not on one that this CPU lacks.
#pragma once

#include <gtest/gtest.h>

#include "batch/forms.hpp"

namespace pkbench::batch {

struct EachForm : testing::TestWithParam<Form> {
  void SetUp() override {
    if (!cpu_runs(GetParam())) GTEST_SKIP() << "this CPU lacks the form's instructions";
  }

  static std::string name(const testing::TestParamInfo<Form>& info) {
    return std::array{"words", "adx", "ifma", "plain"}[static_cast<int>(info.param)];
  }

  gmp_randclass random{gmp_randinit_default};
};

#define ON_FORMS(suite, ...) INSTANTIATE_TEST_SUITE_P(Forms, suite, testing::Values(__VA_ARGS__), suite::name)

}  // namespace pkbench::batch
