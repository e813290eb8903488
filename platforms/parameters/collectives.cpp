#include <fmt/core.h>

#include "input/text.hpp"
#include "platforms/assignment.hpp"
#include "platforms/parameters/collective_rules.hpp"

namespace weft {
namespace {

void read_policy(Collective kind, const Yaml& value, CollectivePolicy& policy) {
  if (value.is_scalar()) policy = {};
  policy.rules = read_rules(kind, value, RuleList::complete);
}

void read_levels(const Yaml& map, ClusterParams& params) {
  map.allow_only(views_of(collective_names(false)));
  for_each_collective(map, false, [&](Collective kind, const Yaml& entry) {
    entry.allow_only({"within_node", "among_nodes", "segment", "up_to", "needs", "root_leads",
                      "ends_with_barrier"});
    params.collectives[kind].two_level = true;  // until two_level is read
    LevelPolicy& levels = params.collectives[kind].levels;
    if (const Yaml rules = entry.find("within_node"))
      levels.within_node = read_rules(kind, rules, RuleList::partial);
    if (const Yaml rules = entry.find("among_nodes"))
      levels.among_nodes = read_rules(kind, rules, RuleList::partial);
    if (const Yaml size = entry.find("segment")) levels.segment = read_bytes(size);
    if (const Yaml size = entry.find("up_to"))
      levels.size_below = static_cast<double>(read_bytes(size).count() + 1);
    for (const Yaml& need : one_or_more(entry.find("needs"))) {
      const bool several = need.choice({"several-nodes", "equal-nodes"}) == 0;
      (several ? levels.needs_several_nodes : levels.needs_equal_nodes) = true;
    }
    levels.root_leads = read_switch(entry.find("root_leads"));
    levels.ends_with_barrier = read_switch(entry.find("ends_with_barrier"));
  });
}

void read_two_level(const Yaml& value, ClusterParams& params) {
  std::vector<Collective> kinds;
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < collective_count; ++i) {
    if (!has_two_level_form(static_cast<Collective>(i))) continue;
    kinds.push_back(static_cast<Collective>(i));
    names.emplace_back(name_of(kinds.back()));
  }
  const bool all = !value.is_list() && read_switch(value);
  for (const Collective kind : kinds) {
    CollectivePolicy& policy = params.collectives[kind];
    policy.two_level = all && (kind <= Collective::allreduce || policy.two_level);
  }
  if (!value.is_list()) return;
  for (const Yaml& name : value.items())
    params.collectives[kinds[name.choice(names)]].two_level = true;
}

void read_nonblocking(const Yaml& map, ClusterParams& params) {
  map.allow_only(views_of(collective_names(true)));
  for_each_collective(map, true, [&](Collective kind, const Yaml& value) {
    read_policy(kind, value, params.collectives.of(kind, true));
  });
}

void read_fallbacks(const Yaml& map, ClusterParams& params) {
  std::vector<std::string> names = collective_names(false);
  for (std::string& name : collective_names(true)) names.push_back(std::move(name));
  map.allow_only(views_of(names));
  for (const bool nonblocking : {false, true}) {
    for_each_collective(map, nonblocking, [&](Collective kind, const Yaml& pairs) {
      for (const auto& [name, other, where] : pairs.entries()) {
        params.collectives.of(kind, nonblocking)
            .fallbacks[read_algorithm(kind, Yaml::scalar(name, where))] =
            same_word(other.text(), "auto") ? Algorithm::library_choice
                                            : read_algorithm(kind, other);
      }
    });
  }
}

std::string help_for(Collective kind) {
  std::string names;
  for (const std::string& name : algorithm_names(kind, true))
    names += (names.empty() ? "" : ", ") + name;
  return fmt::format("A list of rules for {}, or one algorithm to run flat: {}.", name_of(kind),
                     names);
}

}  // namespace

void declare_collectives(Declarations& d, ClusterParams& declared) {
  d.part("collectives", {.key = "mpi.collectives",
                         .fallback = "mpich-3",
                         .help = "The set of rules that chooses each collective's algorithm.",
                         .owner = Owner::library});
  d.add(declared.collectives.assumed,
        {.key = "mpi.collectives_assumed",
         .fallback = "false",
         .help = "Whether the library keeps its rules to itself, so that Weft's are a guess.",
         .owner = Owner::library});
  d.add(declared.collectives.shared_buffers,
        {.key = "mpi.collectives.shared_buffers",
         .fallback = "true",
         .help = "false drops the rules that use a shared buffer within a node.",
         .owner = Owner::library});
  d.add(declared.collectives.frees_temporaries,
        {.key = "mpi.collectives.frees_temporaries",
         .fallback = "false",
         .help = "Whether long temporaries go back to the kernel after each call, as with glibc's "
                 "malloc unless the library prevents it.",
         .owner = Owner::library});
  d.add(declared.collectives.reduce_speedup,
        {.key = "mpi.collectives.reduce_speedup",
         .fallback = "1",
         .min = "0.01",
         .max = "100",
         .help = "How much faster than nodes.memory.reduce_rate its vector code sums.",
         .owner = Owner::library});
  d.structured(
      {.key = "mpi.collectives.levels",
       .help = "How a collective runs where it has two levels.",
       .owner = Owner::library,
       .fields = {{"NAME.within_node", "Rules for that level, tried before the collective's own."},
                  {"NAME.among_nodes", "Likewise."},
                  {"NAME.segment", "The levels work on successive segments of this size at once."},
                  {"NAME.up_to", "A longer call runs flat."},
                  {"NAME.needs", "It runs flat without these: several-nodes, equal-nodes."},
                  {"NAME.root_leads", "Whether each node's rank in the root's place leads it."},
                  {"barrier.ends_with_barrier",
                   "Whether a barrier, and not a bcast, releases a node."}}},
      read_levels);
  d.structured(
      {.key = "mpi.collectives.two_level",
       .fallback = "false",
       .help = "The collectives that run within each node and among the nodes: a list, false, or "
               "true for barrier, bcast, reduce, allreduce and any other in levels.",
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
  d.structured(
      {.key = "mpi.collectives.nonblocking",
       .help = "The rules for a trace's non-blocking collectives.",
       .owner = Owner::library,
       .fields = {{"iNAME", "As mpi.collectives.NAME, which holds where this is absent."}}},
      read_nonblocking);
  d.structured({.key = "mpi.collectives.fallbacks",
                .help = "What runs where an algorithm does not suit a call's size or rank count.",
                .owner = Owner::library,
                .fields = {{"NAME",
                            "A map from that collective's algorithms to their stand-ins; "
                            "auto leaves it to the later rules."}}},
               read_fallbacks);
  declare_forcing(d);
}

}  // namespace weft
