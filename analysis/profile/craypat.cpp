// pat_report's tables have bars between their columns, names that run over several lines, and means
// over the ranks.

#include <algorithm>
#include <cmath>

#include "analysis/profile/profilers.hpp"
#include "input/text.hpp"
#include "validation/read/cells.hpp"

namespace weft {
namespace {

using reading::contains;

struct PatTable {
  struct Row {
    const ReportLine* line = nullptr;
    std::vector<std::string_view> cells;
    std::string label;  // in lower case

    /// Nothing for a column that the table lacks, and for a cell left blank.
    [[nodiscard]] std::optional<double> operator[](std::size_t column) const {
      if (column >= cells.size()) return {};
      const std::string_view cell = trim(cells[column]);
      return cell.empty() || cell == "--" ? std::nullopt : std::optional(line->figure(cell));
    }
  };

  std::string title;
  std::vector<std::string> columns;  // in lower case, without spaces
  std::vector<Row> rows;

  template <class Fits>
  [[nodiscard]] std::size_t column(Fits fits) const {
    return static_cast<std::size_t>(std::ranges::find_if(columns, fits) - columns.begin());
  }
  [[nodiscard]] std::size_t named(const char* name) const {
    return column([&](const std::string& one) { return one == name; });
  }

  void add(const ReportLine& line) {
    std::vector<std::string_view> cells = split(line.text, '|');
    const std::string label = lowercase(trim(cells.back()));
    cells.pop_back();
    if (rows.empty() && label != "total") {
      columns.resize(std::max(columns.size(), cells.size()));
      for (std::size_t i = 0; i < cells.size(); ++i)
        columns[i] += join(split_words(lowercase(cells[i])), "");
    } else if (cells.size() >= columns.size() && !label.starts_with('-') &&
               !label.starts_with('=')) {
      // Bars and digits before the first column give the depth.
      cells.erase(cells.begin(), cells.end() - std::ssize(columns));
      rows.push_back({&line, std::move(cells), label});
    }
  }
};

/// "MPI_Barrier(sync)" is the wait before the barrier.
std::string called(const std::string& label) {
  const std::size_t bracket = std::min(label.find('('), label.size());
  return function_name(label.substr(0, bracket)) + label.substr(bracket);
}

bool is_call(const std::string& label) {
  return label.starts_with("mpi_") && label != "mpi_sync";
}

void read_functions(const PatTable& table, Profile& profile) {
  const std::size_t time = table.named("time");
  if (time == table.columns.size()) {
    throw InputError(table.rows.front().line->where,
                     "this table has samples, and neither times nor calls; trace the program, with "
                     "pat_build -g mpi or perftools-lite-events");
  }
  profile.time = table.rows.front()[time];
  double listed = 0;
  for (const PatTable::Row& row : table.rows) {
    if (row.label == "mpi" || row.label == "mpi_sync") add_known(profile.mpi_time, row[time]);
    if (row.label == "mpi_sync")
      profile.notices.emplace_back(
          "the time in MPI includes MPI_SYNC, the wait before collectives");
    if (!is_call(row.label)) continue;
    const auto summed = [&](std::optional<double> mean) {
      return mean ? std::optional(*mean * profile.ranks) : mean;
    };
    profile.calls.push_back({.name = called(row.label),
                             .count = summed(row[table.named("calls")]),
                             .seconds = summed(row[time])});
    listed += row[time].value_or(0);
  }
  if (!profile.mpi_time && listed > 0) profile.mpi_time = listed;
}

/// The least and the most size of a column such as "16<=msgsz<256count".
std::pair<double, double> bin_of(const std::string& column, const Location& where) {
  const auto size = [&](const std::string& text) {
    const std::size_t unit = std::min(text.find_first_not_of("0123456789"), text.size());
    const double scale = contains(text, "k") ? 1 << 10 : contains(text, "m") ? 1 << 20 : 1;
    return ReportLine{"", where}.figure(text.substr(0, unit)) * scale;
  };
  const std::size_t name = column.find("msgsz");
  const std::size_t bound = column.find('<', name);
  const double least = name > 2 ? size(column.substr(0, name - 2)) : 0;
  return {least, bound != std::string::npos ? size(column.substr(bound + 1)) - 1 : 1e12};
}

/// Each bin's size is as far through it as makes the call's bytes add up.
std::vector<Profile::Calls> binned(const PatTable& table, const PatTable::Row& row, double bytes,
                                   int ranks) {
  struct Bin {
    double count = 0;
    double least = 0;
    double most = 0;

    [[nodiscard]] double size_at(double through) const { return least + (most - least) * through; }
  };
  std::vector<Bin> filled;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const double count = contains(table.columns[i], "msgsz") ? row[i].value_or(0) : 0;
    if (count == 0) continue;
    const auto [least, most] = bin_of(table.columns[i], row.line->where);
    filled.push_back({count, least, most});
  }
  double through = 0;
  for (double low = 0, high = 1; high - low > 1e-9;) {
    through = (low + high) / 2;
    double sum = 0;
    for (const Bin& bin : filled) sum += bin.count * bin.size_at(through);
    (sum < bytes ? low : high) = through;
  }
  std::vector<Profile::Calls> bins;
  for (const Bin& bin : filled) {
    const double size = bin.size_at(through);
    bins.push_back({called(row.label), bin.count * ranks, bin.count * ranks * size, {}, size});
  }
  return bins;
}

void read_messages(const PatTable& table, Profile& profile) {
  const std::size_t bytes =
      table.column([](const std::string& one) { return one.ends_with("bytes"); });
  const std::size_t count =
      table.column([](const std::string& one) { return one.ends_with("msgcount"); });
  for (const PatTable::Row& row : table.rows) {
    const std::optional<double> sent = is_call(row.label) ? row[bytes] : std::nullopt;
    const double messages = sent ? row[count].value_or(0) : 0;
    if (!sent || messages == 0) continue;
    for (Profile::Calls& timed : profile.calls) {
      if (timed.name == called(row.label) && !timed.bytes) timed.count.reset();
    }
    std::vector<Profile::Calls> bins = binned(table, row, *sent, profile.ranks);
    if (bins.size() < 2)
      bins = {{called(row.label),
               messages * profile.ranks,
               *sent * profile.ranks,
               {},
               *sent / messages}};
    profile.calls.insert(profile.calls.end(), bins.begin(), bins.end());
  }
}

/// Under a group come its ranks, the busiest first.
void read_balance(const PatTable& table, Profile& profile) {
  const std::size_t time = table.named("time");
  const auto user = std::ranges::find(table.rows, "user", &PatTable::Row::label);
  if (table.rows.end() - user < 2 || !user[1].label.starts_with("pe.")) return;
  const double computing = profile.time.value_or(0) - profile.mpi_time.value_or(0);
  const double more = user[1][time].value_or(0) - user[0][time].value_or(0);
  if (computing > 0 && more >= 0) profile.imbalance = more / computing;
}

}  // namespace

