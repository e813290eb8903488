#include <doctest/doctest.h>

#include <string>

#include "models/cluster_params.hpp"
#include "models/mpi/collectives/algorithms.hpp"
#include "platforms/platform.hpp"

namespace weft {
namespace {

using enum Collective;

CollectiveRules rules_of(const std::string& collectives) {
  const std::string text =
      "format: 1\nnodes: {count: 2}\nnetwork: {transport: infiniband, link: ddr-4x}\n"
      "mpi:\n  collectives: " +
      collectives + "\n";
  return Platform::load(Yaml::parse(text, "cluster.yaml")).params().collectives;
}

std::string refusal(const std::string& collectives) {
  try {
    rules_of(collectives);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string chosen(const CollectiveRules& rules, Collective kind, Bytes size, int ranks) {
  return name_of(rules.choose(kind, size, ranks).algorithm);
}

/// The algorithm changes from `below` to `from` at exactly `size`.
struct Threshold {
  Collective kind;
  int ranks;
  Bytes size;
  std::string below;
  std::string from;
};

void check_thresholds(const std::string& set, const std::vector<Threshold>& thresholds) {
  const CollectiveRules rules = rules_of(set);
  for (const Threshold& threshold : thresholds) {
    const auto at = [&](Bytes size) {
      return chosen(rules, threshold.kind, size, threshold.ranks);
    };
    INFO(std::string(name_of(threshold.kind)), " on ", threshold.ranks, " ranks at ",
         threshold.size.count());
    CHECK(at(threshold.size - 1_B) == threshold.below);
    CHECK(at(threshold.size) == threshold.from);
    CHECK(at(threshold.size + 1_B) == threshold.from);
  }
}

TEST_CASE("MPICH's thresholds") {
  check_thresholds("mpich-3",
                   {
                       {bcast, 8, 12288_B, "binomial", "scatter-doubling"},
                       {bcast, 9, 12288_B, "binomial", "scatter-ring"},
                       {bcast, 8, 512_KiB, "scatter-doubling", "scatter-ring"},
                       {bcast, 7, 512_KiB, "binomial", "binomial"},
                       {reduce, 8, 2049_B, "binomial", "rabenseifner"},
                       {allreduce, 8, 2049_B, "recursive-doubling", "rabenseifner"},
                       {allreduce, 1025, 4_B * 1023 + 1_B, "recursive-doubling", "rabenseifner"},
                       {allgather, 8, 64_KiB, "recursive-doubling", "ring"},
                       {allgather, 10, 8_KiB, "bruck", "ring"},
                       {alltoall, 8, 257_B, "bruck", "scattered"},
                       {alltoall, 7, 257_B, "scattered", "scattered"},
                       {alltoall, 8, 32769_B, "scattered", "pairwise"},
                       {reduce_scatter, 8, 512_KiB, "recursive-halving", "pairwise"},
                   });
}

TEST_CASE("MVAPICH2 0.9.5's thresholds") {
  check_thresholds("mvapich2-0.9.5",
                   {
                       {bcast, 8, 16_KiB, "binomial", "binomial"},
                       {bcast, 16, 16_KiB, "binomial", "scatter-doubling"},
                       {reduce, 2, 4_KiB, "binomial", "binomial"},
                       {allreduce, 4, 4_KiB, "recursive-doubling", "rabenseifner"},
                       {reduce_scatter, 16, 512_KiB, "recursive-halving", "pairwise"},
                   });
}

TEST_CASE("Open MPI's thresholds up to 4.0") {
  check_thresholds("openmpi-1.10",
                   {
                       {bcast, 8, 2048_B, "binomial-doubling", "split-binary"},
                       {bcast, 32, 370728_B, "split-binary", "pipeline"},
                       {reduce, 7, 512_B, "linear", "binomial"},
                       {allreduce, 4, 10000_B, "recursive-doubling", "ring"},
                       {allreduce, 4, 4_MiB + 1_B, "ring", "segmented-ring"},
                       {allgather, 8, 6250_B, "recursive-doubling", "neighbour-exchange"},
                       {allgather, 5, 10000_B, "bruck", "ring"},
                       {alltoall, 13, 1000_B, "bruck", "linear"},
                       {alltoall, 12, 2000_B, "linear", "pairwise"},
                       {reduce_scatter, 6, 12_KiB + 1_B, "recursive-halving", "ring"},
                       {reduce_scatter, 8, 256_KiB + 1_B, "recursive-halving", "ring"},
                       {reduce_scatter, 38, 25001_B, "recursive-halving", "ring"},
                       {gather, 11, 1_KiB, "binomial", "linear"},
                       {gather, 61, 6001_B, "binomial", "linear-sync"},
                       {scatter, 11, 300_B, "binomial", "linear"},
                   });
  check_thresholds("openmpi-4.0", {
                                      {alltoall, 13, 200_B, "bruck", "linear"},
                                      {alltoall, 13, 3000_B, "linear", "pairwise"},
                                      {allreduce, 4, 10000_B, "recursive-doubling", "ring"},
                                  });
  CHECK(rules_of("openmpi-4.0").choose(bcast, 4_KiB, 8).segment == 1_KiB);
}

TEST_CASE("Open MPI 4.1's thresholds") {
  check_thresholds(
      "openmpi-4.1",
      {
          {bcast, 3, 256_KiB, "chain", "linear"},
          {bcast, 4, 1_MiB, "linear", "chain"},
          {bcast, 31, 1_MiB, "binomial-doubling", "scatter-doubling"},
          {reduce, 15, 8_KiB, "binary", "binomial"},
          {allreduce, 63, 128_B, "recursive-doubling", "rabenseifner"},  // too short for a ring
          {allreduce, 64, 256_KiB, "recursive-doubling", "rabenseifner"},
          {allgather, 32, 1_KiB, "recursive-doubling", "neighbour-exchange"},
          {alltoall, 16, 512_B, "bruck", "linear-sync"},
          {reduce_scatter, 32, 2_KiB, "recursive-halving", "butterfly"},
          {gather, 7, 256_KiB, "linear", "linear-sync"},
          {scatter, 64, 512_B, "binomial", "linear-nonblocking"},
      });
  const CollectiveRules rules = rules_of("openmpi-4.1");
  CHECK(rules.choose(bcast, 1_MiB, 4).segment == 0_B);
  CHECK(chosen(rules, barrier, 0_B, 3) == "recursive-doubling");
  CHECK(chosen(rules, barrier, 0_B, 4) == "linear");
  CHECK(chosen(rules, barrier, 0_B, 64) == "bruck");
}

TEST_CASE(
    "every rule set covers every collective, and only the later MPICH family has two levels") {
  for (const std::string set : {"mpich-1.2", "mpich-3", "mvapich2-0.9.5", "mvapich2",
                                "openmpi-1.10", "openmpi-4.0", "openmpi-4.1", "lam"}) {
    CAPTURE(set);
    const CollectiveRules rules = rules_of(set);
    for (const CollectivePolicy& policy : rules.policies) CHECK_FALSE(policy.rules.empty());
    for (const Collective kind : {barrier, bcast, reduce, allreduce}) {
      CHECK(rules[kind].two_level == (set == "mpich-3" || set == "mvapich2"));
    }
  }
}

TEST_CASE("a platform overrides one collective and keeps the others") {
  const CollectiveRules rules = rules_of(
      "{name: mpich-3, allreduce: ring, bcast: [{ranks_below: 4, use: linear}, {use: chain, width: "
      "2}]}");
  CHECK(chosen(rules, allreduce, 1_KiB, 8) == "ring");
  CHECK_FALSE(rules[allreduce].two_level);
  CHECK(chosen(rules, bcast, 1_B, 3) == "linear");
  CHECK(rules.choose(bcast, 1_B, 4).width == 2);
  CHECK(rules[bcast].two_level);
  CHECK(chosen(rules, alltoall, 1_B, 8) == "bruck");

  const CollectiveRules some = rules_of("{name: openmpi-4.0, two_level: [bcast]}");
  CHECK(some[bcast].two_level);
  CHECK_FALSE(some[reduce].two_level);
}

TEST_CASE("mistakes in rules are named") {
  using doctest::Contains;
  const auto says = [](const std::string& collectives) {
    return doctest::String(refusal(collectives).c_str());
  };
  CHECK(says("{bcast: binomal}") == Contains("binomial"));
  CHECK(says("{bcast: bruck}") == Contains("cluster.yaml:5"));
  CHECK(says("{bcast: []}") == Contains("list of rules"));
  CHECK(says("{bcast: [{size_bellow: 8, use: chain}, {use: linear}]}") == Contains("size_below"));
  CHECK(says("{bcast: [{size_below: 8, use: chain}]}") == Contains("no conditions"));
  CHECK(says("{bcast: [{use: chain}, {use: linear}]}") == Contains("hides the rest"));
  CHECK(says("{bcast: [{use_below: {1KiB: chain, 8: binary}, use: linear}]}") ==
        Contains("must rise"));
  CHECK(says("{bcast: [{use: chain, width: 0}]}") == Contains("width must be"));
  CHECK(says("{bcast: [{bytes_per_rank: 8, use: chain}]}") == Contains("add ranks_from"));
  CHECK(says("{two_level: [alltoall]}") == Contains("allreduce"));
}

}  // namespace
}  // namespace weft
