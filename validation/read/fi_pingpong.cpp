#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/text.hpp"
#include "validation/read/suite.hpp"

namespace weft::reading {
namespace {

/// It has no warm-up, so connecting is timed with the first size. That is lost only among many
/// round trips, and shows where the next size is much quicker.
constexpr std::int64_t most_cold_iterations = 100;
constexpr double cold_slowdown = 1.5;

class FiPingpong final : public Follower {
 public:
  explicit FiPingpong(Log& log) : log_(log) {}

  bool take(std::string_view line, const Location& where) override {
    if (contains(line, "fi_pingpong")) {
      const auto is_program = [](std::string_view name) { return name == "fi_pingpong"; };
      command_ = CommandLine::in(line, is_program).value_or(command_);
      return false;
    }
    if (contains(line, "#sent") && contains(line, "usec/xfer")) {
      stop();
      const Words words = words_of(line.substr(line.starts_with("# ") ? 1 : 0));
      column_ = static_cast<std::size_t>(std::ranges::find(words, "usec/xfer") - words.begin());
      return true;
    }
    return column_ > 1 && take_row(words_of(line), where);
  }

  void stop() override {
    close_table();
    column_ = 0;
  }

 private:
  bool take_row(const Words& cells, const Location& where) {
    if (cells.size() <= column_) return false;
    auto size = size_in(cells[0]);
    const auto time = plain_number(cells[column_]);
    const auto rate = plain_number(cells[column_ - 1]);
    if (!time || !rate || *time <= 0 || !contains(cells[column_], ".") ||
        cells[0].find_first_of(digits) != 0) {
      return false;
    }
    // It prints 100,000 bytes as "97k".
    const double implied = *rate * *time;
    const double doubt = 0.006 * (*rate + *time);
    if (!size || std::abs(static_cast<double>(size->count()) - implied) > doubt) {
      if (is_numeric(cells[0])) return false;
      size = size_in(fmt::format("{:.0f}", implied));
    }
    if (!size) return false;
    if (table_ && *size <= table_->points.back().size) close_table();
    if (!table_) {
      const std::string provider = lowercase(command_.value("-p"));
      table_ = pair_table("fi_pingpong", "us", where, command_.is_loopback() || provider == "shm");
      table_->cold_start = size_in(cells[1]).value_or(0_B).count() <= most_cold_iterations;
      if (!provider.empty()) table_->facts["provider"] = provider;
      if (command_.has("-d")) table_->facts["device"] = command_.value("-d");
    }
    table_->points.push_back({*size, *time});
    return true;
  }

  void close_table() {
    if (!table_) return;
    const std::vector<MeasuredPoint>& points = table_->points;
    if (points.size() > 1 && points[0].value > cold_slowdown * points[1].value)
      table_->cold_start = true;
    if (table_->cold_start) {
      log_.notices.push_back(table_->where.text() +
                             ": fi_pingpong's first row includes the time to connect, so it is "
                             "neither fitted nor judged; run it with -I 100000");
    }
    log_.tables.push_back(*std::exchange(table_, {}));
  }

  Log& log_;
  CommandLine command_;
  std::size_t column_ = 0;  // of the times; 0 outside a table
  std::optional<MeasuredTable> table_;
};

}  // namespace

extern const Suite fi_pingpong_suite{.name = "fi_pingpong", .follow = follow<FiPingpong>};

}  // namespace weft::reading
