#include <fmt/core.h>

#include <cmath>

#include "tests/cli/study/study_desk.hpp"

namespace weft {
namespace {

bool is_decided(const Yaml& answer) {
  const bool decided = answer.require("decided").text() == "true";
  CHECK(answer.require("recommendation").text().starts_with("Choose") == decided);
  return decided;
}

std::string headline_of(const Yaml& answer) {
  return answer.require("recommendation").text();
}

Yaml first_row(const Yaml& answer) {
  return answer.require("results").items().at(0);
}

std::string fitted_with_error(const std::string& error) {
  return "extends: sdr-switch\n"
         "fitted: {adapter: {name: infinihost3, network.adapter.latency: 2us}}\n"
         "network.adapter: infinihost3\n"
         "fitted_to: {median_error: " +
         error + ", relative_uncertainty: {network.adapter.latency: 0.001}}\n";
}

}  // namespace

TEST_CASE_FIXTURE(StudyDesk, "a lead under 1% is a tie, with or without samples and prices") {
  for (const char* samples : {"0", "4"}) {
    for (const char* prices : {"{}", "{fixed: 100}"}) {
      const auto against = [&](const char* base) {
        return answer(
            fmt::format("nodes: 2\nsamples: {}\nprices: {}\nworkloads: [formula.yaml]\n"
                        "candidates: {{a: , b: {{set: {{base: {}}}}}}}",
                        samples, prices, base));
      };
      CHECK_FALSE(is_decided(against("1010us")));
      CHECK(is_decided(against("1011us")));
    }
  }
}

TEST_CASE_FIXTURE(StudyDesk, "a lead that trains could account for is a tie, but not in packets") {
  const auto against = [&](const char* link, const char* granularity) {
    return is_decided(answer(fmt::format(
        "nodes: 2\nsamples: 0\ncatalogue_uncertainty: 0\n"
        "workloads: [{{scenario: ping.yaml, set: {{size: 4MiB}}}}]\n"
        "set: {{network.granularity: {}, network.transport: infiniband}}\n"
        "candidates: {{a: {{set: {{network.link: 1000Mb/s}}}}, b: {{set: {{network.link: {}}}}}}}",
        granularity, link)));
  };
  CHECK_FALSE(against("1030Mb/s", "train"));
  CHECK(against("1060Mb/s", "train"));
  CHECK(against("1030Mb/s", "packet"));
}

TEST_CASE_FIXTURE(StudyDesk, "a tie has no winner in the text, the page, the marks or the sheets") {
  const std::string study = R"(nodes: 2
prices: {fixed: 100}
workloads: [formula.yaml]
candidates: {a: , b: {set: {base: 1002us}}}
)";
  const Outcome outcome = compare(study, "--report page.html --acceptance sheets");
  CHECK(outcome.out.starts_with("Too close to call between a on 2 nodes (100) and b (100)"));
  for (const std::string& text : {outcome.out, read("page.html")}) {
    CHECK(text == Has{"Too close to call"});
    CHECK(text.find("Choose") == std::string::npos);
  }
  for (const char* sheet : {"sheets/a.txt", "sheets/b.txt"})
    CHECK(read(sheet) == Has{"does not single out"});
  CHECK(row_of(answer(study), "clusters", "b", 2).require("unbeaten").text() == "true");
}

