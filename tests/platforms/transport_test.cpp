#include "input/documents.hpp"
#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

Platform written(const std::string& text, const TextSettings& settings = {}) {
  return Platform::load(Yaml::parse(text, "lab.yaml")).with(as_overrides(settings));
}

Transport transport_of(const std::string& text, const TextSettings& settings = {}) {
  const Platform platform = written(text, settings);
  const Transport transport = platform.params().transport;
  // A fitted or imported file must open as the same cluster.
  CHECK(written(platform.to_file().dump()).params().transport == transport);
  return transport;
}

std::string notices_on_loading(const std::string& text, const TextSettings& settings = {}) {
  return join(views_of(written(text, settings).notices()), "\n");
}

TEST_CASE("an Ethernet link is not simulated as InfiniBand") {
  for (const std::string link : {"10GbE", "10 GigE", "10GBASE-T", "10G Ethernet", "10Gb/s"}) {
    const std::string text = "network: {link: " + link + "}";
    CHECK(transport_of(text) == Transport::named("tcp"));
    CHECK(written(text).params().fabric.link_rate == Rate::bits_per_second(1e10));
    CHECK(notices_on_loading(text) == Has{"over TCP", "network.transport"});
  }
  CHECK(transport_of("{extends: ddr-8x8, network: {link: 10GbE}}") == Transport::named("tcp"));
  CHECK(transport_of("extends: edr-fat-tree", {{"network.link", "100GbE"}}) ==
        Transport::named("tcp"));
}

TEST_CASE("a card, a library or a transport that needs RDMA makes Ethernet RoCE") {
  for (const char* text : {"network: {link: 100GbE, adapter: connectx5}",
                           "{network: {link: 100GbE}, mpi: {library: mvapich2-1.8}}",
                           "network: {link: 100GbE, transport: infiniband}"}) {
    CHECK(transport_of(text) == Transport::named("roce"));
    CHECK(notices_on_loading(text) == Has{"RoCE"});
  }
  CHECK(transport_of("network: {link: 100GbE}", {{"network.adapter", "connectx5"}}) ==
        Transport::named("roce"));
}

TEST_CASE("a stated transport holds") {
  const std::string open = "network: {link: 100GbE}";
  CHECK(transport_of(open, {{"network.transport", "roce"}}) == Transport::named("roce"));
  CHECK(notices_on_loading(open, {{"network.transport", "roce"}}).empty());
  CHECK(transport_of(open, {{"network.transport", "infiniband"}}) ==
        Transport::named("infiniband"));
  CHECK(transport_of("extends: roce-leaf-spine", {{"network.link", "25GbE"}}) ==
        Transport::named("roce"));
  CHECK(transport_of("extends: ddr-8x8", {{"network.link", "10Gb/s"}}) ==
        Transport::named("infiniband"));
  CHECK(transport_of("network: {transport: tcp, link: qdr-4x}", {{"network.link", "fdr-4x"}}) ==
        Transport::named("tcp"));
  CHECK(refusal_of([&] {
          written(open, {{"network.transport", "infiniband"}, {"network.link", "10GbE"}});
        }) == Has{"10GbE is Ethernet"});
}

TEST_CASE("an InfiniBand link in place of Ethernet is InfiniBand") {
  CHECK(transport_of("extends: gige-16", {{"network.link", "edr-4x"}}) ==
        Transport::named("infiniband"));
  CHECK(transport_of("network: {link: 10GbE}", {{"network.link", "edr-4x"}}) ==
        Transport::named("infiniband"));
}

TEST_CASE("a file that gives any built-in platform another kind of link opens") {
  for (const Builtin& builtin : builtins()) {
    if (builtin.kind != "platform") continue;
    const std::string start = "{extends: " + std::string(builtin.name) + ", network: {link: ";
    CAPTURE(start);
    CHECK(transport_of(start + "25GbE}}") != Transport::named("infiniband"));
    CHECK_NOTHROW(transport_of(start + "qdr-4x}}"));
  }
}

TEST_CASE("a link that could be read another way draws a notice") {
  CHECK(notices_on_loading("network: {link: 100Gb/s}") == Has{"simulated as InfiniBand"});
  CHECK(notices_on_loading("network: {transport: infiniband, link: 40Gb/s}") ==
        Has{"qdr-4x", "32Gb/s"});
  CHECK(notices_on_loading("network: {transport: tcp, link: qdr-4x}") == Has{"IP over InfiniBand"});
  CHECK(notices_on_loading("network: {transport: tcp}") == Has{"no network.link is given"});
  CHECK(notices_on_loading("network: {transport: tcp, link: 10GbE}").empty());
}

