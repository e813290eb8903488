#include "validation/read/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "input/text.hpp"
#include "scenarios/benchmark.hpp"

namespace weft::reading {
namespace {

enum class Role : std::uint8_t {
  ignored,  // sizes, figures, and what numbers the repeats
  unknown,
  condition,
  benchmark,
  unit,
  nodes,
  per_node,
  ranks,
  pairs,
  map_by,
  window,
};

/// Whether each term of `text` is one of `words`, but for any number at its end.
bool says_only(std::string_view text, std::string_view words) {
  return std::ranges::all_of(terms_of(text), [&](const std::string& term) {
    const std::string stem = term.substr(0, term.find_last_not_of(digits) + 1);
    return stem.empty() || is_among(stem, words);
  });
}

constexpr std::string_view repeat_words =
    "run runs repeat repeats rep reps repetition repetitions trial trials iteration iterations "
    "iter "
    "iters sample samples replicate replica attempt round seed index idx id no nr num number of "
    "job "
    "jobid slurm table row unnamed date timestamp datetime";
constexpr std::string_view result_words =
    "min max minimum maximum avg average mean median std stddev stdev sd dev deviation variance "
    "error err ci p percentile tail latency lat time t bandwidth bw throughput rate message "
    "messages msg msgs predicted measured value result speedup validation per s sec us usec ns ms "
    "mb gb mib gib mbps gbps mbytes mbit gbit";

Role named_role(std::string_view heading) {
  static constexpr std::array<std::pair<Role, std::string_view>, 8> names{{
      {Role::benchmark, "benchmark"},
      {Role::unit, "unit units"},
      {Role::nodes, "nodes nnodes n_nodes num_nodes node_count number_of_nodes"},
      {Role::per_node,
       "per_node ppn rpn ranks_per_node procs_per_node processes_per_node tasks_per_node "
       "ntasks_per_node ranks_node npernode"},
      {Role::ranks,
       "ranks np nranks num_ranks n_ranks procs nprocs num_procs processes num_processes tasks "
       "ntasks mpi_ranks"},
      {Role::pairs, "pairs"},
      {Role::map_by, "map_by"},
      {Role::window, "window window_size"},
  }};
  const std::string name = identifier(heading);
  for (const auto& [role, words] : names) {
    if (is_among(name, words)) return role;
  }
  return names_cluster(name) ? Role::condition : Role::unknown;
}

/// The built-in benchmark that a heading such as "osu_bw (MB/s)" starts with, or "". A variant such
/// as osu_latency_mt keeps its own name.
std::string benchmark_heading(std::string_view heading) {
  for (std::string name = identifier(heading), next;; name.resize(name.rfind('_'))) {
    if (Benchmark::is_builtin(name)) {
      return is_among(next, "mt mp gpu cuda rocm persistent block") ? name + "_" + next : name;
    }
    if (name.find('_') == std::string::npos) return "";
    next = name.substr(name.rfind('_') + 1);
  }
}

int count_in(std::string_view cell, std::string_view heading, const Location& where) {
  const auto value = size_in(cell).value_or(0_B).count();
  if (value >= 1 && value <= MeasuredTable::most_ranks) return static_cast<int>(value);
  throw InputError(where, fmt::format("expected a count of {} up to the limit of {}, not {}",
                                      heading, MeasuredTable::most_ranks, in_quotes(cell)));
}

/// Any two of the job's counts give the third.
void complete_job(MeasuredTable& table) {
  Launch& job = table.launch;
  if (job.nodes && job.per_node) {
    const std::int64_t slots = std::int64_t{*job.nodes} * *job.per_node;
    if (slots > MeasuredTable::most_ranks || table.ranks > slots) {
      throw InputError(table.where, "nodes x per_node is less than ranks, or past the limit");
    }
    table.ranks = table.ranks.value_or(static_cast<int>(slots));
  } else if (table.ranks && job.nodes) {
    job.per_node = (*table.ranks - 1) / *job.nodes + 1;
  } else if (table.ranks && job.per_node) {
    job.nodes = (*table.ranks - 1) / *job.per_node + 1;
  }
}

class SeriesFinder {
 public:
  explicit SeriesFinder(const Sheet& sheet) : sheet_(sheet), rows_(sheet.rows) {
    sizes_ = read_sizes(rows_, sheet.size_column, sheet.where.file, sheet.size_unit());
    for (std::size_t column = 0; column < sheet.headings.size(); ++column) {
      const std::string name = benchmark_heading(sheet.headings[column]);
      if (!name.empty()) figures_.emplace_back(name, column);
      roles_.push_back(name.empty() ? role_of(column) : Role::ignored);
    }
    fill_down();
    settle_unknown_columns();
  }

