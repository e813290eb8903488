// OSU micro-benchmarks 2 to 7.

#include <algorithm>
#include <array>
#include <string>

#include "input/text.hpp"
#include "validation/read/suite.hpp"

namespace weft::reading {
namespace {

constexpr int default_window = 64;

/// The programs whose titles do not spell their names.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> programs{{
    {"bandwidth", "bw"},
    {"bi_directional_bandwidth", "bibw"},
    {"bidirectional_bandwidth", "bibw"},
    {"multiple_bandwidth_message_rate", "mbw_mr"},
    {"multi", "multi_lat"},
    {"multi_threaded", "latency_mt"},
    {"multi_process", "latency_mp"},
    {"broadcast", "bcast"},
    {"all_to_all", "alltoall"},
    {"all_to_allv", "alltoallv"},
    {"all_to_allw", "alltoallw"},
    {"", "latency"},
}};

/// What a title says after "MPI-" when the buffers are on a GPU.
constexpr std::array gpu_marks{"cuda", "rocm", "openacc", "sycl"};

/// How the release in a title times its pairs, where that is not as releases to 5.7 did.
Labels timing_of(const std::string& name, std::string_view title) {
  const std::size_t start = title.find_first_of(digits, lowercase(title).rfind("test"));
  if (start == std::string_view::npos || (name != "osu_multi_lat" && name != "osu_mbw_mr"))
    return {};
  const std::pair release(count_after(title.substr(start), "").value_or(0),
                          count_after(title.substr(start), ".").value_or(0));
  if (release >= std::pair(7, 4)) return {{"sync", "1"}};
  Labels parameters;
  if (release >= std::pair(5, 8)) parameters["rank_0"] = "1";
  if (release >= std::pair(5, 9) && name == "osu_multi_lat") parameters["sync"] = "1";
  return parameters;
}

/// From the words of a title between "OSU" and "Test".
std::string program_name(std::vector<std::string> terms) {
  const auto take = [&](const char* term) { return std::erase(terms, term) > 0; };
  const bool non_blocking = take("non") && take("blocking");
  for (const char* term : {"mpi", "latency", "personalized", "exchange"}) take(term);
  for (const char* term : gpu_marks) take(term);
  std::string name = join(views_of(terms), "_");
  const auto known =
      std::ranges::find(programs, name, [](const auto& entry) { return entry.first; });
  if (known != programs.end()) name = known->second;
  return (non_blocking ? "osu_i" : "osu_") + name;
}

std::optional<Heading> osu_title(std::string_view line) {
  std::vector<std::string> terms = terms_of(line);
  const auto test = std::ranges::find(terms, "test");
  if (terms.empty() || terms[0] != "osu" || test == terms.end()) return {};
  // Markdown takes the # for a heading's mark, and a copy of the page lacks it.
  const bool is_bare_title = line.starts_with("OSU MPI") && contains(line, " Test") &&
                             (test + 1 == terms.end() || test[1].starts_with('v'));
  if (!line.starts_with('#') && !is_bare_title) return {};
  Heading heading;
  std::string& name = heading.table.benchmark = program_name({terms.begin() + 1, test});
  // "OSU MPI_Bcast" is the older broadcast test, which times something else; "OSU MPI_Put" and its
  // kin are one-sided.
  if (lowercase(line).find("mpi_") != std::string::npos) name.insert(4, "mpi_");
  heading.on_gpu = std::ranges::find_first_of(terms, gpu_marks) != terms.end();
  heading.table.parameters = timing_of(name, line);
  return heading;
}

void read_osu_line(std::string_view line, Heading& heading) {
  MeasuredTable& table = heading.table;
  if (const auto pairs = count_after(line, "pairs:")) table.ranks = 2 * *pairs;
  if (const auto window = count_after(line, "window size:"); window && window != default_window) {
    table.parameters["window"] = std::to_string(*window);
  }
  const auto says = [&](std::string_view words) { return line.find(words) != line.npos; };
  if (says("Buffer on ")) heading.on_gpu = says("Buffer on DEVICE") || says("Buffer on MANAGED");
  if (says("window size: varied")) heading.window_column = 0;
  const Words words = split_words(line);
  if (heading.window_column && words.size() > 1 && words[0] == "#" && is_numeric(words[1])) {
    const auto usual = std::ranges::find(words, std::to_string(default_window));
    heading.window_column = usual == words.end() ? 0 : usual - words.begin();
  }
}

}  // namespace

MeasuredTable osu_table(const Block& block, const std::string& unit) {
  const Heading& heading = block.heading;
  MeasuredTable table = heading.described();
  const bool is_rate =
      unit.empty() ? table.benchmark.find("bw") != std::string::npos : unit != "us";
  const Scale scale =
      scale_in(heading.columns).value_or(Scale{.unit = is_rate ? "MB/s" : "us", .assumed = true});
  table.unit = scale.unit;
  if (heading.has_sizes() && block.rows.front().cells.size() >= 3 && !heading.window_column &&
      is_whole_column(block.rows, 1) && !is_whole_column(block.rows, 2) && scale.unit == "us") {
    throw InputError(table.where,
                     "OSU prints no counts in its second column; if the rows are numbered, remove "
                     "the numbers, and if they are another program's, give them its title");
  }
  // The headline figure comes first; the rest are extremes, percentiles and message rates.
  const std::size_t first = heading.has_sizes() ? 1 : 0;
  table.points = points_in(block, 0, std::max(first, heading.window_column.value_or(0)), scale);
  return table;
}

extern const Suite osu_suite{
    .name = "OSU",
    .recognises = osu_title,
    .read = [](const Block& block) { return std::optional(osu_table(block)); },
    .two_rank_programs = "osu_latency osu_bw osu_bibw",
    .read_heading = read_osu_line,
    .next_table = "# Datatype"};

}  // namespace weft::reading
