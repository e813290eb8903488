#include <doctest/doctest.h>

#include <map>
#include <string>

#include "input/quantity.hpp"
#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/collectives/algorithms.hpp"
#include "models/node/placement.hpp"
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
                       {reduce_scatter_block, 8, 64_KiB, "recursive-halving", "pairwise"},
                       {allgatherv, 10, 80_KiB, "bruck", "ring"},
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
                                      {allgatherv, 6, 50000_B, "bruck", "neighbour-exchange"},
                                      {allgatherv, 7, 50000_B, "bruck", "ring"},
                                      {allgatherv, 2, 50000_B, "two-process", "two-process"},
                                      {alltoall, 12, 200_B, "linear", "linear"},
                                      {alltoall, 13, 3000_B, "linear", "pairwise"},
                                      {allreduce, 4, 10000_B, "recursive-doubling", "ring"},
                                  });
  CHECK(rules_of("openmpi-4.0").choose(bcast, 4_KiB, 8).segment == 1_KiB);
}

/// Open MPI 4.1's coll_tuned_decision_fixed.c. A row holds from its rank count up to the next
/// row's, and `a<8K b` is a below 8 KiB, else b.
constexpr std::string_view decision_table = R"(
allreduce
    2: ring<8 rd<4K ring<8K rd<16K ring<256K rab
    4: ring<16 rd<8K rab
    8: rd<8K rab
   16: ring<64 rd<4K rab
   32: ring<128 rab
   64: rd<256K rab
  128: RB<128K rd<256K rab
  256: RB<4K rab
  512: RB<2K rd<16K rab
 2048: RB<2K ring<4K rd<16K rab
 4096: RB<2K ring<16K rd<32K rab
alltoall
    2: pair<2 two<4 pair<16 two<64 pair<256 two<4K pair<32K lin<256K two<1M pair
    3: lin<512K pair<1M lin
    8: lin
   16: lin<4 bruck<512 lin
   32: bruck<512 lin
   64: bruck<1K lin<256K pair
  256: bruck<1K lin<32K pair
  512: bruck<512 lin<256K pair
 1024: bruck<512 lin
 2048: bruck<1K lin
 4096: bruck<2K lin
alltoallv
    2: pair
    4: lin
   64: pair
  128: lin
  256: pair
 1024: lin
barrier
    2: rd
    4: lin
    8: rd
   64: bruck
  256: bino
  512: bruck
 1024: bino
 4096: bruck
bcast
    2: pipe<32 bin<256 pipe<512 knom<1K lin<32K bin<128K pipe<256K lin<512K bdbl<1M bin
    4: bin<64 bdbl<128 bin<2K bdbl<8K lin<1M pipe
    8: knom<8 bin<64 knom<4K bin<16K bdbl<32K lin
   16: knom<4K bdbl<1M sdbl
   32: bdbl<2K knom
   64: knom
  128: bdbl<2 bin<16K lin<32K bin<64K knom
  256: knom<16K split<32K knom
 1024: knom<512K sdbl
 2048: knom<256K sdbl
 4096: knom<8K bin<16K knom<256K sdbl
reduce
    2: rab<8 bin<16 pipe<32 lin<256K pipe
    4: bin<4K pipe<64K bino<256K lin<512K bino<1M lin
    8: bin<8K bino
   16: bin<4K bino
   32: bino
  256: bino<8K inord<16K bino
  512: bino
 2048: bino<512 inord<1K bino<8K inord<16K bino
 4096: bino<16 inord<32 bino<1K inord<2K bino<8K inord<16K bino
reduce_scatter
    2: ring<64K fly<128K ring
    4: RS<8 rh<256K ring
    8: rh<256K ring
   32: RS<64 rh<2K fly<512K ring
   64: RS<256 rh<512 fly<2K rh<4K fly
  128: RS<256 rh<512 fly
  256: RS<256 rh<1K fly
  512: RS<512 rh<2K fly<8K rh<16K fly
 1024: RS<512 rh<4K fly<16K rh<32K fly
 2048: RS<512 rh<4K fly
 4096: RS<1K rh<8K fly
