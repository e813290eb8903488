#include "cli/flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "input/quantity.hpp"
#include "input/text.hpp"
#include "scenarios/cores.hpp"

namespace weft {

namespace flags {

Option platform() {
  return {"--platform", "P", "A platform: a built-in name or a file"};
}

Option nodes() {
  return {"--nodes", "N", "Nodes in the job"};
}

Option per_node() {
  return {"--per-node", "N", "Ranks on each node"};
}

Option ranks() {
  return {"--ranks", "N", "Ranks in all, if the last node is part full"};
}

Option map_by() {
  return {"--map-by", "core|socket|node", "How ranks are placed (default: core)"};
}

Option cores() {
  return {"--cores", "A,B,...", "The core of each rank, or of each on a node, such as 0,8 or 0-3"};
}

Option set() {
  return {.name = "--set",
          .value = "KEY=VALUE",
          .help = "Set a platform key or a scenario parameter; repeatable",
          .repeats = true};
}

Option format() {
  return {"--format", "table|csv|json", "The form of standard output (default: table)"};
}

Option jobs() {
  return {"--jobs", "N", "Threads to use (default: one for each core)"};
}

Option seed() {
  return {"--seed", "N", "The seed of every random choice"};
}

Option engine() {
  return {"--engine", "native|simgrid", "The event kernel and network model (default: native)"};
}

Option output(std::string help) {
  return {.name = "--output",
          .value = "FILE",
          .help = std::move(help),
          .required = true,
          .short_name = "-o"};
}

Option force() {
  return {"--force", "", "Let an output replace a file that the command reads"};
}

}  // namespace flags

namespace {

std::int64_t integer_in(const Yaml& value, std::int64_t least, std::int64_t most) {
  const auto number = parse_integer(value.text(), value.where());
  if (number < least) value.refuse(fmt::format("must be at least {}, not {}", least, number));
  if (number > most) value.refuse(fmt::format("{} is past the limit of {}", number, most));
  return number;
}

std::optional<int> positive_count(const Yaml& value) {
  if (!value) return std::nullopt;
  return static_cast<int>(integer_in(value, 1, std::numeric_limits<int>::max()));
}

/// Of a flag, a --set and a --between with the same key, all but one would be ignored.
void refuse_rival_flags(const std::vector<Setting>& settings, const Arguments& arguments) {
  std::vector<Setting> others;
  for (const auto& [flag, key] : {std::pair{"--platform", "platform"},
                                  {"--nodes", "nodes"},
                                  {"--per-node", "per_node"},
                                  {"--ranks", "ranks"},
                                  {"--map-by", "map_by"},
                                  {"--cores", "cores"},
                                  {"--sizes", "size"}}) {
    if (const Yaml value = arguments.value(flag)) others.push_back({key, value});
  }
  if (const Yaml between = arguments.value("--between")) {
    std::string key(trim(split(between.text(), '=').front()));
    if (key == "per-node" || key == "map-by") std::ranges::replace(key, '-', '_');
    others.push_back({key, between});
  }
  std::vector<Setting> seen = settings;
  for (const Setting& other : others) {
    const auto rival = std::ranges::find(seen.rbegin(), seen.rend(), other.key, &Setting::key);
    if (rival != seen.rend() && rival->value.dump_line() != other.value.text()) {
      rival->value.refuse(
          fmt::format("{} sets this too; give only one of them", other.value.where().file));
    }
    seen.push_back(other);
  }
}

}  // namespace

ShapeFlags shape_of(const Arguments& arguments) {
  ShapeFlags shape{positive_count(arguments.value("--nodes")),
                   positive_count(arguments.value("--per-node")),
                   positive_count(arguments.value("--ranks"))};
  if (const Yaml map_by = arguments.value("--map-by")) {
    shape.map_by = static_cast<MapBy>(map_by.choice({"core", "socket", "node"}));
  }
  if (const Yaml cores = cores_of(arguments)) shape.cores = parse_cores(cores);
  return shape;
}

Yaml cores_of(const Arguments& arguments) {
  const Yaml cores = arguments.value("--cores");
  if (!cores) return {};
  if (arguments.has("--map-by"))
    cores.refuse("this places every rank, so --map-by cannot be given as well");
  return core_list(parse_cores(Yaml::argument(cores.text(), cores.where())), cores.where());
}

std::vector<Setting> settings_of(const Arguments& arguments) {
  std::vector<Setting> settings;
  for (const std::string& text : arguments.all("--set")) {
    const auto equals = text.find('=');
    const std::string key(trim(std::string_view(text).substr(0, equals)));
    if (equals == std::string::npos || key.empty()) {
      throw InputError({"--set"}, fmt::format("expected KEY=VALUE, such as mpi.eager_limit=16KiB, "
                                              "but found {}",
                                              in_quotes(text)));
    }
    if (std::ranges::count(settings, key, &Setting::key) > 0 &&
        !trim(text.substr(equals + 1)).starts_with('{')) {
      notice(fmt::format("--set {} is given more than once, and only the last counts", key));
    }
    settings.push_back({key, Yaml::argument(text.substr(equals + 1), {"--set " + key})});
  }
  refuse_rival_flags(settings, arguments);
  return settings;
}

bool wants_simgrid(const Arguments& arguments) {
  const Yaml engine = arguments.value("--engine");
  return engine && engine.choice({"native", "simgrid"}) == 1;
}

int jobs_of(const Arguments& arguments) {
  constexpr int most_jobs = 1024;
  const Yaml jobs = arguments.value("--jobs");
  const int asked = jobs ? static_cast<int>(integer_in(jobs, 0, most_jobs)) : 0;
  return wants_simgrid(arguments) ? 1 : asked;
}

std::optional<std::uint64_t> seed_of(const Arguments& arguments) {
  const Yaml seed = arguments.value("--seed");
  if (!seed) return std::nullopt;
  return static_cast<std::uint64_t>(integer_in(seed, 0, std::numeric_limits<std::int64_t>::max()));
}

Platform platform_of(const Yaml& reference, const Arguments& arguments) {
  Platform platform = Platform::load(reference).with(settings_of(arguments));
  for (const auto& message : platform.notices()) notice(message);
  return platform;
}

}  // namespace weft
