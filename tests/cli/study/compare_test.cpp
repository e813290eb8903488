#include <cmath>

#include "tests/cli/study/study_desk.hpp"

namespace weft {

TEST_CASE_FIXTURE(StudyDesk, "speed-up weighs strong and weak workloads") {
  const Yaml result = answer(R"(nodes: [2, 8]
samples: 0
workloads:
  - {scenario: formula.yaml, weight: 3, scaling: strong, set: {base: 4ms, shared: 16ms}}
  - formula.yaml
candidates:
  only: {prices: {node: 10, switch: 20}, power: {node: 0.5kW, switch: 100}}
)");
  // 12 ms become 6 ms, and the weak one does four times the work in the same time.
  const double expected = std::pow(2, 0.75) * std::pow(4, 0.25);
  const Yaml cluster = row_of(result, "clusters", "only", 8);
  CHECK(number_at(cluster, "speedup") == doctest::Approx(expected));
  CHECK(number_at(cluster, "work_per_money") == doctest::Approx(expected * 40 / 100));
  CHECK(number_at(cluster, "power") == 4100);
  CHECK(number_at(cluster, "communication_share") == 0);
  CHECK(number_at(row_of(result, "results", "only", 8), "time") == doctest::Approx(0.006));
  CHECK(result.require("results").items()[1].require("workload").text() == "formula.yaml (2)");
}

TEST_CASE_FIXTURE(StudyDesk,
                  "the recommendation does most for the money, and the beaten are marked") {
  const Yaml result = answer(R"(nodes: 4
samples: 0
currency: EUR
workloads: [formula.yaml]
candidates:
  plain: {prices: {fixed: 1000}}
  good: {set: {base: 500us}, prices: {fixed: 1600}}
  twin: {set: {base: 502us}, prices: {fixed: 3000}}
  best: {set: {base: 400us}, prices: {fixed: 4000}}
)");
  CHECK(result.require("recommendation").text() ==
        "Choose good on 4 nodes (1,600 EUR): it does the most work for the money, 25% more than "
        "plain.");
  CHECK(result.require("reservations").dump() ==
        Has{"The fastest is best: 25% faster, for 2,400 EUR more"});
  for (const std::string name : {"plain", "good", "twin", "best"}) {
    CHECK(row_of(result, "clusters", name, 4).require("unbeaten").text() ==
          (name == "twin" ? "false" : "true"));
  }
  REQUIRE(result.require("ties").items().size() == 1);
  CHECK(result.require("ties").dump() == Has{"good", "twin"});
  CHECK(result.require("break_even").items().empty());
}

TEST_CASE_FIXTURE(StudyDesk, "the break-even size is found between the listed ones") {
  // n / 1 ms against 1.5 n / (1 ms + 1.5 n x 10 us): they are equal at n = 33.3.
  const Yaml result = answer(R"(nodes: [8, 128]
samples: 0
workloads: [formula.yaml]
candidates:
  cheap: {set: {tax: 10us}, prices: {node: 100}}
  dear: {prices: {node: 100, adapter: 50}}
)");
  const Yaml pair = result.require("break_even").items().at(0);
  CHECK(pair.require("dearer").text() == "dear");
  CHECK(number_at(pair, "last_loss") <= 33);
  CHECK(number_at(pair, "wins_from") >= 34);
  CHECK(number_at(pair, "wins_from") <= 1.2 * number_at(pair, "last_loss"));
}

TEST_CASE_FIXTURE(StudyDesk, "a budget is spent only while more nodes are faster") {
  const std::string study = R"(samples: 0
scaling: strong
workloads: [{scenario: formula.yaml, set: {base: 0ms, shared: 576ms, tax: 1ms}}]
candidates: {only: {prices: {node: 100}}}
)";
  const auto nodes_for = [&](const std::string& budget) {
    return number_at(answer(study, "--budget " + budget).require("recommended"), "nodes");
  };
  CHECK(nodes_for("1700") == 17);
  CHECK(nodes_for("1699") == 16);
  CHECK(nodes_for("20000") == 24);  // the square root of 576
  // 21 nodes take 48.43 ms, against 48.
  CHECK(compare(study, "--budget 20000").out == Has{"only on 21 nodes is as fast to within 1%"});
  CHECK(compare(study, "--budget 199").err == Has{"--budget", "does not buy two nodes"});
}

