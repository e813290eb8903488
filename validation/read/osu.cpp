#include <algorithm>
#include <array>
#include <string>

#include "input/text.hpp"
#include "validation/read/heading.hpp"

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

/// From the words of a title between "OSU" and "Test".
std::string program_name(std::vector<std::string> terms) {
  const auto take = [&](const char* term) { return std::erase(terms, term) > 0; };
  const bool non_blocking = take("non") && take("blocking");
  for (const char* term :
       {"mpi", "cuda", "rocm", "openacc", "latency", "personalized", "exchange"}) {
    take(term);
  }
  std::string name = join(views_of(terms), "_");
  const auto known =
      std::ranges::find(programs, name, [](const auto& entry) { return entry.first; });
  if (known != programs.end()) name = known->second;
  return (non_blocking ? "osu_i" : "osu_") + name;
}

}  // namespace

std::optional<Heading> osu_title(std::string_view line) {
  std::vector<std::string> terms = terms_of(line);
  const auto test = std::ranges::find(terms, "test");
  if (!line.starts_with('#') || terms.empty() || terms[0] != "osu" || test == terms.end())
    return {};
  Heading heading{.suite = Suite::osu};
  std::string& name = heading.table.benchmark = program_name({terms.begin() + 1, test});
  // "OSU MPI_Bcast" is the older broadcast test, which times something else; "OSU MPI_Put" and its
  // kin are one-sided.
  if (lowercase(line).find("mpi_") != std::string::npos) name.insert(4, "mpi_");
  return heading;
}

void read_osu_line(std::string_view line, Heading& heading) {
  MeasuredTable& table = heading.table;
  if (const auto pairs = count_after(line, "pairs:")) table.ranks = 2 * *pairs;
  if (const auto window = count_after(line, "window size:"); window && window != default_window) {
    table.parameters["window"] = *window;
  }
  if (line.find("Buffer on DEVICE") != std::string_view::npos ||
      line.find("Buffer on MANAGED") != std::string_view::npos) {
    table.benchmark += "_gpu";
  }
}

MeasuredTable osu_table(const Block& block) {
  MeasuredTable table = block.heading.table;
  // The headline figure comes first; the rest are extremes, percentiles and message rates.
  const bool is_rate = table.benchmark.find("bw") != std::string::npos;
  const Scale scale = scale_in(block.heading.columns).value_or(Scale{is_rate ? "MB/s" : "us"});
  table.unit = scale.unit;
  table.points = points_in(block, 0, block.heading.has_sizes() ? 1 : 0, scale.factor);
  return table;
}

}  // namespace weft::reading