std::string parts_of(const Platform& platform) {
  std::string parts;
  for (const ResolvedValue& one : platform.values()) {
    if (one.key == "network.switch" || one.key == "network.adapter" || one.key == "mpi.provider")
      parts += one.value.text() + " ";
  }
  return parts;
}

TEST_CASE("a fabric's link picks its switch, its adapter and that adapter's provider") {
  const auto parts = [](const char* transport, const char* link) {
    return parts_of(written("extends: hdr-dragonfly",
                            {{"network.transport", transport}, {"network.link", link}}));
  };
  CHECK(parts("slingshot", "100Gb/s") == "rosetta connectx5-slingshot rxm ");
  CHECK(parts("slingshot", "200Gb/s") == "rosetta cassini cxi ");
  CHECK(parts("omni-path", "100Gb/s") == "omni-path-100 hfi1 psm2 ");
  CHECK(parts("omni-path", "400Gb/s") == "cn5000-switch cn5000 opx ");
  CHECK(parts("efa", "100Gb/s") == "efa-network efa1 efa ");
  CHECK(parts("efa", "300Gb/s") == "efa-network efa2 efa-rdma ");
  CHECK(parts_of(written("network: {transport: slingshot}")) == "rosetta cassini cxi ");
  CHECK(parts_of(written("network: {transport: slingshot, link: 100Gb/s, adapter: cassini}")) ==
        "rosetta cassini cxi ");
  CHECK(parts_of(written("extends: slingshot11-dragonfly", {{"network.link", "ndr-4x"}})) ==
        "quantum2 connectx7 ");
  CHECK_THROWS_AS(written("network: {transport: efa, adapter: connectx6}"), InputError);
}

TEST_CASE("values fitted to one provider's protocol are dropped with it") {
  const Platform fitted = written(written("extends: omni-path-fat-tree")
                                      .with_fitted({{"mpi.send_overhead", 333e-9}})
                                      .to_file()
                                      .dump());
  const auto keeps = [&](const TextSettings& settings) {
    return fitted.with(as_overrides(settings)).params().mpi.network.send_overhead == 333_ns;
  };
  CHECK(keeps({{"network.link", "400Gb/s"}}));
  CHECK(keeps({{"mpi.provider", "psm2"}}));
  CHECK_FALSE(keeps({{"mpi.provider", "opx"}}));
  CHECK_FALSE(keeps({{"network.adapter", "cn5000"}}));
  CHECK_FALSE(keeps({{"network.transport", "infiniband"}}));
}

TEST_CASE("every built-in platform can fall back to TCP, and be moved to InfiniBand") {
  const std::vector<TextSettings> changes{
      {{"network.transport", "tcp"}},
      {{"network.transport", "tcp"}, {"network.link", "1Gb/s"}},
      {{"network.transport", "infiniband"}, {"network.link", "edr-4x"}}};
  for (const Builtin& builtin : builtins()) {
    if (builtin.kind != "platform") continue;
    CAPTURE(builtin.name);
    for (const TextSettings& change : changes) {
      CHECK(transport_of("extends: " + std::string(builtin.name), change) ==
            Transport::named(change.front().second));
    }
  }
}

TEST_CASE("a new transport takes back only the earlier choices that it cannot run with") {
  const TextSettings tcp{{"network.transport", "tcp"}};
  const std::string tuned =
      "{extends: fdr-fat-tree, mpi: {MV2_IBA_EAGER_THRESHOLD: 1K, call_overhead: 1us}}";
  CHECK(notices_on_loading(tuned, tcp) == Has{"mvapich2-2.3 does not run tcp"});
  CHECK(written(tuned, tcp).params().mpi.network.eager_limit == 64_KiB);
  CHECK(written(tuned, tcp).params().mpi.call_overhead == 1_us);
  CHECK(written("{extends: edr-fat-tree, mpi: {rendezvous: put}}", tcp)
            .params()
            .mpi.network.rendezvous == Rendezvous::copy);
  CHECK_THROWS_AS(written("extends: edr-fat-tree",
                          {{"network.transport", "tcp"}, {"mpi.library", "mvapich2-2.3"}}),
                  InputError);
}

TEST_CASE("TCP on an InfiniBand link keeps that link's switches") {
  const Platform platform = written("extends: fdr-fat-tree", {{"network.transport", "tcp"}});
  CHECK(platform.value("network.adapter").value.text() == "ipoib");
  CHECK(platform.value("network.switch").value.text() == "switchx");
  CHECK(platform.params().fabric.lossless());
  const Platform ethernet = platform.with(as_overrides({{"network.link", "56Gb/s"}}));
  CHECK(ethernet.params().tcp.mtu == 1500_B);
  CHECK_FALSE(ethernet.params().fabric.lossless());
}

}  // namespace
}  // namespace weft
