#include "harness/harness.hpp"

#include <gtest/gtest.h>

#include "algorithms/benchmark.hpp"
#include "harness/arrays.hpp"
#include "harness/digest.hpp"
#include "harness/latency.hpp"
#include "parallel/guided_queue.hpp"

namespace pkbench {
namespace {

using Given = std::map<std::string, Value>;

const Benchmark& benchmark_named(std::string_view name) {
  return *std::ranges::find(benchmarks(), name, &Benchmark::name);
}

TEST(Range, SharesCoverItOnceAndEvenly) {
  for (const size_t items : {0, 1, 7, 1000}) {
    for (const size_t parts : {1, 2, 3, 7, 1001}) {
      size_t next = 5;
      for (size_t part = 0; part < parts; ++part) {
        const Range share = Range{5, 5 + items}.share(part, parts);
        ASSERT_EQ(share.begin, next);
        ASSERT_LE(share.size() - items / parts, 1);
        next = share.end;
      }
      EXPECT_EQ(next, 5 + items);
    }
  }
}

TEST(GuidedQueue, HandsOutEveryItemOnceInWholeBatches) {
  for (const size_t items : {0, 1, 7, 300, 5000}) {
    for (const size_t batch : {1, 8, 256}) {
      GuidedQueue queue({5, 5 + items}, 3, batch);
      size_t next = 5, runs = 0;
      for (Range run; (run = queue.take()).size() > 0; next = run.end, ++runs) {
        ASSERT_EQ(run.begin, next);
        EXPECT_TRUE(items < 3 * batch || run.end == 5 + items || run.size() % batch == 0);
      }
      EXPECT_EQ(next, 5 + items);
      EXPECT_GE(runs, std::min<size_t>(items, 3));
    }
  }
}

TEST(LatencyPass, HasA99thPercentileOnlyOfAHundredOperations) {
  Buffer output(10, 7);
  const Batch timed(10, {}, {output});
  size_t calls = 0;
  const Phase phase{"any", {}, {}, [&](Range, const Batch& batch, int) { ++calls, batch.output(0)[0] = 7; }};
  const auto team = serial_team();
  EXPECT_TRUE(LatencyPass(timed, 10 * 1e6, 1, 1).measure(phase, *team).contains("latency_p99_ns"));
  EXPECT_EQ(std::exchange(calls, 0), 1 + 100);
  const Metrics slow = LatencyPass(timed, 10 * 1e9, 1, 1).measure(phase, *team);
  EXPECT_TRUE(slow.contains("latency_p50_ns") && !slow.contains("latency_p99_ns"));
  EXPECT_EQ(calls, 1 + 5);
}

TEST(Placement, PinsOnlyWhenEachWorkerCanHaveItsOwnCpu) {
  EXPECT_EQ(Placement({4, 5, 1500, 7}, 2, 1, 2).cpus_of(0).members(), std::vector({1500}));
  EXPECT_EQ(Placement({4, 8191, 9}, 2, 1, 2).cpus_of(0).members(), std::vector({4, 9, 8191}));
}

TEST(Catalogue, ReadsKeyBitsAndImpliedImplementations) {
  Registry registry;
  const Algorithm algorithm = benchmark_named("ec-multiply").algorithm(registry.all());
  EXPECT_EQ(make_case(algorithm, {{"key_bits", 256}}).text("curve"), "P-256");
  EXPECT_EQ(make_case(algorithm, {{"curve", "secp256k1"}, {"key_bits", 256}}).text("curve"), "secp256k1");
  EXPECT_EQ(make_case(algorithm, {{"method", "naf"}}).text("implementation"), "portable");
  EXPECT_THROW(make_case(algorithm, {{"curve", "P-256"}, {"key_bits", 64}}), BadRequest);
}

TEST(Harness, TimesTheRepetitionsAskedForAfterOneWarmUp) {
  const Case chosen{{{"split", "message"}}};
  World world;
  const auto team = serial_team();
  int passes = 0;
  // Only the warm-up writes, so none of that may be left for the checks.
  const Kernel kernel = [&](Range, const Batch& batch, int) { batch.output(0)[0] |= passes++ == 0; };
  Buffer input(3), output(3);
  EXPECT_EQ(Harness(world, *team, chosen).time_kernel(kernel, 3, {3, {input}, {output}}, 4).repetitions, 4);
  EXPECT_EQ(passes, 5);
  EXPECT_EQ(output, Buffer(3));
}

// Runs a whole case as the binary does, and returns each phase's digest.
std::vector<Buffer> digests_of(const Benchmark& benchmark, Given given, const Given& more) {
  given.insert(more.begin(), more.end());
  given.insert({"implementation", "portable"});
  Registry registry;
  const Algorithm algorithm = benchmark.algorithm(registry.all());
  const Case chosen = make_case(algorithm, given);
  World world;
  const auto team = make_team(chosen, Placement({}, chosen.number("threads")));
  const Trial trial{algorithm, chosen, registry, *team};
  const Key key = benchmark.make_key(trial, 3);
  const auto workload = benchmark.make_workload({trial, 3, key, world});
  EXPECT_TRUE(workload->generate_key(3) == key);

  Arrays arrays(workload->phases(), workload->items());
  workload->write_message(arrays[kMessage]);
  std::vector<Buffer> digests;
  for (const Phase& phase : workload->phases()) {
    const Batch batch = arrays.batch_of(phase);
    Harness(world, *team, chosen).time_kernel(phase.kernel, workload->items(), batch, 1);
    digests.push_back(digest_of(phase, batch));
    EXPECT_TRUE(phase.name != "decrypt" || std::ranges::equal(batch.output(0), arrays[kMessage]));
  }
  return digests;
}

void expect_one_output(const Benchmark& benchmark, const Given& shared, const std::vector<Given>& ways) {
  const auto expected = digests_of(benchmark, shared, {{"implementation", "textbook"}});
  for (const Given& way : ways) EXPECT_EQ(digests_of(benchmark, shared, way), expected);
}

TEST(Workloads, ElGamalGivesOneOutput) {
  for (const char* cipher : {"elgamal", "shared-point"}) {
    for (const char* encoding : {"char", "block"}) {
      expect_one_output(benchmark_named("ec-elgamal"),
                        {{"curve", "toy-32"}, {"message_length", 67}, {"cipher", cipher}, {"encoding", encoding}},
                        {{{"threads", 3}}, {{"threads", 2}, {"split", "pipeline"}, {"method", "wmof"}}});
    }
  }
}

TEST(Workloads, RsaGivesOneOutput) {
  for (const char* encoding : {"char", "block"}) {
    expect_one_output(benchmark_named("rsa"), {{"key_bits", 537}, {"message_length", 131}, {"encoding", encoding}},
                      {{{"threads", 3}, {"crt", false}},
                       {{"threads", 2}, {"split", "crt"}},
                       {{"threads", 3}, {"split", "exponent"}}});
  }
}

TEST(Workloads, MultiplicationAndItsStepsGiveOneOutput) {
  const Benchmark& benchmark = benchmark_named("ec-multiply");
  expect_one_output(benchmark, {{"curve", "toy-64"}, {"message_length", 5}, {"base", "fixed"}}, {{{"threads", 7}}});
  for (const char* operation : {"multiply", "point-double", "point-add", "field-multiply", "field-invert"}) {
    expect_one_output(benchmark, {{"curve", "Curve25519"}, {"message_length", 3}, {"operation", operation}},
                      {{{"threads", 2}, {"multiplier", "karatsuba"}}});
  }
}

}  // namespace
}  // namespace pkbench
