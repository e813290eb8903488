#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platforms/platform.hpp"
#include "platforms/schema.hpp"

namespace weft {

/// A value written for one parameter.
struct Assignment {
  /// Null while `key` is a library's own name for a setting, not yet translated.
  const Parameter* parameter = nullptr;
  std::string key;
  Yaml value;
  /// Counts the files that extend each other, and then each round of settings.
  int layer = 0;
  std::string native_name;  // the library's own name, if the value was written under it
};

/// Appends what `key: value` assigns, however it is nested or dotted. Refuses an unknown key.
void flatten(const Yaml::Entry& entry, int layer, std::vector<Assignment>& assignments);

/// The reverse: `nodes`, `network` and `mpi` as nested maps. Keys beneath a parameter's own stay
/// dotted, so that `bus` is still a plain name beside `bus.efficiency`.
std::vector<Yaml::Entry> nest(const std::vector<Yaml::Entry>& dotted);

/// `over` laid on `under`: maps merge, and anything else replaces.
Yaml merge(const Yaml& under, const Yaml& over);

/// Values that share an origin, and the conditions under which they hold.
struct Group {
  Origin origin;
  std::vector<Transport> transports;  // empty: all
  int from_ranks = 0;
  int from_cores = 0;  // in a socket
  std::vector<Assignment> assignments;

  [[nodiscard]] bool holds(Transport transport, int ranks, std::int64_t cores) const;
};

/// The `values` of a part or a platform; `values` may be absent.
std::vector<Group> read_groups(const Yaml& values, const std::string& from);
Yaml write_group(const Group& group);

/// From whichever of `source`, `calibration` and `assumed` the map has; `Kind::user` if none.
Origin read_origin(const Yaml& map, const std::string& from);

/// One name or a list; none if absent.
std::vector<Transport> read_transports(const Yaml& names);
/// An empty list allows all.
bool allows(const std::vector<Transport>& transports, Transport transport);

/// The items of a list, a lone value as one item, or none if absent.
std::vector<Yaml> one_or_more(const Yaml& value);

}  // namespace weft
