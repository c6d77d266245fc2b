// Runs the caller's own inputs through an implementation, for known-answer tests. The caller compares.
#include "cli/answer.hpp"

#include "algorithms/shared/rsa_keys.hpp"
#include "algorithms/shared/scheme.hpp"
#include "cli/commands.hpp"
#include "cli/events.hpp"
#include "harness/harness.hpp"

namespace pkbench {
namespace {

const std::vector<std::string> kHashes = {"SHA-1",       "SHA-224",  "SHA-256",  "SHA-384",  "SHA-512", "SHA-512/224",
                                          "SHA-512/256", "SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512"};

// What the questions of one batch have in common.
struct Call {
  std::string operation, hash;
  Key key;
  std::vector<size_t> input_sizes;

  bool operator<(const Call& other) const {
    return std::tie(operation, hash, key, input_sizes) <
           std::tie(other.operation, other.hash, other.key, other.input_sizes);
  }
};

Call read_call(const Scheme& scheme, const Input& question) {
  question.allow_only({"operation", "key", "inputs", "hash"});
  Call call{question["operation"].text(), question["hash"].given() ? question["hash"].text() : "", {}, {}};
  if (!scheme.operations.contains(call.operation)) question["operation"].refuse("is not one of this algorithm's");
  const Shape& shape = scheme.operations.at(call.operation);
  if (shape.key != KeyNeeded::none) call.key = scheme.key_parts(read_key(question["key"]), shape.key);
  for (const Input& input : question["inputs"].elements()) call.input_sizes.push_back(input.hex_bytes().size());
  const auto fits = [](size_t size, size_t wanted) { return size == wanted || wanted == Shape::kAnySize; };
  if (!std::ranges::equal(call.input_sizes, shape.inputs, fits)) {
    question["inputs"].refuse("must have the number and sizes that " + call.operation + " takes");
  }
  return call;
}

std::vector<Json> ask_engine(const Engine& engine, const Call& call, const Shape& shape, const Questions& questions,
                             const Indexes& indexes) {
  Batch sized;
  sized.count = indexes.size();
  Buffer inputs[std::size(sized.in)];
  for (size_t array = 0; array < call.input_sizes.size(); ++array) {
    for (const size_t i : indexes) append(inputs[array], questions[i]["inputs"].elements()[array].hex_bytes());
    inputs[array].reserve(1);  // So that even an empty message has an address.
    sized.in[array] = {inputs[array].data(), call.input_sizes[array]};
  }
  for (size_t array = 0; array < shape.outputs.size(); ++array) sized.out[array].size = shape.outputs[array];

  const SpareBatch batch(sized);
  try {
    if (shape.key == KeyNeeded::none) {
      engine.run(call.operation, batch);
    } else {
      engine.load(call.key)->run(call.operation, batch);
    }
  } catch (const BadRequest& refusal) {
    throw LibraryError(refusal.what());  // The request was well formed; our own engine refuses its values.
  }
  std::vector<Json> replies;
  for (size_t i = 0; i < batch.count; ++i) replies.push_back(to_hex(batch.outputs_of(i)));
  return replies;
}

void answer_operations(const Trial& trial, const Scheme& scheme, const Questions& questions, Json& answers) {
  std::map<Call, Indexes> batches;
  for (size_t i = 0; i < questions.size(); ++i) batches[read_call(scheme, questions[i])].push_back(i);

  std::map<std::string, std::unique_ptr<Engine>> by_hash;
  const auto engine_for = [&](const std::string& hash) -> const Engine& {
    Settings settings = scheme.settings;
    if (!hash.empty()) {
      if (!settings.contains("hash") || std::ranges::count(kHashes, hash) == 0) throw Unsupported("no such hash here");
      settings["hash"] = to_bytes(hash);
    }
    if (!by_hash[hash]) by_hash[hash] = trial.make_engine(settings);
    return *by_hash[hash];
  };
  for (const auto& [call, batch] : batches) {
    ask_together(batch, answers, [&, &call = call](const Indexes& indexes) {
      return ask_engine(engine_for(call.hash), call, scheme.operations.at(call.operation), questions, indexes);
    });
  }
}

}  // namespace

void ask_together(const Indexes& batch, Json& answers, const std::function<std::vector<Json>(const Indexes&)>& ask) {
  try {
    const std::vector<Json> replies = ask(batch);
    for (size_t i = 0; i < batch.size(); ++i) answers[batch[i]] = replies[i];
    return;
  } catch (const Unsupported&) {
  } catch (const LibraryError&) {
    if (batch.size() == 1) answers[batch[0]] = false;
  }
  if (batch.size() == 1) return;
  for (const size_t index : batch) ask_together({index}, answers, ask);
}

void answer_command(const Input& request) {
  RequestedCase requested(request, {"key", "questions"});
  const auto team = make_team(requested.chosen, Placement({}, requested.chosen.number("threads")));
  const Trial trial = requested.on(*team);
  const Questions questions = request["questions"].elements();
  Json answers = Json::array_t(questions.size());
  if (requested.benchmark.scheme_of) {
    answer_operations(trial, requested.benchmark.scheme_of(trial.chosen), questions, answers);
  } else if (trial.algorithm.name == "rsa") {
    answer_rsa(trial, to_rsa_key(read_key(request["key"])), questions, answers);
  } else if (trial.algorithm.name == "ec-multiply") {
    answer_products(trial, questions, answers);
  } else {
    request["algorithm"].refuse(trial.algorithm.name + " takes no questions");
  }
  emit("answers", {{"answers", answers}});
}

}  // namespace pkbench
