#include "platforms/link_name.hpp"

#include <fmt/core.h>

#include <array>

#include "input/quantity.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

struct Generation {
  std::string_view name;
  double lane_gbps;  // after encoding
};

// From UCX, src/uct/ib/base/ib_iface.c; for NDR and XDR, the nominal rates.
constexpr std::array generations{Generation{"sdr", 2},
                                 Generation{"ddr", 4},
                                 Generation{"qdr", 8},
                                 Generation{"fdr10", 10},
                                 Generation{"fdr", 14.0625 * 64 / 66},
                                 Generation{"edr", 25},
                                 Generation{"hdr", 50},
                                 Generation{"ndr", 100},
                                 Generation{"xdr", 200}};
constexpr std::array widths{4, 1, 2, 8, 12};

}  // namespace

std::optional<Rate> infiniband_rate(std::string_view name) {
  const std::string wanted = lowercase(name);
  for (const auto& [generation, lane_gbps] : generations) {
    if (!wanted.starts_with(generation)) continue;
    for (const int width : widths) {
      // A generation alone has the usual width, which comes first.
      if (wanted == generation || wanted == fmt::format("{}-{}x", generation, width)) {
        return Rate::bits_per_second(lane_gbps * 1e9 * width);
      }
    }
  }
  return std::nullopt;
}

Rate read_link(const Yaml& value) {
  const std::string& text = value.text();
  if (const std::optional<Rate> rate = infiniband_rate(text)) return *rate;
  if (text.find('/') == std::string::npos && !text.ends_with("ps")) {
    std::vector<std::string> names;
    names.reserve(generations.size());
    for (const Generation& generation : generations)
      names.push_back(fmt::format("{}-4x", generation.name));
    value.refuse(
        fmt::format("'{}' is neither an InfiniBand link (1x, 2x, 4x, 8x or 12x wide) nor a "
                    "rate such as 25Gb/s; {}",
                    text, suggest(text, views_of(names))));
  }
  const Rate rate = parse_rate(text, value.where());
  if (rate < Rate::bits_per_second(1e6) || rate > Rate::bits_per_second(1e14)) {
    value.refuse(fmt::format("a link of {} is past the limits of 1Mb/s to 100Tb/s", text));
  }
  return rate;
}

}  // namespace weft