TEST_CASE_FIXTURE(StudyDesk, "a budget's sizes are announced, with the rounds that follow") {
  // Its forecast is long, but it hangs at once.
  write("long.yaml", "program: [recv: {from: rank}, {repeat: 10**8, do: [barrier]}]\n");
  CHECK(compare("budget: 400\nworkloads: [long.yaml]\ncandidates: {a: {prices: {node: 100}}}\n")
            .err == Has{"3 runs should take", "up to 5 more rounds of searching"});
}

TEST_CASE_FIXTURE(StudyDesk, "a budget buys a thin tree unless the workload crosses it") {
  write("shift.yaml",
        "require: [that: ranks % 4 == 0]\n"
        "program: [sendrecv: {to: (rank + ranks / 2) % ranks, from: (rank + ranks / 2) % ranks, "
        "size: 1MiB}]\n");
  const auto chosen_for = [&](const std::string& workload) {
    return answer("budget: 9200\nsamples: 0\noversubscription: [1, '3:1']\nworkloads: [" +
                  workload + R"(]
set: {network.topology: {kind: fat-tree, nodes_per_leaf: 6}}
candidates: {tree: {prices: {node: 100, switch: 100, cable: 100}}}
)")
        .require("recommended");
  };
  // Six nodes and their leaf cost 1,900 in the full tree and 1,500 in the thin one; spines 600 and
  // 200.
  const Yaml computing = chosen_for("formula.yaml");
  CHECK(number_at(computing, "oversubscription") == 3);
  CHECK(number_at(computing, "nodes") == 36);
  const Yaml crossing = chosen_for("shift.yaml");
  CHECK(number_at(crossing, "oversubscription") == 1);
  CHECK(number_at(crossing, "nodes") == 24);
}

TEST_CASE_FIXTURE(
    StudyDesk, "a calibration's uncertainty reaches each ratio, and cancels where it is shared") {
  const auto fitted = [](const std::string& latency, const std::string& deviation) {
    return "extends: ddr-8x8\nfitted: {adapter: {name: infinihost3, network.adapter.latency: " +
           latency +
           "}}\nfitted_to: {relative_uncertainty: {network.adapter.latency: " + deviation +
           "}, directions: [" + deviation + "]}\n";
  };
  write("ours.yaml", fitted("50us", "0.1"));
  write("theirs.yaml", fitted("48us", "0.11"));
  const Yaml result = answer(R"(nodes: 2
catalogue_uncertainty: 0
workloads: [ping.yaml]
candidates:
  ours: {platform: ours.yaml}
  longer: {platform: ours.yaml, set: {network.cable_delay: 2.5us}}
  theirs: {platform: theirs.yaml}
)");

  CHECK(number_at(row_of(result, "clusters", "theirs", 2), "uncertainty") > 0.08);
  CHECK(number_at(row_of(result, "clusters", "longer", 2), "uncertainty") < 0.04);
  const std::string ties = result.require("ties").dump();
  CHECK(ties == Has{"theirs", "ours"});
  for (const Yaml& tie : result.require("ties").items()) CHECK(tie.dump() == Has{"theirs"});
}

TEST_CASE_FIXTURE(
    StudyDesk, "a link that limits a run is named, and a quarter of it takes four times as long") {
  const Yaml result = answer(R"(nodes: 2
samples: 0
workloads: [{scenario: ping.yaml, set: {size: 4MiB}}]
candidates: {narrow: {set: {network: {link: 100Mb/s}}}}
)");
  const Yaml row = row_of(result, "results", "narrow", 2);
  CHECK(row.require("communication_bottleneck").text() == "link");
  CHECK(number_at(row, "degraded_link_cost") == doctest::Approx(3).epsilon(0.01));
  CHECK(number_at(row, "communication_share") == 1);
}

TEST_CASE_FIXTURE(StudyDesk, "a candidate on which a workload hangs is left unranked") {
  write("unsafe.yaml", "program: [send: {to: 1 - rank, size: 32KiB}, recv: {from: 1 - rank}]\n");
  const std::string study = R"(nodes: 2
samples: 4
workloads: [unsafe.yaml]
candidates:
  tight: {set: {mpi.eager_limit: 4KiB}}
  roomy: {set: {mpi.eager_limit: 64KiB}}
)";
  const Yaml result = answer(study, "--report page.html", 3);
  CHECK(row_of(result, "results", "tight", 2).require("status").text() == "deadlock");
  CHECK(result.require("recommended").require("candidate").text() == "roomy");
  CHECK(result.require("decided").text() == "false");
  CHECK(result.require("reservations").dump() == Has{"tight is left out, since a workload hangs"});
  const Outcome none = compare(study, "--set mpi.eager_limit=4KiB --report page.html");
  CHECK(none.status == 3);
  CHECK(none.out == Has{"No candidate runs every workload"});
}

