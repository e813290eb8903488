#include <doctest/doctest.h>
#include <fmt/core.h>

#include "platforms/import/cables.hpp"
#include "platforms/import/import.hpp"
#include "tests/support/fabrics.hpp"

namespace weft {
namespace {

using Lines = std::vector<std::string>;

constexpr std::string_view link_info = R"(# iblinkinfo
CA: n1 HCA-1:
      0x11      3    1[  ] ==( 4X        53.125 Gbps Active/  LinkUp)==>       1    1[  ] "the "left" one" ( )
CA: n1 HCA-2:
      0x12      4    1[  ] ==( 1X        53.125 Gbps Active/  LinkUp)==>       2    1[  ] "MF0;right:MQM8700/U1" (Could be 4X )
CA: big box mlx5_0:
      0x21      5    1[  ] ==( 4X        53.125 Gbps Active/  LinkUp)==>       1    2[  ] "the "left" one" (Could be 2X )
      0x22      6    2[  ] ==( 4X        53.125 Gbps Active/  LinkUp)==>       2    2[  ] "MF0;right:MQM8700/U1" ( )
Switch: 0xa0 the "left" one:
           1    1[  ] ==( 4X        53.125 Gbps Active/  LinkUp)==>       3    1[  ] "n1 HCA-1" ( )
           1    2[  ] ==( 4X        53.125 Gbps Active/  LinkUp)==>       5    1[  ] "big box mlx5_0" (Could be 2X )
           1    3[  ] ==(                Down/ Polling)==>             [  ] "" ( )
           1    4[  ] ==(                Down/Disabled)==>             [  ] "" ( )
           1    7[  ] ==( 4X        53.125 Gbps Active/  LinkUp) (HOQ:16 VL_Stall:7)==>       2    8[  ] "MF0;right:MQM8700/U1" ( )
           1    8[  ] ==( 4X        53.125 Gbps Active/  LinkUp)==>       2    7[  ] "MF0;right:MQM8700/U1" ( )
Switch: 0xb0 MF0;right:MQM8700/U1:
           2    1[  ] ==( 1X        53.125 Gbps Active/  LinkUp)==>       4    1[  ] "n1 HCA-2" (Could be 4X )
           2    2[  ] ==( 4X        53.125 Gbps Active/  LinkUp)==>       6    2[  ] "big box mlx5_0" ( )
           2    7[  ] ==( 4X        53.125 Gbps Active/  LinkUp)==>       1    8[  ] "the "left" one" ( )
           2    8[  ] ==( 4X        53.125 Gbps Active/  LinkUp)==>       1    7[  ] "the "left" one" ( )
)";

Lines cable_names(const std::vector<FabricCable>& cables) {
  Lines names(cables.size());
  std::ranges::transform(cables, names.begin(), &FabricCable::name);
  return names;
}

Platform from_file(std::string_view text, const TreeAssumptions& assume = {}) {
  const Yaml file = cluster(2, "").with(import_fabric(text, "f", assume).settings).to_file();
  return Platform::load(Yaml::parse(file.dump(), "imported.yaml"));
}

/// A switch as --line has it, with a host on each of `links`: "4X 53.125 Gbps|remark".
std::string one_switch(const Lines& links) {
  std::string text;
  int port = 0;
  for (const std::string& link : links) {
    ++port;
    const std::size_t bar = std::min(link.find('|'), link.size());
    text += fmt::format(
        "0xa0 \"   leaf\" 1 {0}[  ] ==( {1} Active/  LinkUp)==>  0x1{0} 1{0} 1[  ] \"n{0} HCA-1\" "
        "({2} )\n",
        port, link.substr(0, bar), link.substr(std::min(bar + 1, link.size())));
  }
  return text;
}

/// The slow cables' hosts, with a question mark where they may be meant so.
Lines slow_hosts(const Lines& links, const std::string& ordered) {
  Lines hosts;
  for (const CableBelowRate& slow :
       slow_cables(read_cables(one_switch(links), "f"), cluster(2, "link: " + ordered))) {
    hosts.push_back(slow.cable.from.device + (slow.may_be_meant ? "?" : ""));
  }
  return hosts;
}

TEST_CASE("iblinkinfo gives each cable once, with or without the adapters' records") {
  const Lines expected{
      "the \"left\" one port 2 - big box mlx5_0 port 1", "right port 2 - big box mlx5_0 port 2",
      "the \"left\" one port 1 - n1 HCA-1 port 1",       "right port 1 - n1 HCA-2 port 1",
      "right port 7 - the \"left\" one port 8",          "right port 8 - the \"left\" one port 7"};
  Lines gaps;
  const std::vector<FabricCable> cables = read_cables(link_info, "f", &gaps);
  CHECK(cable_names(cables) == expected);
  CHECK(cable_names(read_cables(link_info.substr(link_info.find("Switch:")), "f")) == expected);
  CHECK(gaps.size() == 1);
  CHECK(mentions(gaps, "down/disabled"));
  const std::vector<CableBelowRate> slow = slow_cables(cables, cluster(2, "link: hdr-4x"));
  REQUIRE(slow.size() == 1);
  CHECK(slow[0].evidence == "runs at hdr-1x, and both its ends support hdr-4x");
}

TEST_CASE("every width and speed of iblinkinfo has its link") {
  for (const auto& [shown, link] :
       std::vector<std::pair<std::string, std::string>>{{"1X 2.5 Gbps", "sdr-1x"},
                                                        {"8X 5.0 Gbps", "ddr-8x"},
                                                        {"12X 10.0 Gbps", "qdr-12x"},
                                                        {"4X 10.0 Gbps (FDR10)", "fdr10-4x"},
                                                        {"4X 14.0625 Gbps", "fdr-4x"},
                                                        {"4X 25.78125 Gbps", "edr-4x"},
                                                        {"2X 106.25 Gbps", "ndr-2x"},
                                                        {"4X 212.5 Gbps", "xdr-4x"},
                                                        {"4X undefined (4)", ""}}) {
    CHECK(read_cables(one_switch({shown, shown}), "f").at(0).link == link);
  }
}

TEST_CASE("damaged iblinkinfo output is refused at its line") {
  const auto refused = [](const std::string& text, std::string_view words) {
    return is_refused([&] { read_cables(text, "f"); }, words);
  };
  const std::string whole(link_info);
  CHECK(refused(whole.substr(0, whole.size() - 12), "f:20: a port's line"));
  CHECK(refused(whole + whole, "f:23: port 1 of 'n1 HCA-1' has a second line"));
  CHECK(refused(whole.substr(whole.find("           2    1[  ] ==")), "f:1: no Switch:"));
  CHECK(refused(one_switch({"3X 53.125 Gbps"}), "not a known width and speed"));
}

TEST_CASE("a cable is slow by the tool's word, by its like, or by what was ordered") {
  const std::string hdr = "4X 53.125 Gbps";
  const std::string edr = "4X 25.78125 Gbps";
  const std::string split = "2X 53.125 Gbps";
  const std::string could = edr + "| Could be 53.125 Gbps";
  CHECK(slow_hosts({could, could}, "edr-4x") == Lines{"n1", "n2"});
  CHECK(slow_hosts({hdr, hdr, edr, edr}, "hdr-4x") == Lines{"n3?", "n4?"});
  CHECK(slow_hosts({hdr, edr, edr}, "hdr-4x") == Lines{"n2?", "n3?"});
  CHECK(slow_hosts({hdr, hdr, split, split}, "hdr100").empty());
  CHECK(slow_hosts({hdr, hdr, hdr, split}, "hdr-4x") == Lines{"n4?"});
  CHECK(slow_hosts({edr, edr, "2X 25.78125 Gbps"}, "edr-4x") == Lines{"n3"});
  CHECK(slow_hosts({"1X 106.25 Gbps", "1X 106.25 Gbps"}, "edr-4x") == Lines{"n1", "n2"});
}

TEST_CASE("an imported platform names each link's cable by its ports") {
  const Platform platform = from_file(link_info);
  const Lines names = cable_names(cables_of_links(platform));
  const Wiring& wiring = wiring_of(platform);
  const auto name_at = [&](int link) { return names.at(static_cast<std::size_t>(link)); };
  CHECK(name_at(wiring.endpoint({1, 1})) == "right port 1 - n1 port 1");
  CHECK(name_at(wiring.ports() - 1) == "right port 8 - the \"left\" one port 7");
  CHECK(name_at(wiring.peer(wiring.ports() - 1)) == name_at(wiring.ports() - 1));

  const std::string graph =
      "topology: {kind: graph, nodes: [n1, n2], switches: [leaf], cables: [{between: [n1, leaf]}, "
      "{between: [leaf, n2]";
  const auto surveyed = read_cables(one_switch({"4X 2.5 Gbps", "4X 2.5 Gbps"}), "f");
  CHECK(cables_of_links(cluster(2, graph + "}]}"))[1].name() == "leaf - n2");
  CHECK(cables_of_links(cluster(2, graph + "}]}"), surveyed)[1].name() ==
        "leaf port 2 - n2 HCA-1 port 1");
  CHECK(is_refused([&] { cluster(2, graph + ", ports: [1, 2]}]}"); }, "ports: [[1, 17]]"));
}

TEST_CASE("topology.yaml gives its default tree, or the topology that is named") {
  constexpr std::string_view yaml = R"(---
- {topology: none, flat: true}
- topology: small
  tree: {switches: [{switch: s, nodes: "a[1-3]"}]}
- topology: racks
  block: {block_sizes: [2], blocks: [{block: b1, nodes: "a[1-2]"}, {block: b2, nodes: "a[3-4]"}]}
- topology: usual
  cluster_default: true
  tree:
    switches:
      - switch: top
        children: s[1-2]
      - switch: s1
        nodes: a[01-04],login
      - switch: s2
        nodes: a[05-08]
)";
  CHECK(from_file(yaml).nodes() == 9);
  CHECK(wiring_of(from_file(yaml)).cables() == 18);
  CHECK(from_file(yaml, {.topology = "small"}).nodes() == 3);
  CHECK(wiring_of(from_file(yaml, {.add_root = true, .topology = "racks"})).switches() == 3);
  CHECK(is_refused([&] { from_file(yaml, {.topology = "racks"}); }, "f:6: blocks do not say"));
  CHECK(is_refused([&] { from_file(yaml, {.topology = "none"}); }, "no tree or block"));
  CHECK(is_refused([&] { from_file(yaml, {.topology = "smal"}); }, "small"));
  CHECK(read_cables(yaml, "f").empty());
  CHECK_FALSE(describes_fabric("format: 1\nnetwork:\n  topology: switch\n"));
}

}  // namespace
}  // namespace weft