TEST_CASE_FIXTURE(StudyDesk, "a lead that decides between like clusters does not between unlike") {
  const auto against = [&](const std::string& more) {
    return answer(R"(nodes: 2
samples: 0
workloads: [{scenario: ping.yaml, set: {size: 4MiB}}]
candidates:
  a: {set: {network.link: 100Mb/s}}
  b: {set: {network.link: )" +
                  more + "}}\n");
  };
  const Yaml like = against("106Mb/s");
  CHECK(is_decided(like));
  CHECK(std::stod(row_of(like, "clusters", "b", 2).require("range").items().at(0).text()) > 1);
  const Yaml unlike = against("106Mb/s, mpi.library: openmpi-1.6");
  CHECK_FALSE(is_decided(unlike));
  CHECK(std::stod(row_of(unlike, "clusters", "b", 2).require("range").items().at(0).text()) < 1);
  CHECK(is_decided(against("1Gb/s, mpi.library: openmpi-1.6")));
  const Yaml twins = against("100Mb/s");
  CHECK_FALSE(is_decided(twins));
  CHECK(twins.require("next_run").is_blank());
  CHECK(run("weft compare study.yaml").out == Has{"No one benchmark run would narrow"});
}

TEST_CASE_FIXTURE(StudyDesk, "libraries that differ only by default decide nothing") {
  write("bare.yaml", "nodes: {count: 2}\nnetwork: {link: edr-4x}\n");
  const auto with = [&](const std::string& set) {
    return answer(R"(nodes: 2
samples: 0
workloads: [{scenario: ping.yaml, set: {size: 4MiB}}]
candidates:
  ib: {platform: bare.yaml, set: {network.link: 1Gb/s, network.transport: infiniband}}
  opa: {platform: bare.yaml, set: {network.link: 100Gb/s, network.transport: omni-path}}
)" + set);
  };
  const Yaml unnamed = with("");
  CHECK_FALSE(is_decided(unnamed));
  CHECK(headline_of(unnamed) == Has{"opa gets intel-mpi-2021", "ib gets openmpi", "'mpi.library'"});
  CHECK(is_decided(with("set: {mpi.library: openmpi-4.1}")));
}

TEST_CASE_FIXTURE(StudyDesk, "nothing is decided if only some candidates have too few cores") {
  const auto with = [&](int ranks_of_a, int ranks_of_b) {
    return answer(fmt::format(
        "nodes: 2\nsamples: 0\nworkloads: [formula.yaml]\ncandidates: {{a: {{per_node: {}}}, "
        "b: {{per_node: {}, set: {{base: 9ms}}}}}}",
        ranks_of_a, ranks_of_b));
  };
  CHECK(is_decided(with(8, 8)));
  CHECK(is_decided(with(9, 9)));
  const Yaml one = with(8, 9);
  CHECK_FALSE(is_decided(one));
  CHECK(headline_of(one) == Has{"share cores on b (8 cores a node)", "'per_node'"});
}

TEST_CASE_FIXTURE(StudyDesk, "a run within a node is fitted to every candidate with such nodes") {
  write("bare.yaml", "nodes: {count: 2, processor: epyc-9654}\nnetwork: {link: hdr100}\n");
  const Yaml next = answer(R"(nodes: 2
per_node: 32
samples: 0
workloads: [{scenario: halo-3d, set: {size: 1MiB, work: 100us, steps: 2}}]
set: {nodes.bus: pcie5-x16}
candidates:
  hdr: {platform: bare.yaml, set: {network.link: hdr-4x}, prices: {node: 10000, adapter: 900}}
  ndr: {platform: bare.yaml, set: {network.link: ndr-4x}, prices: {node: 10000, adapter: 1500}}
)")
                        .require("next_run");
  REQUIRE(number_at(next, "nodes") == 1);
  CHECK(next.require("advice").text() == Has{"every candidate with that processor and library"});
  CHECK(next.require("commands").dump_line() ==
        Has{"srun -N 1 --ntasks-per-node 2", "-o hdr-fitted.yaml", "-o ndr-fitted.yaml"});
}

TEST_CASE_FIXTURE(StudyDesk, "the run that an undecided study names does narrow it") {
  const auto on = [&](const std::string& platform) {
    return answer(R"(nodes: 2
samples: 0
workloads: [{scenario: ping.yaml, set: {size: 1KiB}}]
candidates:
  old: {platform: ddr-8x8}
  new: {platform: )" + platform +
                      "}\n",
                  "--acceptance sheets");
  };
  const auto width_of = [](const Yaml& result) {
    const auto& ends = row_of(result, "clusters", "new", 2).require("range").items();
    return std::stod(ends.at(1).text()) / std::stod(ends.at(0).text());
  };
  write("new.yaml", "extends: ddr-8x8\nmpi.library: openmpi-1.6\n");
  const Yaml before = on("new.yaml");
  REQUIRE_FALSE(is_decided(before));
  const Yaml next = before.require("next_run");
  CHECK(next.require("candidate").text() == "new");
  // Its own commands, with a simulated cluster in place of srun's.
  std::string script = R"sh(set -e
srun() {
  shift
  if [ $7 = osu_bw ]; then echo "# OSU MPI Bandwidth Test"; else echo "# OSU MPI Latency Test"; fi
  weft bench $7 --platform new.yaml --sizes 8,1KiB,64KiB --format csv | sed 1d | cut -d, -f1,2 | tr , ' '
}
)sh";
  for (const Yaml& command : next.require("commands").items()) script += command.text() + "\n";
  write("measure.sh", script);
  REQUIRE(run("sh measure.sh").status == 0);
  CHECK(width_of(on("new-fitted.yaml")) < width_of(before) / 1.1);

  // A second calibration, within a node, keeps what the first has shown.
  REQUIRE(
      run("weft bench osu_latency --platform new.yaml --nodes 1 --per-node 2 --sizes 8,1KiB,64KiB "
          "--format csv > node.csv && weft calibrate node.csv --benchmark osu_latency --platform "
          "new-fitted.yaml --nodes 1 --per-node 2 -o both.yaml")
          .status == 0);
  const std::string bench = "weft bench osu_mbw_mr --per-node 2 --sizes 8 --platform both.yaml";
  CHECK(run(bench).out.find("Not calibrated") == std::string::npos);
  CHECK(run(bench + " --set network.adapter=connectx").out == Has{"Not calibrated"});
}

