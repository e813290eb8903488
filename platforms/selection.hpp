#pragma once

#include <memory>
#include <string>
#include <vector>

#include "platforms/description.hpp"

namespace weft {

/// The parts that a platform is made of.
struct Selection {
  struct Chosen {
    const Parameter* parameter;
    std::shared_ptr<const Part> part;
    Origin origin;  // of the choice
  };

  Transport transport;
  std::int64_t cores_per_socket = 0;
  /// In the order that their values are layered: a part comes after those that it names.
  std::vector<Chosen> parts;

  /// Null if there is none at `key`.
  [[nodiscard]] const Part* part(std::string_view key) const;
  /// "" if there is none at `key`.
  [[nodiscard]] std::string name(std::string_view key) const;
};

/// Chooses the parts for a job of `ranks`, and brings the description into line with them: the
/// library's own names become keys, and what was tuned for other parts is dropped with a notice.
Selection select_parts(Description& description, int ranks);

}  // namespace weft
