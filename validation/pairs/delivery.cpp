#include "validation/pairs/delivery.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace weft {
namespace {

/// With every number padded to one width.
std::string sorting_key(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
    key +=
        digits == 0 ? std::string(1, name.front()) : fmt::format("{:0>20}", name.substr(0, digits));
    name.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

}  // namespace

int Delivery::node(std::string_view name, const Location& where) {
  const auto [entry, is_new] = numbers_.try_emplace(std::string(name), names_.size());
  if (!is_new) return entry->second;
  if (std::ssize(names_) == most_nodes)
    throw InputError(where, fmt::format("this node is past the limit of {}", most_nodes));
  names_.emplace_back(name);
  return entry->second;
}

bool Delivery::is_matrix(const Gauge& gauge) const {
  return std::ranges::count(matrices, gauge) > 0;
}

void Delivery::sort_nodes() {
  std::vector<std::pair<std::string, std::string>> sorted;
  for (std::string& name : names_) sorted.emplace_back(sorting_key(name), std::move(name));
  std::ranges::sort(sorted);
  std::vector<int> renumbered(sorted.size());
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    names_[i] = std::move(sorted[i].second);
    int& number = numbers_.at(names_[i]);
    number = renumbered[static_cast<std::size_t>(number)] = static_cast<int>(i);
  }
  const auto renumber = [&](auto& pair) {
    for (int* end : {&pair.from, &pair.to}) *end = renumbered[static_cast<std::size_t>(*end)];
  };
  for (auto& [gauge, pairs] : figures) std::ranges::for_each(pairs, renumber);
  std::ranges::for_each(missing, renumber);
  std::map<int, int> moved;
  for (const auto& [node, place] : places)
    moved[renumbered[static_cast<std::size_t>(node)]] = place;
  places = std::move(moved);
}

}  // namespace weft
