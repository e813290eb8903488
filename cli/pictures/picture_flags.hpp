#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "report/run_view.hpp"

namespace weft {

/// `options`, then --report, --plot and --force.
std::vector<Option> with_picture_flags(std::vector<Option> options);
/// The same, then --timeline.
std::vector<Option> with_timeline_flags(std::vector<Option> options);

/// What those flags ask for. Made before the work starts, so that a mistake in them wastes none.
class Pictures {
 public:
  /// `runs` is how many a timeline would hold.
  explicit Pictures(const Arguments& arguments, std::size_t runs = 1);

  [[nodiscard]] bool wanted() const { return report() || plot() || timeline(); }
  [[nodiscard]] bool report() const { return !report_.empty(); }
  [[nodiscard]] bool plot() const { return !plot_.empty(); }
  [[nodiscard]] bool timeline() const { return !timeline_.empty(); }

  /// Runs each again, in parallel under a progress bar, for what it lacks.
  void complete(std::vector<RunView>& views) const;

  // Each of these does nothing unless its flag was given.
  void write_report(const Page& page, const std::string& title, const std::string& subtitle) const;
  void write_plot(const std::vector<Chart>& charts) const;
  /// The sequence chart of each, and who waits for whom if it hangs. They are complete.
  void write_sequences(const std::vector<RunView>& views) const;
  /// The charts, and in the terminal one message of the last view too; failing any chart, the
  /// sequences.
  void write_plot(const std::vector<Chart>& charts, const std::vector<RunView>& views) const;
  void write_timeline(const std::vector<RunView>& views) const;

 private:
  [[nodiscard]] bool in_terminal() const { return plot_ == "terminal"; }

  std::string report_;
  std::string plot_;
  std::string timeline_;
  int jobs_;
};

}  // namespace weft
