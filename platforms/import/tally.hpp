#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "platforms/link_name.hpp"

namespace weft {

template <class T>
using Tally = std::map<T, int>;

/// Of values that are equally common, the one with the greatest `worth`.
template <class T, class Worth = std::identity>
T commonest(const Tally<T>& tally, Worth worth = {}) {
  return std::ranges::max_element(
             tally, {},
             [&](const auto& entry) { return std::pair(entry.second, worth(entry.first)); })
      ->first;
}

/// Unlimited for a link that is not known.
inline Rate rate_of(const std::string& link) {
  return infiniband_rate(link).value_or(Rate());
}

}  // namespace weft