reduce_scatter_block
    2: rd<4 fly<8 rh<16 fly<128 rh<256 fly<4K rh<8K fly<128K RS
    4: rh<8 rd<32 fly<256 rh<8K fly<16K rh<1M RS
    8: RS<4 rh<32 fly<128 rh<512K RS<4M fly
   16: RS<32 rh<512K RS<2M rh<4M fly
   32: rh<4 RS<16 fly<64K RS<256K fly
allgather
    2: two
    3: rd
   32: rd<1K nbr<64K ring
   64: rd<512 nbr<64K ring
  128: rd<512 nbr<128K ring<512K nbr<1M ring
  256: rd<32 bruck<128 rd<1K nbr<128K ring<512K nbr<1M ring
  512: rd<64 bruck<256 rd<2K nbr
 1024: rd<4 bruck<8 rd<16 bruck<32 rd<256 bruck<512 rd<4K nbr
 2048: bruck<32 rd<128 bruck<512 rd<4K nbr
 4096: rd<2 bruck<8 rd<16 bruck<512 rd<4K nbr
allgatherv
    2: ring<2K two<4K ring<8K two
    3: GB<256 nbr<4K ring<8K nbr<16K bruck<256K nbr
    8: GB<1K bruck
   16: GB<128 bruck<256K ring
   32: GB<256 bruck<8K ring
   64: GB<256 bruck<4K ring
  128: bruck<1K nbr<64K ring
  256: bruck<1K ring
  512: bruck<512 GB<1K bruck<4K nbr<1M ring
 1024: bruck<4K nbr
gather
    2: sync<2 lin<4 bino<32K lin<64K bino<128K sync
    4: bino<1K lin<8K bino<32K lin<256K sync
    8: bino
  256: bino<2K lin<8K bino
  512: bino
scatter
    2: nb<2 lin<128K nb<256K lin
    4: bino<2K lin<4K bino<8K lin<32K nb<1M lin
    8: bino<16K nb<1M lin
   16: bino<16K lin<32K nb
   32: bino<512 nb<8K bino<16K nb
   64: bino<512 nb
)";

Algorithm abbreviated(Collective kind, std::string_view word) {
  static const std::map<std::string_view, std::string_view> names = {{"lin", "linear"},
                                                                     {"bin", "binary"},
                                                                     {"bino", "binomial"},
                                                                     {"bdbl", "binomial-doubling"},
                                                                     {"knom", "k-nomial"},
                                                                     {"pipe", "pipeline"},
                                                                     {"split", "split-binary"},
                                                                     {"sdbl", "scatter-doubling"},
                                                                     {"nb", "linear-nonblocking"},
                                                                     {"rd", "recursive-doubling"},
                                                                     {"rh", "recursive-halving"},
                                                                     {"rab", "rabenseifner"},
                                                                     {"fly", "butterfly"},
                                                                     {"nbr", "neighbour-exchange"},
                                                                     {"pair", "pairwise"},
                                                                     {"two", "two-process"},
                                                                     {"sync", "linear-sync"},
                                                                     {"inord", "in-order-binary"},
                                                                     {"RB", "reduce-then-bcast"},
                                                                     {"RS", "reduce-then-scatter"},
                                                                     {"GB", "gather-then-bcast"}};
  const auto found = names.find(word);
  return algorithm_named(kind, found == names.end() ? word : found->second)
      .value_or(Algorithm::library_choice);
}

