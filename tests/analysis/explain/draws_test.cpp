#include "analysis/explain/draws.hpp"

#include <doctest/doctest.h>

#include "input/documents.hpp"
#include "tests/analysis/explain/fixtures.hpp"

namespace weft {
namespace {

/// Whether the run is said to draw, and whether its time does change with the seed.
std::pair<bool, bool> draws_and_varies(const std::string& platform_name,
                                       const std::string& workload, const TextSettings& settings) {
  const Platform platform = platform_from(platform_name);
  const Scenario scenario = scenario_named(workload);
  const Point point = scenario.points(as_overrides(settings)).front();
  const auto run = [&](std::size_t draw) {
    return simulate(platform, scenario, point, {.seed = seed_of_draw(1, draw)}).report;
  };
  const JobReport first = run(0);
  return {!random_draws(platform, scenario, point, first).empty(),
          run(1).time != first.time || run(2).time != first.time};
}

const std::string exchange = "program: [compute: 1ms, alltoall: {size: 16KiB}]";

TEST_CASE("on every built-in platform, a run that is said to draw nothing ignores the seed") {
  int steady = 0;
  for (const Builtin& builtin : builtins()) {
    if (builtin.kind != "platform") continue;
    const std::string name(builtin.name);
    INFO(name);
    const std::string nodes = std::to_string(std::min(platform_from(name).nodes(), 24));
    const auto [draws, varies] = draws_and_varies(name, exchange, {{"nodes", nodes}});
    CHECK((draws || !varies));
    steady += draws ? 0 : 1;
  }
  CHECK(steady >= 8);
}

TEST_CASE("noise, hashes and a program's random numbers are draws") {
  constexpr std::pair both(true, true);
  CHECK(draws_and_varies("sdr-switch", exchange,
                         {{"nodes.noise.duration", "50us"}, {"nodes.noise.interval", "1ms"}}) ==
        both);
  CHECK(draws_and_varies("bonded-fast-ethernet", exchange,
                         {{"nodes.count", "4"}, {"network.bonding.mode", "802.3ad"}}) == both);
  CHECK(draws_and_varies("25gbe-64", exchange, {{"nodes", "24"}}) == both);
  CHECK(draws_and_varies("sdr-switch", "program: [compute: 1ms * random ()]", {}) == both);
  CHECK(draws_and_varies("sdr-switch", "params: {work: 1ms}\nprogram: [compute: work]",
                         {{"work", "1ms * random(1)"}}) == both);
}

TEST_CASE("loss is a draw, even on a card with one queue") {
  const auto with_buffer = [](const char* size) {
    return draws_and_varies(
        "gige-16", "incast",
        {{"nodes", "16"}, {"network.adapter", "pro1000"}, {"network.switch.buffer", size}});
  };
  CHECK(with_buffer("64KiB") == std::pair(true, true));
  CHECK(with_buffer("16MiB") == std::pair(false, false));
}

}  // namespace
}  // namespace weft
