#include "analysis/derive/from_recordings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/derive/program_text.hpp"
#include "input/text.hpp"
#include "scenarios/simulate.hpp"
#include "scenarios/traces/replay.hpp"

namespace weft {
namespace {

std::string sides_text(const RankGrid& grid) {
  std::string text;
  for (const int side : grid.sides) text += fmt::format("{}{}", text.empty() ? "" : " x ", side);
  return text;
}

void add_grid(const RankLayouts& layouts, DerivedScenario& derived) {
  const RankGrid& grid = layouts.each.back().grid;
  const std::size_t axes = grid.sides.size();
  const auto never_changes = [&](std::size_t axis) {
    return std::ranges::all_of(layouts.each, [&](const RankLayout& one) {
      return one.grid.sides[axis] == grid.sides[axis];
    });
  };
  const auto keeps_side = [&](std::size_t axis) {
    return layouts.each.size() > 1 && axes == 2 && never_changes(axis);
  };
  bool is_guessed = false;
  std::string ends;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const int side = grid.sides[axis];
    DerivedScenario::Parameter& parameter = derived.parameters.emplace_back();
    parameter.name = fmt::format("n{}", axis_names[axis]);
    if (axes == 1) {
      parameter.value = "ranks";
    } else if (layouts.even_order) {
      parameter.value = fmt::format("dims(ranks, {}, {})", axes, layouts.even_order->at(axis));
      parameter.is_assumed = never_changes(axis);
      if (parameter.is_assumed)
        parameter.remark =
            fmt::format("the grid stays even, though this side may always be {}", side);
    } else if (keeps_side(axis) || keeps_side(1 - axis)) {
      const int kept = grid.sides[keeps_side(0) ? 0 : 1];
      parameter.value = fmt::format("{1}({0} if ranks % {0} == 0 else 1)", kept,
                                    keeps_side(axis) ? "" : "ranks / ");
    } else {
      parameter = {parameter.name,
                   fmt::format("{} if ranks == {} else dims(ranks, {}, {})", side, derived.ranks,
                               axes, axis),
                   "on other ranks the grid is as even as can be", true};
    }
    is_guessed |= parameter.is_assumed;
    ends += fmt::format("{}{} in {}", ends.empty() ? "" : ", ",
                        grid.periodic[axis] ? "periodic" : "open", axis_names[axis]);
  }
  if (is_guessed) derived.doubt *= 1.05;
  if (layouts.periodicity_is_assumed) {
    derived.parameters.push_back(
        {"periodic", std::ranges::count(grid.periodic, true) > 0 ? "1" : "0",
         "whether the grid's ends are joined, which an axis of two ranks does not show", true});
  }
  derived.findings.push_back(
      fmt::format("Ranks exchange messages with neighbours on a grid of {}{}.", sides_text(grid),
                  layouts.periodicity_is_assumed
                      ? "; a recording with three ranks along each axis would show more of it"
                      : ", " + ends));
}

/// Returns the share of the point-to-point traffic that fits no pattern.
double add_findings(const Outline& outline, DerivedScenario& derived) {
  Volume all;
  for (const auto& [relation, volume] : outline.traffic) all.add(volume);
  double stray = 0;
  for (const auto& [relation, volume] : outline.traffic) {
    constexpr std::array texts{"go to the grid's neighbours",
                               "go to partners that differ in one bit of the rank",
                               "go from each rank to every other",
                               "go to rank 0",
                               "come from rank 0",
                               "fit no pattern, and are sent to random partners",
                               "go from a rank to itself, and are left out"};
    const double messages = volume.messages / all.messages;
    const double bytes = volume.bytes / std::max(1.0, all.bytes);
    if (relation == Relation::stray) stray = std::max(messages, bytes);
    derived.findings.push_back(
        fmt::format("{:.3g}% of the point-to-point messages, with {:.3g}% of their bytes, {}.",
                    100 * messages, 100 * bytes, texts.at(static_cast<std::size_t>(relation))));
  }
  if (outline.has_odd_groups)
    derived.findings.emplace_back(
        "Some communicators' members are not evenly spaced; they are taken to be neighbours.");
  if (outline.has_uneven_blocks)
    derived.findings.emplace_back(
        "Some collectives' blocks differ in size; each is given their mean.");
  if (outline.has_locks)
    derived.findings.emplace_back(
        "Asking for a lock is kept as a short get, and waiting for one is left out.");
  if (outline.steps < 3)
    derived.findings.emplace_back(
        "No loop was found, so calls of a kind are made one after another.");
  return stray;
}

Result replayed(const Scenario& scenario, const std::string& platform, int ranks) {
  const int sharing = sharing_on(platform, ranks);
  const std::vector<Point> points =
      scenario.points({{"platform", Yaml::argument(platform, {"--platform"})},
                       {"nodes", Yaml::scalar(std::to_string(ranks / sharing))},
                       {"per_node", Yaml::scalar(std::to_string(sharing))}});
  return simulate(load_platforms(scenario, points).front(), scenario, points.front());
}

/// As a factor of 1 or more. Other messages or bytes count for the share that is not `computing`.
double gap_between(const JobReport& one, const JobReport& other, double computing) {
  const auto apart = [](std::int64_t a, std::int64_t b) {
    return static_cast<double>(std::max(a, b) + 1) / static_cast<double>(std::min(a, b) + 1);
  };
  const double traffic =
      std::max(apart(one.messages, other.messages), apart(one.bytes.count(), other.bytes.count()));
  const double share = 1 - computing / (one.time + Time(1)).in_seconds();
  return std::max(apart(one.time.count(), other.time.count()), 1 + share * (traffic - 1));
}

}  // namespace