/// At the first and the last size of each of the row's entries.
void check_row(const CollectiveRules& rules, Collective kind, int ranks, std::string_view row) {
  Bytes from;
  for (const std::string_view entry : split_words(row)) {
    const auto sides = split(entry, '<');
    const std::string limit(sides.size() > 1 ? sides[1] : "1G");
    const Bytes below = parse_size(limit + (limit.back() > '9' ? "iB" : ""), {});
    // An allgatherv is judged by its mean block, rounded down.
    const int blocks = kind == allgatherv ? ranks : 1;
    for (const Bytes size : {from * blocks, below * blocks - 1_B}) {
      INFO(std::string(name_of(kind)), " of ", size.count(), " bytes on ", ranks, " ranks");
      const Method method = rules[kind].rule_for({.kind = kind, .size = size}, ranks)->method;
      CHECK(method.algorithm == abbreviated(kind, sides[0]));
      CHECK(method.segment == 0_B);
    }
    from = below;
  }
}

TEST_CASE("Open MPI 4.1's decision table holds on both sides of every boundary") {
  const CollectiveRules rules = rules_of("openmpi-4.1");
  const auto lines = split(trim(decision_table.substr(1)), '\n');
  const auto ranks_in = [&](std::size_t line) {
    const bool is_row = line < lines.size() && lines[line].starts_with(' ');
    return is_row ? std::stoi(std::string(lines[line])) : 0;
  };
  Collective kind = barrier;
  int rows = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (ranks_in(i) == 0) {
      kind = collective_named(lines[i]).value_or(kind);
      continue;
    }
    ++rows;
    const int last = ranks_in(i + 1) == 0 ? 1 << 16 : ranks_in(i + 1) - 1;
    for (const int ranks : {ranks_in(i), last})
      check_row(rules, kind, ranks, split(lines[i], ':')[1]);
  }
  CHECK(rows == 103);
}

TEST_CASE("Open MPI falls back as its algorithms do where the data is too short to share out") {
  check_thresholds("openmpi-4.1",
                   {{reduce, 3, 5_B, "linear", "rabenseifner"},
                    {allreduce, 31, 64_B, "recursive-doubling", "recursive-doubling"},
                    {allreduce, 16384, 4_B * 16383 + 1_B, "linear", "rabenseifner"}});
  check_thresholds("{name: openmpi-4.1, bcast: scatter-ring, allreduce: ring}",
                   {{bcast, 8, 8_B, "linear", "scatter-ring"},
                    {allreduce, 8, 4_B * 7 + 1_B, "recursive-doubling", "ring"}});
  check_thresholds("{name: openmpi-4.1, bcast: [{use: split-binary, segment: 1KiB}]}",
                   {{bcast, 8, 2_KiB, "pipeline", "split-binary"}});
  // 16 doubles are too few for 32 ranks, though 32 floats are not.
  const CollectiveRules rules = rules_of("openmpi-4.1");
  CollectiveCall call{.kind = allreduce, .size = 128_B};
  CHECK(is_named(rules.of(call).choose(call, 32).algorithm, "rabenseifner"));
  call.element = 8;
  CHECK(is_named(rules.of(call).choose(call, 32).algorithm, "linear"));
}

std::string described(const std::string& set, const CollectiveCall& call, int nodes,
                      int per_node = 1) {
  const Placement placement({.nodes = nodes, .per_node = per_node, .ranks = nodes * per_node},
                            {.sockets = 1, .cores_per_socket = per_node});
  const CollectiveRules rules = rules_of(set);
  return CollectivePlanner(rules, placement).describe(call);
}

TEST_CASE("the parts of Open MPI's compositions are chosen by the same table") {
  const auto on = [](int ranks, Collective kind, Bytes size) {
    return described("openmpi-4.1", {.kind = kind, .size = size}, ranks);
  };
  CHECK(on(128, allreduce, 1_KiB) == "reduce-then-bcast (binomial, then binary)");
  CHECK(on(128, allreduce, 16_KiB) == "reduce-then-bcast (binomial, then linear)");
  CHECK(on(8, reduce_scatter_block, 512_KiB) ==
        "reduce-then-scatter (binomial, then linear-nonblocking)");
  CHECK(on(4, reduce_scatter, 4_B) == "reduce-then-scatter (binary, then linear)");
  CHECK(on(16, allgatherv, 64_B * 16) == "gather-then-bcast (linear, then k-nomial)");
  CHECK(described("openmpi-4.0", {.kind = reduce_scatter_block, .size = 8_B}, 4) ==
        "reduce-then-scatter (linear, then linear)");
}

