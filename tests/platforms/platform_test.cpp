#include "platforms/platform.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "models/cluster_params.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

Platform from_text(const std::string& text) {
  return Platform::load(Yaml::parse(text, "p.yaml"));
}

Platform with(const Platform& platform, const Pairs& pairs) {
  std::vector<Setting> settings;
  for (const auto& [key, value] : pairs)
    settings.push_back({key, Yaml::argument(value, {"--set"})});
  return platform.with(settings);
}

ResolvedValue resolved(const Platform& platform, const std::string& key) {
  const auto values = platform.values();
  const auto found = std::ranges::find(values, key, &ResolvedValue::key);
  REQUIRE(found != values.end());
  return *found;
}

std::string value(const Platform& platform, const std::string& key) {
  return resolved(platform, key).value.dump_line();
}

std::string notices(const Platform& platform) {
  std::string all;
  for (const auto& notice : platform.notices()) all += notice + "\n";
  return all;
}

std::string refusal(const std::string& text) {
  return refusal_of([&] { from_text(text); });
}

/// A platform whose library is a file of the user's.
Platform with_own_library() {
  Scratch scratch;
  scratch.write("parts/base.yaml", R"(
values:
  - {assumed: a test, mpi: {eager_limit: 1000, rendezvous: copy, shm.eager_limit: 2000}}
  - {source: a manual, transports: [tcp], mpi.eager_limit: 3000}
  - {assumed: a test, from_ranks: 64, mpi.shm.eager_limit: 500}
names:
  MY_OLD: mpi.eager_limit
  MY_TCP: {key: mpi.eager_limit, transports: [tcp]}
)");
  scratch.write("parts/mine.yaml", R"(
extends: base.yaml
names:
  MY_OLD: none
  MY_EAGER: mpi.eager_limit
  MY_SHM: {key: mpi.shm.eager_limit, unit: KiB}
  MY_WAIT: {key: mpi.wait, values: {0: spin, 1: yield}}
)");
  return Platform::load(Yaml::scalar(scratch.write("p.yaml", "mpi: {library: parts/mine.yaml}")));
}

Platform calibrated() {
  return from_text("{nodes: {bus: pcie2-x8}, network: {link: qdr-4x}, mpi: {library: openmpi-1.6}}")
      .with_fitted({{"nodes.memory.copy_rate", 1.25e9},
                    {"network.adapter.latency", 777e-9},
                    {"mpi.send_overhead", 333e-9},
                    {"mpi.shm.send_overhead", 111e-9}});
}

TEST_CASE("keys may be nested, dotted or in another letter case") {
  const auto expected =
      from_text("nodes: {bus: {name: pcie2-x8, efficiency: 0.5}}").to_file().dump();
  CHECK(expected == Has{"bus: pcie2-x8", "bus.efficiency: 0.5"});
  CHECK(from_text("nodes.bus: pcie2-x8\nNodes: {Bus.Efficiency: 0.5}").to_file().dump() ==
        expected);
}

TEST_CASE("bad keys and values are refused at their line, with the likely fix") {
  CHECK(refusal("nodes:\n  cuont: 4") == Has{"p.yaml:2", "did you mean 'nodes.count'"});
  CHECK(refusal("format: 1\nnetwrok: {}") == Has{"p.yaml:2", "did you mean 'network'"});
  CHECK(refusal("network: {eager_limit: 4KiB}") == Has{"mpi.eager_limit"});
  CHECK(refusal("nodes: 8") == Has{"p.yaml:1", "count"});
  CHECK(refusal("nodes: {count: 0}") == Has{"nodes.count", "at least"});
  CHECK(refusal("nodes: {count: 1000000000000}") == Has{"nodes.count", "limit"});
  CHECK(refusal("mpi: {eager_limit: 4us}") == Has{"not a size"});
  CHECK(refusal("mpi: {library: openmpi-41}") == Has{"did you mean 'openmpi-4.1'"});
  CHECK(refusal("nodes: {count: 2}\nnodes.count: 3") == Has{"p.yaml:2", "twice"});
  CHECK(refusal("values: [{mpi.eager_limit: 1KiB}]") == Has{"where these values come from"});
  CHECK(refusal("network.transport: tcp\nmpi.library: mvapich2-1.8") ==
        Has{"p.yaml:2", "does not run tcp"});
  CHECK(refusal("network.transport: tcp\nmpi.rendezvous: put") == Has{"p.yaml:2", "copy"});
}