Derivation derive_from_recordings(const std::vector<std::string>& paths,
                                  const std::string& platform) {
  std::map<int, std::pair<std::string, CheckedTrace>> traces;
  for (const std::string& path : paths) {
    CheckedTrace trace = load_trace(path, {});
    const int ranks = trace.trace->ranks();
    if (const auto [known, is_new] = traces.try_emplace(ranks, path, std::move(trace)); !is_new) {
      throw InputError(
          {path}, fmt::format("{} is of {} ranks too; give one recording for each number of ranks",
                              known->second.first, ranks));
    }
  }
  const auto& [largest_path, largest] = traces.rbegin()->second;
  if (traces.rbegin()->first == 1)
    throw InputError({largest_path}, "one rank shows no communication; record the program on more");

  std::vector<TrafficGraph> graphs;
  std::vector<std::string> names;
  for (const auto& [ranks, entry] : traces) {
    graphs.push_back(traffic_of(*entry.second.trace));
    names.push_back(fmt::format("{} ({} ranks)", entry.first, ranks));
  }
  const RankLayouts layouts = find_layouts(graphs);
  std::vector<Outline> outlines;
  outlines.reserve(traces.size());
  for (const auto& [ranks, entry] : traces)
    outlines.push_back(outline_of(*entry.second.trace, layouts.each[outlines.size()]));
  const Outline& base = outlines.back();

  Derivation derivation{
      {.description = "Derived from " + join(views_of(names), ", "), .ranks = base.ranks}};
  DerivedScenario& derived = derivation.scenario;
  const bool has_grid = std::ranges::any_of(base.activities, &Activity::is_exchange);
  if (has_grid) add_grid(layouts, derived);
  const double doubt = 1 + add_findings(base, derived) / 2;
  if (const std::string notice = left_out_notice(largest.summary); !notice.empty())
    derived.findings.push_back("Of the recording itself, " + notice + ".");
  write_program(base, scale_outlines(outlines, derived), layouts.periodicity_is_assumed, derived);

  const Scenario scenario(Yaml::parse(derived.text(platform), "the derived scenario"), "derived");
  double widest_gap = 1;
  for (const auto& [ranks, entry] : traces) {
    const Outline& outline = outlines[derivation.gaps.size()];
    const ReplayGap& gap = derivation.gaps.emplace_back(
        ReplayGap{entry.first, replayed(Scenario::load(entry.first, {}), platform, ranks),
                  replayed(scenario, platform, ranks)});
    const double busiest = (outline.set_up_work + outline.loop_work) * (1 + outline.imbalance);
    widest_gap =
        std::max(widest_gap, gap_between(gap.recorded.report, gap.derived.report, busiest));
  }
  derived.add_doubt(doubt * widest_gap);
  return derivation;
}

}  // namespace weft