TEST_CASE("Open MPI's non-blocking allreduce has its own rules") {
  const auto on = [](const char* set, int ranks, Bytes size, bool in_place = false) {
    return described(
        set, {.kind = allreduce, .size = size, .nonblocking = true, .in_place = in_place}, ranks);
  };
  CHECK(on("openmpi-4.1", 4, 64_KiB - 1_B) == "binomial-doubling");
  CHECK(on("openmpi-4.1", 4, 64_KiB) == "rabenseifner");
  CHECK(on("openmpi-4.1", 3, 64_KiB) == "binomial-doubling");
  CHECK(on("openmpi-4.1", 4, 64_KiB, true) == "binomial-doubling");
  CHECK(on("openmpi-4.1", 32768, 64_KiB) == "ring");
  CHECK(on("openmpi-4.0", 4, 64_KiB) == "ring");
  CHECK(on("mpich-3", 4, 8_B) == "recursive-doubling");
}

TEST_CASE("MPICH chooses a broadcast once, by all its ranks") {
  const auto on = [](int nodes, int per_node, Bytes size) {
    return described("mpich-3", {.kind = bcast, .size = size}, nodes, per_node);
  };
  const auto among_nodes = [](const std::string& algorithm) {
    return algorithm + " bcast among the nodes, then binomial bcast within the node";
  };
  CHECK(on(4, 4, 12287_B) == among_nodes("binomial"));
  CHECK(on(4, 4, 12288_B) == among_nodes("scatter-doubling"));
  CHECK(on(2, 16, 512_KiB - 1_B) == among_nodes("scatter-doubling"));
  CHECK(on(4, 4, 512_KiB) == "scatter-ring");
  CHECK(on(3, 4, 12288_B) == "scatter-ring");
  CHECK(on(2, 3, 1_MiB) == among_nodes("binomial"));
  CHECK(on(2, 4, 1_MiB) == "scatter-ring");

  const Placement three_nodes({.nodes = 3, .per_node = 3, .ranks = 8},
                              {.sockets = 1, .cores_per_socket = 3});
  const CollectiveRules rules = rules_of("mpich-3");
  CHECK(CollectivePlanner(rules, three_nodes).describe({.kind = bcast, .size = 64_KiB}) ==
        among_nodes("scatter-ring"));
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
  CHECK(says("{reduce: [{use: chain, within_node: linear}]}") == Contains("only a rule for bcast"));
  CHECK(says("{nonblocking: {allreduce: ring}}") == Contains("iallreduce"));
  CHECK(says("{fallbacks: {reduce: {rabenseifner: ring}}}") == Contains("unknown value 'ring'"));
  CHECK(says("{forced: {bcast: {algorithm: chain, chains: 0}}}") == Contains("width must be"));
  CHECK(says("{two_level: [alltoall]}") == Contains("allreduce"));
}

TEST_CASE("a rule set's fallback that cannot run either gives way to its own stand-in") {
  const auto on = [](const std::string& fallback, int ranks) {
    const CollectiveRules rules = rules_of(
        "{allgather: recursive-doubling, fallbacks: {allgather: {recursive-doubling: " + fallback +
        "}}}");
    return chosen(rules, allgather, 8_B, ranks);
  };
  CHECK(on("neighbour-exchange", 6) == "neighbour-exchange");
  CHECK(on("neighbour-exchange", 5) == "ring");
  CHECK(on("recursive-doubling", 5) == "bruck");
}

}  // namespace
}  // namespace weft
