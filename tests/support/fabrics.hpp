#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <string>

#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "platforms/platform.hpp"

namespace weft {

/// `network` is what goes between the braces of that key.
inline Platform cluster(int nodes, const std::string& network) {
  return Platform::load(Yaml::parse(
      "{nodes: {count: " + std::to_string(nodes) + "}, network: {" + network + "}}", "test.yaml"));
}

inline const Topology& topology_of(const Platform& platform) {
  return *platform.params().fabric.topology;
}

inline const Wiring& wiring_of(const Platform& platform) {
  return topology_of(platform).wiring();
}

/// Whether `action` throws an InputError whose message holds `words`.
template <class Action>
bool is_refused(Action action, std::string_view words) {
  try {
    action();
  } catch (const InputError& error) {
    const bool as_expected = std::string_view(error.what()).find(words) != std::string_view::npos;
    if (!as_expected) MESSAGE(std::string(error.what()));
    return as_expected;
  }
  return false;
}

inline bool mentions(const std::vector<std::string>& notices, std::string_view words) {
  return std::ranges::any_of(
      notices, [&](const std::string& notice) { return notice.find(words) != std::string::npos; });
}

}  // namespace weft
