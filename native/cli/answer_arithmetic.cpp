// The questions of `ec-multiply` and `rsa`, which are about numbers and not about a scheme's operations.
#include "algorithms/ec_multiply/workload.hpp"
#include "algorithms/shared/rsa_keys.hpp"
#include "cli/answer.hpp"
#include "cli/events.hpp"
#include "curve/curve.hpp"
#include "schemes/oaep.hpp"
#include "support/errors.hpp"

namespace pkbench {
namespace {

Buffer read_base(const Curve& curve, const Input& question) {
  question.allow_only({"scalar", "x", "y"});
  const mpz_class x = question["x"].hex_integer(), y = question["y"].hex_integer();
  if (x >= curve.p || y >= curve.p || y * y % curve.p != curve.y_squared(x)) throw_off_curve();
  return curve.point(x, y);
}

std::optional<Oaep> read_padding(const Input& question) {
  if (!question["hash"].given()) return std::nullopt;
  const std::string hash = question["hash"].text();
  if (hash.find_first_not_of("sha0123456789-") != std::string::npos) throw Unsupported("OAEP takes a SHA hash");
  return Oaep(hash.c_str());
}

// The number that goes into the primitive.
Buffer read_operand(const RsaKey& key, const Input& question, const std::string& direction) {
  question.allow_only({direction, "hash", "seed"});
  std::optional<Oaep> oaep = read_padding(question);
  Buffer number(key.bytes());
  if (oaep && direction == "encrypt") {
    oaep->encode(question[direction].hex_bytes(), question["seed"].hex_bytes(), number);
  } else {
    const mpz_class value = question[direction].hex_integer();
    if (value >= key.n) question[direction].refuse("must be below the modulus");
    write_integer(value, number);
  }
  return number;
}

Json reply_with(MutableBytes number, const Input& question) {
  std::optional<Oaep> oaep = read_padding(question);
  if (!oaep || question["encrypt"].given()) return to_hex(number);
  const std::optional<Bytes> message = oaep->decode(number);
  return message ? Json(to_hex(*message)) : Json(false);
}

}  // namespace

void answer_products(const Trial& trial, const Questions& questions, Json& answers) {
  const Curve& curve = curve_named(trial.chosen.text("curve"));
  const bool fixed = trial.chosen.text("base") == "fixed";
  // Questions that can share an engine: the same length of scalar, and the same base if that is fixed.
  std::map<std::pair<size_t, Buffer>, Indexes> batches;
  for (size_t i = 0; i < questions.size(); ++i) {
    const size_t scalar_bytes = std::max(curve.scalar_bytes(), byte_length(questions[i]["scalar"].hex_integer()));
    batches[{scalar_bytes, fixed ? read_base(curve, questions[i]) : Buffer()}].push_back(i);
  }
  for (const auto& [shared, batch] : batches) {
    ask_together(batch, answers, [&, &shared = shared](const Indexes& indexes) {
      Buffer scalars, bases, products(indexes.size() * curve.point_bytes());
      for (const size_t i : indexes) {
        append(scalars, to_bytes(questions[i]["scalar"].hex_integer(), shared.first));
        if (!fixed) append(bases, read_base(curve, questions[i]));
      }
      const auto engine = make_multiply_engine(trial, shared.second);
      engine->run("multiply", {indexes.size(), {scalars, bases}, {products}});
      const size_t computed = engine->info().x_only ? curve.field_bytes() : curve.point_bytes();
      std::vector<Json> replies;
      for (size_t i = 0; i < indexes.size(); ++i) {
        replies.push_back(to_hex(slice(products, curve.point_bytes(), i).first(computed)));
      }
      return replies;
    });
  }
}

void answer_rsa(const Trial& trial, const RsaKey& key, const Questions& questions, Json& answers) {
  std::map<std::string, Indexes> batches;
  for (size_t i = 0; i < questions.size(); ++i) {
    batches[questions[i]["encrypt"].given() ? "encrypt" : "decrypt"].push_back(i);
  }
  for (const auto& [direction, batch] : batches) {
    ask_together(batch, answers, [&, &direction = direction](const Indexes& indexes) {
      Buffer in, out(indexes.size() * key.bytes());
      for (const size_t i : indexes) append(in, read_operand(key, questions[i], direction));
      trial.make_engine()->load(key.parts())->run(direction, {indexes.size(), {in}, {out}});
      std::vector<Json> replies;
      for (size_t i = 0; i < indexes.size(); ++i) {
        replies.push_back(reply_with(slice(out, key.bytes(), i), questions[indexes[i]]));
      }
      return replies;
    });
  }
}

}  // namespace pkbench
