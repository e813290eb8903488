#include <fmt/core.h>

#include "input/yaml.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

// Four leaves of four nodes. The route to node d goes by uplink d % 4. BAD_NODE and BAD_CABLE (a
// leaf and an uplink) plant faults; CROWDED is slow only the first time that it streams.
constexpr std::string_view mock_srun = R"sh(#!/usr/bin/env bash
while [[ $1 != --nodelist=* ]]; do shift; done
IFS=, read -r from to <<<"${1#*=}"
[[ $from != "${DEAD:-}" && $to != "${DEAD:-}" ]] || exec sleep 60
[[ $from != "${BROKEN:-}" ]] || { echo "srun: error: no such luck" >&2; exit 1; }
a=$((10#${from: -2})) b=$((10#${to: -2})) rate=12000
echo "# on ${RAIL:-the rail}"
crosses() { (($1 / 4 != $2 / 4)) && [[ " $(($1 / 4)),$(($2 % 4)) $(($2 / 4)),$(($2 % 4)) " == *" ${BAD_CABLE:-none} "* ]]; }
if [[ $a == "${BAD_NODE:-}" || $b == "${BAD_NODE:-}" ]] || crosses $a $b; then rate=3000; fi
if [[ $2 == *osu_bw && $a == "${CROWDED:-}" ]] && ((a / 4 != b / 4)) && mkdir crowded 2>/dev/null; then rate=6000; fi
case $2 in
*osu_latency) printf '# OSU MPI Latency Test v7.3\n# Size Latency (us)\n8 1.1\n1024 1.9\n65536 %d\n' $((3 + 65536 / rate)); exit ;;
*osu_bw) echo '# OSU MPI Bandwidth Test v7.3' ;;
*) echo '# OSU MPI Bi-Directional Bandwidth Test v7.3'; crosses $b $a && rate=3000; rate=$((rate * 19 / 10)) ;;
esac
printf '# Size Bandwidth (MB/s)\n65536 %d\n1048576 %d\n' $((rate * 95 / 100)) $rate
)sh";

class MockCluster : public Scratch {
 public:
  explicit MockCluster(
      const std::string& network = "topology: {kind: fat-tree, nodes_per_leaf: 4, uplinks: 4}",
      int nodes = 16) {
    write("our cluster.yaml",
          fmt::format("format: 1\nextends: edr-fat-tree\nnodes: {{count: {}}}\nnetwork: {{{}}}\n",
                      nodes, network));
    write("bin/srun", mock_srun);
    write("bin/scontrol", "#!/bin/sh\ncat allocation\n");
    write("bin/iblinkinfo", "#!/bin/sh\necho 'cannot open UMAD port' >&2\nexit 1\n");
    for (const char* name : {"osu/osu_latency", "osu/osu_bw", "osu/osu_bibw"}) write(name, "");
    const Outcome planned =
        run(fmt::format("chmod +x bin/* osu/* && seq -f n%02g 0 {} > allocation && "
                        "weft accept --plan --platform 'our cluster.yaml' -o plan",
                        nodes - 1));
    REQUIRE_MESSAGE(planned.status == 0, planned.err);
  }

  [[nodiscard]] Outcome submit(const std::string& settings = "") const {
    return run("PATH=$PWD/bin:$PATH OSU=osu SLURM_JOB_ID=7 SLURM_JOB_NODELIST=all " + settings +
               " bash plan/accept.sbatch");
  }

  /// From the command that the script prints last.
  [[nodiscard]] std::vector<std::string> suspects(const std::string& settings) {
    const std::string printed = submit(settings).out;
    write("judge", printed.substr(printed.rfind("weft accept"), printed.npos));
    const Outcome judged = run("bash -c \"$(cat judge) --format json\"");
    REQUIRE_MESSAGE(judged.status < 2, judged.err);
    std::vector<std::string> found;
    const Yaml answer = Yaml::parse(judged.out, "answer");
    for (const Yaml& suspect : answer.require("suspects").items())
      found.push_back(suspect.require("kind").text() + " " + suspect.require("name").text());
    CHECK(found.empty() == (judged.status == 0));
    return found;
  }
};