TEST_CASE_FIXTURE(StudyDesk,
                  "the acceptance files pass a sound delivery, and lead to the fault in another") {
  REQUIRE(compare("nodes: 4\nsamples: 0\nworkloads: [formula.yaml]\ncandidates: {../Quote A: , "
                  "quote-a: }\n",
                  "--acceptance sheets")
              .status == 0);
  CHECK(read("sheets/quote-a.txt") == Has{"../Quote A", "osu_bibw", "--platform quote-a.yaml"});
  CHECK(read("sheets/quote-a-2.txt") == Has{"--platform quote-a-2.yaml"});
  // Runs the sheet's own commands, with a simulated cluster in place of srun's.
  write("sheets/deliver.sh", R"sh(
srun() {
  shift
  case $7 in
    osu_latency) title=Latency ;;
    osu_multi_lat) title="Multi Latency" ;;
    osu_bw) title=Bandwidth ;;
    osu_bibw) title="Bi-Directional Bandwidth" ;;
  esac
  echo "# OSU MPI $title Test"
  weft bench $7 --platform ddr-8x8 --sizes ${9:-8,1KiB,64KiB} --set $FAULT --format csv | sed 1d | cut -d, -f1,2 | tr , ' '
}
eval "$(grep '^srun' quote-a.txt)"
grep '^weft validate' quote-a.txt | sh -e > verdict.txt && exit
eval "$(grep '^weft explain' quote-a.txt | sed 's/#.*//') --format json"
exit 1
)sh");
  const auto deliver = [&](const std::string& fault) {
    return run("cd sheets; FAULT=" + fault + " sh deliver.sh");
  };
  CHECK(deliver("network.link=ddr-4x").status == 0);
  CHECK(deliver("network.link=ddr-1x").out == Has{R"("verdict": "fault")", R"("kind": "link")"});
  CHECK(deliver("nodes.bus=pcie1-x4").out == Has{R"("verdict": "fault")", R"("kind": "bus")"});
  // A lower eager limit slows one size, which a median hides, but its own limit does not.
  deliver("mpi.eager_limit=2KiB");
  const std::string delivered = read("sheets/osu_multi_lat.txt");
  const Yaml sheet =
      Yaml::parse(run("weft compare study.yaml --acceptance again --format json").out, "answer");
  const Yaml figure = sheet.require("acceptance").items().at(0).require("figures").items().at(3);
  REQUIRE(number_at(figure, "size") == 4096);
  CHECK(std::stod(delivered.substr(delivered.find("4096 ") + 5)) > number_at(figure, "limit"));
  const Outcome explained = run(
      R"sh(cd sheets; eval "$(grep '^weft explain' quote-a.txt | sed 's/#.*//') --format json")sh");
  const Yaml causes = Yaml::parse(explained.out, "answer").require("causes");
  CHECK(causes.items().at(0).require("kind").text() == "threshold");
}

TEST_CASE_FIXTURE(StudyDesk, "no acceptance limit or tolerance lies inside a figure's range") {
  const Yaml result = answer(
      "nodes: 2\nsamples: 0\nworkloads: [formula.yaml]\ncandidates: {a: {platform: edr-fat-tree}}",
      "--acceptance sheets");
  const Yaml sheet = result.require("acceptance").items().at(0);
  double of_bandwidth = 0;
  for (const Yaml& figure : sheet.require("figures").items()) {
    const bool is_rate = figure.require("unit").text() == "MB/s";
    const double expected = number_at(figure, "expected");
    const double bad_end = std::stod(figure.require("range").items().at(is_rate ? 0 : 1).text());
    const double factor = std::max(1.1, is_rate ? expected / bad_end : bad_end / expected);
    CHECK(number_at(figure, "limit") ==
          doctest::Approx(is_rate ? expected / factor : expected * factor).epsilon(0.001));
    CHECK(number_at(sheet, "tolerance") > factor - 1.001);
    if (figure.require("benchmark").text() == "osu_bw")
      of_bandwidth = std::max(of_bandwidth, factor - 1);
  }
  CHECK(number_at(sheet, "tolerance") > of_bandwidth + 0.1);
  CHECK(read("sheets/a.txt") ==
        Has{"osu_bw.txt --platform a.yaml --nodes 2 --per-node 1 --tolerance " +
            std::to_string(static_cast<int>(std::ceil(100 * of_bandwidth))) + "%"});
}

