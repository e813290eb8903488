#include <doctest/doctest.h>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/collectives/algorithms.hpp"
#include "models/collectives/schedule.hpp"
#include "models/node/placement.hpp"
#include "platforms/platform.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

using doctest::Contains;
using enum Collective;

/// A library with some settings, on a job of some shape.
struct Installation {
  std::string library;
  TextSettings settings;
  int nodes = 4;
  int per_node = 4;
  int missing = 0;  // from the last node

  [[nodiscard]] Platform platform() const {
    const std::string text = "format: 1\nnetwork: {link: edr-4x}\nmpi: {library: " + library + "}";
    return Platform::load(Yaml::parse(text, "cluster.yaml")).with(as_overrides(settings));
  }
  [[nodiscard]] doctest::String runs(Collective kind, Bytes size) const {
    const Platform own = platform();
    const Placement placement(
        {.nodes = nodes, .per_node = per_node, .ranks = nodes * per_node - missing},
        own.params().host);
    return CollectivePlanner(own.params().collectives, placement)
        .describe({.kind = kind, .size = size})
        .c_str();
  }
  [[nodiscard]] bool has_levels(Collective kind, Bytes size) const {
    return runs(kind, size) == Contains("among the nodes");
  }
  [[nodiscard]] doctest::String notices() const {
    return join(views_of(platform().notices()), "; ").c_str();
  }
  [[nodiscard]] bool guesses(Collective kind) const {
    return platform().params().collectives.is_assumed(kind);
  }
};

TEST_CASE("han takes seven collectives, and steps aside on one node, lone ranks or unequal nodes") {
  for (const Collective kind :
       {barrier, bcast, reduce, allreduce, gather, scatter, allgather, alltoall, reduce_scatter}) {
    INFO(std::string(name_of(kind)));
    const bool taken = kind != alltoall && kind != reduce_scatter;
    CHECK(Installation{"openmpi-5"}.has_levels(kind, 1_KiB) == taken);
    CHECK(Installation{"openmpi-5", {}, 4, 4, 1}.has_levels(kind, 1_KiB) ==
          (kind == barrier || kind == allreduce));
    for (const auto& [nodes, per_node] : {std::pair(1, 8), std::pair(8, 1)}) {
      CHECK(Installation{"openmpi-5", {}, nodes, per_node}.runs(kind, 1_KiB) ==
            Installation{"openmpi-4.1", {}, nodes, per_node}.runs(kind, 1_KiB));
    }
  }
  CHECK(Installation{"openmpi-5"}.runs(allreduce, 64_KiB) != Contains("overlapped"));
  CHECK(Installation{"openmpi-5"}.runs(allreduce, 64_KiB + 4_B) ==
        Contains("overlapped in 64 KiB"));
}

TEST_CASE("han is turned off by its priority, by a list of components, or by forcing") {
  const auto is_on = [](const char* name, const char* value) {
    return Installation{"openmpi-5", {{name, value}}}.has_levels(gather, 8_B);
  };
  CHECK(is_on("coll_han_priority", "31"));
  CHECK_FALSE(is_on("OMPI_MCA_coll_han_priority", "30"));
  CHECK(is_on("coll", "^hcoll"));
  CHECK(is_on("coll", "basic,libnbc,tuned,han"));
  CHECK_FALSE(is_on("coll", "^hcoll,han"));
  CHECK_FALSE(is_on("coll", "basic,libnbc,tuned"));

  Installation forced{"openmpi-5", {{"coll_tuned_bcast_algorithm", "PIPELINE"}}};
  CHECK(forced.runs(bcast, 8_B) == "pipeline");
  CHECK(forced.notices() == Contains("coll_han_priority=0 is assumed"));
  forced.settings.emplace_back("coll_han_priority", "100");
  CHECK(forced.runs(bcast, 8_B) ==
        "linear bcast among the nodes, then pipeline bcast within the node");
  CHECK(forced.notices() != Contains("coll_han_priority"));
}

TEST_CASE("MPICH 4's bcast has two levels only where its compositions say") {
  const auto staged = [](int nodes, int per_node, Bytes size) {
    return Installation{"mpich-4", {}, nodes, per_node}.has_levels(bcast, size);
  };
  CHECK(staged(3, 4, 12287_B));
  CHECK_FALSE(staged(3, 4, 12288_B));
  CHECK(staged(4, 4, 512_KiB - 1_B));
  CHECK_FALSE(staged(4, 4, 512_KiB));
  CHECK(staged(3, 2, 1_MiB));
  CHECK(Installation{"mpich-4", {{"MPICH_BCAST_COMPOSITION", "1"}}}.has_levels(bcast, 1_MiB));
  CHECK(Installation{"mpich-4", {{"MPIR_CVAR_BCAST_COMPOSITION", "3"}}}.runs(bcast, 8_B) ==
        "binomial");
  CHECK(Installation{"mpich-4", {}, 1, 4}.runs(allreduce, 1_MiB) ==
        "shared-buffer (8 KiB segments)");
}

