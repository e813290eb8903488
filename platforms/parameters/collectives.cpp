#include <fmt/core.h>

#include "input/quantity.hpp"
#include "input/text.hpp"
#include "models/collectives/algorithms.hpp"
#include "platforms/parameters/declarations.hpp"

namespace weft {
namespace {

constexpr std::int64_t widest = 1 << 20;
constexpr std::string_view forced_key = "mpi.collectives.forced";

double bytes_in(const Yaml& value) {
  return static_cast<double>(parse_size(value.text(), value.where()).count());
}

double number_in(const Yaml& value) {
  const double number = parse_number(value.text(), value.where());
  if (number < 0) value.refuse("a rule's bounds cannot be negative");
  return number;
}

std::vector<std::string> collective_names(bool nonblocking) {
  std::vector<std::string> names;
  names.reserve(collective_count);
  for (std::size_t i = 0; i < collective_count; ++i)
    names.push_back(name_of(static_cast<Collective>(i), nonblocking));
  return names;
}

/// Calls `read` with each collective that `map` has an entry for, and with the entry.
template <class Read>
void read_each(const Yaml& map, bool nonblocking, Read read) {
  for (std::size_t i = 0; i < collective_count; ++i) {
    const auto kind = static_cast<Collective>(i);
    if (const Yaml value = map.find(name_of(kind, nonblocking))) read(kind, value);
  }
}

bool says(const Yaml& value, std::string_view word) {
  return same_word(value.text(), word);
}

Algorithm read_algorithm(Collective kind, const Yaml& name) {
  if (const auto exact = algorithm_named(kind, name.text())) return *exact;  // the quick way
  return algorithms_of(kind)[name.choice(views_of(algorithm_names(kind)))];
}

int read_width(const Yaml& width) {
  const std::int64_t count = parse_integer(width.text(), width.where());
  if (count < 1 || count > widest)
    width.refuse(fmt::format("width must be from 1 to the limit of {}", widest));
  return static_cast<int>(count);
}

Method read_method(Collective kind, const Yaml& name, const Yaml& rule) {
  Method method = default_method(read_algorithm(kind, name));
  if (const Yaml segment = rule.find("segment"))
    method.segment = parse_size(segment.text(), segment.where());
  if (const Yaml width = rule.find("width")) method.width = read_width(width);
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
  if (const Yaml value = entry.find("buffer"))
    rule.needs_in_place = value.choice({"in-place"}) == 0;
  return rule;
}

void add_rules(Collective kind, const Yaml& entry, std::vector<CollectiveRule>& rules) {
  entry.allow_only({"size_below", "total_below", "ranks_from", "ranks_below", "bytes_per_rank",
                    "ranks", "buffer", "use", "use_below", "segment", "width", "within_node",
                    "flat"});
  CollectiveRule rule = read_conditions(entry);
  if (const Yaml flat = entry.find("flat")) rule.flat = parse_flag(flat.text(), flat.where());
  if (const Yaml name = entry.find("within_node")) {
    if (kind != Collective::bcast) name.refuse("only a rule for bcast can have within_node");
    rule.within_node = read_algorithm(kind, name);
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
      rules.back().method = read_method(kind, name, entry);
    }
  }
  rule.method = read_method(kind, entry.require("use"), entry);
  rules.push_back(rule);
}

bool is_conditional(const Yaml& entry) {
  return entry.find("size_below") || entry.find("total_below") || entry.find("ranks_from") ||
         entry.find("ranks_below") || entry.find("ranks") || entry.find("buffer");
}

void read_policy(Collective kind, const Yaml& value, CollectivePolicy& policy) {
  if (value.is_scalar()) {
    policy = {.rules = {{.method = default_method(read_algorithm(kind, value))}},
              .two_level = false};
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

void read_nonblocking(const Yaml& map, ClusterParams& params) {
  map.allow_only(views_of(collective_names(true)));
  read_each(map, true, [&](Collective kind, const Yaml& value) {
    read_policy(kind, value, params.collectives.of(kind, true));
  });
}

void read_fallbacks(const Yaml& map, ClusterParams& params) {
  std::vector<std::string> names = collective_names(false);
  for (std::string& name : collective_names(true)) names.push_back(std::move(name));
  map.allow_only(views_of(names));
  for (const bool nonblocking : {false, true}) {
    read_each(map, nonblocking, [&](Collective kind, const Yaml& pairs) {
      for (const auto& [name, other, where] : pairs.entries()) {
        params.collectives.of(kind, nonblocking)
            .fallbacks[read_algorithm(kind, Yaml::scalar(name, where))] =
            says(other, "auto") ? Algorithm::library_choice : read_algorithm(kind, other);
      }
    });
  }
}

/// What the library's settings make of one collective.
class Forcing {
 public:
  Forcing(Collective kind, const Yaml& settings, Provenance& provenance)
      : kind_(kind), settings_(settings), provenance_(provenance) {
    settings.allow_only({"algorithm", "segment", "chains", "radix"});
    const Yaml name = settings.find("algorithm");
    two_level_ = name && has_two_level_form(kind) && says(name, "two-level");
    if (name && !two_level_ && !says(name, "auto")) algorithm_ = read_algorithm(kind, name);
  }

  [[nodiscard]] bool forces() const {
    return two_level_ || algorithm_ != Algorithm::library_choice;
  }

  void force(CollectivePolicy& policy) const {
    const Method forced = method();
    if (forces()) policy.two_level = two_level_;
    if (algorithm_ != Algorithm::library_choice)
      policy.rules.insert(policy.rules.begin(), {.method = forced, .forced = true});
  }

  /// Unlike the other settings, this holds whether or not an algorithm is forced.
  void set_radix(CollectivePolicy& policy) const {
    const Yaml radix = settings_.find("radix");
    if (!radix) return;
    const int width = read_width(radix);
    for (CollectiveRule& rule : policy.rules) {
      if (is_named(rule.method.algorithm, "k-nomial")) rule.method.width = width;
    }
  }

 private:
  [[nodiscard]] Method method() const {
    Method method = default_method(algorithm_);
    method.segment = Bytes();
    if (const Yaml segment = settings_.find("segment")) {
      const Bytes size = parse_size(segment.text(), segment.where());
      if (row_of(algorithm_).defaults.segment) method.segment = size;
      if (method.segment != size) say_idle("segment size", "an algorithm that sends segments");
    }
    if (const Yaml chains = settings_.find("chains")) {
      if (is_named(algorithm_, "chain")) {
        method.width = read_width(chains);
      } else {
        say_idle("number of chains", "chain");
      }
    }
    return method;
  }

  void say_idle(const char* setting, const char* needed) const {
    provenance_.notice(fmt::format("the {} of {} has no effect unless {} is forced", setting,
                                   name_of(kind_), needed));
  }

  Collective kind_;
  Yaml settings_;
  Provenance& provenance_;
  Algorithm algorithm_ = Algorithm::library_choice;
  bool two_level_ = false;
};

/// Whether a forced algorithm is obeyed. Says so wherever the user might expect otherwise.
bool obeys(const Yaml& forced, Collective kind, Provenance& provenance) {
  const Yaml master = forced.find("switch");
  const Yaml enabled = forced.find("enabled");
  const std::string own_key = fmt::format("mpi.collectives.{}", name_of(kind));
  std::string obstacle;
  if (provenance.is_set(own_key)) obstacle = own_key + " is set";
  if (enabled && !parse_flag(enabled.text(), enabled.where()))
    obstacle = (master ? master.text() : std::string(forced_key) + ".enabled") + " is 0";
  if (!obstacle.empty()) {
    provenance.notice(
        fmt::format("forcing the algorithm of {} has no effect while {}", name_of(kind), obstacle));
  } else if (master && !enabled) {
    provenance.notice(fmt::format(
        "{}=1 is assumed; set it in a real run too, or the library ignores a forced algorithm",
        master.text()));
  }
  return obstacle.empty();
}

void complete_rules(ClusterParams& params, Provenance& provenance) {
  // First, since forcing one collective leaves its relatives as they were.
  params.collectives.fill_gaps();
  const Yaml forced = provenance.written(forced_key);
  if (!forced) return;
  read_each(forced, false, [&](Collective kind, const Yaml& settings) {
    const Forcing forcing(kind, settings, provenance);
    if (!forcing.forces() || obeys(forced, kind, provenance))
      forcing.force(params.collectives[kind]);
    forcing.set_radix(params.collectives[kind]);
  });
}

void check_forced(const Yaml& forced, ClusterParams& /*params*/) {
  std::vector<std::string> keys = collective_names(false);
  keys.insert(keys.end(), {"enabled", "switch"});
  forced.allow_only(views_of(keys));
  if (const Yaml enabled = forced.find("enabled")) parse_flag(enabled.text(), enabled.where());
}

std::string help_for(Collective kind) {
  std::string names;
  for (const std::string& name : algorithm_names(kind)) names += (names.empty() ? "" : ", ") + name;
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
  d.structured(
      {.key = std::string(forced_key),
       .help = "Where a library's own names for forcing an algorithm are kept.",
       .owner = Owner::library,
       .fields = {{"NAME.algorithm",
                   "Tried before that collective's rules; or auto, or two-level."},
                  {"NAME.segment", "Its segment size; 0, the default, leaves messages whole."},
                  {"NAME.chains", "The width of a forced chain."},
                  {"NAME.radix", "The width of every k-nomial tree, forced or not."},
                  {"enabled", "false makes the library ignore forced algorithms."},
                  {"switch", "The library's name for enabled, if a real run has to set it."}}},
      check_forced);
  d.derive(complete_rules);
}

}  // namespace weft
