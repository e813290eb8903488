#include "cli/pictures/picture_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/explanation_tables.hpp"
#include "cli/flags.hpp"
#include "cli/pictures/terminal_chart.hpp"
#include "cli/progress.hpp"
#include "cli/result_text.hpp"
#include "input/files.hpp"
#include "input/text.hpp"
#include "models/cluster_params.hpp"
#include "report/plot_svg.hpp"
#include "report/sequence_chart.hpp"
#include "report/timeline.hpp"
#include "report/wait_graph.hpp"

namespace weft {
namespace {

constexpr std::size_t most_timeline_runs = 100;
/// Calls, stretches of work and packets, over all runs: a file of some 50 MB.
constexpr std::size_t most_timeline_entries = 400'000;

/// The file that `flag` names, or "". Another extension than its own is most often a slip that
/// would overwrite something else, or a wish for a format that is not written.
std::string output_path(const Arguments& arguments, const std::string& flag,
                        const std::vector<std::string_view>& extensions) {
  const Yaml given = arguments.value(flag);
  if (!given) return "";
  const std::filesystem::path path = given.text();
  const std::string extension = lowercase(path.extension().string());
  const bool fits =
      extension.empty() || std::ranges::find(extensions, extension) != extensions.end();
  if (path.empty() || !fits) {
    given.refuse(fmt::format("name a {} file{}", extensions.front(),
                             flag == "--plot" ? ", or say 'terminal'" : ""));
  }
  if (path != "terminal") require_place_for(path);
  return path;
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

std::vector<Option> with_picture_flags(std::vector<Option> options) {
  options.push_back({"--report", "FILE.html", "Write a page with charts, which stands alone"});
  options.push_back(
      {"--plot", "FILE.svg|terminal", "Draw the curves, or the messages of a single run"});
  options.push_back(flags::force());
  return options;
}

std::vector<Option> with_timeline_flags(std::vector<Option> options) {
  options = with_picture_flags(std::move(options));
  options.push_back({"--timeline", "FILE.json", "Write every call and message, for Perfetto"});
  return options;
}

Pictures::Pictures(const Arguments& arguments, std::size_t runs)
    : report_(output_path(arguments, "--report", {".html", ".htm"})),
      plot_(output_path(arguments, "--plot", {".svg"})),
      timeline_(output_path(arguments, "--timeline", {".json"})),
      jobs_(jobs_of(arguments)) {
  if (in_terminal() && format_of(arguments) != Format::table) {
    throw InputError({"--plot"},
                     "a plot in the terminal would spoil the CSV or JSON; name a .svg file");
  }
  if (!timeline() || runs <= most_timeline_runs) return;
  throw InputError({"--timeline"},
                   fmt::format("{} runs pass the limit of {} in a timeline; pick some with --set",
                               runs, most_timeline_runs));
}

void Pictures::complete(std::vector<RunView>& views) const {
  std::vector<Point> points;
  points.reserve(views.size());
  for (const RunView& view : views) points.push_back(view.rerun.point);
  ProgressBar bar("drawing");
  for_each_point(
      points, jobs_, [&](double done) { bar.show(done); },
      [&](std::size_t i, const ProgressReport& /*progress*/) { weft::complete(views[i]); });
}

void Pictures::write_report(const Page& page, const std::string& title,
                            const std::string& subtitle) const {
  if (report()) write_text(report_, page.html(title, subtitle));
}

void Pictures::write_plot(const std::vector<Chart>& charts) const {
  if (!plot()) return;
  if (charts.empty()) return notice("there is no curve to plot");
  if (!in_terminal()) return write_text(plot_, plot_charts(charts).svg());
  for (const Chart& chart : charts) {
    if (!chart.strip) print("\n" + terminal_chart(chart));
  }
}

void Pictures::write_sequences(const std::vector<RunView>& views) const {
  if (!plot()) return;
  std::vector<std::pair<std::string, Drawing>> drawings;
  const Time axis = shared_axis(views);
  for (const RunView& view : views) {
    if (in_terminal()) {
      const std::string ladder = message_ladder(*view.excerpt);
      print(fmt::format("\n{}{}", view.label.empty() ? "" : "With " + view.label + ":\n",
                        ladder.empty() ? "There is no message to draw.\n" : ladder));
      continue;
    }
    drawings.emplace_back(sequence_title(view), sequence_chart(*view.excerpt, axis));
    const JobReport& report = view.result.report;
    if (report.hung) drawings.emplace_back("", wait_graph(report.hang));
  }
  if (!in_terminal()) write_text(plot_, titled_column(drawings).svg());
}

void Pictures::write_plot(const std::vector<Chart>& charts,
                          const std::vector<RunView>& views) const {
  if (charts.empty()) return write_sequences(views);
  write_plot(charts);
  if (in_terminal()) write_sequences({views.back()});
}

void Pictures::write_timeline(const std::vector<RunView>& views) const {
  if (!timeline()) return;
  Timeline timeline;
  for (const RunView& view : views) {
    const Result& result = view.result;
    const History history =
        record_history(view.rerun, {.entries = most_timeline_entries / views.size()});
    const Platform platform = view.rerun.platform_in_force(result.shape.ranks);
    const HostParams& host = platform.params().host;
    timeline.add(history, result, {result.shape, host.sockets, host.cores_per_socket}, view.label);
    if (!history.cut_short) continue;
    notice(views.size() > 1
               ? "the timeline is full, so it holds only the start of the longer runs; pick one "
                 "with --set to see more"
               : fmt::format("the timeline is full, so it holds only the first {} of {}",
                             to_text(history.end), to_text(result.report.time)));
  }
  write_text(timeline_, timeline.json());
}

}  // namespace weft
