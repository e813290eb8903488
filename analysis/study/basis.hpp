#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "platforms/platform.hpp"

namespace weft {

/// What the predictions for a platform rest on.
struct Basis {
  enum class Kind : std::uint8_t { calibrated, partly_calibrated, catalogue };

  Kind kind = Kind::catalogue;
  /// Each way in which the cluster goes beyond the calibration: "64 nodes, measured on 2".
  std::vector<std::string> extrapolations;
  /// Whether any of those is other hardware, which shows between two nodes too.
  bool other_hardware = false;
  /// The costs that calibration could have set, and that are the catalogue's assumptions instead.
  std::vector<std::string> assumed_keys;
  /// The parts that those belong to, and the switch if its figures are assumed too.
  std::vector<std::string> assumed_parts;
};

/// How near a platform's calibration came to the curves that it was fitted to.
struct FitQuality {
  double median_error = 0;  // 0 without a record
  /// Why it counts as failed, as a clause, if it does.
  std::optional<std::string> failed;
};

FitQuality fit_quality_of(const Platform& platform);

/// "calibrated", "partly calibrated" or "catalogue".
std::string_view name_of(Basis::Kind kind);

/// For a job on all the platform's nodes.
Basis basis_of(const Platform& platform, int per_node);

/// `count` versions of `platform`, each with every uncertain value moved one standard deviation up
/// or down: fitted ones together, along the axes of the calibration's covariance, and the others
/// each by `catalogue_uncertainty`. Two platforms that share a calibration or a part move alike in
/// the same sample, so that the error that they share drops out of their difference.
std::vector<Platform> sample_platforms(const Platform& platform, int count,
                                       double catalogue_uncertainty);

}  // namespace weft
