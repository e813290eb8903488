#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "input/yaml.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

using CellOf = std::function<std::string(int from, int to)>;
using Names = std::vector<std::string>;

const std::string small_leaves =
    " --set network.topology.nodes_per_leaf=8 --set network.topology.uplinks=8";

std::string square_of(int nodes, const std::string& corner, const CellOf& cell,
                      const std::string& stem = "n") {
  std::string text = corner;
  for (int to = 0; to < nodes; ++to) text += fmt::format(",{}{}", stem, to);
  for (int from = 0; from < nodes; ++from) {
    text += fmt::format("\n{}{}", stem, from);
    for (int to = 0; to < nodes; ++to) text += "," + (from == to ? "" : cell(from, to));
  }
  return text + "\n";
}

CellOf node_at(int node, const std::string& own, const std::string& others = "12000") {
  return [=](int from, int to) { return from == node || to == node ? own : others; };
}

CellOf all_at(const std::string& figure) {
  return node_at(-1, "", figure);
}

std::string stream_log(int rate, int at_largest = -1) {
  return fmt::format(
      "# OSU MPI Bandwidth Test v7.3\n# Size Bandwidth (MB/s)\n131072 {0}.00\n262144 "
      "{0}.00\n524288 {0}.00\n1048576 {1}.00\n",
      rate, at_largest < 0 ? rate : at_largest);
}

/// Four leaves of eight nodes, with four uplinks each on ports 9 to 12. `states` has those of the
/// cables that are not sound, by leaf and port; "" for one that is down.
std::string link_listing(const std::map<std::pair<int, int>, std::string>& states = {}) {
  std::string text;
  for (int leaf = 0; leaf < 4; ++leaf) {
    text += fmt::format("Switch: 0x{:016x} leaf{}:\n", leaf + 1, leaf);
    for (int port = 1; port <= 12; ++port) {
      const auto odd = states.find({leaf, port});
      const std::string state = odd == states.end() ? "4X 25.78125 Gbps Active" : odd->second;
      text += fmt::format("  {} {}[  ] ==( ", leaf + 1, port);
      if (state.empty()) {
        text += "Down/ Polling)==>  [  ] \"\" ( )\n";
      } else if (const int node = 8 * leaf + port - 1; port <= 8) {
        text += fmt::format("{}/ LinkUp)==> {} 1[  ] \"n{} HCA-1\" ( )\n", state, 100 + node, node);
      } else {
        text += fmt::format("{}/ LinkUp)==> {} {}[  ] \"spine{}\" ( )\n", state, port, leaf + 1,
                            port - 9);
      }
    }
  }
  return text;
}

class Site : public Scratch {
 public:
  explicit Site(int nodes) : nodes_(nodes) {}

  /// Pairs n0 with n1, n2 with n3, and so on.
  void write_pairs(const std::string& folder) {
    for (int node = 0; node < nodes_; node += 2)
      write(fmt::format("{}/bw_n{}_n{}.log", folder, node, node + 1), stream_log(12000));
  }

  void judge(const std::string& inputs, int status) {
    const Outcome outcome =
        run(fmt::format("weft accept {} --platform edr-fat-tree --set nodes.count={} --format json",
                        inputs, nodes_));
    INFO(inputs, outcome.out, outcome.err);
    REQUIRE(outcome.status == status);
    answer = outcome.out;
  }

  /// One field of each entry of a list in the last answer.
  [[nodiscard]] Names listed(const char* list, const char* field) const {
    Names found;
    const Yaml parsed = Yaml::parse(answer, "answer");
    for (const Yaml& entry : parsed.require(list).items())
      found.push_back(entry.require(field).text());
    return found;
  }
  [[nodiscard]] Names suspects() const { return listed("suspects", "name"); }
  [[nodiscard]] Names missing() const { return listed("missing", "from"); }

  std::string answer;

 private:
  int nodes_;
};

TEST_CASE("a rerun clears one slow or failed run, and no fault that comes and goes") {
  Site site(8);
  site.write_pairs("quick");
  site.write("slow/bw_n2_n3.log", stream_log(3000));
  site.write("failed/bw_n2_n3.log", "srun: error\n");
  for (const char* inputs : {"slow quick", "failed quick"}) {
    site.judge(inputs, 0);
    CHECK(site.listed("set_aside", "from") == Names{"n2"});
  }
  for (const char* inputs :
       {"quick slow", "slow slow quick", "quick failed", "failed failed quick"})
    site.judge(inputs, 1);

  site.write("good.csv", square_of(8, "MB/s", all_at("12000")));
  site.write("bad.csv", square_of(8, "MB/s", node_at(3, "3000")));
  site.write("dead.csv", square_of(8, "MB/s", node_at(3, "0")));
  for (const char* inputs : {"good.csv bad.csv", "bad.csv good.csv", "dead.csv"}) {
    site.judge(inputs, 1);
    CHECK(site.suspects() == Names{"n3"});
  }
  site.judge("dead.csv good.csv", 1);
}

