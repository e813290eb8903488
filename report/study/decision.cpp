// What a meeting asks once it has heard the choice.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/study/uncertainty.hpp"
#include "input/documents.hpp"
#include "report/study/sections.hpp"
#include "report/study/wording.hpp"
#include "scenarios/definition.hpp"

namespace weft {
namespace {

/// By how much `offer` falls short of the best other choice, as shares of what that would do.
struct Regret {
  double expected = 0;
  double at_worst = 0;  // at the bad end of the range of their ratio
  const Offer* against = nullptr;
};

Regret regret_of(const Comparison& comparison, const Offer& offer) {
  Regret regret;
  for (const Offer* other : comparison.finalists) {
    if (other == &offer) continue;
    const double lead = comparison.lead(offer, *other);
    const double worst = -std::expm1(lead - tie_margin(offer, *other));
    regret.expected = std::max(regret.expected, -std::expm1(lead));
    if (worst > regret.at_worst) regret = {regret.expected, worst, other};
  }
  return regret;
}

Cell loss_cell(double share, const Offer& offer) {
  if (share <= 0) return {0.0, "nothing"};
  if (!offer.cost) return {share, percent_text(share)};
  // Two figures: it is an estimate.
  const double money = std::stod(fmt::format("{:.2g}", share * *offer.cost));
  return {share, fmt::format("{}, worth {}", percent_text(share),
                             money_text(money, offer.study->currency))};
}

/// The workload that would, by itself, speak most for another finalist.
std::string other_workload_text(const Comparison& comparison) {
  const Offer& best = *comparison.finalists.front();
  std::string text;
  double worst = 0;
  for (std::size_t w = 0; best.runs.size() > 1 && w < best.runs.size(); ++w) {
    for (const Offer* other : comparison.finalists) {
      const double lead = comparison.lead(*other, best) - other->log_speed() + best.log_speed() +
                          other->log_speed(w) - best.log_speed(w);
      if (other == &best || lead <= std::max(worst, tie_margin(*other, best))) continue;
      worst = lead;
      text = fmt::format("If {} were all that the cluster ran, {} would be ahead, by {}.",
                         comparison.study->workloads[w].name, name_beside(*other, best),
                         lead_text(lead));
    }
  }
  return text;
}

std::vector<std::string> before_signing(const Comparison& comparison) {
  const Offer& best = *comparison.finalists.front();
  std::vector<std::string> patterns;
  std::vector<std::string> on_gpus;
  std::vector<std::string> derived;
  std::string anchor;
  bool nodes_differ = false;
  for (std::size_t w = 0; w < best.runs.size(); ++w) {
    const StudyWorkload& workload = comparison.study->workloads[w];
    const Circumstances& run = *best.runs[w].outcome.circumstances;
    const bool stands_in = is_builtin(workload.scenario.definition().document.where());
    if (stands_in) (run.on_gpus ? on_gpus : patterns).push_back(workload.name);
    if (!workload.anchored_on.empty()) anchor = workload.anchored_on;
    if (run.doubt > std::log(1.1) && !stands_in)
      derived.push_back(fmt::format("{} on {} ranks", workload.name, run.ranks));
    nodes_differ =
        nodes_differ || std::ranges::any_of(comparison.finalists, [&](const Offer* other) {
          const Circumstances& theirs = *other->runs[w].outcome.circumstances;
          return run.computes && !theirs.generic_processor && theirs.processor != run.processor;
        });
  }
  std::vector<std::string> texts;
  if (!anchor.empty()) {
    texts.push_back(fmt::format(
        "Check that the workloads' computing takes as long as they say on {}'s nodes, or set "
        "`recorded_on`; and set `memory_bound`, the share of it that waits for memory.",
        anchor));
  }
  if (nodes_differ) {
    texts.emplace_back(
        "Time your own program on one full node of each processor. Weft works its computing out "
        "from the processors' rates, and has no measurement of that.");
  }
  if (!patterns.empty()) {
    texts.push_back(fmt::format(
        "Record your own programs, with `weft record` and `weft derive`: {} only {} for them.",
        list_text(patterns), patterns.size() > 1 ? "stand in" : "stands in"));
  }
  if (!on_gpus.empty()) {
    texts.push_back(fmt::format(
        "Put your own model into {}, and time a step of it on a trial cluster. Weft takes the "
        "fabric "
        "under NCCL to lose nothing and to need no congestion control, which flatters Ethernet.",
        list_text(on_gpus)));
  }
  if (!derived.empty()) {
    texts.push_back(fmt::format(
        "Profile {}, or as near to that as you can: it rests on assumptions, which its file lists.",
        list_text(derived)));
  }
  if (!comparison.sheets.empty())
    texts.emplace_back(
        "Put the acceptance sheet in the order, and hold the delivery to it with `weft accept`.");
  return texts;
}

}  // namespace

Document regret_section(const Comparison& comparison) {
  constexpr std::size_t most_rows = 5;
  if (!comparison.has_contest()) return Document().data("cost_of_being_wrong", {});
  Table table;
  for (const Offer* offer : comparison.finalists) {
    if (table.rows().size() == most_rows) break;
    const Regret regret = regret_of(comparison, *offer);
    table.record(
        {{{"candidate", "if you buy"}, Cell(offer->design.candidate->name, offer->design.name())},
         {"nodes", offer->nodes},
         {{"total_cost", cost_name(*comparison.study)}, money_cell(offer->cost, *comparison.study)},
         {{"expected_loss", "you should lose"}, loss_cell(regret.expected, *offer)},
         {{"worst_loss", "and may lose"}, loss_cell(regret.at_worst, *offer)},
         {{"against", "to"},
          regret.against != nullptr ? Cell(name_beside(*regret.against, *offer)) : Cell()}});
  }
  return Document()
      .heading("The cost of being wrong")
      .table("cost_of_being_wrong", std::move(table))
      .note(fmt::format(
          "The loss is in {}, against the best other choice; its worth is that share of the {}. It "
          "may be still more one time in ten, if the workloads are like yours.",
          comparison.goal == Comparison::Goal::work_per_money ? "work for the money" : "speed",
          cost_name(*comparison.study)))
      .text(other_workload_text(comparison));
}

Document signing_section(const Comparison& comparison, Document benchmarks) {
  const std::vector<std::string> texts =
      comparison.has_contest() ? before_signing(comparison) : std::vector<std::string>();
  Document section;
  if (comparison.has_contest()) section.heading("Before signing");
  return section.list(texts).add(std::move(benchmarks)).data("before_signing", texts);
}

}  // namespace weft
