#include "report/accept/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "platforms/import/cables.hpp"
#include "report/assets.hpp"
#include "report/shell_word.hpp"

namespace weft {
namespace {

const Topology& planned_topology(const Platform& platform) {
  return *platform.params().fabric.topology;
}

bool names_its_nodes(const Platform& platform) {
  const Yaml topology = platform.value("network.topology").value;
  return topology.is_map() && topology.find("nodes");
}

std::int64_t whole_minutes(double seconds) {
  return std::llround(std::ceil(seconds / 60));
}

/// Room for a link at a twentieth of its rate, and for a slow launch.
std::int64_t limit_in_seconds(const AcceptancePlan& plan) {
  const Time longest = std::ranges::max(plan.runs, {}, &PlannedRun::time).time;
  return 60 * whole_minutes(100 + 20 * longest.in_seconds());
}

/// Room for a pair that hangs in every round, and for every pair to run again in its turn.
std::int64_t allocation_in_minutes(const AcceptancePlan& plan, bool reruns) {
  const double one_round = plan.duration().in_seconds() / static_cast<double>(plan.rounds.size());
  double seconds = 0;
  for (const PlannedRound& round : plan.rounds) {
    const int turns = reruns ? std::ranges::max(round, {}, &PlannedPair::turn).turn : 0;
    seconds += static_cast<double>(limit_in_seconds(plan)) + 2 * one_round;
    for (const PlannedRun& run : plan.runs) seconds += turns * (run.time.in_seconds() + 3);
  }
  return whole_minutes(seconds) + 5;
}

/// Replaces each @name@, in one pass, so that no value is taken for a name.
std::string filled_in(std::string_view form,
                      const std::map<std::string_view, std::string>& values) {
  std::string text;
  for (std::size_t at = form.find('@'); at != form.npos; at = form.find('@')) {
    const std::string_view name = form.substr(at + 1, form.find('@', at + 1) - at - 1);
    text += form.substr(0, at);
    text += values.contains(name) ? values.at(name) : "@";
    form.remove_prefix(at + (values.contains(name) ? name.size() + 2 : 1));
  }
  return text += form;
}

std::string some_cables(const std::vector<int>& links, const Platform& platform) {
  const std::vector<FabricCable> cables = cables_of_links(platform);
  std::vector<std::string> names(links.size());
  std::ranges::transform(links, names.begin(),
                         [&](int link) { return cables[static_cast<std::size_t>(link)].name(); });
  return some_of(names);
}

std::vector<std::string> left_uncovered(const AcceptancePlan& plan, const Platform& platform) {
  const Wiring& wiring = planned_topology(platform).wiring();
  std::vector<std::string> gaps;
  const auto cables = [&](const std::vector<int>& links, std::string_view why) {
    if (links.empty()) return;
    gaps.push_back(fmt::format("{} {}: {}.", count_of(std::ssize(links), "cable"), why,
                               some_cables(links, platform)));
  };
  cables(plan.unrouted, "that no planned route between two nodes takes");
  cables(plan.alike, "that the pairs cross, but cannot tell from some other");
  if (plan.one_way > 0) {
    gaps.push_back(
        fmt::format("One direction of {}, which no route takes.", count_of(plan.one_way, "cable")));
  }
  std::vector<std::string> few;
  few.reserve(plan.few_partners.size());
  for (const int node : plan.few_partners) few.push_back(wiring.name(node));
  if (!few.empty()) {
    gaps.push_back(fmt::format(
        "Nodes with no second partner, which cannot be told from the first: {}.", some_of(few)));
  }
  if (platform.params().tcp.bonding.enabled())
    gaps.emplace_back("The links of a bond one by one: the bond chooses which a pair takes.");
  if (!wiring.failed_cables().empty()) gaps.emplace_back("The cables in `network.failed`.");
  return gaps;
}

std::string_view routing_caveat(Multipath multipath) {
  if (multipath == Multipath::by_flow) {
    return "Under ECMP a hash picks each pair's cables, so the pairs of a round share no cable "
           "that they could take. Which ones they do cross is chance: some will be missed, and a "
           "slow pair shows only between which switches to look. Read the ports' counters too.";
  }
  if (multipath == Multipath::by_load) {
    return "Adaptive routing spreads a pair over many cables and steers round a slow one, which "
           "may then pass. Turn it off for the test if you can, or check the ports' rates and "
           "counters.";
  }
  return "The cables are those of Weft's routes. If the real tables differ, some may be missed, "
         "and two pairs may meet on one; so the script runs slow pairs again, one to a switch. "
         "Check a cable's rate and counters before you replace it.";
}

}  // namespace

std::string plan_script(const AcceptancePlan& plan, const Platform& platform,
                        const std::vector<std::string>& platform_flags) {
  const Topology& topology = planned_topology(platform);
  // Under other routing a second try takes other cables, and would hide a slow one.
  const bool fixed_routes = topology.multipath() == Multipath::none;
  std::map<std::string_view, std::string> values{
      {"nodes", std::to_string(platform.nodes())},
      {"minutes", std::to_string(allocation_in_minutes(plan, fixed_routes))},
      {"rails", std::to_string(plan.rails)},
      {"rounds", std::to_string(plan.rounds.size())},
      {"bonded", platform.params().tcp.bonding.enabled() ? "all" : ""},
      {"fixed_routes", fixed_routes ? "yes" : ""},
      {"limit", std::to_string(limit_in_seconds(plan))},
      {"hosts", ""}};
  const auto append = [&](std::string_view name, std::string_view gap, const std::string& word) {
    std::string& list = values[name];
    list += fmt::format("{}{}", list.empty() ? "" : gap, word);
  };
  for (const PlannedRun& run : plan.runs) {
    append("benchmarks", " ", run.benchmark);
    append("sizes", " ", fmt::format("{}:{}", run.least.count(), run.most.count()));
  }
  for (const std::string& word : platform_flags) append("platform", " ", shell_word(word));
  const int named = names_its_nodes(platform) ? platform.nodes() : 0;
  for (int node = 0; node < named; ++node)
    append("hosts", node % 8 == 0 ? "\n  " : " ", shell_word(topology.wiring().name(node)));
  for (std::size_t round = 0; round < plan.rounds.size(); ++round) {
    for (const auto& [from, to, rail, turn] : plan.rounds[round])
      append("pairs", "\n", fmt::format("{} {} {} {} {}", round + 1, rail, turn, from, to));
  }
  return filled_in(assets::accept_sbatch, values);
}

Document plan_document(const AcceptancePlan& plan, const Platform& platform,
                       const std::string& path) {
  const Multipath multipath = planned_topology(platform).multipath();
  const std::int64_t trunks = std::ssize(plan.crossed) + std::ssize(plan.unrouted);
  const std::int64_t steps = plan.pairs() * std::ssize(plan.runs);
  const std::vector<std::string> gaps = left_uncovered(plan, platform);
  Document document;
  document.field("script", "Script", path)
      .field("rounds", "Rounds", plan.rounds.size())
      .field("pairs", "Pairs", plan.pairs())
      .field("nodes", "Nodes", platform.nodes())
      .field("rails", plan.rails > 1 ? "Rails" : "", plan.rails)
      .field("uplinks", "", trunks)
      .field("uplinks_crossed", trunks > 0 ? "Uplinks" : "",
             Cell(std::ssize(plan.crossed),
                  fmt::format("{} of {} cables between switches{}", plan.crossed.size(), trunks,
                              multipath == Multipath::none ? "" : ", if routes were static")))
      .field("time", "Time",
             Cell(plan.duration(),
                  fmt::format("about {}, if Slurm starts a pair in two seconds",
                              count_of(whole_minutes(plan.duration().in_seconds()), "minute"))))
      .data("not_covered", array_of(gaps, [](const std::string& gap) { return Json(gap); }));
  if (!gaps.empty()) document.heading("Not covered").list(gaps);
  if (!plan.crossed.empty()) document.text(std::string(routing_caveat(multipath)));
  document.text(
      names_its_nodes(platform)
          ? "The platform's nodes must be Slurm's, by name; those outside the allocation are left "
            "untested."
          : "The allocation's hosts are taken, in Slurm's order, for the platform's nodes. If they "
            "are cabled in another order, plan on a platform from `weft import`.");
  constexpr std::int64_t usual_most_steps = 40'000;
  if (steps > usual_most_steps * 9 / 10) {
    document.notices.push_back(fmt::format(
        "the script starts {} steps and more, and Slurm's MaxStepCount is {} by default; raise "
        "that, or share the rounds among jobs with ROUNDS='1 2 3'",
        with_commas(steps), with_commas(usual_most_steps)));
  }
  std::string rails;
  for (int rail = 0; rail < plan.rails && plan.rails > 1; ++rail)
    rails += fmt::format("{}UCX_NET_DEVICES=mlx5_{}:1", rail == 0 ? "" : " ", rail);
  return document.lines(fmt::format("Submit it like this:\n  OSU=/path/to/pt2pt {}sbatch {}",
                                    rails.empty() ? "" : "RAILS='" + rails + "' ",
                                    shell_word(path)));
}

}  // namespace weft
