// What a study gives a buyer beyond the ranking.

#include <fmt/core.h>

#include "tests/cli/study/study_desk.hpp"

namespace weft {
namespace {

constexpr const char* two_quotes = R"(nodes: 4
samples: 0
workloads: [formula.yaml]
currency: EUR
candidates:
  hot: {prices: {node: 1000}, power: {node: 1kW}}
  cool: {prices: {node: 1500}, power: {node: 500W}}
)";

std::string recommended_in(const Yaml& answer) {
  return answer.require("recommended").require("candidate").text();
}

TEST_CASE("electricity counts in the total cost, the ranking and the budget") {
  StudyDesk desk;
  CHECK(recommended_in(desk.answer(two_quotes)) == "hot");
  const Yaml answer = desk.answer(two_quotes, "--years 2 --electricity 0.25");
  CHECK(recommended_in(answer) == "cool");
  const Yaml hot = row_of(answer, "results", "hot", 4);
  CHECK(number_at(hot, "price") == 4000);
  CHECK(number_at(hot, "total_cost") == 4000 + 4 * 2 * 8766 * 0.25);
  const Yaml within = desk.answer(two_quotes, "--years 2 --electricity 0.25 --budget 20000");
  CHECK(number_at(within.require("recommended"), "nodes") == 5);
}

TEST_CASE("electricity that is known for only some is never taken as free") {
  StudyDesk desk;
  const std::string counted = two_quotes + std::string("  quiet: {prices: {node: 1000}");
  CHECK(desk.compare(counted + "}\nyears: 2\nelectricity: 0.25").err ==
        Has{"study.yaml:9", "no 'power'"});
  CHECK(desk.compare(two_quotes, "--years 2").err == Has{"--years", "'electricity'"});
  const Yaml answer = desk.answer(counted + ", power: {cable: 1W}}\nyears: 2\nelectricity: 0.25");
  CHECK(answer.require("decided").text() == "false");
  CHECK(answer.require("recommendation").text() == Has{"the electricity of nodes"});
}

TEST_CASE("the cost of being wrong is the work for the money that is given up") {
  StudyDesk desk;
  const Yaml answer = desk.answer(two_quotes);
  const Yaml dear = row_of(answer, "cost_of_being_wrong", "cool", 4);
  CHECK(number_at(dear, "expected_loss") == doctest::Approx(1.0 / 3));
  CHECK(number_at(dear, "worst_loss") > number_at(dear, "expected_loss"));
  CHECK(number_at(row_of(answer, "cost_of_being_wrong", "hot", 4), "worst_loss") == 0);
}

TEST_CASE("a study can be repeated from its result alone") {
  StudyDesk desk;
  const Yaml first = desk.answer(two_quotes, "--set 'base=2ms + 1us' --nodes 2,4 --jobs 1");
  const Yaml inputs = first.require("inputs");
  CHECK(inputs.require("parameters").items().at(0).require("parameters").text() ==
        Has{"base=2.001 ms"});
  Scratch elsewhere;
  elsewhere.write("study.yaml", inputs.require("study").text());
  elsewhere.write("formula.yaml", inputs.require("workloads").items().at(0).require("file").text());
  const Outcome again = elsewhere.run(inputs.require("command").text() + " --format json");
  CHECK(Yaml::parse(again.out, "again").require("results").dump() ==
        first.require("results").dump());
}

TEST_CASE("more cores on the same memory do not run a memory-bound program faster") {
  StudyDesk desk;
  const std::string study = R"(nodes: 1
samples: 0
set: {nodes.processor: epyc-9654, mpi.library: openmpi-4.1-ucx, steps: 1, size: 8, work: 100ms}
workloads: [halo-3d]
candidates:
  half: {per_node: 96, set: {nodes.memory.bandwidth: 100GB/s}}
  full: {per_node: 192, set: {nodes.memory.bandwidth: 50GB/s}}
)";
  const auto speed_up = [&](const char* share) {
    const Yaml answer = desk.answer(
        study, fmt::format("--set nodes.cores_per_socket=96 --set memory_bound={}", share));
    return number_at(row_of(answer, "clusters", "full", 1), "speedup");
  };
  CHECK(speed_up("0") == doctest::Approx(2).epsilon(0.02));
  CHECK(speed_up("1") == doctest::Approx(1).epsilon(0.02));
}

constexpr const char* two_processors = R"(nodes: 1
samples: 0
workloads: [app.yaml]
set: {mpi.library: openmpi-4.1-ucx}
candidates:
  milan: {set: {nodes.processor: epyc-7763, nodes.cores_per_socket: 64}}
  genoa: {set: {nodes.processor: epyc-9654, nodes.cores_per_socket: 96}}
)";

constexpr const char* computing_app = R"(per_node: 1
params: {recorded_on: same, recorded_per_node: 0, memory_bound: 0.5}
computing: {processor: recorded_on, per_node: recorded_per_node, memory_bound: memory_bound}
program: [compute: 10ms]
)";

TEST_CASE("unlike nodes are filled, and a processor of its day changes no other's figures") {
  StudyDesk desk;
  desk.write("app.yaml", computing_app);
  const Yaml genoa = row_of(desk.answer(two_processors), "results", "genoa", 1);
  CHECK(number_at(genoa, "ranks") == 192);
  const Yaml beside_old =
      desk.answer(two_processors + std::string("  old: {set: {nodes.processor: server-2016}}\n"));
  CHECK(number_at(row_of(beside_old, "results", "genoa", 1), "time") == number_at(genoa, "time"));
  const Yaml given = desk.answer(two_processors, "--per-node 2");
  CHECK(number_at(row_of(given, "results", "genoa", 1), "ranks") == 2);
  CHECK(desk.compare(two_processors, "--set 'memory_bound=[0,1]'").err ==
        Has{"--set memory_bound: a study sweeps no"});
}

TEST_CASE("a change of processor that computing cannot follow is pointed out") {
  StudyDesk desk;
  desk.write("app.yaml", computing_app);
  const std::string run =
      "weft run app.yaml --platform hdr-fat-tree --set nodes.processor=epyc-9654";
  CHECK(desk.run(run).err == Has{"'recorded_on'"});
  CHECK(desk.run(run + " --set recorded_on=epyc-7763").err.empty());
}

TEST_CASE("a quarter of the bandwidth costs an application little, as it did on AlaSKA") {
  // There CP2K and GROMACS took 0 to 25% longer over RoCE (StackHPC's hpc-tests). The step is that
  // of LAMMPS with 7,300 atoms a rank.
  StudyDesk desk;
  desk.write("alaska.yaml", R"(nodes: {count: 4, sockets: 2, cores_per_socket: 16, bus: pcie3-x16}
network: {transport: infiniband, link: edr-4x, adapter: connectx4, topology: {kind: switch}}
mpi: {library: openmpi-4.0-ucx}
)");
  const auto slowdown = [&](const char* work) {
    const Yaml answer = desk.answer(fmt::format(R"(nodes: 4
per_node: 32
samples: 0
workloads: [{{scenario: halo-3d, set: {{size: 33kB, work: {}, steps: 20}}}}]
candidates: {{roce: {{set: {{network.transport: roce, network.link: 25Gb/s}}}}, edr: {{}}}}
)",
                                                work),
                                    "--platform alaska.yaml");
    return number_at(row_of(answer, "clusters", "edr", 4), "speedup");
  };
  CHECK(slowdown("0s") > 2);
  CHECK(slowdown("2ms") > 1);
  CHECK(slowdown("2ms") < 1.25);
}

}  // namespace
}  // namespace weft
