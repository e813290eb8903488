#include <fmt/core.h>

#include "report/study/wording.hpp"

namespace weft {

std::string narrowing_text(const Comparison& comparison) {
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
         "candidate's `platform`.";
}

/// In Open MPI's words.
std::vector<std::string> narrowing_commands(const Narrowing& narrowing) {
  const BenchmarkRun& run = narrowing.run;
  const std::string stem = sheet_stem(*narrowing.on);
  std::vector<std::string> commands;
  commands.reserve(run.benchmarks.size() + 1);
  for (const std::string& benchmark : run.benchmarks) {
    const std::string sizes =
        benchmark == "osu_barrier"
            ? ""
            : fmt::format(" -m {}:{}", run.smallest.count(), run.largest.count());
    commands.push_back(
        fmt::format("mpirun -np {} --map-by ppr:{}:node --bind-to core {}{} {} {}.log",
                    run.nodes * run.per_node, run.per_node, benchmark, sizes,
                    commands.empty() ? ">" : ">>", stem));
  }
  commands.push_back(
      fmt::format("weft calibrate {0}.log --platform sheets/{0}.yaml --nodes {1} --per-node {2} -o "
                  "{0}-fitted.yaml",
                  stem, run.nodes, run.per_node));
  return commands;
}

}  // namespace weft
