#include <cmath>

#include "scenarios/expression/layouts.hpp"
#include "tests/cli/application/written_run.hpp"

namespace weft {
namespace {

/// Holds the scenario from recordings on `few` and `more` ranks against one on `many`.
template <class Calls>
std::string derived_from(Calls calls_of, int few, int more, int many) {
  RunDesk desk;
  const auto record = [&](int ranks) {
    return desk.record("run", ranks,
                       [&](int rank, int count) { return calls_of(rank, count) + "0 finalize"; });
  };
  std::ignore = desk.ask(fmt::format("derive {} {} -o app.yaml", record(few), record(more)));
  const auto result = [&](const std::string& what) {
    return desk.ask(fmt::format("run {} --platform edr-fat-tree --ranks {}", what, many))
        .require("results")
        .items()
        .at(0);
  };
  const Yaml derived = result("app.yaml");
  const Yaml real = result(record(many));
  for (const auto& [figure, margin] :
       {std::pair{"messages", 0.01}, {"bytes", 0.02}, {"time", 0.08}})
    CHECK(figure_at(derived, figure) / figure_at(real, figure) ==
          doctest::Approx(1).epsilon(margin / 2));
  return desk.read("app.yaml");
}

std::string times(int count, const std::string& lines) {
  std::string all;
  for (int i = 0; i < count; ++i) all += lines;
  return all;
}

/// A step on an even 3D grid, an axis at a time. `face` is given the axis and the grid's sides.
template <class Face>
std::string shifts(int rank, int ranks, bool periodic, Face face) {
  const std::vector<std::int64_t> sides = even_grid(ranks, 3);
  std::string lines;
  std::int64_t stride = ranks;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    stride /= sides[axis];
    const std::int64_t here = rank / stride % sides[axis];
    const auto beside = [&](int step) -> std::int64_t {
      const std::int64_t there = (here + step + sides[axis]) % sides[axis];
      return periodic || there == here + step ? rank + (there - here) * stride : -1;
    };
    for (const int step : {1, -1}) {
      if (beside(-step) >= 0) lines += fmt::format("50 irecv 1 0 {} 0 1\n", beside(-step));
      if (beside(step) >= 0)
        lines += fmt::format("50 send 0 {} 0 {} 2\n", beside(step), face(axis, sides));
      if (beside(-step) >= 0) lines += "50 wait 1\n";
    }
  }
  return lines;
}

TEST_CASE("a fixed problem whose faces take in ghosts is followed to more ranks") {
  const auto face = [](std::size_t axis, const std::vector<std::int64_t>& sides) {
    std::int64_t bytes = 8;
    for (std::size_t other = 0; other < 3; ++other) {
      if (other != axis) bytes *= 120 / sides[other] + (other < axis ? 12 : 0);
    }
    return bytes;
  };
  const auto calls = [&](int rank, int ranks) {
    return times(10, shifts(rank, ranks, true, face) +
                         fmt::format("{} allreduce 0 8\n", 54'000'000 / ranks));
  };
  CHECK(derived_from(calls, 27, 48, 120) ==
        Has{"periodic in x", "ghosts: 0.1 ", "scaling: strong ", "steps: 10 "});
}

TEST_CASE("an open grid that grows with its ranks keeps its faces and its work") {
  const auto calls = [](int rank, int ranks) {
    return times(
        10, shifts(rank, ranks, false, [](auto&&...) { return 5000; }) + "2000000 barrier 0\n");
  };
  CHECK(derived_from(calls, 27, 36, 125) == Has{"open in z", "surface: 0 ", "scaling: weak "});
}

TEST_CASE("transposes keep to their rows and columns") {
  const auto calls = [](int rank, int ranks) {
    const std::vector<std::int64_t> sides = even_grid(ranks, 2);
    const std::int64_t row = sides[1];
    const std::int64_t data = (1 << 24) / ranks;
    return fmt::format("0 comm 1 0 {} {} {} 1\n0 comm 2 0 {} {} {} {}\n", rank % row,
                       rank / row * row, row, rank / row, rank % row, sides[0], row) +
           times(6, fmt::format("{0} alltoall 1 {1}\n{0} alltoall 2 {2}\n", 8'000'000 / ranks,
                                data / row, data / sides[0]));
  };
  CHECK(derived_from(calls, 8, 16, 64) == Has{"comm: row", "comm: column"});
}

TEST_CASE("a ring's rounds follow the ranks, each with its computing") {
  const auto calls = [](int rank, int ranks) {
    const std::string round =
        fmt::format("{} sendrecv 0 {} 0 {} 1 {} 0 2\n", 40'000'000 / ranks / ranks,
                    (rank + 1) % ranks, 2'400'000 / ranks, (rank + ranks - 1) % ranks);
    return times(8, times(ranks - 1, round) + "100 allreduce 0 8\n");
  };
  CHECK(derived_from(calls, 6, 12, 48) == Has{"(ranks - 1)"});
}

TEST_CASE("puts, and computing that overlaps a collective, are kept") {
  const auto calls = [](int rank, int ranks) {
    return times(10, fmt::format("100 put 0 {} 40000 1\n100 fence 0\n500000 allreduce 0 8 "
                                 "nonblocking request 1\n500000 wait 1\n",
                                 (rank + 1) % ranks));
  };
  CHECK(derived_from(calls, 6, 12, 48) ==
        Has{"- put: ", "- iallreduce: ", "compute: work * 0.4999"});
}

/// Ten steps on a ring, each with so many nanoseconds of computing.
std::string ring_steps(int rank, int ranks, double work) {
  const int up = (rank + 1) % ranks;
  const int down = (rank + ranks - 1) % ranks;
  return times(10, fmt::format("{0:.0f} sendrecv 0 {1} 0 20000 1 {2} 0 2\n0 sendrecv 0 {2} 0 "
                               "20000 1 {1} 0 2\n0 allreduce 0 8\n",
                               work, up, down));
}

TEST_CASE("noise between two recordings is not taken for a law") {
  for (const double noise : {0.96, 1.04}) {
    const auto weak = [=](int rank, int ranks) {
      return ring_steps(rank, ranks, 1e6 * (ranks == 16 ? noise : 1));
    };
    const auto strong = [=](int rank, int ranks) {
      return ring_steps(rank, ranks, 4e7 / ranks * (ranks == 16 ? noise : 1));
    };
    CHECK(derived_from(weak, 16, 18, 144) == Has{"guessed_scaling: weak"});
    CHECK(derived_from(strong, 16, 18, 144) == Has{"guessed_scaling: strong", "serial: 0 "});
  }
}

TEST_CASE("a study of sizes does not choose on a guess at the scaling") {
  RunDesk desk;
  const auto record = [&](int ranks, double work) {
    return desk.record("run", ranks, [=](int rank, int count) {
      return ring_steps(rank, count, work) + "0 finalize";
    });
  };
  std::ignore = desk.ask(fmt::format("derive {} {} -o app.yaml", record(8, 1e6), record(16, 88e4)));
  const std::string study = R"(platform: edr-fat-tree
per_node: 4
samples: 0
workloads: [app.yaml]
prices: {node: 10000, fixed: 50000}
candidates: {small: {nodes: 4}, large: {nodes: 32}}
)";
  const auto advice = [&](const char* scaling) {
    desk.write("study.yaml", study + scaling);
    return desk.ask("compare study.yaml").require("recommendation").text();
  };
  CHECK(advice("") == Has{"No recommendation", "'scaling: weak'"});
  CHECK(advice("scaling: weak") == Has{"Choose large"});
  CHECK(advice("scaling: strong") == Has{"Choose small"});
  // The doubt of eight times the ranks does not cancel against the recording's own size.
  const Yaml range =
      desk.ask("compare study.yaml").require("clusters").items().at(1).require("range");
  CHECK(std::stod(range.items().at(1).text()) > 2 * std::stod(range.items().at(0).text()));
}

