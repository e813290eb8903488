#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/text.hpp"
#include "validation/read/heading.hpp"

namespace weft::reading {
namespace {

/// The columns as headed or, where the comments have been stripped, as IMB lays them out.
std::vector<std::string> columns_of(const Block& block) {
  std::string_view line = block.heading.columns;
  if (line.empty()) {
    const std::size_t width = block.rows.front().cells.size();
    if (!block.heading.has_sizes()) {
      line = "#repetitions t_min[usec] t_max[usec]";
    } else if (block.heading.table.benchmark.ends_with("band")) {
      line = "#bytes #repetitions Mbytes/sec Msg/sec";
    } else {
      line =
          width > 4 ? "#bytes #repetitions t_min[usec] t_max[usec]" : "#bytes #repetitions t[usec]";
    }
  }
  std::vector<std::string> columns;
  for (const std::string_view word : split_words(line)) columns.push_back(lowercase(word));
  return columns;
}

/// A megabyte is 2^20 bytes in older releases and 10^6 in newer ones. The message rate beside it
/// says which.
double megabyte_factor(const std::vector<MeasuredPoint>& rates,
                       const std::vector<MeasuredPoint>& messages) {
  constexpr double binary = 1.048576;
  // Small sizes have few figures in the one column, and large sizes in the other.
  const auto figures = [&](std::size_t i) {
    return std::min(rates[i].value * 100, messages[i].value);
  };
  std::size_t best = 0;
  for (std::size_t i = 0; i < rates.size(); ++i) {
    if (figures(i) > figures(best)) best = i;
  }
  const double decimal = messages[best].value * static_cast<double>(rates[best].size.count()) / 1e6;
  return decimal > rates[best].value * std::sqrt(binary) ? binary : 1;
}

}  // namespace

std::optional<Heading> imb_title(std::string_view line) {
  const std::vector<std::string> terms = terms_of(line);
  if (!line.starts_with('#') || terms.size() < 2 || terms.size() > 5 ||
      terms[0] != "benchmarking") {
    return std::nullopt;
  }
  Heading heading{.suite = Suite::imb};
  heading.table.benchmark = "imb";
  for (std::size_t i = 1; i < terms.size(); ++i) heading.table.benchmark += "_" + terms[i];
  return heading;
}

void read_imb_banner(std::string_view line, MeasuredTable& run) {
  // "Intel(R) MPI Benchmarks 2019 Update 6" or "Pallas MPI Benchmark Suite V2.2"
  std::optional<int> release = count_after(line, "MPI Benchmarks");
  if (!release) release = count_after(line, "MPI Benchmark Suite V");
  if (release) {
    run = {};
    const int update = count_after(line, "Update").value_or(0);
    if (*release < 2017) run.parameters = {{"sync", 0}, {"root_shift", 1}};
    if (std::pair(*release, update) < std::pair(2019, 1)) run.parameters["whole_vector"] = 1;
  }
  const Words words = split_words(line);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "-off_cache")
      run.caveat = "was run with -off_cache, and is modelled with warm buffers";
    if ((words[i] == "-sync" || words[i] == "-root_shift") && i + 1 < words.size()) {
      const bool off = std::ranges::count(Words{"0", "off", "no", "disable"}, words[i + 1]) > 0;
      run.parameters[std::string(words[i].substr(1))] = off ? 0 : 1;
    }
  }
}

void read_imb_line(std::string_view line, Heading& heading) {
  MeasuredTable& table = heading.table;
  if (const auto ranks = count_after(line, "#processes =")) table.ranks = ranks;
  if (line.find("additional process") != std::string_view::npos) {
    table.idle_ranks = count_after(line, "(").value_or(0);
  }
  if (const auto size = count_after(line, "groups of")) {
    const std::int64_t ranks = std::int64_t{*size} * count_after(line, "(").value_or(1);
    if (ranks <= MeasuredTable::most_ranks) table.ranks = static_cast<int>(ranks);
  }
}

MeasuredTable imb_table(const Block& block) {
  MeasuredTable table = block.heading.table;
  const std::vector<std::string> columns = columns_of(block);
  const auto column = [&](std::string_view start) {
    const auto found = std::ranges::find_if(
        columns, [&](const std::string& name) { return name.starts_with(start); });
    return static_cast<std::size_t>(found - columns.begin());
  };
  const std::size_t sizes = block.heading.has_sizes() ? column("#bytes") : 0;

  // IMB's own bandwidths come from the slowest rank, so that is the time to take.
  for (const std::string_view name : {"t_max", "t[", "t_"}) {
    if (column(name) == columns.size()) continue;
    table.unit = "us";
    table.points = points_in(block, sizes, column(name));
    return table;
  }
  if (column("mbytes") == columns.size() || column("msg") == columns.size()) {
    throw InputError(table.where,
                     fmt::format("the table of {} has no column of times or of message "
                                 "rates",
                                 table.benchmark));
  }
  table.unit = "MB/s";
  const double factor = megabyte_factor(points_in(block, sizes, column("mbytes")),
                                        points_in(block, sizes, column("msg")));
  table.points = points_in(block, sizes, column("mbytes"), factor);
  return table;
}

}  // namespace weft::reading
