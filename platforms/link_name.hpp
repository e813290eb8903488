#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "input/yaml.hpp"
#include "models/transport_table.hpp"
#include "sim/units.hpp"

namespace weft {

/// The data rate of an InfiniBand link such as "ddr-4x"; nothing if `name` is not one.
std::optional<Rate> infiniband_rate(std::string_view name);
/// "hdr" for "hdr-4x", "4x HDR" or "hdr100"; empty if `name` is no InfiniBand link.
std::string_view infiniband_generation(std::string_view name);
/// How many such links one port of a switch serves: 2 for HDR100, NDR200 and XDR400, else 1.
int links_on_a_port(std::string_view name);

/// Whether it is a name such as "10GbE", as opposed to a bare rate.
bool names_ethernet(std::string_view name);

/// The transport whose switches and cables carry `transport` on `link`: itself, but for IP over
/// InfiniBand.
Transport carrier_of(Transport transport, const Yaml& link);

/// The data rate of a link given by name or as a rate.
Rate read_link(const Yaml& value);

}  // namespace weft
