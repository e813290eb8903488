#include <doctest/doctest.h>

#include "input/documents.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

Result stream(const std::string& platform, const std::string& size, int count) {
  return simulate_text("platform: " + platform +
                       "\nnodes: 2\nper_node: 1\nprogram:\n  - repeat: " + std::to_string(count) +
                       "\n    do: [{if: rank == 0, then: [send: {to: 1, size: " + size +
                       "}], else: [recv: {from: 0}]}]");
}

TEST_CASE("no built-in platform tells a story of its own") {
  for (const Builtin& builtin : builtins()) {
    if (builtin.kind != "platform") continue;
    const std::string name(builtin.name);
    CAPTURE(name);
    CHECK(simulate_text("platform: " + name + "\nnodes: 1\nper_node: 1\nprogram: [compute: 1s]")
              .report.time == Time::seconds(1));
    for (const std::string size : {"8", "512", "4KiB"}) {
      CAPTURE(size);
      CHECK(stream(name, size, 20000).buffer_memory() < 100_MiB);
    }
  }
}

TEST_CASE("a plain stream on ddr-8x8 runs at about the pace that its owner measured with osu_bw") {
  constexpr int count = 5000;
  for (const auto& [size, microseconds] : {std::pair{"512", 0.864}, {"4KiB", 4.52}}) {
    CHECK(stream("ddr-8x8", size, count).report.time.in_seconds() * 1e6 / count ==
          doctest::Approx(microseconds).epsilon(0.2).scale(0));
  }
}

}  // namespace
}  // namespace weft
