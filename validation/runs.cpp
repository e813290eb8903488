#include "validation/runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "input/suggest.hpp"
#include "input/text.hpp"
#include "validation/read/cells.hpp"
#include "validation/statistics.hpp"

namespace weft {
namespace {

/// A run that is typically this far from its fellows was probably not the same experiment.
constexpr double stray_error = 0.25;

int ceil_div(int whole, int part) {
  return (whole - 1) / part + 1;
}

/// The whole job that printed `table`, from whatever the flags and the table say of it.
JobShape job_from_flags(const MeasuredTable& table, const Launch& launch) {
  std::optional<int> ranks = launch.ranks;
  if (!ranks && launch.nodes && launch.per_node) {
    ranks = static_cast<int>(std::min<std::int64_t>(std::int64_t{*launch.nodes} * *launch.per_node,
                                                    MeasuredTable::most_ranks));
  }
  if (!ranks || (!launch.nodes && !launch.per_node)) {
    throw InputError(table.where,
                     fmt::format("the file does not say how the ranks of {} were placed; give "
                                 "{}, or leave it out with --skip {}",
                                 table.label(),
                                 launch.nodes      ? "--per-node"
                                 : launch.per_node ? "--nodes"
                                                   : "--nodes and --per-node",
                                 table.benchmark));
  }
  const int nodes = launch.nodes ? *launch.nodes : ceil_div(*ranks, *launch.per_node);
  const int per_node = launch.per_node.value_or(ceil_div(*ranks, nodes));
  if (*ranks > std::int64_t{nodes} * per_node) {
    throw InputError(table.where,
                     fmt::format("{} was run with {} ranks, which do not fit on --nodes {} "
                                 "--per-node {}",
                                 table.benchmark, *ranks, nodes, per_node));
  }
  return {nodes, per_node, *ranks, launch.map_by.value_or(MapBy::core)};
}

/// The flags fill in what the table does not say.
Launch launch_of(const MeasuredTable& table, const Launch& flags,
                 std::vector<std::string>& notices) {
  const auto either = [&](const auto& own, const auto& flag, const char* name) {
    if (own && flag && own != flag) {
      notices.push_back(fmt::format("{}: the file says how {} was run, so {} does not apply to it",
                                    table.where.file, table.benchmark, name));
    }
    return own ? own : flag;
  };
  const Launch& own = table.launch;
  return {either(own.nodes, flags.nodes, "--nodes"),
          either(own.per_node, flags.per_node, "--per-node"),
          either(table.job_ranks(), flags.ranks, "--ranks"),
          either(own.map_by, flags.map_by, "--map-by")};
}

JobShape counts_of(const MeasuredTable& table, const Launch& launch,
                   std::vector<std::string>& notices) {
  const bool placed = launch.nodes || launch.per_node;
  if (table.job_ranks() != 2) return job_from_flags(table, launch);

  // Flags for a larger job are meant for the other tables in the log.
  const bool one_node = launch.nodes ? launch.nodes == 1 : launch.per_node == 2;
  if (one_node) return {1, 2, 2, launch.map_by.value_or(MapBy::core)};
  if (!table.launch.nodes && (!placed || launch.per_node.value_or(1) != 1)) {
    notices.push_back(
        fmt::format("taking {} to have run between two nodes; if it ran within "
                    "one, give --nodes 1",
                    table.benchmark));
  }
  return {2, 1, 2, MapBy::core};
}

JobShape job_of(const MeasuredTable& table, const Launch& flags,
                std::vector<std::string>& notices) {
  Launch launch = launch_of(table, flags, notices);
  const auto listed = static_cast<int>(flags.cores.size());
  if (listed > 0 && !launch.nodes && !launch.per_node) {
    launch.per_node = listed;
    if (launch.ranks.value_or(listed) == listed) launch.nodes = 1;
  }
  JobShape job = counts_of(table, launch, notices);
  if (listed == 0) return job;
  if ((listed != job.ranks && listed != job.per_node) || job.map_by != MapBy::core) {
    throw InputError(
        table.where,
        fmt::format("--cores is {} long, but {} ran on {} x {} by {}; list one for each "
                    "rank or for each on a node, or leave it out with --skip",
                    listed, table.benchmark, job.nodes, job.per_node, name_of(job.map_by)));
  }
  job.cores = flags.cores;
  return job;
}

/// Where the first `ranks` ranks of `job` are: IMB runs on those, while the rest wait.
JobShape first_ranks(const JobShape& job, int ranks) {
  if (job.map_by == MapBy::node) {
    const int nodes = std::min(job.nodes, ranks);
    const int per_node = ceil_div(ranks, nodes);
    return {nodes, per_node, ranks, per_node == 1 ? MapBy::core : MapBy::node};
  }
  std::vector<int> cores = job.cores;
  cores.resize(std::min(cores.size(), static_cast<std::size_t>(ranks)));
  return {ceil_div(ranks, job.per_node), std::min(job.per_node, ranks), ranks, job.map_by, cores};
}

bool is_stray(const MeasuredTable& run, const std::vector<MeasuredPoint>& combined) {
  std::vector<double> errors;
  for (const MeasuredPoint& point : run.points) {
    const auto found = std::ranges::lower_bound(combined, point.size, {}, &MeasuredPoint::size);
    if (found == combined.end() || found->size != point.size || point.value <= 0) continue;
    errors.push_back(relative_error(point.value, found->value));
  }
  return !errors.empty() && median(errors) > stray_error;
}

/// Refuses tables that differ in a condition for which `matters` holds.
void refuse_blending(const std::vector<MeasuredTable>& tables, bool (*matters)(std::string_view)) {
  Labels seen;
  for (const MeasuredTable& table : tables) {
    for (const auto& [column, value] : table.conditions) {
      const std::string& first = seen.try_emplace(column, value).first->second;
      if (first == value || !matters(column)) continue;
      throw InputError(
          table.where,
          fmt::format(
              "{0} is {1} here and {2} in other rows, so these are different experiments; "
              "choose one with --where {3}, or in a case with 'where'. If they are repeats, "
              "remove that from the file",
              column, in_quotes(value), in_quotes(first), in_quotes(column + "=" + value)));
    }
  }
}

/// Those of the table's parameters that `measurement` has, and leaves open.
Labels open_parameters(const MeasuredTable& table, const Measurement& measurement) {
  Labels open = table.parameters;
  const auto mtu = table.facts.find("mtu");
  if (mtu != table.facts.end() && mtu->second.find(',') == std::string::npos) open.insert(*mtu);
  std::erase_if(open, [&](const auto& parameter) {
    return !measurement.benchmark.has_parameter(parameter.first) ||
           std::ranges::count(measurement.parameters, parameter.first, &Setting::key) > 0;
  });
  return open;
}

/// Gives `measurement` the points of `repeats`, which are runs of the same thing.
void take_repeats(const std::vector<MeasuredTable>& repeats, Measurement& measurement,
                  std::vector<std::string>& notices) {
  std::vector<MeasuredPoint> points;
  for (const MeasuredTable& run : repeats) {
    if (!run.caveat.empty()) {
      notices.push_back(fmt::format("{}: {} {}", run.where.file, run.benchmark, run.caveat));
      measurement.facts["caveat"] = run.caveat;
    }
    points.insert(points.end(), run.points.begin() + (run.cold_start ? 1 : 0), run.points.end());
    measurement.facts.insert(run.facts.begin(), run.facts.end());
  }
  measurement.points = usable_points(std::move(points));
  for (const auto& [key, value] : open_parameters(repeats.front(), measurement)) {
    measurement.parameters.push_back({key, Yaml::scalar(value, measurement.where)});
  }
  spread_streams(measurement);
  measurement.runs = static_cast<int>(repeats.size());
}

/// Takes out the runs that are far from the median of all. If each is, the first stays.
std::vector<MeasuredTable> take_strays(std::vector<MeasuredTable>& repeats) {
  std::vector<MeasuredPoint> points;
  for (const MeasuredTable& run : repeats)
    points.insert(points.end(), run.points.begin(), run.points.end());
  points = usable_points(std::move(points));
  const auto far =
      std::stable_partition(repeats.begin(), repeats.end(),
                            [&](const MeasuredTable& run) { return !is_stray(run, points); });
  const auto first = std::max(far, std::next(repeats.begin()));
  std::vector<MeasuredTable> strays(first, repeats.end());
  repeats.erase(first, repeats.end());
  return strays;
}

/// Gathers the tables that were run in the same way, in order of appearance.
class Repeats {
 public:
  void add(const Measurement& measurement, const MeasuredTable& table) {
    const JobShape& shape = measurement.shape;
    const auto [entry, is_new] =
        index_.try_emplace({table.benchmark, shape.nodes, shape.per_node, shape.ranks, shape.map_by,
                            open_parameters(table, measurement)},
                           groups_.size());
    if (is_new) groups_.emplace_back(measurement, std::vector<MeasuredTable>());
    groups_[entry->second].second.push_back(table);
  }

