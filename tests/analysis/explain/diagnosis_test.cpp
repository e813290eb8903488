// The measurements have a fault, and `explain` has the sound platform.

#include <doctest/doctest.h>

#include <cmath>

#include "analysis/explain/diagnosis/gaps.hpp"
#include "tests/analysis/explain/fixtures.hpp"

namespace weft {
namespace {

using Kinds = std::vector<std::string_view>;

const JobShape within_a_node{1, 2, 2};

/// The verdict, and then the kinds of the causes.
Kinds answer_to(const std::vector<Measurement>& measurements,
                const std::string& platform = healthy_qdr) {
  const Diagnosis diagnosis = diagnosed(measurements, platform).diagnosis.value_or(Diagnosis());
  Kinds kinds{name_of(diagnosis.verdict)};
  for (const PossibleCause& cause : diagnosis.causes)
    kinds.push_back(prior_of(cause.hypothesis()).kind);
  return kinds;
}

std::string first_of(const Kinds& answer) {
  return std::string(answer.at(0)) + (answer.size() > 1 ? " " + std::string(answer[1]) : "");
}

bool offers(const Kinds& answer, std::string_view kind) {
  return std::ranges::count(answer, kind) == 1;
}

TEST_CASE("a fault with a shape of its own comes first") {
  struct Plant {
    const char* kind;
    TextSettings fault;
    JobShape shape;
    std::string platform = healthy_qdr;
  };
  const std::vector<Plant> plants = {
      {"link", {{"network.link", "qdr-1x"}}},
      {"transport", {{"network.transport", "tcp"}}},
      {"transport", {{"network.transport", "tcp"}, {"network.link", "1Gb/s"}}},
      {"registration", {{"mpi.registration_cache", "0"}}},
      {"threshold", {{"mpi.eager_limit", "200"}}},
      {"shared-memory", {{"mpi.on_node", "network"}, {"network.transport", "tcp"}}, within_a_node},
      {"oversubscription",
       {{"nodes.sockets", "1"}, {"nodes.cores_per_socket", "1"}},
       within_a_node},
      {"socket-buffer",
       {{"network.tcp.send_buffer", "10KiB"}, {"network.tcp.receive_buffer", "10KiB"}},
       {},
       healthy_ethernet},
  };
  for (const Plant& plant : plants) {
    const Measurement latency =
        measured_with(plant.fault, "osu_latency", "8:1MiB", plant.shape, plant.platform);
    CHECK(first_of(answer_to({latency}, plant.platform)) == "fault " + std::string(plant.kind));
  }
}

TEST_CASE("ranks that were on one node are found, with calibration's warning") {
  Measurement latency = measured_with({}, "osu_latency", "8:1MiB", within_a_node);
  latency.shape = {};
  CHECK(first_of(answer_to({latency})) == "fault placement");
  CHECK_FALSE(diagnosed({latency}).diagnosis.value_or(Diagnosis()).warnings.empty());
}

TEST_CASE("a sound machine has no fault, however unlike the catalogue its hosts are") {
  CHECK(answer_to({measured_with({})}) == Kinds{"healthy"});
  const TextSettings slow_host = {{"mpi.send_overhead", "250ns"},
                                  {"mpi.receive_overhead", "250ns"},
                                  {"nodes.bus.efficiency", "0.85"}};
  CHECK(answer_to({measured_with(slow_host), measured_with(slow_host, "osu_bw")}) ==
        Kinds{"healthy"});
}

TEST_CASE("of causes that fit alike, the one that a rerun rules out comes before the hardware") {
  const Kinds answer = answer_to({measured_with({{"nodes.bus", "pcie2-x4"}}, "osu_bw", "1MiB")});
  CHECK(answer.at(1) == "placement");
  CHECK(offers(answer, "bus"));
  CHECK(offers(answer, "link"));

  const std::string bonded =
      "{nodes: {bus: pcie3-x8}, network: {transport: tcp, link: 10Gb/s, adapters: 2, "
      "bonding: {mode: 802.3ad, hash: layer3+4}}, mpi: {library: openmpi-4.1}}";
  const Measurement pairs{.benchmark = Benchmark::load("osu_mbw_mr", {}),
                          .shape = {2, 4, 8},
                          .points = {{1_MiB, 1110}}};
  CHECK(first_of(answer_to({pairs}, bonded)) == "fault rails");
}

TEST_CASE("a tool beneath MPI tells the library from the hardware") {
  const TextSettings narrow = {{"network.link", "qdr-1x"}};
  const Measurement slow = measured_with(narrow, "osu_bw", "1MiB");
  const Kinds alone = answer_to({slow});
  CHECK(offers(alone, "link"));
  CHECK(offers(alone, "transport"));
  const Kinds cleared = answer_to({slow, measured_with({}, "ib_write_bw", "1MiB")});
  CHECK(offers(cleared, "transport"));
  CHECK_FALSE(offers(cleared, "link"));
  const Kinds blamed = answer_to({slow, measured_with(narrow, "ib_write_bw", "1MiB")});
  CHECK(first_of(blamed) == "fault link");
}

TEST_CASE("colliding routes are offered only where there are routes to collide") {
  const std::string tree = R"({nodes: {count: 8, bus: pcie3-x16}, network: {link: edr-4x,
    topology: {kind: fat-tree, nodes_per_leaf: 4, uplinks: 4}}})";
  const Measurement pairs =
      measured_with({{"network.topology.uplinks", "1"}}, "osu_mbw_mr", "256KiB", {8, 1, 8}, tree);
  CHECK(first_of(answer_to({pairs}, tree)) == "fault route");
  CHECK_FALSE(offers(
      answer_to({pairs}, "{nodes: {count: 8, bus: pcie3-x16}, network: {link: edr-4x}}"), "route"));
}

