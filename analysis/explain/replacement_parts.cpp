#include "analysis/explain/replacement_parts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/explain/platform_values.hpp"
#include "input/documents.hpp"
#include "models/cluster_params.hpp"
#include "platforms/link_name.hpp"

namespace weft {
namespace {

/// Names have their generation before a dash, as "qdr-4x" and "pcie3-x8" do.
std::vector<ReplacementPart> in_order(std::vector<ReplacementPart> parts, const std::string& own) {
  const std::string generation = own.substr(0, own.find('-')) + "-";
  std::ranges::stable_sort(parts, {}, [&](const ReplacementPart& part) {
    return std::pair(part.rate.in_bytes_per_second(), !part.name.starts_with(generation));
  });
  return parts;
}

}  // namespace

std::vector<ReplacementPart> replacement_links(const Platform& platform) {
  std::vector<std::string> names;
  if (platform.params().fabric.link_layer == LinkLayer::infiniband) {
    for (const int lanes : {4, 1, 2}) {
      for (const char* generation :
           {"sdr", "ddr", "qdr", "fdr10", "fdr", "edr", "hdr", "ndr", "xdr"})
        names.push_back(fmt::format("{}-{}x", generation, lanes));
    }
  } else {
    names = {"10Mb/s", "100Mb/s", "1Gb/s",   "2.5Gb/s", "5Gb/s",   "10Gb/s", "25Gb/s",
             "40Gb/s", "50Gb/s",  "100Gb/s", "200Gb/s", "400Gb/s", "800Gb/s"};
  }
  std::vector<ReplacementPart> links;
  links.reserve(names.size());
  for (const std::string& name : names) links.push_back({name, read_link(Yaml::scalar(name))});
  return in_order(std::move(links), value_text(platform, "network.link"));
}

std::vector<ReplacementPart> replacement_buses(const Platform& platform) {
  static const std::vector<ReplacementPart> buses = [] {
    std::vector<ReplacementPart> found;
    for (const Builtin& builtin : builtins()) {
      if (builtin.kind != "bus") continue;
      const Yaml node = Yaml::map({{"bus", builtin_reference(std::string(builtin.name))}});
      const Platform bare = Platform::load(Yaml::map({{"nodes", node}}));
      found.push_back({std::string(builtin.name), bare.params().host.bus.rate});
    }
    return found;
  }();
  return in_order(buses, value_text(platform, "nodes.bus"));
}

}  // namespace weft