  [[nodiscard]] std::vector<Series> series() const {
    std::vector<Series> all;
    for (const std::vector<std::size_t>& group : groups()) {
      Series series = described(group);
      if (figures_.empty()) all.push_back(series);
      for (const auto& [name, column] : figures_) {
        Series& own = all.emplace_back(series);
        own.table.benchmark = name;
        own.column = column;
        const bool has_rival = std::ranges::count(figures_, name, &Figures::first) > 1;
        const std::string rest = identifier(sheet_.headings[column]).substr(name.size());
        if (has_rival && !says_only(rest, fmt::format("{} us ns ms s mb gb", repeat_words))) {
          own.table.conditions["column"] = sheet_.headings[column];
        }
      }
    }
    return all;
  }

 private:
  using Figures = std::pair<std::string, std::size_t>;

  template <class Test>
  [[nodiscard]] bool all_cells(std::size_t column, Test test) const {
    return std::ranges::all_of(rows_, [&](const Row& row) {
      return is_blank(row.cells[column]) || test(row.cells[column]);
    });
  }

  [[nodiscard]] Role role_of(std::size_t column) const {
    const std::string_view heading = sheet_.headings[column];
    if (column == sheet_.size_column || roles_are_plain()) return Role::ignored;
    const Role role = named_role(heading);
    // "nodes" may list their names.
    const bool counts = role >= Role::nodes && role != Role::map_by;
    if (counts && !all_cells(column, is_numeric)) return Role::condition;
    if (role != Role::unknown) return role;
    // A "run" called "before" is no mere repeat.
    const auto numbers_repeat = [](std::string_view cell) {
      return cell.find_first_of(digits) != cell.npos &&
             (says_only(cell, "run rep trial job r") ||
              cell.find_first_not_of("0123456789-/:.+ TZ") == cell.npos);
    };
    if (says_only(heading, repeat_words) && all_cells(column, numbers_repeat)) return Role::ignored;
    const bool is_result = scale_in(heading) || !identifier(heading).empty();
    if (!is_result || !says_only(heading, result_words)) return Role::unknown;
    return says_only(heading, "rate gb gbps gbit mbps mbit s") && is_stepped(column)
               ? Role::condition
               : Role::ignored;
  }

  /// Whether each of several sizes has the same few values, as with the rates of links compared.
  [[nodiscard]] bool is_stepped(std::size_t column) const {
    std::map<Bytes, std::set<std::string_view>> values;
    for (std::size_t i = 0; i < rows_.size(); ++i) values[sizes_[i]].insert(rows_[i].cells[column]);
    const auto& first = values.begin()->second;
    return values.size() > 1 && first.size() > 1 &&
           std::ranges::all_of(values, [&](const auto& entry) { return entry.second == first; });
  }

  /// A size and a figure.
  [[nodiscard]] bool roles_are_plain() const { return sheet_.headings.size() == 2; }

  /// People write a label once, beside the first row of its curve.
  void fill_down() {
    for (std::size_t i = 1; i < rows_.size(); ++i) {
      const auto starts_curve = [&](std::size_t column) {
        const std::string_view cell = rows_[i].cells[column];
        return roles_[column] == Role::benchmark && !cell.empty() &&
               cell != rows_[i - 1].cells[column];
      };
      bool continues = sizes_[i] > sizes_[i - 1];
      for (std::size_t column = 0; column < roles_.size(); ++column)
        continues = continues && !starts_curve(column);
      for (std::size_t column = 0; continues && column < roles_.size(); ++column) {
        std::string_view& cell = rows_[i].cells[column];
        if (roles_[column] != Role::ignored && cell.empty()) cell = rows_[i - 1].cells[column];
      }
    }
  }

  /// The places of the rows that agree in every column known to matter, in order of appearance.
  [[nodiscard]] std::vector<std::vector<std::size_t>> groups() const {
    std::vector<std::vector<std::size_t>> found;
    std::map<Words, std::size_t> index;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      Words key;
      for (std::size_t column = 0; column < roles_.size(); ++column) {
        if (roles_[column] > Role::unknown) key.push_back(rows_[i].cells[column]);
      }
      const auto [entry, is_new] = index.try_emplace(std::move(key), found.size());
      if (is_new) found.emplace_back();
      found[entry->second].push_back(i);
    }
    return found;
  }

