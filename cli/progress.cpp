#include "cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/output.hpp"

namespace weft {
namespace {

constexpr std::chrono::milliseconds first_draw(400);
constexpr std::chrono::milliseconds redraw(100);

std::string time_left(double elapsed, double done) {
  if (done <= 0) return "";
  const double seconds = elapsed * (1 - done) / done;
  if (seconds < 100) return fmt::format("  {:.0f} s left", seconds + 0.5);
  if (seconds < 100 * 60) return fmt::format("  {:.0f} min left", seconds / 60);
  return fmt::format("  {:.1f} h left", seconds / 3600);
}

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      start_(Clock::now()),
      next_draw_(start_ + first_draw) {}

ProgressBar::~ProgressBar() {
  show_status("");
}

void ProgressBar::show(double done) {
  if (!on_terminal_) return;
  const std::lock_guard lock(mutex_);
  const auto now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + redraw;

  constexpr std::size_t width = 24;
  done = done > 0 ? std::min(done, 1.0) : 0;
  const std::string bar(static_cast<std::size_t>(done * width), '#');
  show_status(fmt::format("{:.30} [{:<{}}] {:3.0f}%{}", label_, bar, width, done * 100,
                          time_left(std::chrono::duration<double>(now - start_).count(), done)));
}

}  // namespace weft