void read_craypat(const ReportLines& lines, Profile& profile) {
  std::vector<PatTable> tables;
  for (const ReportLine& line : lines) {
    const std::string text = lowercase(line.text);
    const std::vector<std::string_view> words = split_words(line.text);
    if (text.starts_with("table ") && words.size() > 2 && words[1].ends_with(':') &&
        !contains(text, "option")) {
      tables.push_back({text});
    } else if (!tables.empty() && contains(text, "|")) {
      tables.back().add(line);
    } else if (text.starts_with("number of pes")) {
      profile.ranks = line.rank_count(words.back());
    } else if (text.starts_with("numbers of pes per node") && contains(text, "each of") &&
               text.ends_with("nodes")) {
      if (!contains(text, ",")) profile.nodes = line.rank_count(words[words.size() - 2]);
    }
  }
  const auto read = [&](const char* title, void (*reader)(const PatTable&, Profile&)) {
    const auto table = std::ranges::find_if(tables, [&](const PatTable& one) {
      return contains(one.title, title) && !one.rows.empty();
    });
    if (table != tables.end()) reader(*table, profile);
  };
  read("profile by function", read_functions);
  read("message stats by caller", read_messages);
  read("load balance", read_balance);
  if (profile.nodes && profile.ranks % *profile.nodes != 0) profile.nodes.reset();
}

}  // namespace weft
