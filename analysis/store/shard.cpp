#include "analysis/store/shard.hpp"

#include <fmt/core.h>

#include <optional>

#include "input/quantity.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

constexpr std::int64_t most_shards = 1'000'000;

Shard checked_shard(std::int64_t index, std::int64_t count, const Location& where) {
  if (count < 1 || count > most_shards) {
    throw InputError(where, fmt::format("the number of shards must be from 1 to the limit of {}, "
                                        "not {}",
                                        most_shards, count));
  }
  if (index < 0 || index > count) {
    throw InputError(where, fmt::format("there is no shard {0} of {1}; count from 0 to {2}, or "
                                        "from 1 to {1}",
                                        index, count, count - 1));
  }
  return {static_cast<int>(index % count), static_cast<int>(count)};
}

std::optional<std::int64_t> launcher_number(const Environment& environment, const char* name) {
  const char* text = environment(name);
  if (text == nullptr || *text == '\0') return std::nullopt;
  const std::int64_t number = parse_integer(text, {name});
  if (number < 0 || number > std::numeric_limits<int>::max()) {
    throw InputError({name}, fmt::format("{} is no task's number; give --shard I/N", number));
  }
  return number;
}

std::optional<Shard> place_in_array(const Environment& environment, const Location& where) {
  const auto task = launcher_number(environment, "SLURM_ARRAY_TASK_ID");
  if (!task) return std::nullopt;
  const auto count = launcher_number(environment, "SLURM_ARRAY_TASK_COUNT");
  const auto first = launcher_number(environment, "SLURM_ARRAY_TASK_MIN").value_or(0);
  const auto last = launcher_number(environment, "SLURM_ARRAY_TASK_MAX");
  const auto step =
      std::max<std::int64_t>(1, launcher_number(environment, "SLURM_ARRAY_TASK_STEP").value_or(1));
  const std::int64_t span = last ? (*last - first) / step + 1 : count.value_or(0);
  if (span != count.value_or(span) || (!last && !count)) {
    throw InputError(where,
                     "the job array's tasks are not a plain range such as --array=0-15; give "
                     "--shard $SLURM_ARRAY_TASK_ID/N");
  }
  return checked_shard((*task - first) / step, span, where);
}

std::optional<Shard> place_under_launcher(const Environment& environment, bool in_array,
                                          const Location& where) {
  // mpirun comes first, since the processes that it starts in an allocation inherit Slurm's.
  std::vector<std::pair<const char*, const char*>> names = {
      {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
      {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
      {"PMI_RANK", "PMI_SIZE"},
      {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
  // A batch script has these too, though it is one process however many tasks it asked for.
  if (!in_array) names.emplace_back("SLURM_PROCID", "SLURM_NTASKS");
  for (const auto& [rank_name, size_name] : names) {
    const auto rank = launcher_number(environment, rank_name);
    const auto size = launcher_number(environment, size_name);
    if (rank && size) return checked_shard(*rank, *size, where);
  }
  return std::nullopt;
}

Shard shard_from_environment(const Environment& environment, const Location& where) {
  const auto array = place_in_array(environment, where);
  const auto launcher = place_under_launcher(environment, array.has_value(), where);
  if (!array && !launcher) {
    throw InputError(where,
                     "'auto' found no Slurm job array, srun or mpirun in the environment; start "
                     "weft under one of them, or give --shard I/N");
  }
  const Shard outer = array.value_or(Shard());
  const Shard inner = launcher.value_or(Shard());
  return checked_shard(std::int64_t{outer.index} * inner.count + inner.index,
                       std::int64_t{outer.count} * inner.count, where);
}

}  // namespace

Shard read_shard(const Yaml& value, const Environment& environment) {
  if (same_word(value.text(), "auto")) return shard_from_environment(environment, value.where());
  const auto numbers = split(value.text(), '/');
  if (numbers.size() != 2) {
    value.refuse(
        fmt::format("expected I/N, such as 0/8, or auto, but found {}", in_quotes(value.text())));
  }
  return checked_shard(parse_integer(numbers[0], value.where()),
                       parse_integer(numbers[1], value.where()), value.where());
}

}  // namespace weft
