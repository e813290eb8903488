#include "cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/output.hpp"
#include "scenarios/supervisor.hpp"

namespace weft {
namespace {

// In seconds.
constexpr double first_draw = 0.4;
constexpr double redraw = 0.1;
constexpr double first_line = 2;
constexpr double least_between_lines = 8;
constexpr double most_between_lines = 300;
constexpr double long_enough_to_tell = 30;

}  // namespace

ProgressText::ProgressText(std::string label, bool for_terminal)
    : label_(std::move(label)),
      for_terminal_(for_terminal),
      next_(for_terminal ? first_draw : first_line) {}

std::optional<std::string> ProgressText::at(double now, double done) {
  done = done > 0 ? std::min(done, 1.0) : 0;
  if (done == 0 && has_moved_) {
    ++stage_;
    stage_start_ = now;
  }
  has_moved_ = done > 0;
  if (now < next_ || done == 0 || (done == 1 && !for_terminal_)) return std::nullopt;
  next_ =
      now + (for_terminal_ ? redraw : std::clamp(now / 2, least_between_lines, most_between_lines));

  // A bar must fit its line, and the end of a path says most.
  constexpr std::size_t longest = 30;
  const bool cut = for_terminal_ && label_.size() > longest;
  const std::string name = cut ? std::filesystem::path(label_).filename().string() : label_;
  const std::string label = fmt::format("{:.{}}{}", name, cut ? longest : name.size(),
                                        stage_ > 1 ? fmt::format(", stage {}", stage_) : "");
  // Setting a job up says nothing of its pace.
  const double elapsed = now - stage_start_;
  const std::string left = done < 0.01 && elapsed < long_enough_to_tell
                               ? ""
                               : fmt::format("{}{} left", for_terminal_ ? "  " : ", about ",
                                             rough_duration(elapsed * (1 - done) / done));
  const int percent = static_cast<int>(100 * done);
  if (!for_terminal_) return fmt::format("{}: {}% done{}", label, percent, left);
  constexpr std::size_t width = 24;
  const std::string bar(static_cast<std::size_t>(done * width), '#');
  return fmt::format("{} [{:<{}}] {:3}%{}", label, bar, width, percent, left);
}

ProgressBar::ProgressBar(std::string label)
    : on_terminal_(isatty(STDERR_FILENO) != 0),
      text_(std::move(label), on_terminal_),
      start_(Clock::now()) {}

ProgressBar::~ProgressBar() {
  show_status("");
}

void ProgressBar::show(double done) {
  const std::lock_guard lock(mutex_);
  const auto text = text_.at(std::chrono::duration<double>(Clock::now() - start_).count(), done);
  if (text) on_terminal_ ? show_status(*text) : log_status(*text);
}

}  // namespace weft
