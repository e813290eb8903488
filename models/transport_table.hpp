#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "models/network/fabric_params.hpp"
#include "models/transports/fault.hpp"

namespace weft {

class Endpoint;
struct ClusterParams;
struct EndpointContext;

/// A value of `network.transport`. Other code asks it for properties, and never which one it is.
struct TransportModel {
  std::string_view name;
  std::string_view title;   // in a sentence
  std::string_view family;  // whose members share their parameters
  std::string_view kin;     // those of them that share their parts and fitted values too
  LinkLayer link = LinkLayer::ethernet;
  std::string_view link_tool = "ethtool";  // shows the rate at which a link runs
  std::string_view usual_link;             // "": that of `network.link`
  std::string_view usual_library;          // "": that of `mpi.library`
  bool spreads = false;       // a flow's packets take many paths, unless routing is set
  bool flow_control = false;  // a full switch holds the sender back, and drops nothing
  bool rma = false;           // it has Endpoint::transfer
  bool in_kernel = false;     // cores do an adapter's work, and a node can send to itself
  /// Those that it acts on, beyond paused_rank and link_down.
  std::vector<FaultKind> faults;
  std::unique_ptr<Endpoint> (*make)(const ClusterParams&, const EndpointContext&) = nullptr;
};

std::span<const TransportModel> transport_models();

/// A row of that table; by default the first.
struct Transport {
  enum class Row : std::uint8_t {};

  /// For names that the code knows.
  static Transport named(std::string_view name);

  const TransportModel& operator*() const {
    return transport_models()[static_cast<std::size_t>(row)];
  }
  const TransportModel* operator->() const { return &**this; }
  friend bool operator==(Transport, Transport) = default;

  Row row{};
};

/// The titles of the transports that `has` holds for.
template <class Has>
std::vector<std::string_view> transports_that(Has has) {
  std::vector<std::string_view> titles;
  for (const TransportModel& model : transport_models()) {
    if (has(model)) titles.push_back(model.title);
  }
  return titles;
}

}  // namespace weft
