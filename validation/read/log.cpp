#include "validation/read/log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "input/line_numbers.hpp"
#include "input/text.hpp"
#include "validation/read/pasted.hpp"
#include "validation/read/remarks.hpp"
#include "validation/read/suite.hpp"

namespace weft::reading {
namespace {

/// After noise, a row past this many times the last size is noise too, unless it looks like the
/// rest.
constexpr std::int64_t widest_gap = 16;

/// The tool, if the line heads the columns of one that Weft does not read.
std::string_view other_tool_in(std::string_view line) {
  return contains(line, "iters") && contains(line, "usec/xfer") ? "libfabric's fabtests" : "";
}

bool names_columns(std::string_view line) {
  const Words words = split_words(line.substr(line.starts_with("# ") ? 1 : 0));
  if (words.size() < 2 || std::ranges::any_of(words, is_numeric)) return false;
  if (names_size(words[0]) || words[0] == "#repetitions" || words[1] == "#bytes") {
    return line.starts_with('#') || words[1] == "#bytes" || scale_in(line);
  }
  return line.starts_with("# Avg Latency") || line.starts_with("# Overall(");
}

std::size_t decimals(std::string_view cell) {
  return cell.size() - std::min(cell.size(), cell.rfind('.'));
}

class Scanner {
 public:
  Scanner(const std::string& file, const std::string& benchmark)
      : log_{.benchmark = benchmark}, where_{file, 0} {
    for (const Suite* suite : suites()) {
      if (suite->follow != nullptr) followers_.push_back(suite->follow(log_));
    }
  }

  Log scan(std::string_view text) && {
    for (const std::string_view line : untagged_lines(text)) {
      ++where_.line;
      if (line.empty() || take_progress(line) || offer_to_followers(line)) continue;
      for (const std::string_view part : unfolded(line, heading_.columns)) take_line(part);
    }
    for (const auto& follower : followers_) follower->stop();
    if (!text.ends_with('\n')) drop_row_cut_short();
    // A library's warnings go to standard error, which may be pasted last.
    if (!log_.blocks.empty() && !relaunched_ && !follows_tool()) give_facts();
    return std::move(log_);
  }

 private:
  void take_line(std::string_view line) {
    if (is_ellipsis(line)) {
      shortened_ = shortened_ || adjacent_;
      adjacent_ = false;
    } else if (!take_row(line)) {
      take_text(line);
    }
  }

  bool offer_to_followers(std::string_view line) {
    for (const auto& follower : followers_) {
      // Rows under a title are that suite's, whatever they look like.
      const bool is_spoken_for = heading_.suite != nullptr && line.find_first_of(digits) == 0;
      if (is_spoken_for || !follower->take(line, where_)) continue;
      turn_to(follower.get());
      log_.taken_lines.push_back(where_.line);
      heading_ = {};
      awaiting_rows_ = adjacent_ = shortened_ = false;
      introduction_ = {};
      relaunched_ = false;
      return true;
    }
    return false;
  }

  /// Null for the suites whose rows are found here.
  void turn_to(Follower* next) {
    if (following_ != nullptr && following_ != next) following_->stop();
    following_ = next;
  }

  void take_remark(std::string_view line) {
    const bool launches = is_launch(line);
    if (launches) facts_.clear();
    if (launches || (!relaunched_ && introduces_run(line)))
      introduction_ = log_.introductions[where_.line] = line;
    relaunched_ = relaunched_ || launches;
    note_facts(line, facts_);
  }

  /// To the last table. They hold for the next too if one run prints many.
  void give_facts() {
    Heading& heading = log_.blocks.back().heading;
    for (const auto& [key, values] : facts_) {
      for (const std::string_view value : split(values, ','))
        add_fact(heading.table.facts, key, trim(value));
    }
    if (heading.suite == nullptr || heading.suite->read_banner == nullptr) facts_.clear();
  }

  void take_text(std::string_view line) {
    adjacent_ = shortened_ = false;
    if (has_terms(line)) last_text_ = line;
    if (const std::string_view tool = other_tool_in(line); !tool.empty()) {
      log_.pass_over(where_,
                     fmt::format("this is the output of {}, which Weft does not read; to use "
                                 "it, save the sizes and one column of figures as CSV",
                                 tool));
      turn_to(nullptr);
      heading_ = {};
    }
    take_remark(line);
    if (take_launch(line)) return;
    for (const Suite* suite : suites()) {
      if (suite->recognises == nullptr) continue;
      if (auto title = suite->recognises(line)) return start(*suite, std::move(*title));
    }
    const Suite* suite = heading_.suite;
    if (names_columns(line)) {
      turn_to(nullptr);
      if (!awaiting_rows_) heading_ = {};
      heading_.columns = line;
      awaiting_rows_ = true;
    } else if (suite != nullptr && !suite->next_table.empty() &&
               line.starts_with(suite->next_table)) {
      awaiting_rows_ = true;
    } else if (suite != nullptr && suite->read_heading != nullptr && awaiting_rows_) {
      suite->read_heading(line, heading_);
    }
  }