TEST_CASE("a pair with no figure, or without a benchmark that others have, is missing") {
  Site site(8);
  for (const char* row :
       {"n2,n3,0", "n2,n3,NaN", "n2,n3,", "n2,n3", "n2,n3,FAILED", "n2 n3 timed out"}) {
    std::string text =
        fmt::format("src,dst,MB/s\nn0,n1,12000\n{}\nn4,n5,12000\nn6,n7,12000\n", row);
    if (row[2] == ' ') std::ranges::replace(text, ',', ' ');
    site.write("list.txt", text);
    site.judge("list.txt", 1);
    CHECK(site.missing() == Names{"n2"});
  }
  site.write("cut.csv", "src,dst,MB/s\nn0,n1,12000.5\nn2,n3,1200");
  site.judge("cut.csv", 1);
  CHECK(site.missing() == Names{"n2"});
  site.write("remark.csv", "src,dst,MB/s\nn0,n1,12000\nn2,n3,3000,retest\n");
  site.judge("remark.csv", 1);
  CHECK(site.suspects() == Names{"n2", "n3"});

  site.write_pairs("logs");
  for (const std::string& log :
       {stream_log(0), std::string("# OSU MPI Latency Test v7.3\n# Size Latency (us)\n1 0.95\n")}) {
    site.write("logs/bw_n6_n7.log", log);
    site.judge("logs", 1);
    CHECK(site.missing() == Names{"n6"});
  }
}

TEST_CASE("one slow size accuses no node, and fails the delivery unless it is mild") {
  Site site(8);
  site.write_pairs("logs");
  site.write("logs/README.md", "notes\n");
  site.write("logs/slurm-1234.out", "done\n");
  for (const int rate : {8200, 7800}) {
    site.write("logs/bw_n2_n3.log", stream_log(12000, rate));
    site.judge("logs", rate > 8000 ? 0 : 1);
    CHECK(site.suspects().empty());
    CHECK(site.listed("unexplained", "from") == Names{"n2"});
  }
}

TEST_CASE("only a cluster that was measured whole is called passed") {
  Site site(32);
  site.write("all.csv", square_of(32, "MB/s", all_at("12000")));
  site.judge("all.csv", 0);
  CHECK(site.answer == Has{"Passed."});
  site.write("some.csv", square_of(8, "MB/s", all_at("12000")));
  site.judge("some.csv", 0);
  CHECK(site.answer == Has{"Incomplete", "24 more"});
  site.write_pairs("near");
  site.judge("near" + small_leaves, 0);
  CHECK(site.answer == Has{"Incomplete", "between switches"});
  CHECK(site.run("rm near/bw_n4_n5.log").status == 0);
  site.judge("near", 1);
  CHECK(site.missing() == Names{"n4", "n5"});
}

TEST_CASE("a matrix's title gives its unit, benchmark and size, and a file may have two") {
  Site site(8);
  const std::string slow_node = square_of(8, "", node_at(3, "3000"));
  for (const std::string& text :
       {"For 100 Gb/s EDR, in MB/s\n" + slow_node,
        square_of(8, "us", all_at("0.95")) + "\nMB/s" + slow_node,
        "MB/s\n" + square_of(8, "", all_at("12000")) + "us\n" +
            square_of(8, "", node_at(3, "9.5", "0.95")),
        square_of(8, "MB/s", node_at(3, "\"3,000.5\"", "\"12,000.5\""))}) {
    site.write("pairs.csv", text);
    site.judge("pairs.csv", 1);
    CHECK(site.suspects() == Names{"n3"});
    CHECK(site.missing().empty());
  }
  site.write("pairs.csv", square_of(8, "MB/s", node_at(3, "3000"), "Node "));
  site.judge("pairs.csv", 1);
  CHECK(site.suspects() == Names{"Node 3"});
  site.write("pairs.csv", "osu_bibw at 512 KiB (MB/s)\n" + square_of(8, "", all_at("24000")));
  site.judge("pairs.csv", 0);
  CHECK(site.listed("figures", "benchmark") == Names{"osu_bibw"});
  CHECK(site.listed("figures", "size") == Names{"524288"});
}

TEST_CASE("cables that are down or idle fail the delivery") {
  Site site(32);
  site.write("fabric.txt", link_listing());
  // The platform has an uplink for each node.
  site.judge("fabric.txt" + small_leaves, 1);
  CHECK(site.answer == Has{"switches have 4 for 8 nodes"});
  site.write("fabric.txt", link_listing({{{1, 9}, ""}}));
  site.judge("fabric.txt", 1);
  CHECK(site.suspects() == Names{"the uplinks of leaf1"});
  site.write("fabric.txt", link_listing({{{1, 2}, ""}, {{2, 9}, "4X 25.78125 Gbps Initialize"}}));
  site.judge("fabric.txt", 1);
  CHECK(site.answer == Has{"31 of the platform's 32 nodes (not n9)", "check the subnet manager"});
}

