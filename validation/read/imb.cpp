// Intel MPI Benchmarks, and the Pallas benchmarks that they grew from.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "input/text.hpp"
#include "scenarios/benchmark.hpp"
#include "validation/read/suite.hpp"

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
  // Small sizes have few figures in the one column, and large sizes in the other.
  const auto figures = [&](std::size_t i) {
    return std::min(rates[i].value * 100, messages[i].value);
  };
  std::size_t best = 0;
  for (std::size_t i = 0; i < rates.size(); ++i) {
    if (figures(i) > figures(best)) best = i;
  }
  const double decimal = messages[best].value * static_cast<double>(rates[best].size.count()) / 1e6;
  return decimal > rates[best].value * std::sqrt(binary_megabyte) ? binary_megabyte : 1;
}

/// Two words in a row of the command line that IMB echoes.
void take_flag(std::string_view flag, std::string_view value, MeasuredTable& run) {
  const bool off =
      std::ranges::count(Words{"0", "off", "no", "false", "disable"}, lowercase(value)) > 0;
  if (flag == "-sync" || flag == "-root_shift") {
    run.parameters[std::string(flag.substr(1))] = off ? "0" : "1";
  } else if (flag == "-imb_barrier" && !off) {
    run.parameters["sync_algorithm"] = "dissemination";
  } else if (flag == "-window_size" && count_after(value, "")) {
    run.parameters["window"] = value;
  } else if (flag == "-off_cache" || flag == "-map") {
    add_caveat(run, fmt::format("was run with {}, and is modelled with {}", flag,
                                flag == "-map" ? "its ranks in order" : "warm buffers"));
  }
}

std::optional<Heading> imb_title(std::string_view line) {
  const std::vector<std::string> terms = terms_of(line);
  if (terms.size() < 2 || terms.size() > 5 || terms[0] != "benchmarking") return std::nullopt;
  Heading heading;
  heading.table.benchmark = "imb";
  for (std::size_t i = 1; i < terms.size(); ++i) heading.table.benchmark += "_" + terms[i];
  // Markdown takes the # for a heading's mark, and a copy of the page lacks it.
  if (!line.starts_with('#') && !Benchmark::is_builtin(heading.table.benchmark))
    return std::nullopt;
  return heading;
}

void read_imb_banner(std::string_view line, Banner& banner) {
  // "Intel(R) MPI Benchmarks 2019 Update 6", "... 2021.3" or "Pallas MPI Benchmark Suite V2.2"
  std::optional<int> year = count_after(line, "MPI Benchmarks");
  if (!year) year = count_after(line, "MPI Benchmark Suite V");
  if (year) {
    banner = {};
    banner.heading.on_gpu = line.find("(GPU)") != std::string_view::npos;
    const auto minor = count_after(line, fmt::format("{}.", *year));
    const std::pair release(*year, minor ? *minor : count_after(line, "Update").value_or(0));
    Labels& parameters = banner.heading.table.parameters;
    if (*year < 2017) parameters = {{"sync", "0"}, {"root_shift", "1"}};
    if (release < std::pair(2019, 1)) parameters["whole_vector"] = "1";
    if (release >= std::pair(2021, 2)) parameters["window"] = "256";
  }
  for (const std::string_view word : split_words(line.substr(1))) {
    take_flag(std::exchange(banner.last_word, word), word, banner.heading.table);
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

}  // namespace

MeasuredTable imb_table(const Block& block) {
  MeasuredTable table = block.heading.described();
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
    table.points = points_in(block, sizes, column(name), {"us"});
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
  table.points = points_in(block, sizes, column("mbytes"), {"MB/s", factor});
  return table;
}

extern const Suite imb_suite{
    .name = "IMB",
    .recognises = imb_title,
    .read = [](const Block& block) { return std::optional(imb_table(block)); },
    .two_rank_programs = "imb_pingpong imb_pingping",
    .read_heading = read_imb_line,
    .read_banner = read_imb_banner};

}  // namespace weft::reading