TEST_CASE("an algorithm forced in MPICH 4 runs flat, or among the nodes if a composition is set") {
  Installation forced{"mpich-4", {{"MPICH_ALLREDUCE_INTRA_ALGORITHM", "ring"}}};
  CHECK(forced.runs(allreduce, 1_KiB) == "ring");
  forced.settings.emplace_back("MPIR_CVAR_ALLREDUCE_COMPOSITION", "1");
  CHECK(forced.runs(allreduce, 1_KiB) == Contains("ring allreduce among the nodes, then shared"));
  CHECK(forced.notices() == "");
}

TEST_CASE("Cray's sizes hold to the byte, and its settings move them") {
  const Installation cray{"cray-mpich-8"};
  CHECK(cray.has_levels(allreduce, 256_KiB));
  CHECK(cray.runs(allreduce, 256_KiB + 1_B) == "segmented-rabenseifner (700 KiB segments)");
  CHECK(cray.runs(alltoall, 512_B) == "bruck");
  CHECK(cray.runs(alltoall, 513_B) == "scattered");
  CHECK(cray.runs(bcast, 4_MiB) == Contains("k-nomial bcast among the nodes"));

  const auto with = [](const char* name, const char* value) {
    return Installation{"cray-mpich-8", {{name, value}}};
  };
  CHECK(with("MPICH_ALLREDUCE_MAX_SMP_SIZE", "1024").has_levels(allreduce, 1_KiB));
  CHECK_FALSE(with("MPICH_ALLREDUCE_MAX_SMP_SIZE", "1024").has_levels(allreduce, 1025_B));
  CHECK(with("MPICH_ALLTOALL_SHORT_MSG", "1024").runs(alltoall, 1_KiB) == "bruck");
  CHECK(with("MPICH_ALLGATHER_VSHORT_MSG", "64").has_levels(allgather, 64_B));
  CHECK_FALSE(with("MPICH_ALLGATHER_VSHORT_MSG", "64").has_levels(allgather, 65_B));
  CHECK(with("MPICH_COLL_OPT_OFF", "1").runs(bcast, 4_MiB) == "scatter-ring");
  CHECK(with("MPICH_BCAST_ONLY_TREE", "0").runs(bcast, 4_MiB) == "scatter-ring");
  CHECK(cray.runs(allreduce, 8_B) == Contains("shared-buffer"));
  CHECK(with("MPICH_SHARED_MEM_COLL_OPT", "0").runs(allreduce, 8_B) != Contains("shared-buffer"));
}

TEST_CASE("Intel's ranges hold to the byte and the rank, and leave the rest to its rules") {
  const auto adjusted = [](const char* value, int nodes = 4) {
    return Installation{"intel-mpi-2021", {{"i_mpi_adjust_allreduce", value}}, nodes};
  };
  CHECK(adjusted("1:0-4096;8").runs(allreduce, 4096_B) == "recursive-doubling");
  CHECK(adjusted("1:0-4096;8").runs(allreduce, 4097_B) == "ring");
  const Installation gaps = adjusted("8:100-200,1000-max");
  for (const Bytes size : {100_B, 200_B, 1000_B}) CHECK(gaps.runs(allreduce, size) == "ring");
  for (const Bytes size : {99_B, 201_B, 999_B}) CHECK(gaps.has_levels(allreduce, size));
  CHECK(adjusted("0:0-100;8").has_levels(allreduce, 100_B));
  CHECK(adjusted("0:0-100;8").runs(allreduce, 101_B) == "ring");
  CHECK(adjusted("8:@8-16", 4).runs(allreduce, 1_KiB) == "ring");
  CHECK(adjusted("8:@8-16", 5).has_levels(allreduce, 1_KiB));
  CHECK(adjusted("6:0-8;1").has_levels(allreduce, 8_B));
  // It counts an allgather's whole result.
  const Installation gathers{"intel-mpi-2018", {{"I_MPI_ADJUST_ALLGATHER", "2:0-160;3"}}};
  CHECK(gathers.runs(allgather, 10_B) == "bruck");
  CHECK(gathers.runs(allgather, 11_B) == "ring");

  for (const char* bad : {"1:", "1:a-b", "1:0-4k", "1:4@5@6", "1:-4"})
    CHECK_THROWS_WITH_AS(adjusted(bad).notices(), Contains("cannot read the range"), InputError);
  CHECK_THROWS_WITH_AS(adjusted("99:0-4").notices(), Contains("expected one of"), InputError);
  CHECK_THROWS_WITH_AS(adjusted("1:8-4").notices(), Contains("lower bound first"), InputError);
}

