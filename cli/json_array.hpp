#pragma once

#include <vector>

#include "input/json.hpp"

namespace weft {

template <class Item, class Convert>
Json array_of(const std::vector<Item>& items, Convert convert) {
  Json array = Json::array();
  for (const Item& item : items) array.push(convert(item));
  return array;
}

}  // namespace weft
