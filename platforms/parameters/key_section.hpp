#pragma once

#include <string>
#include <utility>
#include <vector>

#include "platforms/parameters/declarations.hpp"

namespace weft {

/// Declares scalar keys that share a prefix and the other fields below. A declaration gives the
/// field, its key, its default, what it may be, its help, and any `more` of its Spec.
struct KeySection {
  struct Range {
    const char* min = "";
    const char* max = "";
  };

  template <class Scalar>
  void add(Scalar& field, const std::string& key, const char* fallback, Range range,
           const std::string& help, Spec more = {}) const {
    more.min = range.min;
    more.max = range.max;
    d.add(field, completed(key, fallback, help, std::move(more)));
  }

  template <class Enum>
  void choice(Enum& field, const std::string& key, const char* fallback,
              std::vector<std::string> names, const std::string& help, Spec more = {}) const {
    d.add(field, std::move(names), completed(key, fallback, help, std::move(more)));
  }

  Declarations& d;
  std::string prefix;
  // Each holds for the keys that leave it at its default.
  Owner owner = Owner::host;
  std::string_view family;
  Traffic traffic = Traffic::any;
  bool per_transport = false;

 private:
  [[nodiscard]] Spec completed(const std::string& key, const char* fallback,
                               const std::string& help, Spec spec) const {
    spec.key = prefix + key;
    spec.fallback = fallback;
    spec.help = help;
    if (spec.owner == Owner::host) spec.owner = owner;
    if (spec.family.empty()) spec.family = family;
    if (spec.traffic == Traffic::any) spec.traffic = traffic;
    spec.per_transport |= per_transport;
    return spec;
  }
};

}  // namespace weft