TEST_CASE("extends merges maps, and a topology of another kind replaces the old one") {
  Scratch scratch;
  scratch.write("sub/tree.yaml", R"(
extends: ddr-8x8
network: {topology: {kind: fat-tree, nodes_per_leaf: 4, uplinks: 4}}
)");
  const auto thin = Platform::load(Yaml::scalar(
      scratch.write("thin.yaml", "extends: sub/tree.yaml\nnetwork.topology.uplinks: 2")));
  CHECK(thin.name() == "thin");
  CHECK(thin.nodes() == 8);
  CHECK(value(thin, "network.topology") == "{kind: fat-tree, nodes_per_leaf: 4, uplinks: 2}");
  CHECK(value(with(thin,
                   {{"network.topology.switch_ports", "8"}, {"network.topology.kind", "switch"}}),
              "network.topology") == "{switch_ports: 8, kind: switch}");
}

TEST_CASE("a loop of extends is refused, however its paths are spelt") {
  Scratch scratch;
  const auto load = [&](const char* text) {
    return refusal_of([&] { Platform::load(Yaml::scalar(scratch.write("a.yaml", text))); });
  };
  scratch.write("b.yaml", "extends: a.yaml");
  CHECK(load("extends: b.yaml") == Has{"b.yaml:1", "loop", "a.yaml"});
  CHECK(load("extends: ./a.yaml") == Has{"a.yaml:1", "loop"});
}

TEST_CASE("where no adapter is named, one suits the link by name or else by rate") {
  const auto adapter = [](const char* transport, const char* link) {
    return value(with(from_text("{}"), {{"network.transport", transport}, {"network.link", link}}),
                 "network.adapter");
  };
  CHECK(adapter("infiniband", "qdr-1x") == "connectx");
  CHECK(adapter("infiniband", "16Gb/s") == "infinihost3");
  CHECK(adapter("infiniband", "17Gb/s") == "connectx");
  CHECK(adapter("infiniband", "900Gb/s") == "connectx8");
  CHECK(adapter("tcp", "10Gb/s") == "x520");
}

TEST_CASE("another bus is not another host") {
  const auto old = from_text("nodes.bus: pcie1-x8");
  const auto processor = value(old, "nodes.processor");
  CHECK(value(from_text("nodes.bus: pcie5-x16"), "nodes.processor") != processor);
  const auto upgraded = with(old, {{"nodes.bus", "pcie5-x16"}});
  CHECK(value(upgraded, "nodes.processor") == processor);
  CHECK(value(from_text(upgraded.to_file().dump()), "nodes.processor") == processor);
}

TEST_CASE("a library's values follow the transport and the size of the job") {
  const auto platform = with_own_library();
  CHECK(platform.number("mpi.eager_limit") == 1000);
  const auto tcp = with(platform, {{"network.transport", "tcp"}});
  CHECK(tcp.number("mpi.eager_limit") == 3000);
  CHECK(resolved(tcp, "mpi.eager_limit").origin.detail == "a manual");
  CHECK(with(tcp, {{"mpi.eager_limit", "4000"}}).number("mpi.eager_limit") == 4000);

  const char* key = "mpi.shm.eager_limit";
  CHECK(platform.for_job(63).number(key) == 2000);
  CHECK(platform.for_job(64).number(key) == 500);
  CHECK(platform.for_job(64).for_job(2).number(key) == 2000);
  CHECK(platform.with_fitted({{key, 700}}).for_job(64).number(key) == 700);
  CHECK(with(platform, {{key, "900"}}).for_job(64).number(key) == 900);
}

