// What a library's own settings do to its rules for collectives.

#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"
#include "platforms/parameters/collective_rules.hpp"

namespace weft {
namespace {

constexpr std::string_view forced_key = "mpi.collectives.forced";
constexpr std::string_view two_level_key = "mpi.collectives.two_level";
constexpr std::string_view sharp_key = "mpi.collectives.sharp";
constexpr std::string_view sharp_limit_key = "mpi.collectives.sharp_up_to";

bool says(const Yaml& value, std::string_view word) {
  return value && value.is_scalar() && same_word(value.text(), word);
}

std::string rules_key_of(Collective kind) {
  return fmt::format("mpi.collectives.{}", name_of(kind));
}

std::array<std::vector<CollectiveRule>*, 3> lists_of(CollectivePolicy& policy) {
  return {&policy.rules, &policy.levels.within_node, &policy.levels.among_nodes};
}

template <class Unwanted>
void drop_rules(CollectiveRules& rules, Unwanted unwanted) {
  for (CollectivePolicy& policy : rules.policies) {
    for (auto* list : lists_of(policy)) std::erase_if(*list, unwanted);
  }
}

/// What the library's settings make of one collective.
class Forcing {
 public:
  Forcing(Collective kind, const Yaml& all, const Yaml& settings, CollectiveRules& rules,
          Provenance& provenance)
      : kind_(kind),
        all_(all),
        settings_(settings),
        choice_(settings.find("algorithm")),
        rules_(rules),
        policy_(rules[kind]),
        provenance_(provenance) {
    settings.allow_only({"algorithm", "segment", "chains", "radix", "two_level", "rules"});
  }

  void apply() {
    const std::vector<CollectiveRule> forced = forced_rules();
    const bool forces = choice_ && !says(choice_, "auto");
    set_levels();
    if (forces && is_obeyed()) force(forced);
    tune();
  }

 private:
  [[nodiscard]] std::vector<CollectiveRule> forced_rules() const {
    if (choice_ && !choice_.is_scalar()) {
      std::ignore = method(Algorithm::library_choice);
      return read_rules(kind_, choice_, RuleList::forced);
    }
    const bool names_one = choice_ && !says(choice_, "auto") && !says(choice_, "nonblocking") &&
                           !(says(choice_, "two-level") && has_two_level_form(kind_));
    const Method named = method(names_one ? read_algorithm(kind_, choice_) : Algorithm());
    if (!names_one) return {};
    return {{.method = named, .forced = true}};
  }

