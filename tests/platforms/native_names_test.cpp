#include <doctest/doctest.h>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/collectives/algorithms.hpp"
#include "platforms/platform.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

using doctest::Contains;
using enum Collective;

Platform running(const std::string& library, const TextSettings& settings = {}) {
  const std::string text =
      "format: 1\nnetwork: {transport: infiniband, link: edr-4x}\nmpi: {library: " + library + "}";
  return Platform::load(Yaml::parse(text, "cluster.yaml")).with(as_overrides(settings));
}

Platform open_mpi(TextSettings settings) {
  settings.emplace_back("coll_tuned_use_dynamic_rules", "1");
  return running("openmpi-4.1-ucx", settings);
}

Method method_of(const Platform& platform, Collective kind, Bytes size = 1_MiB, int ranks = 8) {
  return platform.params().collectives.choose(kind, size, ranks);
}

doctest::String notices_of(const Platform& platform) {
  return join(views_of(platform.notices()), "; ").c_str();
}

TEST_CASE("one name sets several keys, and overrules another given in any layer") {
  const Platform first = running("openmpi-4.1-ucx", {{"UCX_RNDV_THRESH", "1024"}});
  CHECK(first.number("mpi.eager_limit") == 1024);
  CHECK(first.number("mpi.shm.eager_limit") == 1024);
  CHECK(notices_of(first.with(as_overrides({{"UCX_RNDV_SEND_NBR_THRESH", "400000"}}))) ==
        Contains("no effect while UCX_RNDV_THRESH is set"));
  CHECK(first.with(as_overrides({{"UCX_RNDV_THRESH", "auto"}})).number("mpi.eager_limit") ==
        running("openmpi-4.1-ucx").number("mpi.eager_limit"));
}

TEST_CASE("a size under a library's name is in powers of two, as the library reads it") {
  for (const char* size : {"8k", "8kb", "8KB", "8KiB"}) {
    CHECK(running("openmpi-4.1-ucx", {{"UCX_RNDV_THRESH", size}}).number("mpi.eager_limit") ==
          8192);
  }
}

TEST_CASE("Open MPI's algorithms are forced by number or by name, and unsegmented") {
  for (const auto& [name, value] : TextSettings{{"coll_tuned_bcast_algorithm", "2"},
                                                {"OMPI_MCA_coll_tuned_bcast_algorithm", "chain"}}) {
    const Platform platform = open_mpi({{name, value}});
    CHECK(is_named(method_of(platform, bcast).algorithm, "chain"));
    CHECK(method_of(platform, bcast).width == 4);
    CHECK(method_of(platform, bcast).segment == 0_B);
    CHECK(platform.notices().empty());
  }
  // Its binomial broadcast is not MPICH's.
  CHECK(is_named(method_of(open_mpi({{"coll_tuned_bcast_algorithm", "binomial"}}), bcast).algorithm,
                 "binomial-doubling"));
}

TEST_CASE("the settings of a forced algorithm come in any order, and survive being written") {
  const Platform platform =
      open_mpi({{"coll_tuned_bcast_algorithm_segmentsize", "8k"},
                {"coll_tuned_bcast_algorithm_knomial_radix", "8"}})
          .with(as_overrides({{"coll_tuned_bcast_algorithm_chain_fanout", "2"},
                              {"coll_tuned_bcast_algorithm", "2"}}));
  for (const Platform& one : {platform, Platform::load(platform.to_file({}))}) {
    CHECK(method_of(one, bcast).segment == 8_KiB);
    CHECK(method_of(one, bcast).width == 2);
  }
  const Platform unforced = platform.with(as_overrides({{"coll_tuned_bcast_algorithm", "0"}}));
  CHECK(is_named(method_of(unforced, bcast, 1_KiB).algorithm, "k-nomial"));
  CHECK(method_of(unforced, bcast, 1_KiB).width == 8);
  CHECK(method_of(unforced, bcast, 1_KiB).segment == 0_B);
  CHECK(notices_of(unforced) == Contains("segment size of bcast has no effect"));
}

TEST_CASE("the user is told where a real run would not obey a forced algorithm") {
  const Platform alone = running("openmpi-4.0", {{"coll_tuned_alltoall_algorithm", "3"}});
  CHECK(is_named(method_of(alone, alltoall).algorithm, "bruck"));
  CHECK(notices_of(alone) == Contains("coll_tuned_use_dynamic_rules=1 is assumed"));

  const Platform off = alone.with(as_overrides({{"coll_tuned_use_dynamic_rules", "0"}}));
  CHECK(is_named(method_of(off, alltoall).algorithm, "pairwise"));
  CHECK(notices_of(off) ==
        "forcing the algorithm of alltoall has no effect while coll_tuned_use_dynamic_rules is 0");

  const Platform overruled = alone.with(as_overrides({{"mpi.collectives.alltoall", "linear"}}));
  CHECK(is_named(method_of(overruled, alltoall).algorithm, "linear"));
  CHECK(notices_of(overruled) == Contains("no effect while mpi.collectives.alltoall is set"));

  const Platform pair = open_mpi({{"coll_tuned_barrier_algorithm", "two_proc"}});
  CHECK(is_named(method_of(pair, barrier, 0_B, 2).algorithm, "two-process"));
  CHECK_THROWS_WITH_AS(method_of(pair, barrier, 0_B, 3), Contains("fails on 3 ranks"), InputError);
}

