// Reading the one request. Whatever is wrong with it ends in a BadRequest that names the field.
#pragma once

#include <nlohmann/json.hpp>

#include "algorithms/benchmark.hpp"
#include "support/integers.hpp"

namespace pkbench {

using Json = nlohmann::json;

// A value of the request, with its name for error messages. Null and absent are the same.
class Input {
 public:
  Input(const Json& json, std::string name) : json_(json), name_(std::move(name)) {}

  bool given() const { return !json_.is_null(); }
  Input operator[](const std::string& field) const;
  std::vector<std::string> fields() const;
  void allow_only(const std::vector<std::string>& allowed) const;
  std::vector<Input> elements() const;

  std::string text() const;
  int64_t number(int64_t min, int64_t max) const;
  bool flag() const;
  Value value() const;
  mpz_class hex_integer() const;
  Buffer hex_bytes() const;

  [[noreturn]] void refuse(const std::string& reason) const;

 private:
  const Json& json_;
  std::string name_;
};

Json parse_request(const std::string& text);

const Benchmark& read_benchmark(const Input& request);
Registry read_plugins(const Input& request);

// The case that a request names, checked against the catalogue.
struct RequestedCase {
  // Refuses fields other than `command`, `plugins`, the case's and `other_fields`.
  RequestedCase(const Input& request, std::vector<std::string> other_fields);

  Trial on(Team& team) { return {algorithm, chosen, registry, team}; }

  const Benchmark& benchmark;
  Registry registry;
  Algorithm algorithm;
  Case chosen;
};

uint64_t read_seed(const Input& seed);
Key read_key(const Input& key);

}  // namespace pkbench
