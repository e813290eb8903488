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

TEST_CASE("traffic that fits no pattern is said to, and one recording leaves the scaling assumed") {
  RunDesk desk;
  const std::string folder = desk.record("run", 23, [](int rank, int ranks) {
    const Permutation partners(ranks, 1);
    return times(5, fmt::format("1000 sendrecv 0 {} 0 900 1 {} 0 2\n", partners.forward(rank),
                                partners.backward(rank))) +
           "0 finalize";
  });
  CHECK(desk.run("weft derive " + folder + " -o app.yaml").out ==
        Has{"fit no pattern", "`scaling: strong`"});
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
