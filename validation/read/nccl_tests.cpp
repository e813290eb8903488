#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "input/suggest.hpp"
#include "input/text.hpp"
#include "validation/read/remarks.hpp"
#include "validation/read/suite.hpp"

namespace weft::reading {
namespace {

constexpr std::string_view wrong_values = "found wrong values in the result";

/// What the columns redop and root show of a collective.
enum class Shown : std::uint8_t { never, always, either };

struct NcclProgram {
  std::string_view name;
  std::string_view benchmark;  // empty if Weft has none
  Shown redop;
  Shown root;
  int laps;  // busbw is size / time, by laps (n - 1) / n unless this is 0
};

constexpr std::array<NcclProgram, 10> nccl_programs{{
    {"all_reduce_perf", "nccl_allreduce", Shown::always, Shown::never, 2},
    {"all_gather_perf", "nccl_allgather", Shown::never, Shown::never, 1},
    {"reduce_scatter_perf", "nccl_reduce_scatter", Shown::always, Shown::never, 1},
    {"alltoall_perf", "nccl_alltoall", Shown::never, Shown::never, 1},
    {"broadcast_perf", "nccl_bcast", Shown::never, Shown::always, 0},
    {"sendrecv_perf", "nccl_sendrecv", Shown::either, Shown::never, 0},
    {"reduce_perf", "", Shown::always, Shown::always, 0},
    {"gather_perf", "", Shown::never, Shown::always, 1},
    {"scatter_perf", "", Shown::never, Shown::always, 1},
    {"hypercube_perf", "", Shown::never, Shown::never, 1},
}};

/// How far rounding may have moved a figure such as "17.25" or "1.2e+06".
double rounding_of(std::string_view cell) {
  const std::size_t end = std::min(cell.find('e'), cell.size());
  const std::size_t decimals = end - std::min(end, cell.find('.') + 1);
  const int exponent = count_after(cell, "e+").value_or(0);
  return 0.5 * std::pow(10, exponent - static_cast<int>(contains(cell, ".") ? decimals : 0));
}

/// What is printed above a table.
struct Preamble {
  std::string_view title;
  std::set<std::string_view> mentioned;  // the programs in command lines and banners
  Words hosts;                           // by rank
  std::set<std::string_view> gpus;
  bool lacks_ranks = false;
  bool is_split = false;
  std::string_view options;
};

/// Rows of rising sizes with one type, operation and root.
struct NcclSweep {
  Words kind;
  MeasuredTable table;
};

/// One table as printed.
struct NcclRun {
  Preamble above;
  Location where;
  Words columns;
  std::size_t first_figure = 0;  // among the columns
  std::vector<NcclSweep> sweeps;
  bool has_redop = false;
  bool has_root = false;
  bool has_blank_redop = false;
  std::string_view failure;
  /// Between these lies busbw over size / time, in every row.
  double least_factor = 0;
  double most_factor = HUGE_VAL;

  [[nodiscard]] bool has_column(std::string_view name) const {
    return std::ranges::count(columns, name) > 0;
  }
  [[nodiscard]] int ranks() const {
    return above.lacks_ranks ? 0 : static_cast<int>(above.hosts.size());
  }
  [[nodiscard]] bool has_factor_of(const NcclProgram& program) const {
    const auto factor = [&](double n) {
      return program.laps == 0 ? 1 : program.laps * (1 - 1 / n);
    };
    return factor(ranks() > 0 ? ranks() : 2) <= most_factor &&
           factor(ranks() > 0 ? ranks() : HUGE_VAL) >= least_factor;
  }
  [[nodiscard]] bool could_be(const NcclProgram& program) const {
    if (!has_factor_of(program)) return false;
    if (!above.title.empty()) return above.title == program.name;
    const auto agrees = [](Shown shown, bool is) {
      return shown != (is ? Shown::never : Shown::always);
    };
    return agrees(program.redop, has_redop) && agrees(program.root, has_root) &&
           has_blank_redop == (program.name == "hypercube_perf");
  }
};

class NcclTests final : public Follower {
 public:
  explicit NcclTests(Log& log) : log_(log) {}

  bool take(std::string_view line, const Location& where) override {
    if (line.starts_with('#') && take_comment(line, where)) return true;
    if (run_ && (contains(line, "Test NCCL failure") || contains(line, "Test CUDA failure")))
      fail(where, "stopped with an error");
    if (run_ && take_piece(cells_in(line), where)) return true;
    if (!contains(line, "_perf") || contains(line, "concluded")) return false;
    const auto command = CommandLine::in(line, [](std::string_view name) {
      return std::ranges::count(nccl_programs, name, &NcclProgram::name) > 0;
    });
    if (command) next_.mentioned.insert(command->program());
    return false;
  }

  void stop() override {
    if (!run_) return;
    drop_row();
    const std::string cause = add_tables();
    if (!cause.empty()) log_.pass_over(run_->where, cause);
    run_.reset();
  }

