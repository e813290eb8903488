#include "report/pictures/run_view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "models/network/topology.hpp"
#include "report/check/hang.hpp"
#include "report/explain/terms.hpp"
#include "report/files/listing.hpp"
#include "report/pictures/link_map.hpp"
#include "report/pictures/part_colours.hpp"
#include "report/pictures/sequence_chart.hpp"
#include "report/pictures/wait_graph.hpp"
#include "report/render/chart_layout.hpp"
#include "report/run/result.hpp"
#include "scenarios/definition.hpp"

namespace weft {
namespace {

constexpr std::size_t most_views = 24;
/// Each view repeats its run up to four times, so a long sweep gets fewer.
constexpr double most_portrayed_events = 30'000'000;

Drawing path_bar(const CriticalPath& path, bool on_gpus) {
  constexpr double width = 992;
  Drawing drawing(width, 0);
  Legend legend(width);
  double x = 0;
  for (const PathPart part : path.ranked()) {
    const double share = path.share(part);
    const char* colour = palette(colour_of(part));
    drawing.box({x, 2}, {width * share, 18}, colour, {"#fff"},
                fmt::format("{}: {}", meaning_of(part, on_gpus), to_text(path[part])));
    x += width * share;
    if (share >= 0.005)
      legend.add(fmt::format("{} {:.0f}%", name_of(part), 100 * share), Legend::Symbol::box,
                 {colour});
  }
  drawing.place(legend.drawing(), {0, 24});
  drawing.set_height(26 + legend.drawing().height());
  return drawing;
}

void add_breakdown(Document& page, const Breakdown& breakdown) {
  constexpr std::size_t most_uses = 8;
  const CriticalPath& path = breakdown.path();
  if (path.total() == Time()) return;
  page.heading(fmt::format("The critical path{}: {}", breakdown.timed ? " of the timed part" : "",
                           to_text(path.total())));
  page.drawing(path_bar(path, breakdown.on_gpus()));
  std::vector<std::string> facts = {
      fmt::format("Limited by {}.", limit_text(breakdown.bottleneck))};
  for (const AlgorithmUse& use : breakdown.algorithms) {
    facts.push_back(
        fmt::format("{}{} by {}", use.collective,
                    use.largest > Bytes() ? " of " + size_range(use.smallest, use.largest) : "",
                    use.algorithm));
  }
  for (const ProtocolUse& use : breakdown.protocols) {
    facts.push_back(fmt::format("{} of {} {} ({})", count_of(use.messages, "message"),
                                size_range(use.smallest, use.largest),
                                use.on_node ? "within a node" : "over the network", use.protocol));
  }
  facts.resize(std::min(facts.size(), most_uses + 1));
  page.text(facts.front());
  if (facts.size() > 1)
    page.note("In the whole run: " + join(views_of({facts.begin() + 1, facts.end()}), "; ") + ".");
}

void add_links(Document& page, const RunView& view) {
  const std::vector<LinkLoad>& links = view.excerpt->links;
  const Time duration = view.result.report.time;
  if (links.empty() || duration == Time() || view.result.report.hung) return;
  const LinkLoad& busiest = links.front();
  const std::string sentence =
      fmt::format("The busiest link, {} -> {}, was busy for {:.0f}% of the whole run.",
                  busiest.from, busiest.to, 100 * std::min(1.0, ratio(busiest.busy, duration)));
  // Two nodes and a switch need no map.
  if (links.size() <= 4 && view.result.shape.nodes <= 2) {
    page.note(sentence);
    return;
  }
  const Platform platform = view.rerun.platform_in_force(view.result.shape.ranks);
  page.heading("Load on the links");
  page.drawing(
      link_map(platform.params().fabric.topology->wiring(), links, duration),
      sentence + " A cable has the colour of its busier direction; idle ones are left out.");
}

Document frame_of(const RunView& view, bool with_figure) {
  const Result& result = view.result;
  Document page;
  page.title = view.label;
  if (with_figure) {
    page.heading(result.report.hung ? "It hangs"
                 : result.metrics.empty()
                     ? "time: " + to_text(result.report.time)
                     : fmt::format("{}: {} {}", result.metrics.front().name,
                                   value_text(result.metrics.front().value, {}),
                                   result.metrics.front().unit));
  }
  const Excerpt& excerpt = *view.excerpt;
  page.drawing(sequence_chart(excerpt), excerpt_caption(excerpt, result));
  if (result.report.hung) {
    page.heading("Who waits for whom");
    page.drawing(wait_graph(result.report.hang));
    page.preformatted(describe_hang(result));
  } else if (!result.report.unmatched.empty()) {
    page.preformatted(describe_unmatched(result.report.unmatched));
  }
  if (view.breakdown) add_breakdown(page, *view.breakdown);
  add_links(page, view);
  return page;
}

/// The longest of the excerpts, unless on that scale the shortest could not be read.
Time shared_axis(const std::vector<RunView>& views) {
  Time shortest = Time::never();
  Time longest;
  for (const RunView& view : views) {
    const Time length = view.excerpt->end - view.excerpt->begin;
    shortest = std::min(shortest, length);
    longest = std::max(longest, length);
  }
  return longest / 4 < shortest ? longest : Time();
}

std::string sequence_title(const RunView& view) {
  const std::vector<Metric>& metrics = view.result.metrics;
  if (view.label.empty() || metrics.empty()) return view.label;
  return fmt::format("{}, {}: {}", view.label, spaced(metrics.front().name),
                     metric_text(metrics.front()));
}

}  // namespace

std::string excerpt_caption(const Excerpt& excerpt, const Result& result) {
  std::string text = result.report.hung
                         ? "The last calls before the hang"
                         : fmt::format("{} of {}the run", excerpt.shortened ? "The start" : "All",
                                       excerpt.timed ? "the timed part of " : "");
  if (excerpt.only_ranks) {
    text += fmt::format(", for {} of the {} ranks and the messages between them",
                        *excerpt.only_ranks, result.shape.ranks);
  }
  text += ".";
  if (excerpt.omits_late) text += " Packets that arrive later have no arrows.";
  if (excerpt.omits_messages)
    text += fmt::format(" Only the first {} messages are drawn.", excerpt.messages);
  if (excerpt.only_threads)
    text += fmt::format(" Each rank's first {} threads are shown.", *excerpt.only_threads);
  if (excerpt.begin > Time())
    text += fmt::format(" The axis starts {} into the run.", to_text(excerpt.begin));
  return text + " A box is a call; where its lower edge has no colour, the core only waits.";
}

std::vector<std::size_t> choose_views(const std::vector<Result>& results) {
  const auto too_long = [&](const std::vector<std::size_t>& indices) {
    double events = 0;
    for (const std::size_t index : indices) {
      const JobReport& report = results[index].report;
      events += static_cast<double>(report.events) + report.skipped.events;
    }
    return events > most_portrayed_events;
  };
  std::vector<std::size_t> chosen = spread_over(results.size(), most_views);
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

void add_views(Document& page, const std::string& name, const std::vector<RunView>& views,
               std::size_t first) {
  std::vector<Document> frames;
  frames.reserve(views.size());
  for (const RunView& view : views) frames.push_back(frame_of(view, views.size() > 1));
  page.section(views.size() > 1 ? "Inside each run" : "Inside the run");
  page.slider(name, std::move(frames), first);
}

void add_charts(Document& page, const std::vector<Chart>& charts) {
  std::vector<Document> parts;
  for (const Chart& chart : charts) {
    if (!chart.strip) parts.emplace_back();
    parts.back().chart(chart);
  }
  page.columns(std::move(parts));
}

void add_plot(Document& plot, const std::vector<Chart>& charts, const std::vector<RunView>& views) {
  for (const Chart& chart : charts) plot.chart(chart, In::plot);
  const Time axis = shared_axis(views);
  for (const RunView& view : views) {
    if (!charts.empty() && &view != &views.back()) continue;
    const std::string ladder = message_ladder(*view.excerpt);
    plot.heading(view.label.empty() ? "" : "With " + view.label + ":", In::terminal_plot);
    plot.lines(ladder.empty() ? "There is no message to draw." : ladder, In::terminal_plot);
    if (!charts.empty()) continue;
    plot.drawing(sequence_chart(*view.excerpt, axis), sequence_title(view), In::svg);
    if (view.result.report.hung) plot.drawing(wait_graph(view.result.report.hang), "", In::svg);
  }
}

void add_platform(Document& page, const Platform& platform) {
  constexpr double widest = 320;
  Table rows({"key", "value", "from", "origin"});
  for (const auto& [key, value, origin] : platform.values()) {
    const std::string native = platform.native_name(key);
    rows.add({native.empty() ? key : fmt::format("{} ({})", key, native),
              Drawing::fit(value.dump_line(), 12, widest), origin.from, name_of(origin.kind)});
  }
  page.fold(fmt::format("The platform {} {}: every value in force", platform.name(),
                        counts_text(platform)),
            Document().table(std::move(rows)));
}

void add_inputs(Document& page, const RunView& view) {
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
  constexpr double most_characters = 40'000;
  page.fold("The scenario " + rerun.scenario.name(),
            Document().preformatted(Drawing::fit(source_of(rerun.scenario.definition().document), 1,
                                                 most_characters * Drawing::text_width("x", 1))));
}

}  // namespace weft
