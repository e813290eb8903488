#include <doctest/doctest.h>

#include "models/cluster_params.hpp"
#include "models/network/engine.hpp"
#include "models/transports/tcp/stream.hpp"
#include "models/transports/verbs/rdma.hpp"
#include "platforms/platform.hpp"

namespace weft {
namespace {

/// An RDMA write from node 0 and a TCP stream from node 1, each of 1 MB, with no MPI above them.
class TwoTransports final : RdmaClient, StreamClient {
 public:
  /// When the later of them has wholly arrived.
  Time send_to(int rdma_target, int tcp_target) {
    const Platform platform = Platform::load(Yaml::parse(
        "{nodes: {count: 4}, network: {transport: roce, link: 1Gb/s, tcp: {initial_window: 100}}}",
        "test"));
    const ClusterParams& cluster = platform.params();
    Nodes nodes(cluster.host, 4, 1, events_);
    const auto fabric = native_engine().make_fabric({cluster.fabric, 4, events_, nullptr, 1});
    const Hardware hardware{nodes, cluster.fabric, *fabric, events_, nullptr, 1};

    RdmaAdapters adapters(cluster.rdma, 4_KiB, hardware, *this);
    QueuePair* pair = nullptr;
    WorkRequest write{.size = megabyte, .opcode = WorkRequest::Opcode::write};
    adapters.post({&pair, 0, rdma_target}, write, Time());

    Ethernet ethernet(cluster.tcp, hardware);
    TcpContext tcp{cluster.tcp, cluster.fabric, events_, ethernet, nullptr};
    TcpStream stream(tcp, {.from = {1}, .to = {tcp_target}}, *this);
    stream.write(megabyte, {}, {});

    native_engine().run(events_);
    CHECK(written_);
    CHECK(stream.readable() == megabyte);
    return last_;
  }

 private:
  static constexpr Bytes megabyte = Bytes(1'000'000);

  bool claim_receive(WorkRequest& /*request*/, QueuePair& /*pair*/) override { return true; }
  QueuePairAddress responder(WorkRequest& /*request*/, int /*port*/) override { return {}; }
  void delivered(WorkRequest& /*request*/, const QueuePairAddress& /*address*/) override {
    written_ = true;
    last_ = events_.now();
  }
  void readable(const Segment& /*segment*/) override { last_ = events_.now(); }
  void acknowledged(Trail /*trail*/) override {}

  EventQueue events_;
  bool written_ = false;
  Time last_;
};

TEST_CASE("two transports share the links of one network") {
  // At 8 ns a byte, with 82 bytes on each 4096 of RoCE and 90 on each 1448 of TCP.
  constexpr double rdma = 8e-3 * (4096 + 82) / 4096;
  constexpr double tcp = 8e-3 * (1448 + 90) / 1448;
  const auto near = [](double seconds) { return doctest::Approx(seconds).epsilon(0.02).scale(0); };
  CHECK(TwoTransports().send_to(2, 3).in_seconds() == near(tcp));
  CHECK(TwoTransports().send_to(2, 2).in_seconds() == near(rdma + tcp));
}

}  // namespace
}  // namespace weft
