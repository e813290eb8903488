#pragma once

#include <string>
#include <vector>

#include "platforms/part.hpp"

namespace weft {

/// Values that a platform lays over those of its parts, and the parts that they were found for.
struct PinnedGroup {
  Group group;
  std::string adapter;  // "": whichever suits the link
  std::string library;  // "": the default
  Transport transport;
  std::string processor;  // "": the bus's
  std::string provider;   // "": whichever comes with the adapter
  std::string gpu;
};

/// What was written about a platform, through all its files and settings, before it is checked.
struct Description {
  std::string name;
  std::string summary;
  /// Of each layer's plain keys.
  std::vector<Origin> layers;
  std::vector<Assignment> assignments;
  std::vector<PinnedGroup> values;
  std::vector<PinnedGroup> fitted;
  Yaml fitted_to;
  PartFiles part_files;
  /// About what has been dropped on the way.
  std::vector<std::string> notices;
  /// Whether the link chose the transport, and how the two were read; a later layer may change
  /// both.
  bool transport_is_implied = false;
  std::string link_notice;
  /// A case: the groups of values that were learnt from it do not hold.
  std::string blind_to;
  /// What stands in the library's place for a program without MPI; null for any other.
  std::shared_ptr<const Part> in_place_of_library;

  /// Takes what Platform::load takes.
  static Description read(const Yaml& reference);
  /// As a platform file that needs no other.
  [[nodiscard]] Yaml write() const;

  void add_layer(const std::vector<Yaml::Entry>& entries, Origin origin);
  /// Names a part, unless one is named already.
  void pin(std::string_view key, const std::string& part);

  /// Whether the group was learnt from the case that is left out.
  [[nodiscard]] bool leaves_out(const Group& group) const {
    return !blind_to.empty() && group.origin.learnt_from == blind_to;
  }
  /// Null if the key has not been assigned.
  [[nodiscard]] const Assignment* last(std::string_view key) const;
  /// The layers' values for the key, merged over `under`.
  [[nodiscard]] Yaml merged(const Parameter& parameter, Yaml under) const;
  /// For `network.transport` and `network.link`, which no part may change.
  [[nodiscard]] Yaml value_or_default(std::string_view key) const;
};

/// A later layer's value over an earlier one's: as `merge`, but another `kind` starts afresh.
Yaml overlay(const Yaml& under, const Yaml& over);

}  // namespace weft
