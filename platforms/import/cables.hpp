#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "platforms/platform.hpp"

namespace weft {

struct CableEnd {
  std::string device;  // a host or a switch
  int port = 0;        // as the fabric's tools number it, from 1; 0 if unknown
  bool is_node = false;
  std::string adapter;  // of a host, such as "HCA-2"; "" if unknown
};

/// One cable of a real fabric.
struct FabricCable {
  CableEnd from;  // the node, if it has one
  CableEnd to;
  std::string link;      // such as "edr-4x"; "" if unknown
  std::string could_be;  // a faster link that the tool says both ends support; else ""
  int line = 0;          // of the file
  int count = 1;         // more only where cables are assumed
  int among = -1;        // where no port tells it from others between its devices, its place from 0

  /// "leaf1 port 21 - node3 HCA-2 port 1", less what is unknown.
  [[nodiscard]] std::string name() const;
};

/// Whether `text` is of a format that `weft import` reads.
bool describes_fabric(std::string_view text);

/// Every cable that is up, once. None for Slurm's files, which do not list cables. Adds to
/// `gaps` what the file leaves in doubt, such as ports that are disabled.
std::vector<FabricCable> read_cables(std::string_view text, const std::string& file,
                                     std::vector<std::string>* gaps = nullptr);

/// For each cable, the commonest link of its kind (to a node, or between switches) on its switch or
/// in the whole fabric, if that is faster than its own; else its own.
std::vector<std::string> usual_links(const std::vector<FabricCable>& cables);

struct CableBelowRate {
  /// What shows it, the surest first: the tool's remark, a single lane, the other cables of its
  /// kind, or only the platform's link.
  enum class Basis : std::uint8_t { tool, one_lane, like_cables, platform };

  FabricCable cable;
  Basis basis = Basis::tool;
  /// An older part or a splitter cable would look the same.
  bool may_be_meant = false;
  /// "runs at edr-4x, and both its ends support hdr-4x", with any doubt.
  std::string evidence;
};

/// Those of `cables` that run below their rate, on a cluster that was ordered as `platform`.
std::vector<CableBelowRate> slow_cables(const std::vector<FabricCable>& cables,
                                        const Platform& platform);

/// The cable of each link of the platform's Wiring, by the link's number. Ports are known if the
/// platform was imported with them, or from `surveyed` where that has the same names.
std::vector<FabricCable> cables_of_links(const Platform& platform,
                                         const std::vector<FabricCable>& surveyed = {});

}  // namespace weft
