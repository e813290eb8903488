#include <doctest/doctest.h>

#include "classroom/answers.hpp"
#include "classroom/traffic.hpp"
#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"

namespace weft {
namespace {

/// Ranks 1 to `senders` each send 1 MiB to rank 0, over links of 1 GB/s.
const Scenario& incast() {
  static const Scenario scenario(Yaml::parse(R"(
format: 1
platform: {extends: ddr-8x8, network: {link: sdr-4x}}
nodes: senders + 1
params: {senders: 1, work: 1ms}
program:
  - time: wait
    do:
      - if: rank > 0
        then: [send: {to: 0, size: 1MiB}]
        else: [{repeat: senders, do: [irecv: {from: any}]}, waitall]
metrics: {working: {value: work, unit: us}}
)",
                                             "incast.yaml"),
                                 "incast");
  return scenario;
}

Topic topic_with(const std::string& text) {
  return {.scenario = incast(),
          .document = Yaml::parse("runs: {brief: {work: 3.3us}, long: {work: 1548.4us}}\n" + text,
                                  "lesson.yaml")};
}

TEST_CASE("a lesson's figures are simulated, and rounded to three digits") {
  const Topic topic =
      topic_with("text: '{working(brief)} and {working(long)} us; {hangs(long)} hang'");
  CHECK(Answers(topic).filled(topic.document.require("text")) == "3.30 and 1,548 us; 0 hang");
}

TEST_CASE("a lesson is refused unless its claims hold, and just one of its choices") {
  const auto right = [](const std::string& choices) {
    return Answers(topic_with("choices: " + choices)).right_choice();
  };
  CHECK(right("{a: hangs(long), b: unsafe(long), c: working(long) > 1548}") == 2);
  CHECK_THROWS_AS(right("{a: hangs(long)}"), InputError);
  CHECK_THROWS_AS(right("{a: 1 > 0, b: 2 > 0}"), InputError);
  CHECK_THROWS_WITH(Answers(topic_with("holds: [working(long) > 1549]")).check_claims(),
                    doctest::Contains("lesson.yaml:2"));
}

TEST_CASE(
    "a film shows a link busy for as long as its bytes take, and a queue only if it is shared") {
  for (const int senders : {1, 3}) {
    const Point point =
        incast().points({{"senders", Yaml::scalar(std::to_string(senders))}}).front();
    const Rerun rerun{Platform::load(incast().platform(point)), incast(), point};
    const Moments moments =
        moments_of(take_excerpt(rerun, simulate(rerun.platform, incast(), point)));
    const Wiring& wiring = rerun.platform.params().fabric.topology->wiring();
    // The link into node 0 counts the traffic of nodes that are not drawn too.
    const Traffic traffic = watch_traffic(rerun, wiring, moments, {0, 1}, false);
    Time busy;
    Bytes queue;
    for (const Traffic::Sample& sample : traffic.links.at(wiring.peer(0))) {
      busy += sample.busy;
      queue = std::max(queue, sample.waiting);
    }
    // Headers add a little to 1,048.6 us.
    CHECK(busy.in_microseconds() / senders == doctest::Approx(1065).epsilon(0.015));
    CHECK((queue > 16_KiB) == (senders > 1));
  }
}

}  // namespace
}  // namespace weft