TEST_CASE("a library's own names take its own units and words") {
  const auto platform = with_own_library();
  CHECK(with(platform, {{"MY_EAGER", "12k"}}).number("mpi.eager_limit") == 12288);
  CHECK(with(platform, {{"my_shm", "12"}}).number("mpi.shm.eager_limit") == 12288);
  CHECK(value(with(platform, {{"MY_WAIT", "1"}}), "mpi.wait") == "yield");
  CHECK(platform.native_name("mpi.eager_limit") == "MY_EAGER");
  CHECK(platform.native_name("nodes.count").empty());
  CHECK(refusal_of([&] { with(platform, {{"MY_OLD", "1"}}); }) == Has{"unknown key"});
  CHECK(refusal_of([&] { with(platform, {{"MY_EAGRE", "1"}}); }) == Has{"'MY_EAGER'"});

  const auto twice = with(platform, {{"MY_EAGER", "1k"}, {"mpi.eager_limit", "2KiB"}});
  CHECK(twice.number("mpi.eager_limit") == 2048);
  CHECK(notices(twice) == Has{"MY_EAGER and mpi.eager_limit both set", "only the second"});
  const auto layered = with(with(platform, {{"MY_EAGER", "1k"}}), {{"mpi.eager_limit", "2KiB"}});
  CHECK(notices(layered) == notices(platform));

  const auto unchanged = with(platform, {{"MY_TCP", "1"}});
  CHECK(unchanged.number("mpi.eager_limit") == 1000);
  CHECK(notices(unchanged) == Has{"MY_TCP has no effect over infiniband"});

  const std::string name = "MV2_IBA_EAGER_THRESHOLD";
  CHECK(Platform::is_key(name));
  CHECK_FALSE(Platform::is_key("size"));
  CHECK_FALSE(Platform::is_key("nodes"));
  CHECK(refusal_of([&] { with(platform, {{name, "1"}}); }) == Has{"a setting of mvapich2"});
  CHECK(with(platform, {{name, "2K"}, {"mpi.library", "mvapich2-1.8"}}).number("mpi.eager_limit") ==
        2048);
  CHECK(with(platform, {{"UCX_RNDV_THRESH", "inf"}, {"mpi.library", "openmpi-4.1-ucx"}})
            .number("mpi.eager_limit") == 1 << 30);
}

TEST_CASE("fitted values stay with their part") {
  Platform platform = calibrated();
  SUBCASE("in memory") {}
  SUBCASE("from a file") {
    platform = from_text(platform.to_file().dump());
  }
  const auto kept = [](const Platform& changed) {
    std::string which;
    if (value(changed, "nodes.memory.copy_rate") == "1.25GB/s") which += "host ";
    if (changed.params().rdma.latency == 777_ns) which += "adapter ";
    if (changed.params().mpi.network.send_overhead == 333_ns) which += "channel ";
    if (changed.params().mpi.shm.send_overhead == 111_ns) which += "shm ";
    return which;
  };

  const auto moved = with(platform, {{"network.link", "100Gb/s"},
                                     {"network.transport", "roce"},
                                     {"nodes.bus", "pcie4-x16"},
                                     {"mpi.eager_limit", "4KiB"},
                                     {"mpi.library", "OpenMPI-1.6"}});
  CHECK(kept(moved) == "host adapter channel shm ");
  CHECK(value(moved, "network.adapter") == "connectx");
  REQUIRE(moved.notices().size() == 1);
  CHECK(moved.notices().front().ends_with("see network.adapter"));

  const auto other_card = with(platform, {{"network.adapter", "connectx5"}});
  CHECK(kept(other_card) == "host channel shm ");
  CHECK(notices(other_card) == Has{"dropped 1 fitted value for the adapter connectx"});

  const auto other_library = with(platform, {{"mpi.library", "openmpi-4.1"}});
  CHECK(kept(other_library) == "host adapter ");
  CHECK(notices(other_library) == Has{"dropped 2 fitted values for the library openmpi-1.6"});

  const auto other_processor = with(platform, {{"nodes.processor", "epyc-9654"}});
  CHECK(kept(other_processor) == "adapter channel shm ");
  CHECK(notices(other_processor) == Has{"dropped 1 fitted value for the processor server-2011"});

  CHECK(kept(with(platform, {{"network.transport", "tcp"}})) == "host shm ");
}

