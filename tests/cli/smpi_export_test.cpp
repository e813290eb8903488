#include <doctest/doctest.h>

#include <sstream>

#include "input/yaml.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

/// Prints half the round trip, in microseconds, of each size on its command line.
constexpr const char* pingpong_source = R"c(
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  enum { trips = 4 };
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int word = 1; word < argc; ++word) {
    const int size = atoi(argv[word]);
    char* message = calloc((size_t)size + 1, 1);
    const double start = MPI_Wtime();
    for (int leg = 0; leg < 2 * trips; ++leg) {
      if (leg % 2 == rank) {
        MPI_Send(message, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
      } else {
        MPI_Recv(message, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
    }
    if (rank == 0) printf("%.4f\n", (MPI_Wtime() - start) * 1e6 / (2 * trips));
    free(message);
  }
  MPI_Finalize();
  return 0;
}
)c";

/// Holds a ping-pong under smpirun against `weft bench osu_latency`, with `per_node` ranks a node.
void check_latency_under_smpi(const std::string& platform, int per_node, const std::string& flags) {
  const std::string sizes = "0 1 8 100 129 1024 5000 8192 9216 16384 65536 100000 1048576 4194304";
  const std::string layout = " --per-node " + std::to_string(per_node);
  Scratch scratch;
  scratch.write("pingpong.c", pingpong_source);
  const Outcome exported =
      scratch.run("weft export " + platform + " --to simgrid -o out.xml " + flags + layout);
  REQUIRE(exported.status == 0);
  std::istringstream theirs(
      scratch
          .run("smpicc pingpong.c -o pingpong && "
               "smpirun -np 2 -platform out.xml -hostfile out.hosts ./pingpong " +
               sizes)
          .out);
  const Outcome bench = scratch.run("weft bench osu_latency --format json --platform " + platform +
                                    layout + " --nodes " + std::to_string(2 / per_node) +
                                    " --sizes $(echo " + sizes + " | tr ' ' ,)");
  const Yaml table = Yaml::parse(bench.out, "output");
  REQUIRE(table.require("results").items().size() == 14);
  for (const Yaml& row : table.require("results").items()) {
    double latency = 0;
    theirs >> latency;
    CAPTURE(row.dump_line());
    CHECK(latency / std::stod(row.require("value").text()) ==
          doctest::Approx(1).epsilon(0.09).scale(0));
  }
}

TEST_CASE("a ping-pong under smpirun takes what Weft predicts between nodes") {
  check_latency_under_smpi("ddr-8x8", 1, "");
}

TEST_CASE("a ping-pong under smpirun takes what Weft predicts across a fat tree's leaf") {
  check_latency_under_smpi("edr-fat-tree", 1, "--nodes 40");
}

TEST_CASE("a ping-pong under smpirun takes what Weft predicts on a node, if that is asked for") {
  check_latency_under_smpi("ddr-8x8", 2, "--match on-node");
}

TEST_CASE("an export that cannot be made is refused, and writes nothing") {
  const Scratch scratch;
  const std::string command = "weft export edr-fat-tree -o out.xml --to ";
  const Outcome large = scratch.run(command + "simgrid --set nodes.count=1025");
  CHECK(large.status == 2);
  CHECK(large.err == Has{"limit", "--nodes 1024"});
  CHECK(scratch.run(command + "simgrid --nodes 100000").err == Has{"--nodes", "only"});
  CHECK(scratch.run(command + "dot --match on-node").err == Has{"--match", "--to simgrid"});
  CHECK(scratch.files().empty());
}

}  // namespace
}  // namespace weft