  /// A column that differs between rows of one size tells experiments apart, unless it was
  /// measured. One that only follows the size, as a protocol's name does, does not.
  void settle_unknown_columns() {
    const auto known = groups();
    for (std::size_t column = 0; column < roles_.size(); ++column) {
      if (roles_[column] != Role::unknown) continue;
      const auto differs = [&](const std::vector<std::size_t>& group) {
        std::map<Bytes, std::string_view> first;
        return std::ranges::any_of(group, [&](std::size_t i) {
          const std::string_view cell = rows_[i].cells[column];
          return first.try_emplace(sizes_[i], cell).first->second != cell;
        });
      };
      if (looks_measured(column)) {
        roles_[column] = Role::ignored;
      } else if (std::ranges::any_of(known, differs)) {
        roles_[column] = Role::condition;
      }
    }
  }

  /// Fractions that seldom recur. A setting's values come again with each size.
  [[nodiscard]] bool looks_measured(std::size_t column) const {
    std::set<std::string_view> values;
    for (const Row& row : rows_) values.insert(row.cells[column]);
    const auto is_whole = [](std::string_view cell) {
      return cell.find_first_of(".,") == cell.npos;
    };
    const auto is_amount = [](std::string_view cell) {
      return is_figure(cell.substr(0, cell.find('%')));
    };
    return 2 * values.size() > rows_.size() &&
           std::ranges::min(sizes_) < std::ranges::max(sizes_) && all_cells(column, is_amount) &&
           !all_cells(column, is_whole);
  }

  [[nodiscard]] Series described(const std::vector<std::size_t>& group) const {
    Series series{sheet_.title ? sheet_.title->described() : MeasuredTable()};
    for (const std::size_t i : group) series.rows.push_back(rows_[i]);
    const Row& first = series.rows.front();
    series.table.where = {sheet_.where.file, first.line};
    for (std::size_t column = 0; column < roles_.size(); ++column) {
      const auto agrees = [&](const Row& row) { return row.cells[column] == first.cells[column]; };
      // What never varies here may still differ from another table's.
      if (roles_[column] != Role::ignored && std::ranges::all_of(series.rows, agrees)) {
        describe(series, column, first.cells[column]);
      }
    }
    if (!sheet_.caption.empty()) series.table.conditions["title"] = sheet_.caption;
    complete_job(series.table);
    return series;
  }

  void describe(Series& series, std::size_t column, std::string_view cell) const {
    MeasuredTable& table = series.table;
    const Role role = roles_[column];
    if (role == Role::unit) series.unit = cell;
    if (role == Role::benchmark && !cell.empty()) table.benchmark = identifier(cell);
    if (role == Role::unit || role == Role::benchmark) return;
    if (is_blank(cell) && role != Role::condition) return;
    const std::string name = identifier(sheet_.headings[column]);
    table.conditions[name.empty() ? fmt::format("column_{}", column + 1) : name] = cell;
    const auto count = [&] {
      const int value = count_in(cell, name, table.where);
      table.conditions[name] = std::to_string(value);  // "2.0" is 2
      return value;
    };
    if (role == Role::nodes) table.launch.nodes = count();
    if (role == Role::per_node) table.launch.per_node = count();
    if (role == Role::ranks) table.ranks = count();
    if (role == Role::pairs) table.ranks = 2 * count();
    if (role == Role::window) table.parameters["window"] = std::to_string(count());
    if (role == Role::map_by) {
      table.launch.map_by = static_cast<MapBy>(
          Yaml::scalar(std::string(cell), table.where).choice({"core", "socket", "node"}));
    }
  }

  const Sheet& sheet_;
  std::vector<Row> rows_;
  std::vector<Bytes> sizes_;  // of each row
  std::vector<Role> roles_;   // of each column
  std::vector<Figures> figures_;
};

}  // namespace

std::vector<Series> series_in(const Sheet& sheet) {
  return SeriesFinder(sheet).series();
}

bool names_job(std::string_view heading) {
  return named_role(heading) >= Role::nodes ||
         is_among(identifier(heading), "rank task node threads");
}

bool names_count(std::string_view heading) {
  if (scale_in(heading) || identifier(heading).empty()) return false;
  return names_job(heading) ||
         says_only(heading, fmt::format("{} count elements messages msgs sent", repeat_words));
}

}  // namespace weft::reading
