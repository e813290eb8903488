#include "platforms/link_name.hpp"

#include <fmt/core.h>

#include <algorithm>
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
/// From EDR on, a link is also named by its whole rate, as HDR100 is.
constexpr double least_lane_named_by_rate = 25;

/// "10GbE" or "GigE" as "10Gb/s" or "1Gb/s"; other text as it is.
std::string ethernet_as_rate(const std::string& text) {
  const std::size_t end = std::min(text.size(), text.find_first_not_of("0123456789."));
  const std::string_view rest = trim(std::string_view(text).substr(end));
  if (!same_word(rest, "GbE") && !same_word(rest, "GigE")) return text;
  return (end == 0 ? "1" : text.substr(0, end)) + "Gb/s";
}

struct InfinibandLink {
  std::string_view generation;
  Rate rate;
};

std::optional<InfinibandLink> infiniband_link(std::string_view name) {
  std::string wanted = lowercase(name);
  std::erase_if(wanted, [](char c) { return c == '-' || c == ' '; });
  for (const auto& [generation, lane_gbps] : generations) {
    if (wanted.find(generation) == std::string::npos) continue;
    for (const int width : widths) {
      // A generation alone has the usual width, which comes first.
      if (wanted == generation || wanted == fmt::format("{}{}x", generation, width) ||
          wanted == fmt::format("{}x{}", width, generation) ||
          (lane_gbps >= least_lane_named_by_rate &&
           wanted == fmt::format("{}{:g}", generation, lane_gbps * width))) {
        return InfinibandLink{generation, Rate::bits_per_second(lane_gbps * 1e9 * width)};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Rate> infiniband_rate(std::string_view name) {
  const auto link = infiniband_link(name);
  return link ? std::optional(link->rate) : std::nullopt;
}

std::string_view infiniband_generation(std::string_view name) {
  const auto link = infiniband_link(name);
  return link ? link->generation : "";
}

Rate read_link(const Yaml& value) {
  const std::string text = ethernet_as_rate(value.text());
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