  std::vector<Measurement> combined(std::vector<std::string>& notices) && {
    std::vector<Measurement> measurements;
    for (auto& [measurement, tables] : groups_) {
      refuse_blending(tables, [](std::string_view /*column*/) { return true; });
      const std::vector<MeasuredTable> strays = take_strays(tables);
      take_repeats(tables, measurements.emplace_back(measurement), notices);
      measurement.use = Use::predict;
      for (const MeasuredTable& stray : strays) {
        measurement.where = stray.where;
        take_repeats({stray}, measurements.emplace_back(measurement), notices);
        notices.push_back(fmt::format(
            "{}: this run is far from the others of {}, so it is scored alone and not fitted; if "
            "they are of different nodes, 'weft accept' compares those",
            stray.where.text(), measurement.label()));
      }
    }
    std::erase_if(measurements, [](const Measurement& one) { return one.points.empty(); });
    return measurements;
  }

 private:
  std::map<std::tuple<std::string, int, int, int, MapBy, Labels>, std::size_t> index_;
  std::vector<std::pair<Measurement, std::vector<MeasuredTable>>> groups_;
};

/// Whether nothing that the table says of its run is at odds with `entry`.
bool was_run_as(const MeasuredTable& table, const Measurement& entry) {
  const Launch& own = table.launch;
  const JobShape& shape = entry.shape;
  const auto agrees = [&](const Setting& setting) {
    const auto stated = table.parameters.find(setting.key);
    return stated == table.parameters.end() || stated->second == setting.value.dump_line();
  };
  // Where IMB left ranks idle, the table's counts are those of a larger job.
  return (table.idle_ranks > 0 || (own.nodes.value_or(shape.nodes) == shape.nodes &&
                                   own.per_node.value_or(shape.per_node) == shape.per_node)) &&
         own.map_by.value_or(shape.map_by) == shape.map_by &&
         std::ranges::all_of(entry.parameters, agrees);
}

}  // namespace

void spread_streams(Measurement& measurement) {
  const auto streams = std::ranges::find(measurement.parameters, "streams", &Setting::key);
  JobShape& shape = measurement.shape;
  if (streams == measurement.parameters.end() || shape.ranks != 2) return;
  const auto count = static_cast<int>(std::clamp<std::int64_t>(
      parse_integer(streams->value.text(), streams->value.where()), 1, MeasuredTable::most_ranks));
  if (count > 1) shape = {shape.nodes, shape.per_node * count, 2 * count};
}

std::vector<MeasuredPoint> usable_points(std::vector<MeasuredPoint> points) {
  std::erase_if(points, [](const MeasuredPoint& point) { return point.value <= 0; });
  points = combine_repeats(std::move(points));
  if (points.size() > 1 && points.front().size == 0_B) points.erase(points.begin());
  return points;
}

std::vector<Measurement> measurements_from(const std::vector<MeasuredTable>& tables,
                                           const Launch& flags, std::vector<std::string>& notices) {
  refuse_blending(tables, names_cluster);
  Repeats repeats;
  for (const MeasuredTable& table : tables) {
    if (!Benchmark::is_builtin(table.benchmark)) {
      notices.push_back(fmt::format("{}: passing over {}, which Weft does not model",
                                    table.where.file, table.benchmark));
      continue;
    }
    const JobShape job = job_of(table, flags, notices);
    repeats.add({.benchmark = Benchmark::load(table.benchmark, table.where),
                 .shape = first_ranks(job, table.ranks.value_or(job.ranks)),
                 .where = table.where},
                table);
  }
  return std::move(repeats).combined(notices);
}

std::vector<Measurement> measurements_like(const Measurement& entry,
                                           std::vector<MeasuredTable> tables,
                                           std::vector<std::string>& notices) {
  const auto differs = [&](const MeasuredTable& table) { return !was_run_as(table, entry); };
  if (std::ranges::all_of(tables, differs)) {
    notices.push_back(
        fmt::format("{}: the file says that {} was run otherwise; the case is believed",
                    entry.where.text(), entry.label()));
  } else {
    std::erase_if(tables, differs);
  }
  Repeats repeats;
  for (const MeasuredTable& table : tables) repeats.add(entry, table);
  return std::move(repeats).combined(notices);
}

void keep_where(const Labels& wanted, const Location& named_at,
                std::vector<MeasuredTable>& tables) {
  std::map<std::string, std::set<std::string_view>> found;
  for (const MeasuredTable& table : tables) {
    for (const auto& [column, value] : table.conditions) found[column].insert(value);
  }
  std::vector<std::string_view> columns;
  columns.reserve(found.size());
  for (const auto& entry : found) columns.emplace_back(entry.first);
  for (const auto& [name, value] : wanted) {
    const auto column = found.find(reading::identifier(name));
    if (column == found.end()) {
      throw InputError(
          named_at,
          fmt::format("no table has a column {} that describes its run; {}", in_quotes(name),
                      columns.empty() ? "see 'weft read'" : suggest(name, columns)));
    }
    if (column->second.contains(value)) continue;
    throw InputError(named_at,
                     fmt::format("no row has {} for {}; {}", in_quotes(value), name,
                                 suggest(value, {column->second.begin(), column->second.end()})));
  }
  std::erase_if(tables, [&](const MeasuredTable& table) { return !table.agrees_with(wanted); });
  if (tables.empty()) throw InputError(named_at, "no row has all of " + labels_text(wanted));
}

}  // namespace weft
