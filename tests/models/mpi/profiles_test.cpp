// The built-in libraries, against what their sources say.

#include <doctest/doctest.h>

#include "models/cluster_params.hpp"
#include "models/mpi/eager_limit.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

const std::string exchange = "[send: {to: 1 - rank, size: size}, recv: {from: 1 - rank}]";
const std::string to_self = "[send: {to: rank, size: size}, recv: {from: rank}]";
const TextSettings one_node = {{"nodes", "1"}, {"per_node", "2"}};

TextSettings operator+(TextSettings first, const TextSettings& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

Result run_on_edr(const std::string& program, const TextSettings& settings) {
  return simulate_text("platform: edr-fat-tree\nnodes: 2\nparams: {size: 0}\nprogram: " + program,
                       settings);
}

bool hangs_from(int size, const std::string& program, const TextSettings& settings) {
  const auto hangs = [&](int at) {
    return run_on_edr(program, settings + TextSettings{{"size", std::to_string(at)}}).report.hung;
  };
  return hangs(size) && (size == 0 || !hangs(size - 1));
}

ClusterParams params_of(const char* platform, const TextSettings& settings) {
  return Platform::load(Yaml::scalar(platform)).with(as_overrides(settings)).params();
}

TEST_CASE("UCX's thresholds hold on the network, on a node and to self") {
  const TextSettings blocking = {{"UCX_RNDV_SEND_NBR_THRESH", "400000"}};
  const TextSettings all = {{"UCX_RNDV_THRESH", "16384"}};
  const auto holds = [&](const std::string& program, const TextSettings& shape) {
    CHECK(hangs_from(262144, program, shape));
    CHECK(hangs_from(1024, program, shape + TextSettings{{"UCX_RNDV_THRESH", "1024"}}));
    CHECK(hangs_from(400000, program, shape + blocking));
    CHECK(hangs_from(1024, program, shape + TextSettings{{"UCX_RNDV_SEND_NBR_THRESH", "1k"}}));
    CHECK(hangs_from(16384, program, shape + blocking + all));
    CHECK(hangs_from(16384, program, shape + all + blocking));
    CHECK(
        hangs_from(400000, program, shape + blocking + TextSettings{{"UCX_RNDV_THRESH", "auto"}}));
  };
  holds(exchange, {});
  holds(exchange, one_node);
  holds(to_self, {});
}

TEST_CASE("a send to self has its library's own limit") {
  const TextSettings open_mpi = {{"mpi.library", "openmpi-4.1"}};
  CHECK(hangs_from(969, to_self, open_mpi));
  CHECK(hangs_from(969, to_self, open_mpi + TextSettings{{"btl_vader_eager_limit", "32k"}}));
  CHECK(hangs_from(16329, to_self, open_mpi + TextSettings{{"btl_self_eager_limit", "16384"}}));
  CHECK(hangs_from(4041, exchange, open_mpi + one_node));
  CHECK(hangs_from(131017, to_self, {{"mpi.library", "openmpi-1.6"}}));
  CHECK(hangs_from(0, to_self, {{"mpi.library", "mpich-3"}}));
}

TEST_CASE("a send to self that is not buffered is one copy, whichever call comes first") {
  for (const char* program : {"[irecv: {from: rank}, send: {to: rank, size: size}, waitall]",
                              "[isend: {to: rank, size: size}, recv: {from: rank}, waitall]"}) {
    const auto run = [&](const char* size) {
      const JobReport report = run_on_edr(program, {{"mpi.library", "mpich-3"},
                                                    {"nodes.memory.copy_rate", "1GB/s"},
                                                    {"size", size}})
                                   .report;
      CHECK_FALSE(report.hung);
      return report.time;
    };
    run("0");
    CHECK(run("3000") - run("1000") == 2_us);
  }
}

TEST_CASE("the limit that governs a send is named") {
  const auto limit = [](const TextSettings& settings, Reach reach, bool blocking) {
    return eager_limit_of(params_of("edr-fat-tree", settings).mpi, reach, blocking);
  };
  CHECK(limit({}, Reach::network, true).key == "mpi.blocking_eager_limit");
  CHECK(limit({}, Reach::network, true).largest_eager() == 262143_B);
  CHECK(limit({}, Reach::network, false).key == "mpi.eager_limit");
  CHECK(limit({}, Reach::self, true).key == "mpi.shm.blocking_eager_limit");
  CHECK(limit({{"UCX_RNDV_THRESH", "1k"}}, Reach::shared_memory, true).key ==
        "mpi.shm.eager_limit");
  CHECK(limit({{"mpi.library", "openmpi-4.1"}}, Reach::self, true).key == "mpi.self.eager_limit");
  CHECK(limit({{"mpi.library", "mpich-3"}}, Reach::self, true).key.empty());
}

TEST_CASE("UCX sends 512 packets to a rank that is computing, and then waits") {
  const auto sending = [](int count, const TextSettings& settings = {}) {
    const std::string loop = "{repeat: " + std::to_string(count) + ", do: ";
    const std::string program = "[{if: rank == 0, then: [{time: sending, do: [" + loop +
                                "[send: {to: 1, size: 8}]}]}], else: [compute: 10ms, " + loop +
                                "[recv: {from: 0}]}]}]\n"
                                "metrics: {sending: {value: max(sending), unit: ms}}";
    return run_on_edr(program, settings).metrics.at(0).value;
  };
  CHECK(sending(512) < 0.1);
  CHECK(sending(513) > 10);
  CHECK(sending(1000, {{"UCX_RC_FC_WND_SIZE", "1000"}}) < 0.2);
  CHECK(sending(1000, {{"UCX_RC_FC_ENABLE", "n"}}) < 0.2);
}

TEST_CASE("libraries set their sockets' buffers, by their own names too") {
  const auto buffers = [](const char* library, const TextSettings& settings = {}) {
    const TcpParams tcp =
        params_of("10gbe-32", TextSettings{{"mpi.library", library}} + settings).tcp;
    return std::pair(tcp.send_buffer, tcp.receive_buffer);
  };
  const auto kernels = std::pair(4_MiB, 3_MiB);
  CHECK(buffers("openmpi-1.6") == std::pair(128_KiB, 128_KiB));
  CHECK(buffers("lam-7") == std::pair(64_KiB, 64_KiB));
  CHECK(buffers("openmpi-4.0") == kernels);
  for (const char* library : {"openmpi-1.6", "openmpi-4.1"})
    CHECK(buffers(library, {{"btl_tcp_sndbuf", "0"}, {"btl_tcp_rcvbuf", "0"}}) == kernels);
  CHECK(buffers("openmpi-4.1-ucx", {{"UCX_TCP_SNDBUF", "auto"}}) == kernels);
  CHECK(buffers("lam-7", {{"rpi_tcp_sockbuf", "0"}}) == kernels);
  CHECK(buffers("openmpi-4.1", {{"btl_tcp_sndbuf", "16384"}, {"btl_tcp_rcvbuf", "32k"}}) ==
        std::pair(16_KiB, 32_KiB));
  CHECK(buffers("openmpi-4.1-ucx", {{"UCX_TCP_SNDBUF", "1m"}, {"UCX_TCP_RCVBUF", "2m"}}) ==
        std::pair(1_MiB, 2_MiB));
  CHECK(buffers("mpich-1.2", {{"P4_SOCKBUFSIZE", "65536"}}) == std::pair(64_KiB, 64_KiB));
  CHECK(buffers("lam-7", {{"rpi_tcp_sockbuf", "262144"}}) == std::pair(256_KiB, 256_KiB));
}

}  // namespace
}  // namespace weft