 private:
  bool take_comment(std::string_view line, const Location& where) {
    Words words = words_of(line.substr(1));
    const auto after = [&](std::string_view word) {
      const auto at = std::ranges::find(words, word);
      return words.end() - at > 1 ? at[1] : "";
    };
    if (contains(line, "Collective test starting:")) {
      next_ = {.title = after("starting:")};
    } else if (contains(line, "nThread") && contains(line, "nGpus")) {
      next_.options = line;
    } else if (!after("Rank").empty() && !after("on").empty() && !after("device").empty()) {
      if (after("Rank") == "0") {
        next_.hosts.clear();
        next_.gpus.clear();
        next_.lacks_ranks = false;
      }
      next_.is_split = next_.is_split || count_after(line, " Group ").value_or(0) > 0;
      next_.lacks_ranks = next_.lacks_ranks || after("Rank") != std::to_string(next_.hosts.size());
      next_.hosts.push_back(after("on"));
      if (contains(line, "] ")) next_.gpus.insert(trim(line.substr(line.rfind("] ") + 2)));
    } else if (contains(line, "algbw") && contains(line, "busbw")) {
      stop();
      std::erase(words, "timestamp");
      const auto time = std::ranges::find(words, "time") - words.begin();
      run_ = {std::exchange(next_, {}), where, words, static_cast<std::size_t>(time)};
    } else if (run_ && contains(line, "Out of bounds values")) {
      if (contains(line, "FAILED")) fail(where, wrong_values);
      stop();
    } else {
      return false;
    }
    return true;
  }

  /// The words of a line, without launchers' tags, up to a debug message. That starts with
  /// "host:pid:", straight after the last cell.
  [[nodiscard]] Words cells_in(std::string_view line) const {
    Words cells;
    for (std::string_view word : words_of(line, " \t|[")) {
      if (contains(word, "]")) continue;
      const std::size_t colon = word.find(':');
      word = word.substr(0, colon);
      std::size_t glued = 0;
      for (std::size_t i = 0; colon != word.npos && i < run_->above.hosts.size(); ++i) {
        const std::string_view host = run_->above.hosts[i];
        if (word.ends_with(host)) glued = std::max(glued, host.size());
      }
      word.remove_suffix(glued);
      // Other messages cling to a cell too.
      const std::size_t text = word.find_first_not_of("-.0123456789");
      const bool clings = text > 0 && text != word.npos && !is_plain_number(word);
      if (!word.empty()) cells.push_back(clings ? word.substr(0, text) : word);
      if (clings || colon != word.npos) break;
    }
    return cells;
  }

  /// A row is printed in three pieces: what is run, and the figures out of place and in place.
  bool take_piece(const Words& cells, const Location& where) {
    if (cells.size() < 3 || !is_plain_number(cells[0]) || !is_plain_number(cells[1])) return false;
    auto cell = cells.begin();
    if (!is_plain_number(cells[2])) {
      const auto size = size_in(cells[0]);
      if (!size) return false;
      drop_row();
      row_ = {.size = *size, .kind = {cells[2], "", ""}, .where = where};
      cell += 3;
      if (cell != cells.end() && *cell != "-1" && !is_plain_number(*cell)) row_->kind[1] = *cell++;
      if (cell != cells.end() && run_->has_column("root")) row_->kind[2] = *cell++;
    }
    if (!row_) return false;
    for (; cell != cells.end() && (is_plain_number(*cell) || cell->starts_with("N/A")); ++cell)
      row_->figures.push_back(*cell);
    if (row_->figures.size() + run_->first_figure >= run_->columns.size()) end_row();
    return true;
  }

  void drop_row() {
    if (row_) log_.notices.push_back(row_->where.text() + ": leaving out a row that is cut short");
    row_.reset();
  }

  void fail(const Location& where, std::string_view how) {
    if (!run_->failure.empty()) return;
    run_->failure = how;
    log_.notices.push_back(fmt::format(
        "{}: nccl-tests {}, so this run is faulty and its times may mislead", where.text(), how));
  }

  void end_row() {
    const PrintedRow row = *std::exchange(row_, {});
    NcclRun& run = *run_;
    if (run.first_figure + 3 > run.columns.size()) return;
    const auto figure = [&](std::size_t i) { return plain_number(row.figures[i]).value_or(0); };
    for (std::size_t i = run.first_figure; i < run.columns.size(); ++i) {
      if (run.columns[i] == "#wrong" && figure(i - run.first_figure) > 0)
        fail(row.where, wrong_values);
    }
    if (row.size == 0_B || figure(0) <= 0) return;
    run.has_redop = !row.kind[1].empty() && row.kind[1] != "none";
    run.has_root = !row.kind[2].empty() && row.kind[2] != "-1";
    run.has_blank_redop = row.kind[1].empty() && row.kind[2] == "-1";
    const double unit = run.has_column("res") ? 1000 : 1;  // the first layout is in ms
    const auto factor = [&](double side) {
      const auto end = [&](std::size_t i) {
        return figure(i) + 1.01 * side * rounding_of(row.figures[i]);
      };
      return end(0) * unit * end(2) * 1000 / static_cast<double>(row.size.count());
    };
    run.least_factor = std::max(run.least_factor, factor(-1));
    run.most_factor = std::min(run.most_factor, factor(1));
    if (run.sweeps.empty() || run.sweeps.back().kind != row.kind ||
        row.size <= run.sweeps.back().table.points.back().size) {
      run.sweeps.push_back({row.kind, {.unit = "us", .where = row.where}});
    }
    run.sweeps.back().table.points.push_back({row.size, figure(0) * unit});
  }

