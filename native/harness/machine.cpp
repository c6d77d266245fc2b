#include "harness/machine.hpp"

#include <openssl/crypto.h>
#include <unistd.h>

#include <fstream>
#include <mutex>
#include <set>

#include "curve/curve.hpp"
#include "field/field.hpp"
#include "harness/clock.hpp"
#include "parallel/world.hpp"

namespace pkbench {

std::string host_name() {
  char name[256] = {};
  gethostname(name, sizeof name - 1);
  return name;
}

size_t memory_bytes() { return size_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE); }

// Not getrusage, whose figure starts from that of the process that was forked to run this one.
size_t peak_memory_bytes() {
  std::ifstream status("/proc/self/status");
  size_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) return kibibytes << 10;
  }
  throw std::runtime_error("cannot read the peak memory from /proc/self/status");
}

std::map<std::string, std::string> library_versions() {
  std::map<std::string, std::string> versions = {{"gmp", gmp_version},
                                                 {"openssl", OpenSSL_version(OPENSSL_VERSION_STRING)}};
  if (!mpi_version().empty()) versions["mpi"] = mpi_version();
  return versions;
}

std::vector<std::string> cpu_extensions() {
  std::vector<std::string> names;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("bmi2")) names.push_back("bmi2");
  if (__builtin_cpu_supports("adx")) names.push_back("adx");
  if (__builtin_cpu_supports("avx2")) names.push_back("avx2");
  if (__builtin_cpu_supports("avx512f")) names.push_back("avx512f");
  if (__builtin_cpu_supports("avx512ifma")) names.push_back("avx512ifma");
#endif
  return names;
}

double reference_ns() {
  constexpr int kTries = 20, kProducts = 2000;
  const Curve& curve = curve_named("P-256");
  const auto field = gmp_field(curve.p);
  const AnyField::Element factor = to_limbs<kMaxLimbs>(curve.gx);
  AnyField::Element product = factor;
  int64_t best = INT64_MAX;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const int64_t start = wall_ns();
    for (int i = 0; i < kProducts; ++i) product = field->mul(product, factor);
    best = std::min(best, wall_ns() - start);
  }
  return double(best) / kProducts;
}

ObservedThreads observe_threads(Team& team) {
  std::mutex mutex;
  std::set<pid_t> threads;
  std::set<int> cpus;
  team.run(team.size(), [&](int) {
    const std::vector<int> mine = allowed_cpus();
    const std::lock_guard lock(mutex);
    threads.insert(gettid());
    cpus.insert(mine.begin(), mine.end());
  });
  return {threads.size(), {cpus.begin(), cpus.end()}};
}

}  // namespace pkbench