TEST_CASE("the fabric's description keeps sound parts off the list") {
  Site site(32);
  site.write("fabric.txt", link_listing({{{1, 10}, "1X 25.78125 Gbps Active"}}));
  for (const int spine : {0, 1, 2, 3}) {
    site.write("pairs.csv", square_of(32, "MB/s", [&](int a, int b) {
                 return (a / 8 == 1) != (b / 8 == 1) && b % 4 == spine ? "3000" : "12000";
               }));
    site.judge("pairs.csv fabric.txt", 1);
    CHECK(site.suspects() == Names{"leaf1 port 10 - spine1 port 2"});
  }
  site.write("fabric.txt", link_listing());
  site.write("pairs.csv", square_of(32, "MB/s", [](int a, int b) {
               return (a >= 6 && a <= 9) || (b >= 6 && b <= 9) ? "3000" : "12000";
             }));
  site.judge("pairs.csv fabric.txt", 1);
  CHECK(site.suspects() == Names{"n6", "n7", "n8", "n9"});
}

TEST_CASE("a node that lags with everyone has no cable for a rival") {
  Site site(72);
  site.write("pairs.csv", square_of(72, "us", [](int a, int b) {
               return fmt::format("{:.2f}",
                                  (a / 18 == b / 18 ? 0.9 : 1.15) + (a == 5 || b == 5 ? 0.4 : 0));
             }));
  site.judge("pairs.csv", 1);
  CHECK(site.suspects() == Names{"n5"});
}

TEST_CASE("a pair that the plan keeps to one rail is held to one rail's bandwidth") {
  Site site(2);
  for (const int rate : {12000, 15000}) {
    site.write("pair.log", "# weft pair: from=a to=b rail=1\n" + stream_log(rate));
    site.judge("pair.log --set network.adapters=2", rate == 12000 ? 0 : 1);
  }
  CHECK(site.answer == Has{"did not keep to one rail"});
}

TEST_CASE("one rail is no rerun of another, and logs that are passed over are mentioned") {
  Site site(8);
  site.write_pairs("logs/mlx5_0");
  site.write_pairs("logs/mlx5_1");
  site.write("logs/mlx5_0/bw_n2_n3.log", stream_log(3000));
  site.write("logs/bw_n4_n5.dat", stream_log(3000));
  site.judge("logs", 1);
  CHECK(site.suspects() == Names{"n2", "n3"});
  CHECK(site.answer == Has{"Run n2 to n1 on mlx5_0", "Run n4 to n3 on mlx5_0"});
  CHECK(site.run("weft accept logs --platform edr-fat-tree").err == Has{"bw_n4_n5.dat"});
}

TEST_CASE("a node with half as much latency again is named, and a few late messages are noise") {
  Site site(72);
  const auto write = [&](const auto& factor) {
    site.write("pairs.csv", square_of(72, "us", [&](int a, int b) {
                 return fmt::format("{:.2f}", (a / 18 == b / 18 ? 1 : 1.2) * factor(a, b));
               }));
  };
  write([](int a, int b) { return a == 5 || b == 5 ? 1.5 : 1; });
  site.judge("pairs.csv", 1);
  CHECK(site.suspects() == Names{"n5"});
  write([](int a, int b) { return a % 9 == 0 && b == (a + 22) % 72 ? 2.1 : 1; });
  site.judge("pairs.csv", 0);
}

TEST_CASE("many links that are slow alike are one suspect, and a few neighbours are no switch") {
  Site site(144);
  const auto suspects_where = [&](const auto& is_slow) {
    site.write("pairs.csv", square_of(144, "MB/s", [&](int a, int b) {
                 return is_slow(a, b) ? "3000" : "12000";
               }));
    site.judge("pairs.csv", 1);
    return site.suspects();
  };
  CHECK(suspects_where([](int a, int b) { return a / 18 != b / 18 && b % 18 == 3; }) ==
        Names{"spine1", "spine3"});
  CHECK(suspects_where([](int a, int b) { return a / 18 != b / 18; }) ==
        Names{"what the slow uplinks share"});
  CHECK(suspects_where([](int a, int b) { return a / 4 == 4 || b / 4 == 4; }) ==
        Names{"n16", "n17", "n18", "n19"});
  // A small block among many scattered pairs is chance.
  CHECK(suspects_where([](int a, int b) {
          return (a < 2 && b / 3 == 30) || (a > 40 && b == (a + 50) % 144);
        }).empty());
}

TEST_CASE("a list of numbered hosts, and a triangle with a rerun, have no holes") {
  Site site(8);
  site.write("list.csv", "src,dst,MB/s\n0,1,12000\n2,3,12000\n4,5,12000\n6,7,12000\n");
  site.judge("list.csv", 0);
  site.write("half.csv", square_of(8, "MB/s", [](int a, int b) {
               return a < b || (a == 3 && b == 2) ? "12000" : "";
             }));
  site.judge("half.csv", 0);
  site.write("zero.csv", square_of(8, "MB/s", all_at("0")));
  site.judge("zero.csv", 1);
  CHECK(site.answer == Has{"missing for 56 pairs"});
}

}  // namespace
}  // namespace weft
