#include "report/files/derived.hpp"

#include <fmt/core.h>

#include <cmath>

namespace weft {
namespace {

/// Past this, the scenario is a poor likeness of a recording.
constexpr double wide_gap = 0.1;

}  // namespace

Document derivation_document(const Derivation& derivation, const std::string& path) {
  const DerivedScenario& scenario = derivation.scenario;
  std::vector<std::string> assumptions;
  for (const DerivedScenario::Parameter& one : scenario.parameters) {
    if (one.is_assumed)
      assumptions.push_back(fmt::format("`{}: {}`: {}", one.name, one.value, one.remark));
  }
  if (scenario.per_node == 0)
    assumptions.emplace_back("`per_node`: the input does not say how its ranks were placed");
  assumptions.emplace_back("`memory_bound`: the share of the computing that waited for memory");
  Table gaps;
  double widest = 0;
  const auto gap_cell = [&](std::int64_t derived, std::int64_t recorded) {
    const double gap = (static_cast<double>(derived) + 1) / (static_cast<double>(recorded) + 1) - 1;
    widest = std::max(widest, std::abs(gap));
    return percent_cell(gap, "+");
  };
  for (const ReplayGap& gap : derivation.gaps) {
    const JobReport& recorded = gap.recorded.report;
    const JobReport& derived = gap.derived.report;
    gaps.record({{"recording", gap.recording},
                 {"ranks", gap.recorded.shape.ranks},
                 {"messages", recorded.messages},
                 {{"messages_gap", "gap"}, gap_cell(derived.messages, recorded.messages)},
                 {"bytes", total_cell(recorded.bytes)},
                 {{"bytes_gap", "gap"}, gap_cell(derived.bytes.count(), recorded.bytes.count())},
                 {"time", recorded.time},
                 {{"time_gap", "gap"}, gap_cell(derived.time.count(), recorded.time.count())}});
  }
  Document document;
  document.field("output", "Wrote", path)
      .data("findings", scenario.findings)
      .data("assumptions", assumptions)
      .section("Found")
      .list(scenario.findings)
      .section("Assumed")
      .list(assumptions)
      .section("Against the recordings")
      .table("gaps", gaps, In::all);
  if (derivation.gaps.empty()) return document;
  document.text(
      fmt::format("Both were simulated on {}. The scenario was made from these recordings, so "
                  "the gaps show its likeness to them, and not how well it predicts.",
                  derivation.gaps.front().recorded.platform));
  if (widest > wide_gap)
    document.notices.push_back(fmt::format(
        "the scenario is {:.0f}% from a recording; read it before relying on it", 100 * widest));
  return document;
}

}  // namespace weft
