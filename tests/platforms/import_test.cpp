#include "platforms/import/import.hpp"

#include <doctest/doctest.h>

#include "platforms/import/hostlist.hpp"
#include "tests/support/fabrics.hpp"

namespace weft {
namespace {

using Names = std::vector<std::string>;

// Hosts n9 and n10 have two cards each, and a third host has one card and no name.
constexpr std::string_view discovered = R"(ibwarn: [31] mad_rpc: timed out
# Topology file: generated for a test

sysimgguid=0xa0
Switch	8 "S-a0"		# "MF0;left:MQM8700/U1" enhanced port 0 lid 1 lmc 0
[1]	"H-10"[1](11) 		# "n10 mlx5_0" lid 3 4xHDR
[2]	"H-20"[1](21) 		# "n9 mlx5_0" lid 4 4xHDR
[3]	"S-b0"[3]		# "Maker 4xx # right" lid 2 4xHDR
[4]	"S-b0"[4]		# "Maker 4xx # right" lid 2 4xHDR
[5]	"S-a0"[6]		# "MF0;left:MQM8700/U1" lid 1 4xHDR
[6]	"S-a0"[5]		# "MF0;left:MQM8700/U1" lid 1 4xHDR
[8]	"H-a8"[1](a8) 		# "Mellanox Technologies Aggregation Node" lid 9 4xHDR

Switch	8 "S-b0"		# "Maker 4xx # right" base port 0 lid 2 lmc 0
[1]	"H-12"[1](13) 		# "n10 mlx5_1" lid 5 4xHDR
[2]	"H-22"[1](23) 		# "n9 mlx5_1" lid 6 1xEDR
[3]	"S-a0"[3]		# "MF0;left:MQM8700/U1" lid 1 4xHDR
[4]	"S-a0"[4]		# "MF0;left:MQM8700/U1" lid 1 4xHDR
[5]	"H-30"[1](31) 		# "MT4123 ConnectX6 Mellanox Technologies" lid 7 4xHDR

Ca	1 "H-10"		# "n10 mlx5_0"
[1](11) 	"S-a0"[1]		# lid 3 lmc 0 "MF0;left:MQM8700/U1" lid 1 4xHDR
Ca	1 "H-12"		# "n10 mlx5_1"
[1](13) 	"S-b0"[1]		# lid 5 lmc 0 "Maker 4xx # right" lid 2 4xHDR
Ca	1 "H-22"		# "n9 mlx5_1"
[1](23) 	"S-b0"[2]		# lid 6 lmc 0 "Maker 4xx # right" lid 2 1xEDR
Ca	1 "H-20"		# "n9 mlx5_0"
[1](21) 	"S-a0"[2]		# lid 4 lmc 0 "MF0;left:MQM8700/U1" lid 1 4xHDR
Ca	1 "H-a8"		# "Mellanox Technologies Aggregation Node"
[1](a8) 	"S-a0"[8]		# lid 9 lmc 0 "MF0;left:MQM8700/U1" lid 1 4xHDR
Ca	1 "H-30"		# "MT4123 ConnectX6 Mellanox Technologies"
[1](31) 	"S-b0"[5]		# lid 7 lmc 0 "Maker 4xx # right" lid 2 4xHDR
)";

/// Through a file's text, as `weft import` does it.
Platform imported(std::string_view text, const TreeAssumptions& assume = {}) {
  const Platform base = cluster(8, "link: ddr-4x, degraded: [{node: 7, link: ddr-1x}]");
  const Yaml file = base.with(import_fabric(text, "fabric", assume).settings).to_file();
  return Platform::load(Yaml::parse(file.dump(), "imported.yaml"));
}

Names names_in(const Platform& platform) {
  Names names;
  names.reserve(static_cast<std::size_t>(wiring_of(platform).devices()));
  for (int device = 0; device < wiring_of(platform).devices(); ++device) {
    names.push_back(wiring_of(platform).name(device));
  }
  return names;
}

std::string replaced(std::string_view original, std::string_view old, std::string_view with) {
  std::string text(original);
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
  return text;
}

bool import_refused(std::string_view text, std::string_view words) {
  return is_refused([&] { imported(text); }, words);
}

TEST_CASE("ibnetdiscover gives hosts with their cards, switches, and each link's real speed") {
  const Platform platform = imported(discovered);
  const Wiring& wiring = wiring_of(platform);
  CHECK(names_in(platform) == Names{"n9", "n10", "H-30", "left", "Maker 4xx # right"});
  CHECK(wiring.cables() == 7);
  CHECK(platform.params().fabric.adapters == 2);
  CHECK(platform.params().fabric.link_rate == Rate::bits_per_second(200e9));
  CHECK_FALSE(wiring.rate(wiring.endpoint({0, 0})));
  CHECK(wiring.rate(wiring.endpoint({0, 1})) == Rate::bits_per_second(25e9));
  CHECK(wiring.endpoint({2, 1}) == wiring.endpoint({2, 0}));

  const Names notices = import_fabric(discovered, "fabric").notices;
  CHECK(mentions(notices, "edr-1x, not hdr-4x, between Maker 4xx # right and n9"));
  CHECK(mentions(notices, "aggregation nodes and routers, left out: 1"));
  CHECK(mentions(notices, "to itself, left out: 1"));
  CHECK(mentions(notices, "rails share one: H-30"));
}

TEST_CASE("spaces and letter case do not matter to ibnetdiscover's output") {
  const std::string retyped =
      replaced(replaced(replaced(discovered, "\t", "  "), "Switch", " SWITCH"), "HDR", "hdr");
  CHECK(imported(retyped).to_file().dump() == imported(discovered).to_file().dump());
}

TEST_CASE("adapters with the same description are not taken for one host") {
  const Platform platform =
      imported(replaced(replaced(discovered, "n10 ", "localhost "), "n9 ", "localhost "));
  CHECK(platform.nodes() == 5);
  CHECK(platform.params().fabric.adapters == 1);
}

TEST_CASE("damaged ibnetdiscover output is refused at its line") {
  CHECK(import_refused(discovered.substr(0, discovered.rfind("Ca\t")),
                       "fabric:19: 'H-30' has no record"));
  CHECK(import_refused(std::string(discovered) + std::string(discovered), "second record"));
  CHECK(import_refused(replaced(discovered, "\"S-b0\"[5]", "\"S-b0\"[1]"), "another cable"));
  CHECK(import_refused(replaced(discovered, "1xEDR", "1xZDR"), "fabric:16"));
  CHECK(import_refused("Some other text\n", "neither"));
}

TEST_CASE("hostlists keep their zeros, and multiply out") {
  CHECK(expand_hostlist("a,n[08-10,3]", {}) == Names{"a", "n08", "n09", "n10", "n3"});
  CHECK(expand_hostlist("r[1-2]n[0-1]-ib", {}) ==
        Names{"r1n0-ib", "r1n1-ib", "r2n0-ib", "r2n1-ib"});
  for (const auto& [list, words] :
       {std::pair("n[3-1]", "rising"), std::pair("n[1-3", "brackets"),
        std::pair("n[1-4000000000]", "limit"), std::pair("n[1-2000]m[1-2000]", "limit")}) {
    const std::string text = list;
    CHECK(is_refused([&] { expand_hostlist(text, {}); }, words));
  }
}

TEST_CASE("topology.conf gives a full tree, or one as oversubscribed as the user says") {
  const std::string_view conf =
      "$ cat topology.conf\n"
      "SwitchName=a Nodes=n[1-4]  # rack 1\n"
      "switchname = b nodes = n[5-6], \\\n  n[7-8] LinkSpeed=100\n"
      "SwitchName=top1 Switches=a,b\n"
      "SwitchName=top2 Switches=a,b\n";
  CHECK(imported(conf).nodes() == 8);
  CHECK(wiring_of(imported(conf)).switches() == 4);
  CHECK(wiring_of(imported(conf)).cables() == 8 + 8);
  CHECK(wiring_of(imported(conf, {.oversubscription = 2})).cables() == 8 + 4);
  CHECK(mentions(import_fabric(conf, "conf").notices, "1:1 tree is assumed"));
}

TEST_CASE("separate trees are refused unless a root may be assumed, or they are rails") {
  const std::string_view conf = "SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n[3-4]\n";
  CHECK(import_refused(conf, "n3 on b cannot reach n1 on a"));
  CHECK(names_in(imported(conf, {.add_root = true})).back() == "assumed-root");
  CHECK(imported(replaced(conf, "3-4", "1-2")).params().fabric.adapters == 2);
}

TEST_CASE("mistakes in topology.conf are refused at their line") {
  CHECK(import_refused("SwitchName=a Nodes=n1\nSwitchName=t Switches=a,b",
                       "fabric:2: no line defines the switch 'b'"));
  CHECK(import_refused("SwitchName=a Node=n1", "Nodes"));
  CHECK(import_refused("SwitchName=a Nodes=n1 n2", "commas"));
  CHECK(import_refused("SwitchName=a Nodes=n1\nSwitchName=a Nodes=n2", "twice"));
  CHECK(import_refused("BlockName=b1 Nodes=n[1-4]", "blocks"));
}

TEST_CASE("scontrol's listing of a topology is the same fabric as its topology.conf") {
  const Platform listed = imported(
      "SwitchName=s0 Level=0 Nodes=n[1-2]\nSwitchName=s1 Level=0 Nodes=n[3-4]\n"
      "SwitchName=top Level=1 Nodes=n[1-4] Switches=s[0-1]\n");
  const Platform written = imported(
      "SwitchName=s0 Nodes=n[1-2]\nSwitchName=s1 Nodes=n[3-4]\nSwitchName=top Switches=s[0-1]\n");
  CHECK(listed.to_file().dump() == written.to_file().dump());
}

}  // namespace
}  // namespace weft
