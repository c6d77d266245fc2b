// The short form for every test run, which needs no Clang: the quick requests of a folder, and seeded mutations of
// them.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <vector>

#include "fuzz.hpp"

int main(int, char** argv) {
  constexpr size_t kMutations = 400;
  std::vector<std::string> requests;
  for (const auto& file : std::filesystem::directory_iterator(argv[1])) {
    std::getline(std::ifstream(file.path()), requests.emplace_back());
  }
  // Unoptimised, a real curve or a split within one operation takes seconds.
  std::erase_if(requests, [](const std::string& text) {
    const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
    const bool is_built = has("\"rsa\"") || has("\"ec-") || has("describe");  // The others need kernels or plug-ins.
    return !is_built || (has("\"curve\"") && !has("toy-32")) || has("\"split\"") || has("\"kernel\"");
  });
  std::ranges::sort(requests);
  std::mt19937 random(1);
  const size_t seeds = requests.size();
  for (size_t i = 0; i < kMutations; ++i) {
    requests.push_back(pkbench::mutated(requests[i % seeds], requests[random() % seeds], random));
  }
  size_t answered = 0;
  for (const std::string& request : requests) {
    // A sanitiser's report does not say which request it was.
    std::ofstream("last-request.json") << request;
    answered += pkbench::is_answered(request);
  }
  std::cerr << answered << " of " << requests.size() << " requests were answered, and the others refused\n";
  return answered > seeds && answered < requests.size() ? 0 : 1;
}
