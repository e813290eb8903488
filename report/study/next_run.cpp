#include <fmt/core.h>

#include "analysis/study/uncertainty.hpp"
#include "report/study/wording.hpp"
#include "scenarios/ranges/ratio_error.hpp"
#include "validation/advice.hpp"

namespace weft {
namespace {

/// The other finalists that have the parts which the run measures. A fit that they did not get
/// would count as a difference between the clusters.
std::vector<const Offer*> also_served(const Comparison& comparison, const Narrowing& narrowing) {
  const auto alike = narrowing.run.nodes > 1 ? have_same_parts : have_same_nodes;
  const Circumstances measured = prediction_of(*narrowing.on, 0).run;
  std::vector<const Offer*> served = comparison.finalists;
  std::erase_if(served, [&](const Offer* offer) {
    return offer == narrowing.on || !alike(measured, prediction_of(*offer, 0).run);
  });
  return served;
}

std::string sharing_text(const Comparison& comparison, const Narrowing& narrowing) {
  std::vector<std::string> names;
  for (const Offer* offer : also_served(comparison, narrowing))
    names.push_back(offer->design.candidate->name);
  if (names.empty()) return "";
  return narrowing.run.nodes > 1
             ? fmt::format(
                   " Name it for every candidate with that processor, library and adapter "
                   "(also {}), with what differs under `set`, or the ranking is biased.",
                   list_text(names))
             : fmt::format(
                   " Fit every candidate with that processor and library (also {}) to the "
                   "same run, or the ranking is biased.",
                   list_text(names));
}

}  // namespace

std::string narrowing_text(const Comparison& comparison) {
  if (comparison.verdict.decided() && comparison.narrowing) {
    const BenchmarkRun& run = comparison.narrowing->run;
    return fmt::format("Of benchmarks, {} on {} of {}, {} a node, would firm the figures up most.",
                       list_text(run.benchmarks), count_of(run.nodes, "node"),
                       comparison.narrowing->on->design.candidate->name,
                       count_of(run.per_node, "rank"));
  }
  if (comparison.verdict.kind != StudyVerdict::Kind::too_close) return "";
  if (!comparison.narrowing) return "No one benchmark run would narrow that margin by much.";
  const auto& [run, on, margin, also_on, margin_with_both] = *comparison.narrowing;
  std::string text = fmt::format(
      "To narrow it most, measure {} with {} on {}, {} a node. The margin should then be about {}",
      on->design.candidate->name, list_text(run.benchmarks), count_of(run.nodes, "node"),
      count_of(run.per_node, "rank"), lead_text(margin));
  if (also_on != nullptr) {
    text += fmt::format(", or {} if {} is measured too", lead_text(margin_with_both),
                        also_on->design.candidate->name);
  }
  const double lead =
      comparison.lead(*comparison.finalists.front(), *comparison.verdict.others.front());
  text += lead > margin_with_both
              ? "."
              : ". That is still more than the lead, so it decides only if it moves the figures.";
  return text +
         " `--acceptance sheets` writes the platform to start from; afterwards name the fitted one "
         "as the "
         "candidate's `platform`." +
         sharing_text(comparison, *comparison.narrowing);
}

std::vector<std::string> narrowing_commands(const Comparison& comparison,
                                            const Narrowing& narrowing) {
  const BenchmarkRun& run = narrowing.run;
  const std::string stem = sheet_stem(*narrowing.on);
  std::vector<std::string> commands;
  commands.reserve(run.benchmarks.size() + 1);
  for (const std::string& benchmark : run.benchmarks) {
    const std::string sizes =
        benchmark == "osu_barrier"
            ? ""
            : fmt::format(" -m {}:{}", run.smallest.count(), run.largest.count());
    commands.push_back(fmt::format("{} {}{} {} {}.log", launcher_for(run.nodes, run.per_node),
                                   benchmark, sizes, commands.empty() ? ">" : ">>", stem));
  }
  std::vector<const Offer*> fitted;
  if (run.nodes == 1) fitted = also_served(comparison, narrowing);
  fitted.insert(fitted.begin(), narrowing.on);
  for (const Offer* offer : fitted) {
    commands.push_back(fmt::format(
        "weft calibrate {0}.log --platform sheets/{1}.yaml --nodes {2} --per-node {3} -o "
        "{1}-fitted.yaml",
        stem, sheet_stem(*offer), run.nodes, run.per_node));
  }
  return commands;
}

}  // namespace weft