TEST_CASE_FIXTURE(StudyDesk, "names stay text in the page and in CSV") {
  const Outcome outcome = compare(R"(nodes: [2, 4]
samples: 0
currency: <b>
workloads: [{scenario: formula.yaml, name: "=1+1"}]
candidates: {'</script><script>alert(1)': {prices: {node: 1}}, 'a,b': {prices: {node: 2}}}
)",
                                  "--report page.html --format csv");
  CHECK(outcome.out == Has{"candidate,nodes,", "\"a,b\",2,", ",'=1+1,"});
  const std::string page = read("page.html");
  CHECK(page.find("<script>alert") == std::string::npos);
  CHECK(page.find("1 <b>") == std::string::npos);
  CHECK(page.find("Choose") < page.find("<canvas"));
}

TEST_CASE_FIXTURE(StudyDesk, "a mistake in a study is refused with its place and a fix") {
  const auto refusal = [&](const std::string& study, const std::string& flags = "") {
    const Outcome outcome = compare(study, flags);
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  const std::string start = "nodes: 4\nworkloads: [formula.yaml]\n";
  CHECK(refusal(start + "candidates: {a: {prices: {nod: 1}}}") == Has{"study.yaml:4", "'node'"});
  CHECK(refusal(start + "candidates: {a: {prices: {node: 1,200}}}") ==
        Has{"study.yaml:4", "a comma"});
  CHECK(refusal(start + "candidates: {a: {prices: {node: $5}}}") ==
        Has{"study.yaml:4", "currency"});
  CHECK(refusal(start + "candidates: {a: {prices: {node: -5}}}") == Has{"negative"});
  CHECK(refusal(start + "candidates: {a: {set: {taxx: 1us}}}") == Has{"study.yaml:4", "'tax'"});
  CHECK(refusal(start + "candidates: {a: {set: {nodes.count: 9}}}") == Has{"sets the size"});
  CHECK(refusal(start + "candidates: [a, b]") == Has{"candidates by name"});
  CHECK(refusal(start + "candidates: {a: }", "--budget 5") == Has{"'a' has no 'prices'"});
  CHECK(refusal(start + "candidates: {a: }", "--samples 1001") == Has{"--samples", "limit"});
  CHECK(refusal(start + "candidates: {a: }", "--set base=0us") == Has{"takes no time"});
  CHECK(refusal(start + "candidates: {a: {set: {network.topology.switch_ports: 3}}}") ==
        Has{"'a' on 4 nodes"});
  CHECK(refusal("workloads: [osu_bw]\ncandidates: {a: }") == Has{"study.yaml:2", "sweeps 'size'"});
}

TEST_CASE("each built-in study runs, and says that its prices are made up") {
  const Scratch scratch;
  for (const std::string name : {"bonding-gigabit-ddr", "roce-edr-hdr", "fat-trees-512"}) {
    const Outcome outcome = scratch.run("weft compare " + name + " --nodes 4 --samples 0");
    CHECK(outcome.status == 0);
    CHECK(outcome.out == Has{"Ranking", "made"});
  }
}

TEST_CASE_FIXTURE(StudyDesk,
                  "a price that leaves parts out, and a platform's notice, are flagged") {
  const Yaml result = answer(R"(nodes: 4
samples: 0
workloads: [formula.yaml]
candidates:
  whole: {prices: {node: 1000, adapter: 100}}
  part:
    platform: edr-fat-tree
    set: {network.transport: tcp, network.link: 25Gb/s}
    prices: {adapter: 100}
)");
  CHECK(result.require("recommendation").text() ==
        Has{"No recommendation: part", "leaves out nodes, which"});
  CHECK(result.require("decided").text() == "false");
  CHECK(result.require("reservations").dump() ==
        Has{"that of part leaves out nodes.", "With part, the adapter"});
}

TEST_CASE_FIXTURE(StudyDesk, "nodes that add no speed are not recommended") {
  const Yaml result = answer(R"(nodes: [2, 4]
samples: 0
workloads: [{scenario: formula.yaml, scaling: strong}]
candidates:
  cheap: {prices: {node: 100}}
  dear: {prices: {node: 200}}
)");
  CHECK(result.require("recommendation").text() ==
        Has{"Choose cheap on 2 nodes", "more nodes would be no faster"});
}

}  // namespace weft
