#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "platforms/platform.hpp"

namespace weft {

/// One way in which a cluster goes beyond what its calibration measured.
struct Extrapolation {
  enum class Kind : std::uint8_t { nodes, ranks_per_node, hardware };

  Kind kind = Kind::hardware;
  std::string value;
  std::string measured;
  std::string key;  // of the hardware

  bool operator==(const Extrapolation&) const = default;
};

/// What the predictions for a platform rest on.
struct Basis {
  enum class Kind : std::uint8_t { calibrated, partly_calibrated, catalogue };

  Kind kind = Kind::catalogue;
  std::vector<Extrapolation> extrapolations;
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