  /// Returns why not, if they cannot be added.
  std::string add_tables() {
    const NcclRun& run = *run_;
    if (run.has_column("cputime")) return "nccl-tests printed the CPU's time; run it without -C";
    if (run.above.is_split)
      return "nccl-tests ran in several groups at once; run it without NCCL_TESTS_SPLIT";
    if (run.sweeps.empty()) return "this table of nccl-tests has no whole row of a size above 0";
    std::vector<NcclProgram> fitting;
    std::ranges::copy_if(nccl_programs, std::back_inserter(fitting),
                         [&](const NcclProgram& one) { return run.could_be(one); });
    if (fitting.empty()) {
      return fmt::format(
          "the columns and busbw of this table of nccl-tests fit {}{}; give the log as it was "
          "printed, with every Rank line",
          run.above.title.empty() ? "no collective"
                                  : fmt::format("no {} that Weft knows", run.above.title),
          run.ranks() > 0 ? fmt::format(" on {} ranks", run.ranks()) : "");
    }
    const auto is_mentioned = [&](const NcclProgram& one) {
      return run.above.mentioned.contains(one.name);
    };
    const bool is_named =
        !run.above.title.empty() || std::ranges::count_if(fitting, is_mentioned) == 1;
    if (is_named && fitting.size() > 1) fitting = {*std::ranges::find_if(fitting, is_mentioned)};
    Words names;
    Words benchmarks;
    for (const NcclProgram& one : fitting) {
      names.push_back(one.name);
      if (!one.benchmark.empty()) benchmarks.push_back(one.benchmark);
    }
    if (benchmarks.empty())
      return fmt::format("this is nccl-tests' {}, which Weft does not model", either_of(names));
    if (!is_named && log_.benchmark.starts_with("nccl_")) {
      if (std::ranges::count(benchmarks, log_.benchmark) == 0) {
        return fmt::format("by its columns and busbw, this table of nccl-tests is {}, and not {}",
                           either_of(benchmarks), log_.benchmark);
      }
      benchmarks = {log_.benchmark};
    } else if (fitting.size() > 1) {
      return fmt::format(
          "nccl-tests did not name this collective, which may be {}; say which with "
          "--benchmark",
          either_of(benchmarks));
    }
    for (const NcclSweep& sweep : run.sweeps) add_table(sweep, benchmarks.front());
    return "";
  }

  void add_table(const NcclSweep& sweep, std::string_view benchmark) {
    const NcclRun& run = *run_;
    MeasuredTable& table = log_.tables.emplace_back(sweep.table);
    table.benchmark = benchmark;
    if (run.ranks() > 0) {
      table.ranks = run.ranks();
      table.launch = job_on(run.above.hosts);
      for (const std::string_view host : run.above.hosts) add_fact(table.facts, "hosts", host);
    }
    for (const std::string_view gpu : run.above.gpus) add_fact(table.facts, "gpu", gpu);
    if (!run.failure.empty()) add_fact(table.facts, "failure", run.failure);
    constexpr std::array kinds{"type", "redop", "root"};
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      const auto differs = [&](const NcclSweep& other) { return other.kind[i] != sweep.kind[i]; };
      if (std::ranges::any_of(run.sweeps, differs)) table.conditions[kinds[i]] = sweep.kind[i];
    }
    const std::string_view options = run.above.options;
    const auto option = [&](std::string_view name) {
      return count_after(options, name).value_or(0);
    };
    // The first "iters:" is of the warm-up.
    const auto iterations = count_after(options.substr(options.find("iters:") + 1), "iters:");
    if (benchmark == "nccl_bcast" && iterations.value_or(20) != 20)
      table.parameters["iterations"] = std::to_string(*iterations);
    if (const int driven = option("nThread") * option("nGpus"); driven > 0)
      add_fact(table.facts, "gpus_a_process", std::to_string(driven));
    if (option("nGpus") > 1)
      add_caveat(table, "launched on several GPUs from one thread, which slows short calls");
    if (option("agg iters:") > 1) add_caveat(table, "grouped its calls, and is modelled without");
    if (option("graph:") > 0) add_caveat(table, "used CUDA graphs, and is modelled without");
  }

  struct PrintedRow {
    Bytes size;
    Words kind;  // type, redop and root
    Words figures;
    Location where;
  };

  Log& log_;
  Preamble next_;
  std::optional<NcclRun> run_;
  std::optional<PrintedRow> row_;
};

}  // namespace

extern const Suite nccl_tests_suite{.name = "nccl-tests", .follow = follow<NcclTests>};

}  // namespace weft::reading
