#include "cli/presenter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/flags.hpp"
#include "cli/progress.hpp"
#include "input/files.hpp"
#include "input/text.hpp"
#include "report/pictures/run_view.hpp"
#include "report/pictures/timeline.hpp"

namespace weft {
namespace {

constexpr std::size_t most_timeline_runs = 100;

Format format_of(const Arguments& arguments) {
  const Yaml format = arguments.value("--format");
  return format ? static_cast<Format>(format.choice({"table", "csv", "json"})) : Format::table;
}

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

/// Runs each again, in parallel under a progress bar, for what it lacks.
void complete_views(RunViews& views, int jobs) {
  std::vector<Point> points;
  points.reserve(views.size());
  for (const RunView& view : views) points.push_back(view.rerun.point);
  ProgressBar bar("drawing");
  for_each_point(
      points, {.jobs = jobs, .progress = bar.report()},
      [&](std::size_t i) {
        const Rerun& rerun = views[i].rerun;
        return forecast(rerun.platform, rerun.scenario, rerun.point, rerun.options.seed);
      },
      [&](std::size_t i, const JobOptions& own) {
        views[i].rerun.options.progress = own.progress;
        complete(views[i]);
        views[i].rerun.options.progress = {};
      });
}

/// Runs each again under a progress bar.
std::string timeline_with_progress(RunViews views) {
  ProgressBar bar("recording the timeline");
  const auto count = static_cast<double>(views.size());
  for (std::size_t i = 0; i < views.size(); ++i) {
    views[i].rerun.options.progress = [&bar, count, i](double done) {
      bar.show((static_cast<double>(i) + done) / count);
    };
  }
  return timeline_of(views, notice);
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

Presenter::Presenter(const Arguments& arguments, std::size_t runs)
    : format_(format_of(arguments)),
      report_(output_path(arguments, "--report", {".html", ".htm"})),
      plot_(output_path(arguments, "--plot", {".svg"})),
      timeline_(output_path(arguments, "--timeline", {".json"})),
      jobs_(jobs_of(arguments)) {
  if (plot_ == "terminal" && format_ != Format::table) {
    throw InputError({"--plot"},
                     "a plot in the terminal would spoil the CSV or JSON; name a .svg file");
  }
  if (timeline_.empty() || runs <= most_timeline_runs) return;
  throw InputError({"--timeline"},
                   fmt::format("{} runs pass the limit of {} in a timeline; pick some with --set",
                               runs, most_timeline_runs));
}

Presenter Presenter::with_any_report(const Arguments& arguments) {
  return {format_of(arguments), arguments.text("--report")};
}

void Presenter::present(const Document& document) const {
  std::ranges::for_each(document.notices, notice);
  try {
    print(document.render(format_));
  } catch (const IoError&) {
    write_pictures(document);  // a reader such as `head` has had enough, but the files are wanted
    throw;
  }
  write_pictures(document);
}

void Presenter::write_pictures(const Document& document) const {
  if (report_.empty() && plot_.empty() && timeline_.empty()) return;
  RunViews views = document.drawn_runs ? document.drawn_runs() : RunViews();
  if (!timeline_.empty()) {
    write_text(timeline_,
               timeline_with_progress(document.timeline_runs ? document.timeline_runs() : views));
  }
  if (report_.empty() && plot_.empty()) return;
  if (!views.empty()) complete_views(views, jobs_);
  if (!report_.empty()) write_text(report_, document.render(Format::page, views));
  if (plot_.empty()) return;
  const bool in_terminal = plot_ == "terminal";
  const std::string plot =
      document.render(in_terminal ? Format::terminal_plot : Format::svg, views);
  if (plot.empty()) return notice("there is no curve to plot");
  in_terminal ? print("\n" + plot) : write_text(plot_, plot);
}

}  // namespace weft