  [[nodiscard]] Method method(Algorithm algorithm) const {
    Method method = default_method(algorithm);
    method.segment = Bytes();
    if (const Yaml segment = settings_.find("segment")) {
      const Bytes size = read_bytes(segment);
      if (row_of(algorithm).defaults.segment) method.segment = size;
      if (method.segment != size) say_idle("segment size", "an algorithm that sends segments");
    }
    if (const Yaml chains = settings_.find("chains")) {
      if (is_named(algorithm, "chain")) {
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

  /// Says so wherever the user might expect otherwise.
  [[nodiscard]] bool is_obeyed() const {
    const Yaml master = all_.find("switch");
    const Yaml enabled = all_.find("enabled");
    std::string obstacle;
    if (provenance_.is_set(rules_key_of(kind_))) obstacle = rules_key_of(kind_) + " is set";
    if (enabled && !read_switch(enabled))
      obstacle = (master ? master.text() : std::string(forced_key) + ".enabled") + " is 0";
    if (!obstacle.empty()) {
      provenance_.notice(fmt::format("forcing the algorithm of {} has no effect while {}",
                                     name_of(kind_), obstacle));
    } else if (master && !enabled) {
      provenance_.notice(fmt::format(
          "{}=1 is assumed; set it in a real run too, or the library ignores a forced algorithm",
          master.text()));
    }
    return obstacle.empty();
  }

  [[nodiscard]] bool chooses_levels() const {
    const Yaml levels = settings_.find("two_level");
    return levels && !says(levels, "auto");
  }

  void set_levels() {
    if (!chooses_levels()) return;
    const Yaml levels = settings_.find("two_level");
    policy_.two_level = read_switch(levels);
    if (!policy_.two_level) return;
    if (!has_two_level_form(kind_)) levels.refuse(rules_key_of(kind_) + " has no two-level form");
    policy_.levels.size_below = CollectiveRule::unbounded;
    for (CollectiveRule& rule : policy_.rules) rule.flat = false;
  }

  /// A forced algorithm is meant for the whole call, unless the user has asked for two levels.
  [[nodiscard]] bool keeps_levels() const {
    const Yaml flat_switch = all_.find("flat_switch");
    if (chooses_levels() || (flat_switch && provenance_.is_set(two_level_key))) return true;
    if (flat_switch && policy_.two_level) {
      provenance_.notice(fmt::format(
          "{} is assumed; set it in a real run too, or a forced algorithm runs on one level only",
          flat_switch.text()));
    }
    return false;
  }

  void force(std::vector<CollectiveRule> forced) {
    if (says(choice_, "two-level")) policy_.two_level = true;
    if (says(choice_, "nonblocking")) policy_ = rules_.of(kind_, true);
    if (forced.empty()) return;
    const bool of_list = choice_.is_list();
    const bool takes_all = !of_list || !is_conditional(choice_.items().back());
    if (!keeps_levels()) {
      for (CollectiveRule& rule : forced) rule.flat = !rule.two_level;
      if (takes_all && !leaves_some(forced)) policy_.two_level = forced.back().two_level;
    }
    bool stands_in = false;
    for (const Yaml& rule : of_list ? choice_.items() : std::vector<Yaml>()) {
      if (const Yaml notice = rule.find("notice")) provenance_.notice(notice.text());
      const Yaml original = rule.find("stands_for");
      if (!original) continue;
      stands_in = true;
      provenance_.notice(fmt::format("{} is unpublished, so a {}{} {} stands in for it",
                                     original.text(),
                                     read_switch(rule.find("two_level")) ? "two-level " : "",
                                     rule.find("use").text(), name_of(kind_)));
    }
    if (stands_in || (takes_all && !leaves_some(forced))) policy_.forced_is_assumed = stands_in;
    policy_.rules.insert(policy_.rules.begin(), forced.begin(), forced.end());
  }

  static bool leaves_some(const std::vector<CollectiveRule>& forced) {
    return std::ranges::any_of(forced, [](const CollectiveRule& rule) {
      return rule.method.algorithm == Algorithm::library_choice;
    });
  }

  /// Unlike the other settings, these hold whether or not an algorithm is forced.
  void tune() {
    if (const Yaml radix = settings_.find("radix")) tune("k-nomial", Yaml::map({{"width", radix}}));
    const Yaml named = settings_.find("rules");
    if (!named) return;
    for (const auto& [name, changes, where] : named.entries()) tune(name, changes);
  }

  void tune(const std::string& name, const Yaml& changes) {
    changes.allow_only({"up_to", "segment", "width", "cells"});
    for (auto* list : lists_of(policy_)) {
      for (CollectiveRule& rule : *list) {
        if (name != (rule.name.empty() ? name_of(rule.method.algorithm) : rule.name)) continue;
        if (const Yaml size = changes.find("up_to")) {
          const auto below = static_cast<double>(read_bytes(size).count() + 1);
          // A forced rule stays within the range that it was forced for.
          rule.size_below = rule.forced ? std::min(rule.size_below, below) : below;
        }
        if (const Yaml size = changes.find("segment")) rule.method.segment = read_bytes(size);
        if (const Yaml width = changes.find("width")) rule.method.width = read_width(width);
        if (const Yaml cells = changes.find("cells")) rule.method.cells = read_width(cells);
      }
    }
  }

  Collective kind_;
  Yaml all_;
  Yaml settings_;
  Yaml choice_;
  CollectiveRules& rules_;
  CollectivePolicy& policy_;
  Provenance& provenance_;
};

/// Whether it had any.
bool drop_vendor_rules(CollectivePolicy& policy) {
  std::size_t dropped = 0;
  for (auto* list : lists_of(policy))
    dropped += std::erase_if(*list, [](const CollectiveRule& rule) { return rule.vendor; });
  policy.levels.size_below = CollectiveRule::unbounded;
  return dropped > 0;
}

/// `choice` is a switch for all, or names the collectives to lose them as Cray does.
void drop_vendor_rules(const Yaml& choice, CollectiveRules& rules, Provenance& provenance) {
  constexpr std::array switches{"true", "yes", "on", "1", "false", "no", "off", "0"};
  if (std::ranges::any_of(switches, [&](const char* word) { return says(choice, word); })) {
    if (read_switch(choice)) return;
    for (CollectivePolicy& policy : rules.policies) drop_vendor_rules(policy);
    return;
  }
  std::vector<std::string> known = collective_names(false);
  known.insert(known.end(), {"gatherv", "scatterv", "igatherv", "iallreduce"});
  for (const std::string_view word : split(choice.text(), ',')) {
    std::string name = lowercase(trim(word));
    if (name.starts_with("mpi_")) name.erase(0, 4);
    if (std::ranges::find(known, name) == known.end()) {
      choice.refuse(fmt::format(
          "unknown collective {}; give a switch for all, or a list such as mpi_bcast,mpi_alltoall",
          in_quotes(word)));
    }
    bool had_some = false;
    for (std::size_t i = 0; i < collective_count; ++i) {
      const auto kind = static_cast<Collective>(i);
      if (name == name_of(kind)) had_some = drop_vendor_rules(rules[kind]);
    }
    if (!had_some)
      provenance.notice(fmt::format("Weft has no vendor's rules for {} to turn off", name));
  }
}

/// Puts the switches before any other rule for a blocking allreduce, forced or not.
void offer_sharp(ClusterParams& params, Provenance& provenance) {
  if (!read_switch(provenance.written(sharp_key))) {
    if (provenance.is_set(sharp_limit_key))
      provenance.notice(fmt::format("{} has no effect without {}", sharp_limit_key, sharp_key));
    return;
  }
  if (const std::string why = why_no_sharp(params); !why.empty())
    provenance.refuse({sharp_key}, why);
  const std::string rules_key = rules_key_of(Collective::allreduce);
  if (provenance.is_set(rules_key))
    return provenance.notice(fmt::format("{} has no effect while {} is set", sharp_key, rules_key));
  const Algorithm sharp = read_algorithm(Collective::allreduce, Yaml::scalar("sharp", {}));
  CollectiveRule rule{.method = default_method(sharp), .forced = true};
  if (const Yaml limit = provenance.written(sharp_limit_key)) {
    const Bytes longest = read_bytes(limit);
    rule.size_below = static_cast<double>(longest.count() + 1);
    provenance.notice(fmt::format("the switches reduce an allreduce of at most {} ({})",
                                  to_text(longest), sharp_limit_key));
  }
  std::vector<CollectiveRule>& rules = params.collectives[Collective::allreduce].rules;
  rules.insert(rules.begin(), rule);
}

/// However the rules came to name the switches, those must be able, and the time is a guess.
void check_sharp(ClusterParams& params, const Provenance& provenance) {
  const auto in_switches = [](Algorithm algorithm) { return row_of(algorithm).in_switches; };
  for (const bool nonblocking : {false, true}) {
    CollectivePolicy& policy = params.collectives.of(Collective::allreduce, nonblocking);
    for (const auto& [algorithm, stand_in] : policy.fallbacks) {
      if (in_switches(stand_in) || in_switches(algorithm))
        provenance.refuse({"mpi.collectives.fallbacks"}, "sharp can be named only in a rule");
    }
    for (const auto* list : lists_of(policy)) {
      for (const CollectiveRule& rule : *list) {
        if (!in_switches(rule.method.algorithm)) continue;
        policy.forced_is_assumed = true;
        const std::string why = why_no_sharp(params);
        if (why.empty()) continue;
        std::string_view key =
            nonblocking ? "mpi.collectives.nonblocking" : "mpi.collectives.allreduce";
        if (list != &policy.rules) key = "mpi.collectives.levels";
        provenance.refuse({rule.forced ? forced_key : key}, why);
      }
    }
  }
}

void complete_rules(ClusterParams& params, Provenance& provenance) {
  CollectiveRules& rules = params.collectives;
  const Yaml forced = provenance.written(forced_key);
  if (const Yaml vendor = forced ? forced.find("vendor_rules") : Yaml())
    drop_vendor_rules(vendor, rules, provenance);
  for (std::size_t i = 0; i < collective_count; ++i) {
    const auto kind = static_cast<Collective>(i);
    if (!provenance.is_set(rules_key_of(kind))) continue;
    // The user's rules are no guess, and hold among the nodes too.
    rules[kind].forced_is_assumed = false;
    if (!provenance.is_set("mpi.collectives.levels")) rules[kind].levels.among_nodes.clear();
  }
  // Before forcing, since forcing one collective leaves its relatives as they were.
  rules.fill_gaps();
  if (forced) {
    for_each_collective(forced, false, [&](Collective kind, const Yaml& settings) {
      Forcing(kind, forced, settings, rules, provenance).apply();
    });
  }
  offer_sharp(params, provenance);
  check_sharp(params, provenance);
  if (rules.shared_buffers && !params.loopback()) return;
  drop_rules(rules, [](const CollectiveRule& rule) {
    return row_of(rule.method.algorithm).defaults.cells > 0;
  });
}

void check_forced(const Yaml& forced, ClusterParams& /*params*/) {
  std::vector<std::string> keys = collective_names(false);
  keys.insert(keys.end(), {"enabled", "switch", "flat_switch", "vendor_rules"});
  forced.allow_only(views_of(keys));
  read_switch(forced.find("enabled"));
}

}  // namespace

std::string why_no_sharp(const ClusterParams& cluster) {
  if (!cluster.fabric.switch_reduces)
    return "SHARP needs switches that reduce (network.switch.reduces), such as quantum";
  return cluster.transport->in_kernel ? "SHARP needs RDMA, and cannot run over TCP" : "";
}

void declare_forcing(Declarations& d) {
  d.structured({.key = std::string(sharp_key),
                .fallback = "false",
                .help = "Whether a blocking allreduce is reduced in the switches (SHARP).",
                .owner = Owner::library},
               [](const Yaml& value, ClusterParams& /*params*/) { read_switch(value); });
  d.structured({.key = std::string(sharp_limit_key),
                .help = "The longest allreduce that the switches then take; without it, any.",
                .owner = Owner::library},
               [](const Yaml& value, ClusterParams& /*params*/) { read_bytes(value); });
  d.structured(
      {.key = std::string(forced_key),
       .help = "Where a library's own names for forcing an algorithm are kept.",
       .owner = Owner::library,
       .fields = {{"NAME.algorithm",
                   "An algorithm or a list of rules, tried before that collective's own; or auto, "
                   "two-level or nonblocking."},
                  {"NAME.segment", "Its segment size; 0, the default, leaves messages whole."},
                  {"NAME.chains", "The width of a forced chain."},
                  {"NAME.radix", "The width of every k-nomial tree, forced or not."},
                  {"NAME.two_level",
                   "Whether it has two levels at every size: true, false or auto."},
                  {"NAME.rules.RULE",
                   "A new up_to (size), segment, width or cells for the rules of that name or, if "
                   "they have none, of that algorithm."},
                  {"enabled", "false makes the library ignore forced algorithms."},
                  {"switch", "The library's name for enabled, if a real run has to set it."},
                  {"flat_switch", "What a real run has to set for a forced algorithm to run flat."},
                  {"vendor_rules",
                   "false drops the rules that are marked vendor; names such as bcast,alltoall "
                   "drop only theirs."}}},
      check_forced);
  d.derive(complete_rules);
}

}  // namespace weft