TEST_CASE("MPICH's algorithms are forced under either prefix, and run flat") {
  for (const std::string prefix : {"MPIR_CVAR_", "MPICH_"}) {
    const std::string name = prefix + "ALLREDUCE_INTRA_ALGORITHM";
    CHECK(Platform::is_key(name));
    const Platform platform = running("mpich-3", {{name, "recursive_doubling"}});
    const CollectiveRules& rules = platform.params().collectives;
    CHECK(is_named(method_of(platform, allreduce).algorithm, "recursive-doubling"));
    CHECK_FALSE(rules[allreduce].two_level);
    CHECK(rules.of({.kind = allreduce, .nonblocking = true}).two_level);
    CHECK(platform.notices().empty());
    CHECK(platform.with(as_overrides({{name, "smp"}})).params().collectives[allreduce].two_level);
  }
  // It goes back to its rules where the algorithm needs a power of two.
  const Platform doubling =
      running("mpich-3", {{"MPICH_ALLGATHER_INTRA_ALGORITHM", "recursive_doubling"}});
  CHECK(is_named(method_of(doubling, allgather, 1_MiB, 8).algorithm, "recursive-doubling"));
  CHECK(is_named(method_of(doubling, allgather, 1_MiB, 7).algorithm, "ring"));
}

TEST_CASE("an algorithm or a name that is not to be had is refused with the cause") {
  CHECK_THROWS_WITH_AS(running("mpich-3", {{"MPIR_CVAR_SCAN_INTRA_ALGORITHM", "smp"}}),
                       Contains("does not model the algorithm 'smp'"), InputError);
  CHECK_THROWS_WITH_AS(open_mpi({{"coll_tuned_scatter_algorithm", "4"}}),
                       Contains("expected one of: 0, ignore, 1, basic_linear"), InputError);
  CHECK_THROWS_WITH_AS(running("mvapich2-1.8", {{"MPIR_CVAR_BCAST_INTRA_ALGORITHM", "binomial"}}),
                       Contains("the library here is mvapich2-1.8"), InputError);
  CHECK_THROWS_WITH_AS(
      running("mpich-3", {{"mpi.collectives", "lam"}, {"MPICH_BCAST_INTRA_ALGORITHM", "smp"}}),
      Contains("mpi.collectives is lam"), InputError);
}

std::string path_of(const std::string& library, const TextSettings& settings) {
  const Platform platform = running(library, settings);
  return std::string(platform.params().transport->name) + ", " +
         platform.value("mpi.on_node").value.text();
}

TEST_CASE("the names that choose a path set the transport, and how a node's ranks talk") {
  CHECK(path_of("openmpi-4.1", {{"btl", "self,tcp"}}) == "tcp, network");
  CHECK(path_of("openmpi-4.1", {{"btl", "self, vader, tcp"}}) == "tcp, shared-memory");
  CHECK(path_of("openmpi-4.1", {{"btl", "^openib"}}) == "tcp, shared-memory");
  CHECK(path_of("openmpi-4.1", {{"btl", "^vader,tcp"}}) == "infiniband, network");
  CHECK(path_of("openmpi-4.1-ucx", {{"btl", "self,tcp"}}) == "infiniband, shared-memory");
  CHECK(path_of("openmpi-4.1-ucx", {{"btl", "self,tcp"}, {"pml", "ob1"}}) == "tcp, network");
  CHECK(path_of("openmpi-5", {{"pml", "ob1"}, {"btl", "self,sm,tcp"}}) == "tcp, shared-memory");
  CHECK(path_of("openmpi-4.1-ucx", {{"UCX_TLS", "rc,self"}}) == "infiniband, network");
  CHECK(path_of("openmpi-4.1-ucx", {{"UCX_TLS", "all"}}) == "infiniband, shared-memory");
  CHECK(path_of("mpich-4", {{"UCX_TLS", "tcp"}}) == "tcp, shared-memory");
  CHECK(path_of("intel-mpi-2021", {{"FI_PROVIDER", "tcp"}, {"I_MPI_FABRICS", "ofi"}}) ==
        "tcp, network");
  CHECK(path_of("intel-mpi-2018", {{"I_MPI_FABRICS", "shm:tcp"}}) == "tcp, shared-memory");
}

TEST_CASE("names beside one that chooses a path are read for that path") {
  const Platform platform = running(
      "openmpi-4.1-ucx", {{"btl_tcp_sndbuf", "16384"}, {"pml", "ob1"}, {"btl", "self,tcp"}});
  CHECK(platform.params().tcp.send_buffer == 16_KiB);
  CHECK(platform.with(as_overrides({{"mpi.on_node", "shared-memory"}})).params().mpi.on_node ==
        OnNode::shared_memory);
}

TEST_CASE("a path whose meaning is not plain is refused, with the keys to use") {
  for (const char* list : {"^ud", "self"}) {
    CHECK_THROWS_WITH_AS(running("openmpi-4.1-ucx", {{"UCX_TLS", list}}),
                         Contains("set network.transport or mpi.on_node"), InputError);
  }
  CHECK_THROWS_WITH_AS(running("openmpi-4.1", {{"btl", "self,tpc"}}), Contains("'tcp'"),
                       InputError);
  CHECK_THROWS_WITH_AS(running("intel-mpi-2021", {{"FI_PROVIDER", "gni"}}),
                       Contains("network.transport"), InputError);
}

TEST_CASE("MVAPICH2's numbers force algorithms") {
  const Platform platform = running("mvapich2-2.3", {{"MV2_ALLTOALL_TUNING", "0"}});
  CHECK(name_of(method_of(platform, alltoall).algorithm) == std::string("bruck"));
}

}  // namespace
}  // namespace weft