TEST_CASE_FIXTURE(StudyDesk, "one candidate is no choice, unless the others are too dear") {
  const std::string start = "samples: 0\nworkloads: [formula.yaml]\n";
  CHECK_FALSE(is_decided(answer(start + "candidates: {a: }")));
  CHECK_FALSE(is_decided(answer(start + "candidates: {a: {prices: {node: 1}}}", "--budget 4")));
  CHECK(is_decided(answer(start + "candidates: {a: {prices: {node: 1}}, b: {prices: {node: 3}}}",
                          "--budget 4")));
}

TEST_CASE_FIXTURE(StudyDesk, "a cluster that a workload cannot fill is not ranked") {
  REQUIRE(run("mkdir six").status == 0);
  for (int rank = 0; rank < 6; ++rank) {
    write(fmt::format("six/rank-{}.calls", rank),
          fmt::format("format: 1\nrank: {}\nranks: 6\n1000000 allreduce 0 8\n0 finalize\nend\n",
                      rank));
  }
  write("fixed.yaml", "ranks: 6\nprogram: [compute: 1ms, barrier]\n");
  write("idle.yaml", "program: [{if: rank < 6, then: [compute: 1ms]}]\n");
  for (const std::string workload : {"six", "fixed.yaml", "idle.yaml"}) {
    INFO(workload);
    const std::string study = "samples: 0\nworkloads: [" + workload + R"(]
candidates: {a: {prices: {node: 100}}, b: {prices: {node: 200}}}
)";
    const Outcome refused = compare(study, "--nodes 6,32");
    CHECK(refused.status == 2);
    CHECK(refused.err == Has{"study.yaml:3", "6 of the 32 nodes"});
    // The cheaper one has no use for the money that it saves.
    CHECK(answer(study, "--nodes 6").require("break_even").items().empty());
    const Yaml found = answer(study, "--budget 9000").require("budget").require("best");
    REQUIRE(found.items().size() == 2);
    for (const Yaml& best : found.items()) CHECK(number_at(best, "nodes") <= 8);
  }
  write("spread.yaml", "ranks: 6\nprogram: [compute: 1ms * per_node]\n");
  const Yaml searched =
      answer("samples: 0\nworkloads: [spread.yaml]\ncandidates: {a: {prices: {node: 1}}}",
             "--budget 9000");
  CHECK(number_at(searched.require("recommended"), "nodes") == 6);
}

