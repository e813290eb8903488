#include <fmt/core.h>

#include "input/quantity.hpp"
#include "models/mpi/collectives/algorithms.hpp"
#include "platforms/parameters/declarations.hpp"

namespace weft {
namespace {

constexpr std::int64_t widest = 1 << 20;

double bytes_in(const Yaml& value) {
  return static_cast<double>(parse_size(value.text(), value.where()).count());
}

double number_in(const Yaml& value) {
  const double number = parse_number(value.text(), value.where());
  if (number < 0) value.refuse("a rule's bounds cannot be negative");
  return number;
}

Method read_algorithm(Collective kind, const Yaml& name) {
  const std::vector<std::string> names = algorithm_names(kind);
  return default_method(algorithms_of(kind)[name.choice({names.begin(), names.end()})]);
}

Method read_method(Collective kind, const Yaml& name, const Yaml& rule) {
  Method method = read_algorithm(kind, name);
  if (const Yaml segment = rule.find("segment"))
    method.segment = parse_size(segment.text(), segment.where());
  if (const Yaml width = rule.find("width")) {
    const std::int64_t count = parse_integer(width.text(), width.where());
    if (count < 1 || count > widest)
      width.refuse(fmt::format("width must be from 1 to the limit of {}", widest));
    method.width = static_cast<int>(count);
  }
  return method;
}

CollectiveRule read_conditions(const Yaml& entry) {
  CollectiveRule rule;
  if (const Yaml value = entry.find("size_below")) rule.size_below = bytes_in(value);
  if (const Yaml value = entry.find("total_below")) rule.total_below = bytes_in(value);
  if (const Yaml value = entry.find("ranks_from")) rule.ranks_from = number_in(value);
  if (const Yaml value = entry.find("ranks_below")) rule.ranks_below = number_in(value);
  if (const Yaml value = entry.find("bytes_per_rank")) {
    rule.bytes_per_rank = number_in(value);
    if (rule.bytes_per_rank == 0) value.refuse("bytes_per_rank must be above 0");
    if (!entry.find("ranks_from") && !entry.find("ranks_below")) {
      value.refuse("bytes_per_rank moves a bound on the ranks; add ranks_from or ranks_below");
    }
  }
  if (const Yaml value = entry.find("ranks"))
    rule.needs_power_of_two = value.choice({"power-of-two"}) == 0;
  return rule;
}

void add_rules(Collective kind, const Yaml& entry, std::vector<CollectiveRule>& rules) {
  entry.allow_only({"size_below", "total_below", "ranks_from", "ranks_below", "bytes_per_rank",
                    "ranks", "use", "use_below", "segment", "width"});
  CollectiveRule rule = read_conditions(entry);
  if (const Yaml shorter = entry.find("use_below")) {
    double previous = 0;
    for (const auto& [size, name, where] : shorter.entries()) {
      const double limit = bytes_in(Yaml::scalar(size, where));
      if (limit <= previous)
        throw InputError(where, "the sizes in use_below must rise; put the shortest first");
      previous = limit;
      rules.push_back(rule);
      rules.back().size_below = std::min(limit, rule.size_below);
      rules.back().method = read_method(kind, name, entry);
    }
  }
  rule.method = read_method(kind, entry.require("use"), entry);
  rules.push_back(rule);
}

bool is_conditional(const Yaml& entry) {
  return entry.find("size_below") || entry.find("total_below") || entry.find("ranks_from") ||
         entry.find("ranks_below") || entry.find("ranks");
}

void read_policy(Collective kind, const Yaml& value, CollectivePolicy& policy) {
  if (value.is_scalar()) {
    policy = {.rules = {{.method = read_algorithm(kind, value)}}, .two_level = false};
    return;
  }
  if (!value.is_list() || value.items().empty()) {
    value.refuse("expected the name of an algorithm, or a list of rules such as [{use: linear}]");
  }
  policy.rules.clear();
  for (const Yaml& entry : value.items()) {
    add_rules(kind, entry, policy.rules);
    const bool last = &entry == &value.items().back();
    if (last && is_conditional(entry))
      entry.refuse("some calls match no rule; end the list with one that has no conditions");
    if (!last && !is_conditional(entry))
      entry.refuse("this rule matches every call and hides the rest; make it the last");
  }
}

void read_two_level(const Yaml& value, ClusterParams& params) {
  std::vector<Collective> kinds;
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < collective_count; ++i) {
    if (!has_two_level_form(static_cast<Collective>(i))) continue;
    kinds.push_back(static_cast<Collective>(i));
    names.emplace_back(name_of(kinds.back()));
  }
  const bool all = !value.is_list() && parse_flag(value.text(), value.where());
  for (const Collective kind : kinds) params.collectives[kind].two_level = all;
  if (!value.is_list()) return;
  for (const Yaml& name : value.items())
    params.collectives[kinds[name.choice(names)]].two_level = true;
}

std::string help_for(Collective kind) {
  std::string names;
  for (const std::string& name : algorithm_names(kind)) names += (names.empty() ? "" : ", ") + name;
  return fmt::format("A list of rules for {}, or one algorithm to run flat: {}.", name_of(kind),
                     names);
}

}  // namespace

void declare_collectives(Declarations& d, ClusterParams& /*params*/) {
  d.part("collectives", {.key = "mpi.collectives",
                         .fallback = "mpich-3",
                         .help = "The set of rules that chooses each collective's algorithm.",
                         .owner = Owner::library});
  d.structured(
      {.key = "mpi.collectives.two_level",
       .fallback = "false",
       .help = "Whether barrier, bcast, reduce and allreduce run within each node and then "
               "among the nodes: true, false, or a list of those that do.",
       .owner = Owner::library},
      read_two_level);
  for (std::size_t i = 0; i < collective_count; ++i) {
    const auto kind = static_cast<Collective>(i);
    d.structured({.key = fmt::format("mpi.collectives.{}", name_of(kind)),
                  .help = help_for(kind),
                  .owner = Owner::library},
                 [kind](const Yaml& value, ClusterParams& params) {
                   read_policy(kind, value, params.collectives[kind]);
                 });
  }
}

}  // namespace weft
