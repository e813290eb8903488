#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "platforms/assignment.hpp"
#include "platforms/native_names.hpp"

namespace weft {

/// An entry of the catalogue, or a user's file like one: an adapter, a bus, a library and so on.
struct Part {
  std::string name;
  std::vector<Transport> transports;  // that it can serve; empty: all
  std::vector<Group> groups;          // those that it inherits come first
  std::vector<NativeName> names;
};

/// The users' own parts, by the name under which they are referred to. Each is read once, and
/// copied into any platform file that has to stand alone.
using PartFiles = std::map<std::string, Yaml>;

std::shared_ptr<const Part> load_part(const std::string& kind, const Yaml& reference,
                                      PartFiles& files);

/// The name of the built-in of `kind` that suits a link; "" if none serves the transport.
std::string suited_part(const std::string& kind, Transport transport, const Yaml& link);

/// A document after those that it extends, the furthest first. Refuses a loop.
std::vector<Yaml> with_ancestors(const Yaml& document,
                                 const std::function<Yaml(const Yaml& reference)>& load);

}  // namespace weft