TEST_CASE_FIXTURE(StudyDesk, "a time that depends on the seed is a mean, with its spread") {
  // Uniform from 1 to 3 ms: a mean of 2 ms, and a standard deviation of 0.577 ms.
  write("draw.yaml", "params: {extra: 0ms}\nprogram: [compute: 1ms + extra + 2ms * random(1)]\n");
  const std::string study = "nodes: 2\nsamples: 0\nworkloads: [draw.yaml]\ncandidates: {a: }\n";
  for (const std::string seed : {"1", "2", "3", "4"}) {
    const Yaml row = first_row(answer(study, "--seed " + seed));
    CHECK(std::abs(number_at(row, "time") - 0.002) < 0.0002);
    CHECK(std::abs(number_at(row, "uncertainty") - 0.000577) < 0.0001);
    CHECK(number_at(row, "seeds") == 64);
  }
  CHECK(number_at(first_row(answer("workloads: [formula.yaml]\ncandidates: {a: }")), "seeds") == 1);
}

TEST_CASE_FIXTURE(StudyDesk,
                  "a lead within the seeds' spread is a tie, but one in every run is not") {
  write("rare.yaml",
        "params: {base: 1ms, timeout: 0ms}\n"
        "program: [compute: base + (timeout if random(1) < 0.5 else 0ms)]\n");
  const auto against = [&](const std::string& other) {
    return is_decided(
        answer("nodes: 2\nsamples: 0\nworkloads: [rare.yaml]\n"
               "candidates: {a: , b: {set: " +
               other + "}}"));
  };
  CHECK_FALSE(against("{base: 0.9ms, timeout: 1ms}"));
  CHECK(run("weft compare study.yaml --format json").out == Has{"scatter between seeds"});
  CHECK(against("{base: 2ms, timeout: 200ms}"));
  // Never faster, and a fifth slower on average, which is under two deviations.
  CHECK(against("{base: 1.05ms, timeout: 0.3ms}"));
}

TEST_CASE_FIXTURE(StudyDesk, "a fit's error is a floor, and a failed fit decides nothing") {
  const auto with_error = [&](const std::string& error, const std::string& flags = "") {
    write("ours.yaml", fitted_with_error(error));
    return answer(R"(nodes: 2
catalogue_uncertainty: 0
workloads: [{scenario: ping.yaml, set: {size: 4MiB}}]
candidates:
  a: {platform: ours.yaml, set: {network.link: 100Mb/s}}
  b: {platform: ours.yaml, set: {network.link: 120Mb/s}}
)",
                  flags);
  };
  CHECK(is_decided(with_error("5.0%")));
  for (const char* flags : {"", "--samples 0"}) {
    const Yaml row = first_row(with_error("24.0%", flags));
    CHECK(std::stod(row.require("range").items().at(1).text()) > 1.4 * number_at(row, "time"));
  }
  const Yaml failed = with_error("1900.0%");
  CHECK_FALSE(is_decided(failed));
  CHECK(headline_of(failed) == Has{"failed", "1900%"});
  CHECK(failed.require("acceptance").items().empty());
}

TEST_CASE_FIXTURE(StudyDesk,
                  "a switch's assumed latency moves in the samples, and one that is set does not") {
  write("switch.yaml", "values: [{assumed: a test, network.switch.latency: 1ms}]\n");
  const Yaml result = answer(R"(nodes: 2
workloads: [ping.yaml]
candidates: {assumed: {set: {network.switch: switch.yaml}}, known: {set: {network.switch.latency: 1ms}}}
)");
  // The two take the same time, so only the samples tell on their ratio: a factor of 1.25 either
  // way.
  const Yaml range = row_of(result, "clusters", "known", 2).require("range");
  CHECK(std::stod(range.items().at(1).text()) ==
        doctest::Approx(std::pow(1.25, 1.2816)).epsilon(0.005));
}