TEST_CASE("what one rank computes alone is not shared out") {
  const auto serial = [](int rank, int ranks) {
    return ring_steps(rank, ranks, 4e7 / ranks + (rank == 0 ? 25e4 : 0));
  };
  CHECK(derived_from(serial, 8, 16, 256) == Has{"lone_work: 250us "});
  const auto growing = [](int rank, int ranks) {
    return ring_steps(rank, ranks, 4e7 / ranks + (rank == ranks - 1 ? 5e4 * ranks : 0));
  };
  CHECK(derived_from(growing, 8, 16, 64) == Has{"lone_work: 800us * scale ** (1)"});
}

TEST_CASE("neither the set-up nor a checkpoint hides the loop") {
  const auto calls = [](int rank, int ranks) {
    return fmt::format("{} bcast 0 0 1000000\n", rank == 0 ? 20'000'000 : 0) +
           times(4, ring_steps(rank, ranks, 4e7 / ranks) +
                        fmt::format("0 gather 0 0 {}\n", 64'000'000 / ranks));
  };
  CHECK(derived_from(calls, 8, 16, 64) == Has{"steps: 40 ", "lone_set_up: 20ms "});
}

TEST_CASE("a problem that is cut into more steps keeps its computing") {
  const auto calls = [](int, int ranks) {
    return times(ranks, fmt::format("{} bcast 0 0 {}\n0 barrier 0\n", 400'000'000 / ranks / ranks,
                                    800'000 / ranks));
  };
  CHECK(derived_from(calls, 8, 16, 64) == Has{" scaling: strong ", "more_steps"});
}

TEST_CASE("a pipeline holds only its own computing") {
  const auto calls = [](int rank, int ranks) {
    std::string step = rank > 0 ? fmt::format("10 recv 0 {} 0 1\n", rank - 1) : "";
    if (rank < ranks - 1) step += fmt::format("{} send 0 {} 0 8000 2\n", 1000000 / ranks, rank + 1);
    return times(10, step + fmt::format("{} allreduce 0 8\n", 10'000'000 / ranks));
  };
  CHECK(derived_from(calls, 8, 16, 64) == Has{"steps: 10 "});
}

TEST_CASE("a grid has no axis that nothing shows, and a side that never changed is assumed") {
  const auto halves = [](int rank, int ranks) {
    return times(
        10, fmt::format("{0} sendrecv 0 {1} 0 {2} 1 {1} 0 2\n1 allreduce 0 8\n", 10'000'000 / ranks,
                        (rank + ranks / 2) % ranks, 8'000'000 / ranks));
  };
  CHECK(derived_from(halves, 8, 16, 64) == Has{"grid of 2 x 8"});
  const auto cube = [](int rank, int ranks) {
    return times(10,
                 shifts(rank, ranks, true, [](auto&&...) { return 5000; }) + "2000000 barrier 0\n");
  };
  CHECK(derived_from(cube, 27, 36, 64) == Has{"Assumed: the grid stays even"});
}

TEST_CASE("a gap in messages widens the ranges") {
  RunDesk desk;
  const std::string folder = desk.record("run", 16, [](int rank, int ranks) {
    std::string call = "250000 alltoallv 0";
    for (int peer = 0; peer < ranks; ++peer) call += peer == (rank ^ 1) ? " 200000" : " 0";
    return times(10, call + "\n") + "0 finalize";
  });
  std::ignore = desk.ask("derive " + folder + " -o app.yaml");
  const Yaml result = desk.ask("run app.yaml").require("results").items().at(0);
  CHECK(std::stod(result.require("range").items().at(1).text()) > 1.5 * figure_at(result, "time"));
}

TEST_CASE("a recording had no more ranks on a node than it has") {
  RunDesk desk;
  const std::string folder = desk.record(
      "run", 6, [](int rank, int ranks) { return ring_steps(rank, ranks, 1e7) + "0 finalize"; });
  std::ignore = desk.ask("derive " + folder + " -o app.yaml");
  for (const std::string& workload : {folder, std::string("app.yaml")}) {
    const Yaml answer = desk.ask(fmt::format(
        "run {} --platform hdr-fat-tree --nodes 1 --per-node 6 --set map_by=socket --set "
        "recorded_on=epyc-7763",
        workload));
    CHECK(figure_at(answer.require("results").items().at(0), "time") ==
          doctest::Approx(0.1).epsilon(0.03).scale(0));
  }
}

TEST_CASE("traffic that fits no pattern is said to, and one recording leaves the scaling assumed") {
  RunDesk desk;
  const std::string folder = desk.record("run", 23, [](int rank, int ranks) {
    const Permutation partners(ranks, 1);
    return times(5, fmt::format("1000 sendrecv 0 {} 0 900 1 {} 0 2\n", partners.forward(rank),
                                partners.backward(rank))) +
           "0 finalize";
  });
  CHECK(desk.run("weft derive " + folder + " -o app.yaml").out ==
        Has{"fit no pattern", "`guessed_scaling: strong`"});
  const auto width = [&](int ranks) {
    const Yaml range = desk.ask(fmt::format("run app.yaml --ranks {}", ranks))
                           .require("results")
                           .items()
                           .at(0)
                           .require("range");
    return std::stod(range.items().at(1).text()) / std::stod(range.items().at(0).text());
  };
  CHECK(width(184) > 1.5 * width(23));
  // A study must not take the fixed problem for one that grows.
  desk.write("study.yaml",
             "platform: edr-fat-tree\nnodes: [23, 46]\nsamples: 0\nworkloads: "
             "[app.yaml]\ncandidates: {a: {}}\n");
  CHECK(desk.run("weft compare study.yaml").out == Has{"strong scaling)"});
  CHECK(desk.run(fmt::format("weft derive {0} {0} -o twice.yaml", folder)).err ==
        Has{"23 ranks too"});
}

}  // namespace
}  // namespace weft
