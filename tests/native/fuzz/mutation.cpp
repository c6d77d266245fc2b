#include "cli/request.hpp"
#include "fuzz.hpp"
#include "support/errors.hpp"

namespace pkbench {
namespace {

void collect(Json& json, std::vector<Json*>& values) {
  values.push_back(&json);
  if (!json.is_structured()) return;
  for (Json& child : json) collect(child, values);
}

Json& any_value(Json& json, std::mt19937& random) {
  std::vector<Json*> values;
  collect(json, values);
  return *values[random() % values.size()];
}

Json edge_value(std::mt19937& random) {
  static const Json edges = Json::parse(R"([null, true, 0, 1, 2, 3, -1, 0.5, 255, 256, 2147483648, 9007199254740992,
      9223372036854775808, 18446744073709551615, "", "0", "1", "00", "\u0000", [], {}, [[]], [0, 0], [{}]])");
  return random() % 4 ? edges[random() % edges.size()] : Json(std::string(1 + random() % 300, "0f1"[random() % 3]));
}

}  // namespace

std::string mutated(const std::string& text, const std::string& donor, std::mt19937& random) try {
  Json request = parse_request(text), other = parse_request(donor);
  if (random() % 2 && request.is_object() && other.is_object() && !other.empty()) {
    const auto field = std::next(other.begin(), random() % other.size());
    request.merge_patch({{field.key(), *field}});
  } else {
    any_value(request, random) = random() % 2 ? edge_value(random) : any_value(other, random);
  }
  return request.dump();
} catch (const BadRequest&) {
  return text;
}

}  // namespace pkbench