TEST_CASE("the logs of a plan lead to a bad node and to a bad uplink") {
  MockCluster cluster;
  CHECK(cluster.suspects("CROWDED=5").empty());
  CHECK(cluster.run("ls run-7-*/*.first-try | wc -l").out == "3\n");
  CHECK(cluster.suspects("BAD_NODE=6") == std::vector<std::string>{"node n06"});
  const std::vector<std::string> found = cluster.suspects("BAD_CABLE=1,2");
  REQUIRE(found.size() == 1);
  CHECK(found[0] == "link leaf1 - spine0 (cable 2)");
  CHECK(cluster.run("ls -d run-7-* | wc -l").out == "3\n");
}

TEST_CASE("a dead node and a failed run leave evidence, and stop nothing else") {
  const MockCluster cluster;
  const Outcome outcome = cluster.submit("DEAD=n00 BROKEN=n02 LIMIT=2 ROUNDS=1");
  CHECK(outcome.out == Has{"iblinkinfo did not run", "weft accept ", "our\\ cluster.yaml"});
  const auto log = [&](const std::string& name) {
    return cluster.run("cat run-*/r001+" + name).out;
  };
  CHECK(log("osu_latency+n00+n01.log") == Has{"# weft failed: exit status 124"});
  CHECK(log("osu_bw+n00+n01.log") ==
        "# weft pair: round=1 benchmark=osu_bw from=n00 to=n01 from_node=0 to_node=1 rail=0\n");
  CHECK(log("osu_bw+n02+n03.log") == Has{"no such luck", "# weft failed: exit status 1\n"});
  CHECK(log("osu_bibw+n14+n15.log") == Has{"1048576 22800"});
}

TEST_CASE("the script refuses a wrong allocation, and missing programs or rails") {
  MockCluster cluster("adapters: 2, topology: {kind: switch}", 4);
  CHECK(cluster.submit().err == Has{"RAILS needs a setting for each of 2 rails"});
  CHECK(cluster.submit("OSU=nowhere").err == Has{"cannot find osu_latency"});
  CHECK(cluster.submit("RAILS='RAIL=a RAIL=b'").status == 0);
  CHECK(cluster.run("cat $(grep -l rail=1 run-*/*.log) | grep '# on' | sort -u").out == "# on b\n");
  cluster.write("allocation", "n00\nn01\nn02\n");
  const Outcome refused = cluster.submit("RAILS='RAIL=a RAIL=b'");
  CHECK(refused.status == 2);
  CHECK(refused.err == Has{"for 4 nodes, but there are 3 hosts"});
}

TEST_CASE("a platform's names stay text, in the script and in the names of its logs") {
  MockCluster cluster(
      R"y(topology: {kind: graph, nodes: [&a "$(touch x)'00", &b "../é+@pairs@01", c02], switches: [s],
         cables: [{between: [*a, s]}, {between: [*b, s]}, {between: [c02, s]}]})y",
      3);
  CHECK(cluster.submit().err == Has{"are not in the allocation"});
  cluster.write("allocation", "../é+@pairs@01\n$(touch x)'00\n");
  CHECK(cluster.submit().out == Has{"so not tested: c02"});
  CHECK(cluster.run("cat run-*/r001+osu_bw+%24%28touch%20x%29%2700+..%2F%C3%A9%2B%40pairs%4001.log")
            .out == Has{"1048576 12000"});
  CHECK(cluster.run("test -e x").status == 1);
  CHECK(cluster.run("! command -v shellcheck >/dev/null || shellcheck plan/accept.sbatch").out ==
        "");
}

TEST_CASE("a plan needs a folder, and never replaces its platform") {
  Scratch folder;
  CHECK(folder.run("weft accept --plan --platform ddr-8x8").err == Has{"-o DIR"});
  folder.write("accept.sbatch", "format: 1\nextends: ddr-8x8\n");
  CHECK(folder.run("weft accept --plan --platform ./accept.sbatch -o .").status == 2);
  CHECK(folder.read("accept.sbatch") == "format: 1\nextends: ddr-8x8\n");
}

}  // namespace
}  // namespace weft
