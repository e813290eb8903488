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
/// From HDR on, a switch's port of four lanes can serve two links of two.
constexpr double least_lane_that_splits = 50;

/// "10GbE", "25 GigE", "10GBASE-T" or "100G Ethernet" as a rate; nothing for other text.
std::optional<std::string> ethernet_as_rate(std::string_view text) {
  const std::size_t end = std::min(text.size(), text.find_first_not_of("0123456789."));
  std::string rest = lowercase(text.substr(end));
  std::erase_if(rest, [](char c) { return c == '-' || c == ' '; });
  const std::string number(text.substr(0, end));
  if (rest == "gbe" || rest == "gige" || rest == "gigabitethernet") {
    return (end == 0 ? "1" : number) + "Gb/s";
  }
  if (end == 0) return rest == "fastethernet" ? std::optional("100Mb/s") : std::nullopt;
  if (rest == "ge" || rest == "gethernet" || rest == "gbethernet" || rest.starts_with("gbase")) {
    return number + "Gb/s";
  }
  return rest.starts_with("base") ? std::optional(number + "Mb/s") : std::nullopt;
}

struct InfinibandLink {
  std::string_view generation;
  Rate rate;
  int links_on_a_port;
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
        return InfinibandLink{generation, Rate::bits_per_second(lane_gbps * 1e9 * width),
                              width == 2 && lane_gbps >= least_lane_that_splits ? 2 : 1};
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

int links_on_a_port(std::string_view name) {
  const auto link = infiniband_link(name);
  return link ? link->links_on_a_port : 1;
}

bool names_ethernet(std::string_view name) {
  return ethernet_as_rate(name).has_value();
}

Transport carrier_of(Transport transport, const Yaml& link) {
  return transport->in_kernel && infiniband_link(link.text()) ? Transport::named("infiniband")
                                                              : transport;
}

Rate read_link(const Yaml& value) {
  const std::string text = ethernet_as_rate(value.text()).value_or(value.text());
  if (const std::optional<Rate> rate = infiniband_rate(text)) return *rate;
  if (text.find('/') == std::string::npos && !text.ends_with("ps")) {
    std::vector<std::string> names;
    names.reserve(generations.size());
    for (const Generation& generation : generations)
      names.push_back(fmt::format("{}-4x", generation.name));
    value.refuse(
        fmt::format("'{}' is neither an InfiniBand link (1x, 2x, 4x, 8x or 12x wide), nor "
                    "Ethernet such as 10GbE, nor a rate such as 25Gb/s; {}",
                    text, suggest(text, views_of(names))));
  }
  const Rate rate = parse_rate(text, value.where());
  if (rate < Rate::bits_per_second(1e6) || rate > Rate::bits_per_second(1e14)) {
    value.refuse(fmt::format("a link of {} is past the limits of 1Mb/s to 100Tb/s", text));
  }
  return rate;
}

}  // namespace weft