TEST_CASE_FIXTURE(StudyDesk, "prices without the nodes decide only what any node price would") {
  const auto with_speed = [&](const std::string& base) {
    return answer(R"(nodes: 2
samples: 0
workloads: [formula.yaml]
candidates:
  cheap: {prices: {adapter: 100}}
  dear: {prices: {adapter: 300}, set: {base: )" +
                  base + "}}\n");
  };
  CHECK(is_decided(with_speed("1ms")));
  // 1 / (x + 100) is 1.25 / (x + 300) at x = 700.
  const Yaml faster = with_speed("800us");
  CHECK_FALSE(is_decided(faster));
  CHECK(headline_of(faster) == Has{"under 700;"});
}

TEST_CASE_FIXTURE(StudyDesk, "a candidate without a price does not put the others' out of mind") {
  const auto with_prices = [&](const char* fast, const char* middling) {
    return answer(fmt::format(R"(nodes: 2
samples: 0
workloads: [formula.yaml]
candidates:
  fast: {{prices: {{{}}}}}
  middling: {{prices: {{{}}}, set: {{base: 2ms}}}}
  slow: {{set: {{base: 3ms}}}}
)",
                              fast, middling));
  };
  CHECK(is_decided(with_prices("", "")));
  CHECK(is_decided(with_prices("fixed: 199", "fixed: 100")));
  CHECK_FALSE(is_decided(with_prices("fixed: 201", "fixed: 100")));
  const Yaml unpriced = with_prices("", "fixed: 100");
  CHECK_FALSE(is_decided(unpriced));
  CHECK(headline_of(unpriced) == Has{"fast and slow is missing"});
}

TEST_CASE_FIXTURE(StudyDesk, "a fixed problem is not taken for a growing one in silence") {
  const std::string study = R"(samples: 0
budget: 1600
workloads: [{scenario: formula.yaml, set: {shared: 16ms}}]
candidates: {a: {prices: {node: 100}}, b: {prices: {node: 200}}}
)";
  const Yaml unsure = answer(study);
  CHECK_FALSE(is_decided(unsure));
  CHECK(headline_of(unsure) == Has{"scaling: strong"});
  CHECK(is_decided(answer(study + "scaling: strong\n")));
}

TEST_CASE_FIXTURE(StudyDesk, "a contest that is too close to call is not won") {
  const Yaml pair = answer(R"(nodes: 4
samples: 0
workloads: [formula.yaml]
candidates: {cheap: {prices: {node: 100}}, dear: {prices: {node: 200}, set: {base: 498us}}}
)")
                        .require("break_even")
                        .items()
                        .at(0);
  CHECK(pair.require("contests").items().at(0).require("too_close").text() == "true");
  CHECK(pair.require("wins_from").is_blank());
  CHECK(run("weft compare study.yaml").out == Has{"dear is too close to call at 4 nodes"});
}

TEST_CASE_FIXTURE(StudyDesk, "2% more speed for 10% more money is no close contest") {
  const Outcome outcome = compare(R"(nodes: 4
workloads: [formula.yaml]
candidates: {cheap: {prices: {node: 100}}, dear: {prices: {node: 110}, set: {base: 980us}}}
)");
  CHECK(outcome.out == Has{"Choose cheap", "dear loses at 4 nodes"});
  CHECK(outcome.out.find("too close") == std::string::npos);
}

TEST_CASE_FIXTURE(StudyDesk,
                  "--set says which candidates it overrules, and a sheet what it is of") {
  const Outcome outcome =
      compare("nodes: 2\nworkloads: [formula.yaml]\ncandidates: {a: , b: {set: {base: 2ms}}}",
              "--set base=3ms --acceptance sheets");
  CHECK(outcome.err == "note: b: --set replaces its own base\n");
  CHECK(Yaml::parse(read("sheets/b.yaml"), "sheet").require("description").text() ==
        "b on 2 nodes");
}

TEST_CASE_FIXTURE(StudyDesk, "a sheet that would replace an input stops all the sheets") {
  const Outcome outcome = compare(
      "nodes: 2\nworkloads: [formula.yaml]\ncandidates: {first: , formula: }", "--acceptance .");
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  CHECK(run("test -e first.txt || test -e first.yaml").status == 1);
}

}  // namespace weft
