#include "cli/request.hpp"

#include "cli/serve.hpp"
#include "support/errors.hpp"

namespace pkbench {
namespace {

constexpr size_t kMaxHexDigits = 16384, kMaxNameLength = 100;
constexpr int kMaxDepth = 8;
constexpr uint64_t kDefaultSeed = 1;

const std::vector<std::string> kTopLevelAxes = {"implementation", "curve",     "key_bits",
                                                "message_length", "processes", "threads"};

std::string hex_digits(const Input& input) {
  const std::string digits = input.text();
  if (digits.size() > kMaxHexDigits || digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    input.refuse("must be at most " + std::to_string(kMaxHexDigits) + " lowercase hex digits");
  }
  return digits;
}

// Whether the text nests more than kMaxDepth levels. The parser's own hook for this takes quadratic time on a long list
// of objects.
bool is_too_deep(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size() && depth <= kMaxDepth; ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    }
  }
  return depth > kMaxDepth;
}

}  // namespace

void Input::refuse(const std::string& reason) const {
  throw BadRequest((name_.empty() ? "request" : name_) + ": " + reason);
}

Input Input::operator[](const std::string& field) const {
  static const Json absent;
  if (given() && !json_.is_object()) refuse("must be an object");
  return {json_.contains(field) ? json_[field] : absent, name_.empty() ? field : name_ + "." + field};
}

std::vector<std::string> Input::fields() const {
  if (given() && !json_.is_object()) refuse("must be an object");
  std::vector<std::string> names;
  for (const auto& entry : json_.items()) {
    if (entry.key().size() > kMaxNameLength) refuse("has a field whose name is too long");
    names.push_back(entry.key());
  }
  return names;
}

void Input::allow_only(const std::vector<std::string>& allowed) const {
  for (const std::string& field : fields()) {
    if (std::ranges::count(allowed, field) == 0) (*this)[field].refuse("is not one of " + Json(allowed).dump());
  }
}

std::vector<Input> Input::elements() const {
  if (given() && !json_.is_array()) refuse("must be a list");
  std::vector<Input> inputs;
  for (const Json& element : json_) inputs.emplace_back(element, name_);
  return inputs;
}

std::string Input::text() const {
  if (!json_.is_string()) refuse("must be a string");
  return json_;
}

int64_t Input::number(int64_t min, int64_t max) const {
  if (!json_.is_number_unsigned() || json_.get<uint64_t>() < uint64_t(min) || json_.get<uint64_t>() > uint64_t(max)) {
    refuse("must be a whole number from " + std::to_string(min) + " to " + std::to_string(max));
  }
  return json_;
}

bool Input::flag() const {
  if (!json_.is_boolean()) refuse("must be true or false");
  return json_;
}

Value Input::value() const {
  if (json_.is_boolean()) return json_.get<bool>();
  if (json_.is_number_integer()) return json_.get<int64_t>();
  if (!json_.is_string()) refuse("must be one string, whole number or boolean");
  return text();
}

mpz_class Input::hex_integer() const {
  const std::string digits = hex_digits(*this);
  if (digits.empty()) refuse("must not be empty");
  return mpz_class(digits, 16);
}

Buffer Input::hex_bytes() const {
  const std::string digits = hex_digits(*this);
  if (digits.size() % 2 != 0) refuse("must have an even number of digits");
  return digits.empty() ? Buffer() : to_bytes(hex_integer(), digits.size() / 2);
}

Json parse_request(const std::string& text) {
  if (text.size() > kMaxRequestBytes) throw BadRequest("request: must be at most 16 MiB");
  if (is_too_deep(text)) throw BadRequest("request: is nested too deeply");
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw BadRequest("request: is not JSON: " + std::string(error.what()).substr(0, 200));
  }
}

const Benchmark& read_benchmark(const Input& request) {
  Json names;
  for (const Benchmark& benchmark : benchmarks()) {
    if (benchmark.name == request["algorithm"].text()) return benchmark;
    names.push_back(benchmark.name);
  }
  request["algorithm"].refuse("must be one of " + names.dump());
}

Registry read_plugins(const Input& request) {
  std::map<std::string, std::string> paths;
  for (const std::string& name : request["plugins"].fields()) paths[name] = request["plugins"][name].text();
  return Registry(paths);
}

RequestedCase::RequestedCase(const Input& request, std::vector<std::string> other_fields)
    : benchmark(read_benchmark(request)), registry(read_plugins(request)) {
  other_fields.insert(other_fields.end(), {"command", "algorithm", "options", "plugins"});
  other_fields.insert(other_fields.end(), kTopLevelAxes.begin(), kTopLevelAxes.end());
  request.allow_only(other_fields);

  std::map<std::string, Value> given;
  for (const std::string& axis : kTopLevelAxes) {
    if (request[axis].given()) given[axis] = request[axis].value();
  }
  for (const std::string& axis : request["options"].fields()) {
    const Input option = request["options"][axis];
    if (std::ranges::count(kTopLevelAxes, axis) > 0) option.refuse("belongs beside options, not in them");
    if (option.given()) given[axis] = option.value();
  }
  // Of the plug-ins, only the case's own is loaded.
  std::vector<const Implementation*> usable;
  for (const Implementation& own : own_implementations()) usable.push_back(&own);
  const Input named = request["implementation"];
  const Implementation& wanted = registry.named(named.given() ? named.text() : default_implementation(benchmark.name));
  if (std::ranges::count(usable, &wanted) == 0) usable.push_back(&wanted);
  algorithm = benchmark.algorithm(usable);
  chosen = make_case(algorithm, given);
}

uint64_t read_seed(const Input& seed) { return seed.given() ? seed.number(0, (int64_t{1} << 53) - 1) : kDefaultSeed; }

Key read_key(const Input& key) {
  Key parts;
  for (const std::string& name : key.fields()) {
    parts[name] = to_bytes(key[name].hex_integer(), (key[name].text().size() + 1) / 2);
  }
  return parts;
}

}  // namespace pkbench
