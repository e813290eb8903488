#include "validation/case.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "input/documents.hpp"
#include "platforms/assignment.hpp"
#include "tests/support/scratch.hpp"
#include "validation/read/read.hpp"
#include "validation/runs.hpp"
#include "validation/verdict.hpp"

namespace weft {
namespace {

using doctest::Approx;
using doctest::Contains;

std::string osu_latency(const std::string& at_8) {
  return "# OSU MPI Latency Test v5.9\n0 1.00\n8 " + at_8 + "\n";
}

std::string imb_bcast(int ranks, int waiting) {
  return "# Benchmarking Bcast\n# #processes = " + std::to_string(ranks) + "\n# ( " +
         std::to_string(waiting) +
         " additional processes waiting in MPI_Barrier)\n#bytes #repetitions t_max[usec]\n8 1000 "
         "2.0\n";
}

struct Placed {
  std::vector<std::string> notices;
  std::vector<Measurement> measurements;

  Placed(const std::string& text, const Launch& launch)
      : measurements(measurements_from(read_output(text, "job.out").tables, launch, notices)) {}

  [[nodiscard]] std::string label(std::size_t index = 0) const {
    return measurements.at(index).label();
  }
};

TEST_CASE("two ranks are on two nodes, with a notice, unless the flags say otherwise") {
  const Placed assumed(osu_latency("2.0"), {});
  CHECK(assumed.label() == "osu_latency on 2 x 1");
  CHECK(assumed.notices.at(0).c_str() == Contains("--nodes 1"));
  CHECK(Placed(osu_latency("2.0"), {.nodes = 2}).notices.empty());
  CHECK(Placed(osu_latency("2.0"), {.per_node = 2}).label() == "osu_latency on 1 x 2");
  CHECK(Placed(osu_latency("2.0"), {.nodes = 1, .map_by = MapBy::socket}).label() ==
        "osu_latency on 1 x 2 by socket");
  CHECK(Placed(osu_latency("2.0"), {.nodes = 4, .per_node = 8}).label() == "osu_latency on 2 x 1");
}

TEST_CASE("more ranks are not placed by guess") {
  const std::string allreduce = "# OSU MPI Allreduce Latency Test v5.9\n4 3.00\n";
  CHECK_THROWS_WITH_AS(Placed(allreduce, {}), Contains("--nodes and --per-node"), InputError);
  CHECK_THROWS_WITH(Placed(allreduce, {.nodes = 4}), Contains("give --per-node"));
  CHECK(Placed(allreduce, {.nodes = 4, .per_node = 2}).label() == "osu_allreduce on 4 x 2");
  CHECK_THROWS_WITH(Placed(imb_bcast(2, 14), {}), Contains("--nodes and --per-node"));
  CHECK_THROWS_WITH(Placed(imb_bcast(16, 0), {.nodes = 2, .per_node = 4}), Contains("do not fit"));
}

TEST_CASE("a sheet's columns place its runs, and the flags fill in the rest") {
  const std::string by_ppn = "size,ppn,osu_multi_lat (us)\n8,1,2.0\n8,8,6.0\n";
  CHECK_THROWS_WITH(Placed(by_ppn, {}), Contains("give --nodes"));
  const Placed placed(by_ppn, {.nodes = 2, .per_node = 8});
  CHECK(placed.label(0) == "osu_multi_lat on 2 x 1");
  CHECK(placed.label(1) == "osu_multi_lat on 2 x 8");
  CHECK(placed.measurements.at(1).points.at(0).value == 6);
  CHECK(placed.notices.at(0).c_str() == Contains("--per-node does not apply"));
  CHECK(Placed("size,np,nodes,window,map_by,osu_mbw_mr\n8,8,2,32,socket,6.0\n", {}).label() ==
        "osu_mbw_mr on 2 x 4 by socket, with window=32");
}

TEST_CASE("different experiments are never blended") {
  for (const char* text :
       {"size,mtu,osu_bw\n8,1500,2.0\n8,9000,6.0\n", "size,ppn,osu_latency\n8,1,2.0\n8,8,6.0\n",
        "size,mtu,osu_bw\n8,1500,2.0\nsize,mtu,osu_bw\n8,9000,6.0\n",
        "benchmark,cluster,size,value\nosu_bw,a,8,2.0\nosu_latency,b,8,6.0\n"}) {
    CAPTURE(text);
    CHECK_THROWS_WITH_AS(Placed(text, {}), Contains("--where"), InputError);
  }
}

TEST_CASE("a case takes the rows that it describes") {
  Scratch scratch;
  scratch.write("runs.csv",
                "Cluster,nodes,ppn,size,osu_bcast (us)\nold,2,4,8,1\nold,4,2,8,2\nnew,4,2,8,3\n");
  const auto figure = [&](const std::string& keys) {
    const std::string text =
        "platform: ddr-8x8\nmeasurements: [{benchmark: osu_bcast, file: runs.csv, " + keys + "}]";
    return load_case(scratch.write("case.yaml", text), {}).measurements.at(0).points.at(0).value;
  };
  CHECK(figure("nodes: 2, per_node: 4") == 1);
  CHECK(figure("nodes: 4, per_node: 2, where: {Cluster: new}") == 3);
  CHECK_THROWS_WITH(figure("nodes: 4, per_node: 2"), Contains("'where'"));
  CHECK_THROWS_WITH(figure("nodes: 4, per_node: 2, where: {cluster: nwe}"), Contains("new"));
  CHECK(figure("nodes: 2, per_node: 4, set: {size: 4}") == figure("nodes: 2, per_node: 4"));
}

TEST_CASE("IMB's release or flag gives the window of Uniband") {
  const auto label = [](const std::string& banner) {
    return Placed("# Intel(R) MPI Benchmarks " + banner +
                      "\n# Benchmarking Uniband\n"
                      "# #processes = 2\n4096 1000 1024.00 250000\n",
                  {})
        .label();
  };
  CHECK(label("2021.1, MPI-1 part") == "imb_uniband on 2 x 1");
  for (const char* release : {"2021.2", "2021.3", "2021.10"})
    CHECK(label(release) == "imb_uniband on 2 x 1, with window=256");
  CHECK(label("2021.3\n# IMB-MPI1 -window_size 32") == "imb_uniband on 2 x 1, with window=32");
}

TEST_CASE("IMB runs on the first ranks of its job") {
  const std::string text = imb_bcast(2, 14) + imb_bcast(8, 8);
  const Placed blocks(text, {.nodes = 4});
  CHECK(blocks.label(0) == "imb_bcast on 1 x 2");
  CHECK(blocks.label(1) == "imb_bcast on 2 x 4");
  const Placed dealt(text, {.nodes = 4, .map_by = MapBy::node});
  CHECK(dealt.label(0) == "imb_bcast on 2 x 1");
  CHECK(dealt.label(1) == "imb_bcast on 4 x 2 by node");
}

TEST_CASE("repeats become a median and a spread, and a stray run is kept apart") {
  const Placed placed(
      osu_latency("2.0") + osu_latency("2.2") + osu_latency("9.0") + osu_latency("2.42"),
      {.nodes = 2});
  const Measurement& measurement = placed.measurements.at(0);
  CHECK(measurement.runs == 3);
  REQUIRE(measurement.points.size() == 1);
  CHECK(measurement.points[0].value == 2.2);
  CHECK(measurement.points[0].spread == Approx(1.4826 * std::log(1.1)));
  CHECK(placed.measurements.at(1).points.at(0).value == 9);
  CHECK(placed.measurements.at(1).use == Use::predict);
  CHECK(placed.notices.at(0).c_str() == Contains("job.out:8: this run is far from"));
}

TEST_CASE("a benchmark that is not modelled is named and passed over") {
  const Placed placed(
      "# OSU MPI Non-blocking Barrier Latency Test v5.9\n# Overall(us) Compute(us)\n4.0 3.0\n" +
          osu_latency("2.0"),
      {.nodes = 2});
  CHECK(placed.measurements.size() == 1);
  CHECK(placed.notices.at(0).c_str() == Contains("osu_ibarrier"));
}

Case case_with(Scratch& folder, const std::string& entries, const std::string& more = "") {
  return load_case(
      folder.write("case.yaml", "format: 1\nplatform: ddr-8x8\nmeasurements:\n" + entries + more),
      {});
}

TEST_CASE("a case takes points or files, and sorts its entries into classes") {
  Scratch folder;
  (void)folder.write("a.out", osu_latency("2.0") + imb_bcast(4, 0));
  (void)folder.write("b.out", "8 3.0\n");
  const Case loaded = case_with(folder, R"(
- {benchmark: osu_latency, nodes: 2, per_node: 1, file: [a.out, b.out]}
- {benchmark: osu_bw, nodes: 2, per_node: 1, use: predict, set: {window: 8}, points: {4KiB: [1, 3, 2], 8: 5}}
- {benchmark: imb_bcast, nodes: 4, per_node: 1, use: predict, file: a.out, tolerance: 0.5}
- {benchmark: osu_bcast, nodes: 4, per_node: 1, use: predict, set: {I_MPI_ADJUST_BCAST: 1}, points: {8: 5}}
- {benchmark: osu_bw, nodes: 2, per_node: 1, use: predict, set: {network.link: sdr-4x}, points: {8: 5}}
)",
                                "tolerance: {fit: 3%, load: 20 %, forced: 30%}\n");
  const auto& entries = loaded.measurements;
  REQUIRE(entries.size() == 5);
  CHECK(entries[0].points.at(0).value == 2.5);
  CHECK(entries[1].points.at(1).size == 4_KiB);
  CHECK(entries[1].points.at(1).value == 2);
  const std::array tolerances{0.03, 0.2, 0.5, 0.3, 0.1};
  for (std::size_t i = 0; i < entries.size(); ++i) {
    CHECK(entries[i].error_class() == error_classes.at(i));
    CHECK(tolerance_of(entries[i]) == Approx(tolerances.at(i)));
  }
}

TEST_CASE("a mistake in a case is refused at its line") {
  Scratch folder;
  (void)folder.write("a.out", osu_latency("2.0"));
  const auto entry = [&](const std::string& fields) {
    return case_with(folder, "- {benchmark: osu_bw, nodes: 2, per_node: 1, " + fields + "}\n");
  };
  CHECK_THROWS_WITH(entry("use: fit"), Contains("case.yaml:4: a measurement needs either"));
  CHECK_THROWS_WITH(entry("point: {8: 1}"), Contains("'points'"));
  CHECK_THROWS_WITH(entry("points: {8: 0}"), Contains("above 0"));
  CHECK_THROWS_WITH(entry("points: {1KiB: 1, 1024: 2}"), Contains("given twice"));
  CHECK_THROWS_WITH(entry("points: {8: 1}, tolerance: 5"), Contains("write 5%"));
  CHECK_THROWS_WITH(entry("points: {8: 1}, cores: 0-2"), Contains("each of the 2 ranks"));
  CHECK_THROWS_WITH(entry("file: a.out"), Contains("it has osu_latency on 2 ranks"));
}

TEST_CASE("every built-in case is credited, and its runs suit its platform") {
  CHECK(builtin_cases().size() >= 15);
  for (const std::string& name : builtin_cases()) {
    CAPTURE(name);
    const Case loaded = load_case(name, {});
    CHECK_FALSE(loaded.source.empty());
    const Platform platform = Platform::load(loaded.platform).blind_to(name);
    for (const Measurement& one : loaded.measurements) {
      CHECK(platform.with(one.settings).nodes() >= one.shape.nodes);
      CHECK(one.tolerance.has_value());
    }
  }
}

TEST_CASE("every value that was learnt from a case names a built-in one") {
  const std::vector<std::string> cases = builtin_cases();
  for (const Builtin& builtin : builtins()) {
    for (const Group& group : read_groups(load_builtin(builtin).find("values"), "")) {
      CAPTURE(builtin.name);
      const std::string& name = group.origin.learnt_from;
      CHECK((name.empty() || std::ranges::count(cases, name) == 1));
    }
  }
}

TEST_CASE("a built-in case is scored without what it taught, and a file of its name with it") {
  const auto gap_as_scored = [](Case measured) {
    measured.measurements = {measured.measurements.back()};
    measured.measurements[0].points.resize(1);
    const Verdict verdict = calibrate_and_judge(Platform::load(measured.platform), measured, {});
    CHECK(verdict.scores.at(0).measurement.error_class() == ErrorClass::unfitted);
    return verdict.platform.number("network.adapter.message_gap");
  };
  const std::string name = "sdr-topspin-2006";
  Scratch folder;
  const std::string copy(find_builtin(name, {"case"})->text);
  CHECK(gap_as_scored(load_case(name, {})) * 1e6 == Approx(1.2));
  CHECK(gap_as_scored(load_case(folder.write(name + ".yaml", copy), {})) * 1e6 == Approx(2.6));
}

TEST_CASE("a class's error is the mean over cases of each one's median and 90th percentile") {
  const auto verdict = [](const std::vector<double>& predicted) {
    Measurement measurement{.benchmark = Benchmark::load("osu_latency", {})};
    measurement.points.assign(predicted.size(), {8_B, 10});
    return Verdict{.scores = {{measurement, predicted}}};
  };
  const std::vector verdicts{verdict({10, 11, 5}), verdict({13})};
  const ErrorSummary errors = mean_errors(verdicts, ErrorClass::fit).value_or(ErrorSummary{});
  CHECK(errors.median == Approx((0.1 + 0.3) / 2));
  CHECK(errors.p90 == Approx((0.1 + 0.8 * 0.9 + 0.3) / 2));
  CHECK_FALSE(mean_errors(verdicts, ErrorClass::load));
  CHECK(passes(verdict({10.9}).scores[0]));
  CHECK_FALSE(passes(verdict({11.1}).scores[0]));
}

TEST_CASE("a case's figures may have units") {
  Scratch folder;
  const auto figure = [&](const std::string& benchmark, const std::string& text) {
    const std::string entry =
        "- {benchmark: " + benchmark + ", nodes: 2, per_node: 1, points: {8: " + text + "}}\n";
    return case_with(folder, entry).measurements.at(0).points.at(0).value;
  };
  CHECK(figure("osu_latency", "1.2us") == Approx(1.2));
  CHECK(figure("osu_latency", "900 ns") == Approx(0.9));
  CHECK(figure("osu_bw", "96Gb/s") == Approx(12000));
  CHECK_THROWS_WITH(figure("osu_bw", "1.2us"), Contains("measured in MB/s"));
}

}  // namespace
}  // namespace weft
