// mpiP's report is sections that start with "@---", each a table under a row of column names.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/profile/profilers.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

class MpipReader {
 public:
  explicit MpipReader(Profile& profile) : profile_(profile) {}

  void read(const ReportLines& lines) {
    for (const ReportLine& line : lines) take(line);
    if (!total_) return;
    for (auto& [key, site] : sites_) {
      if (site.bytes && site.count > 0) site.size = *site.bytes / *site.count;
      profile_.calls.push_back(site);
    }
    count_ranks(lines.front());
    if (!has_ended_)
      profile_.notices.emplace_back("the report stops before its end, so calls may be missing");
    profile_.time = total_->first / profile_.ranks;
    profile_.mpi_time = total_->second / profile_.ranks;
    if (std::ssize(profile_.by_rank) == profile_.ranks && *profile_.time > *profile_.mpi_time) {
      const double most =
          std::ranges::max(profile_.by_rank, {}, &Profile::Rank::computing).computing;
      profile_.imbalance = std::max(0.0, most / (*profile_.time - *profile_.mpi_time) - 1);
    }
    if (assigned_ == profile_.ranks) profile_.nodes = static_cast<int>(hosts_.size());
  }

 private:
  void take(const ReportLine& line) {
    const std::string text = lowercase(line.text);
    const std::vector<std::string_view> words = split_words(line.text);
    if (text.starts_with("@---")) {
      section_ = text;
      columns_.clear();
      has_ended_ = has_ended_ || is_in("end of report");
    } else if (text.find("task assignment") != std::string::npos) {
      ++assigned_;
      hosts_.insert(words.back());
    } else if (text.starts_with("---") || text.starts_with("..") || has_ended_) {
      return;
    } else if (columns_.empty()) {
      for (const std::string_view word : words) columns_.push_back(lowercase(word));
    } else if (is_in("task time statistics")) {
      take_summary(line, words);
    } else if (is_in("mpi time")) {
      take_task(line, words);
    } else if (!is_in("collective") && (is_in("aggregate") || is_in("statistics")) && has("site")) {
      take_site(line, words);
    }
  }

  [[nodiscard]] bool is_in(const char* title) const {
    return section_.find(title) != std::string::npos;
  }
  [[nodiscard]] bool has(const char* column) const {
    return std::ranges::count(columns_, column) > 0;
  }

  /// The share has more digits than the time.
  static std::pair<double, double> times_of(const ReportLine& line,
                                            const std::vector<std::string_view>& words) {
    if (words.size() < 4)
      throw InputError(
          line.where,
          "expected a task, its time, its time in MPI and the share; the report may be cut short");
    const double time = line.figure(words[1]);
    return {time, time * line.figure(words[3]) / 100};
  }

  void take_task(const ReportLine& line, const std::vector<std::string_view>& words) {
    const auto [time, in_mpi] = times_of(line, words);
    if (words[0] == "*") {
      total_ = {time, in_mpi};
      return;
    }
    profile_.by_rank.push_back(
        {static_cast<int>(std::min(line.figure(words[0]), 1e9)), time - in_mpi, in_mpi});
    listed_time_ += time;
  }

  /// What the concise report has in place of a row for each task.
  void take_summary(const ReportLine& line, const std::vector<std::string_view>& words) {
    if (same_word(words[0], "mean") && words.size() > 1) mean_time_ = line.figure(words[1]);
    if (same_word(words[0], "aggregate")) total_ = times_of(line, words);
  }

  void take_site(const ReportLine& line, const std::vector<std::string_view>& words) {
    if (words.size() != columns_.size()) {
      throw InputError(
          line.where,
          fmt::format(
              "this row has {} columns, and its table {}; the report may be cut short or folded",
              words.size(), columns_.size()));
    }
    const auto word = [&](const char* column) {
      return words[static_cast<std::size_t>(std::ranges::find(columns_, column) -
                                            columns_.begin())];
    };
    if (has("rank") ? word("rank") != "*" : !is_in("aggregate")) return;
    Profile::Calls& site = sites_[{function_name(words[0]), line.figure(word("site"))}];
    site.name = function_name(words[0]);
    if (has("count")) site.count = line.figure(word("count"));
    if (is_in("milliseconds")) {
      if (has("time")) site.seconds = line.figure(word("time")) / 1e3;
      if (has("mean") && site.count && !site.seconds)
        site.seconds = *site.count * line.figure(word("mean")) / 1e3;
    } else if (has("sum") || has("total")) {
      site.bytes = line.figure(word(has("sum") ? "sum" : "total"));
    }
  }

  /// Where rows were cut out, the total of three digits leaves a few counts open. Most calls are
  /// made equally often by every rank.
  void count_ranks(const ReportLine& first) {
    const auto rows = static_cast<double>(profile_.by_rank.size());
    const double mean = rows > 0 ? listed_time_ / rows : mean_time_;
    const double about = mean > 0 ? total_->first / mean : std::max(rows, 1.0 * assigned_);
    const auto fits = [&](double count) { return count > 0 && std::abs(count / about - 1) < 0.02; };
    if (fits(rows) || fits(assigned_)) {
      profile_.ranks = fits(assigned_) ? assigned_ : static_cast<int>(rows);
      return;
    }
    const int nearest = first.rank_count(fmt::format("{:.0f}", about));
    const auto merit = [&](int count) {
      const auto divides = [&](const Profile::Calls& site) {
        return site.count && std::fmod(*site.count, count) == 0;
      };
      return std::pair(std::ranges::count_if(profile_.calls, divides), -std::abs(count - about));
    };
    profile_.ranks = nearest;
    for (int count = nearest - nearest / 50; count <= nearest + nearest / 50; ++count) {
      if (merit(count) > merit(profile_.ranks)) profile_.ranks = count;
    }
    profile_.notices.push_back(
        fmt::format("not every rank is listed; their number, {}, is worked out from the totals",
                    profile_.ranks));
  }

  Profile& profile_;
  std::string section_;
  std::vector<std::string> columns_;
  bool has_ended_ = false;
  int assigned_ = 0;
  std::set<std::string_view> hosts_;
  double listed_time_ = 0;
  double mean_time_ = 0;
  std::optional<std::pair<double, double>> total_;  // of the run, and in MPI
  std::map<std::pair<std::string, double>, Profile::Calls> sites_;
};

}  // namespace

void read_mpip(const ReportLines& lines, Profile& profile) {
  MpipReader(profile).read(lines);
}

}  // namespace weft
