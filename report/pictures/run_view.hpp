#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/excerpt.hpp"
#include "analysis/explain/breakdown.hpp"
#include "report/document.hpp"

namespace weft {

/// One run, and what it takes to draw it.
struct RunView {
  std::string label;  // "size=512"; empty for a lone run
  Rerun rerun;
  Result result;
  /// Absent for a run that hung.
  std::optional<Breakdown> breakdown;
  std::optional<Excerpt> excerpt;
  /// What its critical path stands for in a chart, such as one message's time, if that is known.
  std::optional<Time> basis;
};

/// The indices of those results that a report has the room and the time to run again: evenly
/// spread, and with the first that hung.
std::vector<std::size_t> choose_views(const std::vector<Result>& results);

/// Which ranks and which stretch a sequence chart shows.
std::string excerpt_caption(const Excerpt& excerpt, const Result& result);

/// Works out the excerpt and the breakdown, if they are missing.
void complete(RunView& view);

/// A section in which a slider, named `name`, moves through complete views. Each has its
/// sequence chart, the split of its time, its hang and its links.
void add_views(Document& page, const std::string& name, const std::vector<RunView>& views,
               std::size_t first = 0);

/// Side by side, each strip under the chart before it.
void add_charts(Document& page, const std::vector<Chart>& charts);
/// For --plot: the charts, and in the terminal one message of the last view too. Failing any chart,
/// the sequence chart of each view, and who waits for whom if it hangs.
void add_plot(Document& plot, const std::vector<Chart>& charts, const std::vector<RunView>& views);

/// Every value in force, and where it comes from, in a fold.
void add_platform(Document& page, const Platform& platform);
/// A section with the parameters, the platform and the scenario of one run.
void add_inputs(Document& page, const RunView& view);

}  // namespace weft
