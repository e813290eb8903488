#include "platforms/parameters/collective_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/quantity.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

constexpr std::int64_t widest = 1 << 20;
constexpr auto conditions =
    std::to_array<std::string_view>({"size_below", "total_below", "bytes_from", "bytes_up_to",
                                     "ranks_from", "ranks_below", "ranks", "buffer"});

double bytes_in(const Yaml& value) {
  return static_cast<double>(read_bytes(value).count());
}

double number_in(const Yaml& value) {
  const double number = parse_number(value.text(), value.where());
  if (number < 0) value.refuse("a rule's bounds cannot be negative");
  return number;
}

Method read_method(Collective kind, const Yaml& name, const Yaml& rule, RuleList list) {
  if (list == RuleList::forced && same_word(name.text(), "auto")) return {};
  Method method = default_method(read_algorithm(kind, name));
  if (const Yaml segment = rule.find("segment")) method.segment = read_bytes(segment);
  if (const Yaml width = rule.find("width")) method.width = read_width(width);
  if (const Yaml cells = rule.find("cells")) method.cells = read_width(cells);
  return method;
}

CollectiveRule read_conditions(Collective kind, const Yaml& entry) {
  CollectiveRule rule;
  if (const Yaml value = entry.find("size_below")) rule.size_below = bytes_in(value);
  if (const Yaml value = entry.find("total_below")) rule.total_below = bytes_in(value);
  if (const Yaml value = entry.find("ranks_from")) rule.ranks_from = number_in(value);
  if (const Yaml value = entry.find("ranks_below")) rule.ranks_below = number_in(value);
  if (const Yaml value = entry.find("bytes_from")) rule.size_from = bytes_in(value);
  if (const Yaml value = entry.find("bytes_up_to")) {
    const bool gathers = kind == Collective::allgather || kind == Collective::allgatherv;
    double& below = gathers ? rule.total_below : rule.size_below;
    below = std::min(below, bytes_in(value) + 1);
  }
  if (const Yaml value = entry.find("bytes_per_rank")) {
    rule.bytes_per_rank = number_in(value);
    if (rule.bytes_per_rank == 0) value.refuse("bytes_per_rank must be above 0");
    if (!entry.find("ranks_from") && !entry.find("ranks_below")) {
      value.refuse("bytes_per_rank moves a bound on the ranks; add ranks_from or ranks_below");
    }
  }
  if (const Yaml value = entry.find("ranks"))
    rule.needs_power_of_two = value.choice({"power-of-two"}) == 0;
  if (const Yaml value = entry.find("buffer"))
    rule.needs_in_place = value.choice({"in-place"}) == 0;
  return rule;
}

void add_rules(Collective kind, const Yaml& entry, RuleList list,
               std::vector<CollectiveRule>& rules) {
  std::vector<std::string_view> keys(conditions.begin(), conditions.end());
  keys.insert(keys.end(), {"bytes_per_rank", "use", "use_below", "segment", "width", "cells",
                           "within_node", "flat", "name", "vendor"});
  if (list == RuleList::forced) keys.insert(keys.end(), {"two_level", "stands_for", "notice"});
  entry.allow_only(keys);
  CollectiveRule rule = read_conditions(kind, entry);
  rule.flat = read_switch(entry.find("flat"));
  rule.two_level = read_switch(entry.find("two_level"));
  rule.vendor = read_switch(entry.find("vendor"));
  rule.forced = list == RuleList::forced;
  if (const Yaml name = entry.find("name")) rule.name = name.text();
  if (const Yaml name = entry.find("within_node")) {
    if (kind != Collective::bcast && !rule.two_level)
      name.refuse("only a rule for bcast can have within_node");
    rule.within_node = read_algorithm(Collective::bcast, name);
  }
  if (const Yaml shorter = entry.find("use_below")) {
    double previous = 0;
    for (const auto& [size, name, where] : shorter.entries()) {
      const double limit = bytes_in(Yaml::scalar(size, where));
      if (limit <= previous)
        throw InputError(where, "the sizes in use_below must rise; put the shortest first");
      previous = limit;
      rules.push_back(rule);
      rules.back().size_below = std::min(limit, rule.size_below);
      rules.back().method = read_method(kind, name, entry, list);
    }
  }
  rule.method = read_method(kind, entry.require("use"), entry, list);
  rules.push_back(rule);
}

}  // namespace

std::vector<std::string> collective_names(bool nonblocking) {
  std::vector<std::string> names;
  names.reserve(collective_count);
  for (std::size_t i = 0; i < collective_count; ++i)
    names.push_back(name_of(static_cast<Collective>(i), nonblocking));
  return names;
}

Algorithm read_algorithm(Collective kind, const Yaml& name) {
  if (const auto exact = algorithm_named(kind, name.text())) return *exact;  // the quick way
  return algorithms_of(kind, true)[name.choice(views_of(algorithm_names(kind, true)))];
}

int read_width(const Yaml& width) {
  const std::int64_t count = parse_integer(width.text(), width.where());
  if (count < 1 || count > widest)
    width.refuse(fmt::format("width must be from 1 to the limit of {}", widest));
  return static_cast<int>(count);
}

Bytes read_bytes(const Yaml& size) {
  return parse_size(size.text(), size.where());
}

bool read_switch(const Yaml& flag) {
  return flag && parse_flag(flag.text(), flag.where());
}

bool is_conditional(const Yaml& rule) {
  return std::ranges::any_of(conditions,
                             [&](auto key) { return static_cast<bool>(rule.find(key)); });
}

std::vector<CollectiveRule> read_rules(Collective kind, const Yaml& value, RuleList list) {
  if (value.is_scalar()) return {{.method = default_method(read_algorithm(kind, value))}};
  if (!value.is_list() || value.items().empty()) {
    value.refuse("expected the name of an algorithm, or a list of rules such as [{use: linear}]");
  }
  std::vector<CollectiveRule> rules;
  for (const Yaml& entry : value.items()) {
    add_rules(kind, entry, list, rules);
    const bool last = &entry == &value.items().back();
    if (last && is_conditional(entry) && list == RuleList::complete)
      entry.refuse("some calls match no rule; end the list with one that has no conditions");
    if (!last && !is_conditional(entry) && !rules.back().vendor)
      entry.refuse("this rule matches every call and hides the rest; make it the last");
  }
  return rules;
}

}  // namespace weft