TEST_CASE("Intel sums in slices only on nodes as small as the one that showed it") {
  for (const Collective kind : {reduce, allreduce}) {
    const auto runs = [&](int ranks, Bytes size) {
      return Installation{"intel-mpi-2021", {{"nodes.cores_per_socket", "64"}}, 1, ranks}.runs(
          kind, size);
    };
    CHECK(runs(36, 4095_B) == Contains("shared-buffer"));
    CHECK(runs(36, 4_KiB) == Contains("shared-slices"));
    CHECK(runs(37, 8191_B) == Contains("shared-buffer"));
    CHECK(runs(37, 8_KiB) == "rabenseifner");
  }
}

TEST_CASE("Intel's long allreduce has one level, so that every rank sends") {
  for (const char* library : {"intel-mpi-2018", "intel-mpi-2021"}) {
    CHECK(Installation{library}.has_levels(allreduce, 128_KiB - 1_B));
    CHECK(Installation{library}.runs(allreduce, 128_KiB) == "rabenseifner");
  }
}

TEST_CASE("the default rules stand in for the numbers that Intel added from 2019") {
  const auto adjusted = [](const char* library, const char* value) {
    return Installation{library, {{"I_MPI_ADJUST_ALLREDUCE", value}}};
  };
  for (const char* value : {"13", "30", "25:0-4096;8"}) {
    const Installation later = adjusted("intel-mpi-2021", value);
    CHECK(later.runs(allreduce, 1_KiB) == Installation{"intel-mpi-2021"}.runs(allreduce, 1_KiB));
    CHECK(later.notices() == Contains("the default rules stand in"));
    CHECK(later.guesses(allreduce));
  }
  CHECK_THROWS_WITH_AS(adjusted("intel-mpi-2021", "31").notices(), Contains("13-30"), InputError);
  CHECK_THROWS_AS(adjusted("intel-mpi-2018", "13").notices(), InputError);
}

TEST_CASE("Cray's own rules are turned off for the collectives that are named") {
  const auto off = [](const char* value) {
    return Installation{"cray-mpich-8", {{"MPICH_COLL_OPT_OFF", value}}};
  };
  const Installation some = off("MPI_Bcast, allgather");
  CHECK(some.runs(bcast, 4_MiB) == "scatter-ring");
  CHECK(some.runs(alltoall, 512_B) == "bruck");
  CHECK(some.notices() == "");
  CHECK_FALSE(some.has_levels(allgather, 8_B));
  CHECK_FALSE(off("1").has_levels(allgather, 8_B));
  CHECK(off("0").has_levels(allgather, 8_B));
  CHECK(off("mpi_alltoall").runs(alltoall, 512_B) == "scattered");
  CHECK(off("mpi_scatterv").notices() == Contains("no vendor's rules for scatterv"));
  CHECK_THROWS_WITH_AS(off("mpi_bcst").notices(), Contains("unknown collective"), InputError);
}

TEST_CASE("MPICH's CMA takes the place of XPMEM, and a barrier's segment size is idle") {
  Installation mpich{"mpich-4", {{"MPIR_CVAR_CH4_CMA_ENABLE", "0"}}};
  CHECK(mpich.platform().params().mpi.shm.copy_below == 64_KiB);
  mpich.settings = {{"MPIR_CVAR_CH4_CMA_ENABLE", "1"}, {"MPIR_CVAR_CH4_XPMEM_ENABLE", "0"}};
  CHECK(mpich.platform().params().mpi.shm.copy_below == 16_KiB);
  CHECK(mpich.notices() == Contains("XPMEM_ENABLE has no effect while"));
  CHECK(Installation{"openmpi-5", {{"coll_tuned_barrier_algorithm_segmentsize", "0"}}}.notices() ==
        Contains("has no effect"));
}

TEST_CASE("an unpublished rule or algorithm is marked as assumed, and a published one is not") {
  CHECK_FALSE(Installation{"openmpi-5"}.guesses(bcast));
  CHECK_FALSE(Installation{"mpich-4"}.guesses(bcast));
  CHECK(Installation{"cray-mpich-8"}.guesses(bcast));
  const auto intel = [](const char* value) {
    return Installation{"intel-mpi-2019", {{"I_MPI_ADJUST_BCAST", value}}};
  };
  CHECK_FALSE(intel("1").guesses(bcast));
  CHECK(intel("1").guesses(reduce));
  CHECK(intel("1:0-8").guesses(bcast));
  CHECK(intel("7").guesses(bcast));
  CHECK(intel("7").notices() == Contains("Shumilin's algorithm is unpublished"));
}

TEST_CASE("a setting that changes nothing is taken, with the reason") {
  CHECK(Installation{"openmpi-4.1", {{"coll_tuned_bcast_algorithm_tree_fanout", "2"}}}.notices() ==
        Contains("has no effect: none of these algorithms reads it"));
}

}  // namespace
}  // namespace weft
