#include "report/run_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/hang_report.hpp"
#include "input/documents.hpp"
#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "report/chart_layout.hpp"
#include "report/link_map.hpp"
#include "report/part_colours.hpp"
#include "report/sequence_chart.hpp"
#include "report/wait_graph.hpp"
#include "scenarios/definition.hpp"

namespace weft {
namespace {

constexpr std::size_t most_views = 24;
/// Each view repeats its run up to four times, so a long sweep gets fewer.
constexpr std::uint64_t most_portrayed_events = 30'000'000;
/// With Chart.js, the curves and the tables, a page then stays under 5 MB.
constexpr std::size_t most_frame_bytes = 3'500'000;

/// `wanted` of the indices below `count`, with the first and the last.
std::vector<std::size_t> spread_over(std::size_t count, std::size_t wanted) {
  std::vector<std::size_t> indices = {0};
  for (std::size_t i = 1; i < wanted; ++i) indices.push_back(i * (count - 1) / (wanted - 1));
  return indices;
}

Drawing path_bar(const CriticalPath& path) {
  constexpr double width = 992;
  Drawing drawing(width, 0);
  Legend legend(width);
  double x = 0;
  for (const PathPart part : path.ranked()) {
    const double share = path.share(part);
    const char* colour = palette(colour_of(part));
    drawing.box({x, 2}, {width * share, 18}, colour, {"#fff"},
                fmt::format("{}: {}", meaning_of(part), to_text(path[part])));
    x += width * share;
    if (share >= 0.005)
      legend.add(fmt::format("{} {:.0f}%", name_of(part), 100 * share), Legend::Symbol::box,
                 {colour});
  }
  drawing.place(legend.drawing(), {0, 24});
  drawing.set_height(26 + legend.drawing().height());
  return drawing;
}

std::string range_text(Bytes smallest, Bytes largest) {
  return smallest == largest ? to_text(smallest) : to_text(smallest) + " to " + to_text(largest);
}

void add_breakdown(Page& page, const Breakdown& breakdown) {
  constexpr std::size_t most_uses = 8;
  const CriticalPath& path = breakdown.path();
  if (path.total() == Time()) return;
  page.heading(fmt::format("The critical path{}: {}", breakdown.timed ? " of the timed part" : "",
                           to_text(path.total())));
  page.drawing(path_bar(path), "");
  std::vector<std::string> facts = {fmt::format("Limited by {}.", breakdown.bottleneck.detail)};
  for (const AlgorithmUse& use : breakdown.algorithms) {
    facts.push_back(
        fmt::format("{}{} by {}", use.collective,
                    use.largest > Bytes() ? " of " + range_text(use.smallest, use.largest) : "",
                    use.algorithm));
  }
  for (const ProtocolUse& use : breakdown.protocols) {
    facts.push_back(fmt::format("{} message{} of {} {} ({})", use.messages,
                                use.messages == 1 ? "" : "s", range_text(use.smallest, use.largest),
                                use.on_node ? "within a node" : "over the network", use.protocol));
  }
  facts.resize(std::min(facts.size(), most_uses + 1));
  page.text(facts.front());
  if (facts.size() > 1)
    page.note("In the whole run: " + join(views_of({facts.begin() + 1, facts.end()}), "; ") + ".");
}

void add_links(Page& page, const RunView& view) {
  const std::vector<LinkLoad>& links = view.excerpt->links;
  const Time duration = view.result.report.time;
  if (links.empty() || duration == Time() || view.result.report.hung) return;
  const LinkLoad& busiest = links.front();
  const std::string sentence =
      fmt::format("The busiest link, {} -> {}, was busy for {:.0f}% of the whole run.",
                  busiest.from, busiest.to, 100 * std::min(1.0, ratio(busiest.busy, duration)));
  // Two nodes and a switch need no map.
  if (links.size() <= 4 && view.result.shape.nodes <= 2) return page.note(sentence);
  const Platform platform = view.rerun.platform_in_force(view.result.shape.ranks);
  page.heading("Load on the links");
  page.drawing(
      link_map(platform.params().fabric.topology->wiring(), links, duration),
      sentence + " A cable has the colour of its busier direction; idle ones are left out.");
}

Page frame_of(const RunView& view, bool with_figure) {
  const Result& result = view.result;
  Page page;
  if (with_figure) {
    page.heading(result.report.hung ? "It hangs"
                 : result.metrics.empty()
                     ? "time: " + to_text(result.report.time)
                     : fmt::format("{}: {} {}", result.metrics.front().name,
                                   value_text(result.metrics.front().value, {}),
                                   result.metrics.front().unit));
  }
  const Excerpt& excerpt = *view.excerpt;
  page.drawing(sequence_chart(excerpt),
               excerpt.caption +
                   " A box is a call; where its lower edge has no colour, the core only waits.");
  if (result.report.hung) {
    page.heading("Who waits for whom");
    page.drawing(wait_graph(result.report.hang), "");
    page.preformatted(describe_hang(result));
  } else if (!result.report.unmatched.empty()) {
    page.preformatted(describe_unmatched(result.report.unmatched));
  }
  if (view.breakdown) add_breakdown(page, *view.breakdown);
  add_links(page, view);
  return page;
}

/// A built-in keeps its comments.
std::string source_of(const Yaml& document) {
  constexpr double most_characters = 40'000;
  for (const Builtin& builtin : builtins()) {
    if (builtin_file(builtin) == document.where().file) return std::string(builtin.text);
  }
  return Drawing::fit(document.dump(), 1, most_characters * Drawing::text_width("x", 1));
}

}  // namespace

std::vector<std::size_t> choose_views(const std::vector<Result>& results) {
  const auto too_long = [&](const std::vector<std::size_t>& indices) {
    std::uint64_t events = 0;
    for (const std::size_t index : indices) events += results[index].report.events;
    return events > most_portrayed_events;
  };
  std::vector<std::size_t> chosen =
      spread_over(results.size(), std::min(results.size(), most_views));
  while (chosen.size() > 1 && too_long(chosen))
    chosen = spread_over(results.size(), chosen.size() - 1);
  const auto hung = std::ranges::find_if(results, &JobReport::hung, &Result::report);
  if (hung == results.end()) return chosen;
  const auto index = static_cast<std::size_t>(hung - results.begin());
  const auto place = std::ranges::lower_bound(chosen, index);
  if (place == chosen.end() || *place != index) chosen.insert(place, index);
  return chosen;
}

void complete(RunView& view) {
  const Rerun& rerun = view.rerun;
  if (!view.excerpt) view.excerpt = take_excerpt(rerun, view.result);
  if (view.breakdown || view.result.report.hung) return;
  view.breakdown = break_down(rerun.platform, rerun.scenario, rerun.point, rerun.options);
}

void add_views(Page& page, const std::string& name, const std::vector<RunView>& views,
               std::size_t first) {
  std::vector<Page::Frame> frames;
  std::size_t largest = 1;
  for (const RunView& view : views) {
    frames.push_back({view.label, frame_of(view, views.size() > 1)});
    largest = std::max(largest, frames.back().content.size());
  }
  if (const std::size_t room = most_frame_bytes / largest + 1; frames.size() > room) {
    std::vector<std::size_t> kept = spread_over(frames.size(), room);
    const auto nearest = std::min(std::ranges::lower_bound(kept, first), kept.end() - 1);
    *nearest = std::exchange(first, static_cast<std::size_t>(nearest - kept.begin()));
    std::vector<Page::Frame> fewer;
    fewer.reserve(kept.size());
    for (const std::size_t index : kept) fewer.push_back(std::move(frames[index]));
    frames = std::move(fewer);
  }
  page.section(frames.size() > 1 ? "Inside each run" : "Inside the run");
  if (frames.size() == 1 && !frames.front().label.empty())
    page.text(fmt::format("With {}.", frames.front().label));
  page.slider(name, frames, first);
}

void add_platform(Page& page, const Platform& platform) {
  constexpr double widest = 320;
  Page::Rows rows = {{"key", "value", "from", "origin"}};
  for (const auto& [key, value, origin] : platform.values()) {
    const std::string native = platform.native_name(key);
    rows.push_back({native.empty() ? key : fmt::format("{} ({})", key, native),
                    Drawing::fit(value.dump_line(), 12, widest), origin.from,
                    std::string(name_of(origin.kind))});
  }
  Page values;
  values.table(rows);
  const Wiring& wiring = platform.params().fabric.topology->wiring();
  page.fold(
      fmt::format("The platform {} (nodes: {}, switches: {}, cables: {}): every value in force",
                  platform.name(), wiring.nodes(), wiring.switches(), wiring.cables()),
      values);
}

void add_inputs(Page& page, const RunView& view) {
  const Result& result = view.result;
  const Rerun& rerun = view.rerun;
  page.section("Inputs");
  std::vector<std::string> values = {fmt::format("`nodes={}`", result.shape.nodes),
                                     fmt::format("`per_node={}`", result.shape.per_node),
                                     fmt::format("`ranks={}`", result.shape.ranks)};
  const auto add = [&](const std::string& name, const std::string& value) {
    const auto names_it = [&](const std::string& one) { return one.starts_with("`" + name + "="); };
    if (std::ranges::none_of(values, names_it))
      values.push_back(fmt::format("`{}={}`", name, Drawing::fit(value, 12, 500)));
  };
  for (const ParameterValue& parameter : result.params) add(parameter.name, parameter.text);
  for (auto set = rerun.point.overrides.rbegin(); set != rerun.point.overrides.rend(); ++set)
    add(set->key, set->value.dump_line());
  page.text(fmt::format("{}{}, with the seed {}.", view.label.empty() ? "" : "The first run had ",
                        join(views_of(values), ", "), rerun.options.seed));
  add_platform(page, rerun.platform_in_force(result.shape.ranks));
  Page source;
  source.preformatted(source_of(rerun.scenario.definition().document));
  page.fold("The scenario " + rerun.scenario.name(), source);
}

}  // namespace weft
