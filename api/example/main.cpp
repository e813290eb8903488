// latency [PLATFORM [LINK]]: prints what osu_latency would measure at three sizes.

#include <cstdio>
#include <weft/weft.hpp>

int main(int argc, char** argv) {
  try {
    const auto platform = weft::api::Platform::load(argc > 1 ? argv[1] : "ddr-8x8");
    const auto scenario = weft::api::Scenario::load("osu_latency");
    weft::api::Options options;
    options.settings = {{"size", "[8, 4KiB, 1MiB]"}};
    if (argc > 2) options.settings.emplace_back("network.link", argv[2]);
    for (const weft::api::Result& result : scenario.simulate(platform, options)) {
      const weft::api::Metric& latency = result.metrics.at("latency");
      std::printf("%.0f %.3f %s\n", result.numbers.at("size"), latency.value, latency.unit.c_str());
    }
  } catch (const weft::api::InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