TEST_CASE("a poor algorithm is found for the sizes that have it") {
  const JobShape eight{8, 1, 8};
  Measurement mixed = measured_with({}, "osu_alltoall", "8:256KiB", eight);
  const Measurement bruck =
      measured_with({{"mpi.collectives.alltoall", "bruck"}}, "osu_alltoall", "8:256KiB", eight);
  for (std::size_t i = 10; i < 13; ++i) mixed.points.at(i) = bruck.points.at(i);
  const Diagnosis diagnosis = diagnosed({mixed}).diagnosis.value_or(Diagnosis());
  REQUIRE_FALSE(diagnosis.causes.empty());
  CHECK(diagnosis.causes[0].experiment.mechanism.names ==
        std::vector<std::string>{"alltoall", "bruck", " from 8 KiB to 32 KiB"});
}

TEST_CASE("a spike that nothing in the model gives is unexplained, and points to a threshold") {
  Measurement spiked = measured_with({});
  spiked.points.at(12).value *= 20;
  CHECK(first_of(answer_to({spiked})) == "unexplained threshold");
  const Explanation answer = diagnosed({spiked});
  REQUIRE_FALSE(answer.findings.empty());
  CHECK(answer.findings.front().question.kind == Question::Kind::inversion);
  CHECK_FALSE(answer.findings.front().in_model);
}

TEST_CASE("a log's own warning moves its kind ahead") {
  Measurement slow = measured_with({{"network.link", "qdr-1x"}}, "osu_bw", "1MiB");
  slow.facts["provider"] = "tcp;ofi_rxm";
  CHECK(answer_to({slow}).at(1) == "transport");
}

const std::string gpu_cluster = "a100-hdr-rails";

Measurement nccl_with(const TextSettings& faults, int nodes = 2) {
  return measured_with(faults, "nccl_allreduce", "1KiB,64KiB,1MiB,16MiB,256MiB,1GiB,4GiB",
                       {nodes, 8, 8 * nodes}, gpu_cluster);
}

TEST_CASE("NCCL's faults are found, and none of MPI's is offered") {
  const std::vector<std::pair<std::string, TextSettings>> plants = {
      {"gpudirect", {{"nccl.net.gdr_level", "loc"}}},
      {"rails", {{"nccl.net.adapters", "2"}}},
      {"transport", {{"nccl.net.sockets", "true"}}},
      {"transport",
       {{"network.transport", "tcp"}, {"network.link", "10Gb/s"}, {"network.adapters", "1"}}},
      {"algorithm", {{"nccl.protocols", "LL"}}},
      {"shared-memory", {{"nccl.p2p", "false"}}}};
  for (const int nodes : {2, 4}) {
    for (const auto& [kind, fault] : plants) {
      const Kinds answer = answer_to({nccl_with(fault, nodes)}, gpu_cluster);
      CHECK(first_of(answer) == "fault " + kind);
      for (const char* of_mpi : {"placement", "threshold", "registration", "oversubscription"})
        CHECK_FALSE(offers(answer, of_mpi));
    }
  }
}

TEST_CASE("neither a floor of launches nor a slow stretch is a fault of NCCL's") {
  CHECK(answer_to({nccl_with({{"nccl.launch", "50us"}})}, gpu_cluster) == Kinds{"healthy"});
  Measurement of_two = nccl_with({{"nccl.launch", "50us"}});
  const auto excused = [&] {
    return diagnosed({of_two}, gpu_cluster).diagnosis.value_or(Diagnosis()).launch_floor;
  };
  CHECK(excused() > 45);
  of_two.facts["gpus_a_process"] = "2";
  CHECK(excused() <= 2 * 7);
  Measurement dipping = nccl_with({});
  dipping.points.at(3) = nccl_with({{"nccl.protocols", "LL"}}).points.at(3);
  CHECK(first_of(answer_to({dipping}, gpu_cluster)) == "unexplained algorithm");
}

TEST_CASE("a gap is a stretch past the leeway, and has the shape of where it lies") {
  const auto gaps = [](const std::vector<double>& errors) {
    Residuals residuals;
    for (const double error : errors)
      residuals.push_back({0, 1_KiB * (1 << residuals.size()), error, {0.2, 0.3}});
    return gaps_in(residuals);
  };
  CHECK(gaps({0.299, -0.199}).empty());
  CHECK(gaps({0.301, 0.1}).at(0).shape == Gap::Shape::short_messages);
  CHECK(gaps({0, -0.201}).at(0).shape == Gap::Shape::long_messages);
  CHECK(gaps({0.4, 0.5}).at(0).shape == Gap::Shape::throughout);
  CHECK_FALSE(gaps({0, 0.2, 0.4, 0.6}).at(0).abrupt);
  CHECK(gaps({0.31, 0, 0.9}).at(0).shape == Gap::Shape::one_of_several);
  const Gap band = gaps({0.1, 0, 0.9, 1, 0}).at(0);
  CHECK(band.shape == Gap::Shape::middle);
  CHECK(band.abrupt);
  CHECK(band.worst == 3);
  CHECK(band.factor == doctest::Approx(std::exp(1)));
}

}  // namespace
}  // namespace weft