  /// Reads the lines that describe a whole run: Intel MPI's list of ranks, and banners.
  bool take_launch(std::string_view line) {
    if (line.starts_with("MPI startup():")) {
      const Words words = split_words(line);
      if (words.size() < 5) return true;
      if (words[2] == "Rank") hosts_.clear();
      if (words[2] == std::to_string(hosts_.size()) && is_numeric(words[3]))
        hosts_.push_back(words[4]);
      job_ = {};
      return true;
    }
    if (line.find("All processes entering MPI_Finalize") != std::string_view::npos) {
      job_ = {};
      facts_.clear();
      banners_.clear();
    }
    for (const Suite* suite : suites()) {
      if (suite->read_banner != nullptr && line.starts_with('#'))
        suite->read_banner(line, banners_[suite]);
    }
    return false;
  }

  void start(const Suite& suite, Heading title) {
    follows_empty_title_ = awaiting_rows_ && heading_.suite != nullptr;
    turn_to(nullptr);
    if (!hosts_.empty()) {
      job_ = job_on(hosts_);
      facts_.erase("hosts");
    }
    for (const std::string_view host : hosts_) add_fact(facts_, "hosts", host);
    hosts_.clear();
    heading_ = std::move(title);
    heading_.suite = &suite;
    heading_.table.launch = job_;
    if (suite.read_banner != nullptr) {
      const Heading& banner = banners_[&suite].heading;
      heading_.table.parameters = banner.table.parameters;
      heading_.table.caveat = banner.table.caveat;
      heading_.on_gpu = banner.on_gpu;
    } else {
      job_ = {};  // each table is a run of its own
    }
    awaiting_rows_ = true;
  }

  bool take_progress(std::string_view line) {
    for (const Suite* suite : suites()) {
      auto step =
          suite->read_progress == nullptr ? std::nullopt : suite->read_progress(line, where_);
      if (!step) continue;
      auto& runs = log_.progress;
      if (runs.empty() || runs.back().benchmark != step->benchmark ||
          step->points.back().size < runs.back().points.back().size) {
        runs.push_back(std::move(*step));
      } else {
        runs.back().points.push_back(step->points.back());
      }
      return true;
    }
    return false;
  }

  bool take_row(std::string_view line) {
    if (line.find_first_of(digits) > 1) return false;
    Words words = cells_of(line);
    if (!is_figure(words.front()) && !size_in(words.front())) return false;
    const auto text = std::find_if_not(words.begin() + 1, words.end(), is_figure);
    const bool has_more = std::any_of(text, words.end(), is_figure);
    const std::string_view remark = text == words.end() ? "" : *text;
    if (remark.starts_with("time-out") || remark.starts_with("out-of-mem") || remark == "Fail") {
      note_missing(words.front(), remark.substr(0, remark.find_first_of(".;")));
      return true;
    }
    words.erase(text, words.end());
    const bool lone_figure = awaiting_rows_ && !heading_.has_sizes() && remark.empty();
    if (!lone_figure && (words.size() < 2 || !size_in(words[0]))) return false;

    Row row{std::move(words), where_.line, has_more};
    if (awaiting_rows_ || log_.blocks.empty() || follows_tool() ||
        !continues(log_.blocks.back(), row)) {
      check_for_mixing(row);
      note_gap(row);
      open_block();
    } else if (row.cells.size() < log_.blocks.back().rows.front().cells.size()) {
      note_missing(row.cells.front(), "a row that is cut short");
      return true;
    }
    log_.blocks.back().rows.push_back(std::move(row));
    give_facts();
    introduction_ = {};
    relaunched_ = false;
    adjacent_ = true;
    shortened_ = false;
    return true;
  }

  [[nodiscard]] bool follows_tool() const {
    return !log_.taken_lines.empty() &&
           log_.taken_lines.back() > log_.blocks.back().rows.back().line;
  }

  [[nodiscard]] bool continues(const Block& block, const Row& row) const {
    if (!block.heading.has_sizes()) return false;
    if (block.heading.columns.starts_with("Group")) return true;  // its first column is no size
    const Bytes last = size_in(block.rows.back().cells[0]).value_or(0_B);
    const Bytes size = size_in(row.cells[0]).value_or(0_B);
    return size > last && (adjacent_ || shortened_ || size <= std::max(last, 1_B) * widest_gap ||
                           look_alike(row, block.rows.back()));
  }