TEST_CASE("a real processor brings its cores, and another count of them draws a notice") {
  const Platform rome = from_text("nodes: {processor: EPYC-7742}");
  CHECK(rome.cores_per_node() == 128);
  CHECK(rome.params().host.cache_domains() == 16);
  CHECK(rome.notices().empty());
  CHECK(value(rome, "nodes.bus") == "pcie4-x16");
  const Platform small = from_text("nodes: {cores_per_socket: 12, processor: xeon-gold-6126}");
  CHECK(with(small, {{"nodes.processor", "epyc-9654"}}).cores_per_node() == 192);
  CHECK(value(with(small, {{"nodes.processor", "epyc-9654"}}), "nodes.bus") == "pcie5-x16");
  CHECK(with(small, {{"nodes.processor", "graviton3"}}).cores_per_node() == 64);
  CHECK(with(small, {{"nodes.processor", "server-2020"}}).cores_per_node() == 24);
  CHECK(with(small, {{"nodes.cores_per_socket", "30"}, {"nodes.processor", "epyc-9654"}})
            .cores_per_node() == 60);
  CHECK(notices(with(rome, {{"nodes.cores_per_socket", "30"}})) ==
        Has{"the processor has 64 cores, but nodes.cores_per_socket is 30"});
  CHECK_THROWS_WITH(with(rome, {{"nodes.processor.cores_per_die", "6"}}),
                    doctest::Contains("does not hold whole caches of 4"));
  CHECK_THROWS_WITH(with(rome, {{"nodes.processor.memory_domains", "17"}}),
                    doctest::Contains("17 memory domains"));
}

TEST_CASE("values listed for an unnamed adapter outlast calibration, but not another adapter") {
  const auto platform = from_text("values: [{assumed: a guess, network.adapter.latency: 9us}]")
                            .with_fitted({{"mpi.send_overhead", 1e-7}});
  CHECK(with(platform, {{"network.link", "edr-4x"}}).params().rdma.latency == 9_us);
  CHECK(with(platform, {{"network.adapter", "connectx5"}}).params().rdma.latency != 9_us);
}

TEST_CASE("calibration leaves alone what the user has set") {
  const std::string key = "network.adapter.latency";
  const auto tunable = [&](const Platform& platform) {
    return std::ranges::count(platform.tunables(), key, &Tunable::key) == 1;
  };
  CHECK(tunable(calibrated()));
  CHECK(tunable(from_text("values: [{assumed: a guess, " + key + ": 1us}]")));
  CHECK_FALSE(tunable(from_text("network.transport: tcp")));
  const auto set = with(calibrated(), {{key, "2us"}});
  CHECK_FALSE(tunable(set));
  CHECK(set.with_fitted({{key, 3e-6}}).params().rdma.latency == 2_us);
}

TEST_CASE("a written platform stands alone, and is written the same again") {
  const std::string text = with_own_library()
                               .with_fitted({{"mpi.send_overhead", 1e-6 / 3}})
                               .to_file(Yaml::scalar("a record"))
                               .dump();
  CHECK(text == Has{"mpi.send_overhead: 333.333ns", "fitted_to: a record"});
  const auto back = from_text(text);
  CHECK(back.number("mpi.eager_limit") == 1000);
  CHECK(resolved(back, "mpi.send_overhead").origin.kind == Origin::Kind::calibration);
  CHECK(back.to_file().dump() == text);
}

TEST_CASE("links, bonding modes and library settings may be spelt as administrators spell them") {
  for (const auto& [name, gigabits] :
       {std::pair("hdr100", 100), std::pair("NDR200", 200), std::pair("4x EDR", 100),
        std::pair("4X FDR10", 40), std::pair("10GbE", 10), std::pair("GigE", 1)}) {
    const Platform platform = from_text(std::string("network.link: ") + name);
    CHECK(platform.params().fabric.link_rate == Rate::bits_per_second(gigabits * 1e9));
  }
  CHECK(value(from_text("network.link: hdr100"), "network.adapter") ==
        value(from_text("network.link: hdr-2x"), "network.adapter"));
  CHECK(refusal("network.link: ddr4") == Has{"neither"});

  const std::string bond = "network: {transport: tcp, adapters: 2, bonding.mode: ";
  CHECK(value(from_text(bond + "4}"), "network.bonding.mode") == "802.3ad");
  CHECK(refusal(bond + "5}") == Has{"balance-tlb"});

  CHECK(from_text("mpi: {library: openmpi-1.6, OMPI_MCA_btl_sm_eager_limit: 2048}")
            .number("mpi.shm.eager_limit") == 2048);
  CHECK(refusal("mpi: {library: openmpi-4.1-ucx, UCX_MM_SEG_SIZE: auto}") == Has{"leave it out"});
}

}  // namespace
}  // namespace weft