  /// For a row that does not continue its table: two jobs may be writing to one file.
  void check_for_mixing(const Row& row) {
    if (awaiting_rows_ || !adjacent_) return;
    const Block& block = log_.blocks.back();
    if (block.heading.suite == nullptr || row.cells.size() != block.rows.back().cells.size())
      return;
    if (follows_empty_title_) {
      throw InputError(
          where_,
          "the rows of two jobs are mixed here, under two titles; give each job a file of its own");
    }
    log_.notices.push_back(
        fmt::format("{}: the sizes stop rising, so the table of {} ends here; if two jobs wrote to "
                    "this file, its rows are mixed",
                    where_.text(), block.heading.table.benchmark));
  }

  /// For a row that does not continue its table: it may be one that follows an unmarked cut.
  void note_gap(const Row& row) {
    if (awaiting_rows_ || log_.blocks.empty()) return;
    const Block& block = log_.blocks.back();
    const Row& last = block.rows.back();
    if (block.heading.columns.empty() || !block.heading.has_sizes() ||
        row.cells.size() != last.cells.size() || size_in(row.cells[0]) <= size_in(last.cells[0])) {
      return;
    }
    log_.notices.push_back(
        fmt::format("{}: this row is not taken as part of the table that ends at line {}; if it "
                    "is, put only '...' between them",
                    where_.text(), last.line));
  }

  void open_block() {
    Heading heading = awaiting_rows_ ? heading_ : Heading{};
    heading.table.where = where_;
    log_.blocks.push_back({std::move(heading), {}, std::exchange(last_text_, {}), introduction_});
    awaiting_rows_ = false;
  }

  /// Says so once for each table.
  void note_missing(std::string_view size, std::string_view cause) {
    if (noted_block_ == log_.blocks.size()) return;
    noted_block_ = log_.blocks.size();
    log_.notices.push_back(
        fmt::format("{}: leaving out {} bytes, and any like it: {}", where_.text(), size, cause));
  }

  /// A job that is killed can stop in the middle of a figure.
  void drop_row_cut_short() {
    if (log_.blocks.empty() || log_.blocks.back().heading.suite == nullptr) return;
    std::vector<Row>& rows = log_.blocks.back().rows;
    if (rows.size() < 2 || rows.back().line != where_.line) return;
    if (decimals(rows.back().cells.back()) >= decimals(rows[rows.size() - 2].cells.back())) return;
    note_missing(rows.back().cells.front(), "a row that is cut short");
    rows.pop_back();
  }

  Log log_;
  Location where_;
  Heading heading_;
  std::string_view last_text_;
  bool awaiting_rows_ = false;        // `heading_` has no block yet
  bool adjacent_ = false;             // the line before was a row
  bool shortened_ = false;            // only dots have come since a row
  bool follows_empty_title_ = false;  // the title before `heading_` had no rows
  std::optional<std::size_t> noted_block_;

  std::vector<std::unique_ptr<Follower>> followers_;
  Follower* following_ = nullptr;  // the last to take a line

  Labels facts_;
  std::string_view introduction_;
  bool relaunched_ = false;  // a command line has come since the last row
  Words hosts_;
  Launch job_;
  std::map<const Suite*, Banner> banners_;
};

}  // namespace

void Log::pass_over(const Location& where, const std::string& cause) {
  const auto is_known = [&](const auto& entry) { return entry.second == cause; };
  constexpr std::size_t most_causes = 20;
  if (passed_over.size() < most_causes && std::ranges::none_of(passed_over, is_known))
    passed_over.emplace_back(where, cause);
}

Launch job_on(const Words& hosts) {
  std::map<std::string_view, int> numbers;
  std::vector<int> node_of;
  for (const std::string_view host : hosts) {
    node_of.push_back(numbers.try_emplace(host, numbers.size()).first->second);
  }
  const auto ranks = static_cast<int>(hosts.size());
  const auto per_node = static_cast<int>(std::ranges::count(node_of, 0));
  for (const MapBy map_by : {MapBy::core, MapBy::node}) {
    const Placement placement({static_cast<int>(numbers.size()), per_node, ranks, map_by},
                              {.sockets = 1, .cores_per_socket = 1});
    int rank = 0;
    const auto agrees = [&](int node) { return node == placement.node_of(rank++); };
    if (ranks == 0 || !std::ranges::all_of(node_of, agrees)) continue;
    // Hosts' names do not tell cores from sockets.
    return {placement.shape().nodes, per_node, ranks,
            map_by == MapBy::node ? std::optional(map_by) : std::nullopt};
  }
  return {};
}

Log scan_log(std::string_view text, const std::string& file, const std::string& benchmark) {
  return Scanner(file, benchmark).scan(text);
}

}  // namespace weft::reading
