#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <filesystem>
#include <map>

#include "analysis/store/batch.hpp"
#include "analysis/store/record_text.hpp"
#include "input/files.hpp"
#include "sim/random.hpp"
#include "tests/support/scratch.hpp"

namespace weft {

struct RecordSpecimen {
  std::string text;
  std::vector<double> numbers;
  std::variant<std::int64_t, double, std::string> either;
  Time time;
  std::uint64_t count = 0;

  bool operator==(const RecordSpecimen&) const = default;
};
WEFT_LIST_FIELDS(RecordSpecimen, text, numbers, either, time, count)

namespace {

using Variables = std::map<std::string, std::string>;

std::pair<int, int> shard_given(const std::string& text, const Variables& variables = {}) {
  const Shard shard = read_shard(Yaml::scalar(text, {"--shard"}), [&](const char* name) {
    const auto found = variables.find(name);
    return found == variables.end() ? nullptr : found->second.c_str();
  });
  return {shard.index, shard.count};
}

std::vector<BatchTask> counting_tasks(std::vector<std::atomic<int>>& runs, Random& random) {
  std::vector<BatchTask> tasks;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    tasks.push_back({[i] { return std::to_string(i) + "\n"; },
                     [&runs, i](const ProgressReport&) {
                       ++runs[i];
                       return std::to_string(i * i);
                     },
                     {.seconds = static_cast<double>(1 + random.below(3))}});
  }
  return tasks;
}

}  // namespace

TEST_CASE("a record gives back every bit") {
  Random random(7);
  for (int round = 0; round < 200; ++round) {
    RecordSpecimen specimen{.time = Time::never(), .count = random.bits()};
    for (auto left = random.below(40); left > 0; --left) {
      specimen.text += static_cast<char>(random.below(256));
    }
    specimen.numbers = {random.exponential() * 1e-300, -random.uniform(), INFINITY};
    if (round % 3 == 1) specimen.either = random.uniform();
    if (round % 3 == 2) specimen.either = specimen.text;
    CHECK(from_record<RecordSpecimen>(to_record(specimen)) == specimen);
  }
}

TEST_CASE("shards count from 0 or from 1") {
  CHECK(shard_given("0/4") == std::pair(0, 4));
  CHECK(shard_given("3/4") == std::pair(3, 4));
  CHECK(shard_given("4/4") == std::pair(0, 4));
  CHECK(refusal_of([] { shard_given("5/4"); }) == Has{"--shard", "no shard 5 of 4"});
  CHECK(refusal_of([] { shard_given("0/0"); }) == Has{"from 1 to the limit"});
  CHECK(refusal_of([] { shard_given("2"); }) == Has{"expected I/N"});
  CHECK(refusal_of([] { shard_given("auto"); }) == Has{"found no Slurm job array"});
}

TEST_CASE("a shard finds its place from the launcher") {
  CHECK(shard_given("auto", {{"PMI_RANK", "2"}, {"PMI_SIZE", "3"}}) == std::pair(2, 3));
  Variables slurm = {{"SLURM_PROCID", "0"}, {"SLURM_NTASKS", "8"}};
  SUBCASE("srun on part of an allocation") {
    slurm["SLURM_PROCID"] = "3";
    slurm["SLURM_STEP_NUM_TASKS"] = "4";
    CHECK(shard_given("auto", slurm) == std::pair(3, 4));
  }
  SUBCASE("mpirun inside an allocation") {
    slurm.insert({{"OMPI_COMM_WORLD_RANK", "5"}, {"OMPI_COMM_WORLD_SIZE", "6"}});
    CHECK(shard_given("auto", slurm) == std::pair(5, 6));
  }
  SUBCASE("--array=10-16:2") {
    slurm.insert({{"SLURM_ARRAY_TASK_ID", "14"},
                  {"SLURM_ARRAY_TASK_MIN", "10"},
                  {"SLURM_ARRAY_TASK_MAX", "16"},
                  {"SLURM_ARRAY_TASK_STEP", "2"},
                  {"SLURM_ARRAY_TASK_COUNT", "4"}});
    CHECK(shard_given("auto", slurm) == std::pair(2, 4));
    slurm["SLURM_STEP_NUM_TASKS"] = "8";
    CHECK(shard_given("auto", slurm) == std::pair(16, 32));
    slurm["SLURM_ARRAY_TASK_COUNT"] = "3";
    CHECK(refusal_of([&] { shard_given("auto", slurm); }) == Has{"not a plain range"});
  }
}

TEST_CASE("shards run each task once between them, in even shares") {
  Random random(3);
  for (int round = 0; round < 20; ++round) {
    Scratch scratch;
    ResultStore store(scratch.path("kept"), "one build", "native", {});
    std::vector<std::atomic<int>> runs(random.below(30));
    const std::vector<BatchTask> tasks = counting_tasks(runs, random);
    const auto count = 1 + random.below(7);
    for (int index = 0; index < static_cast<int>(count); ++index) {
      BatchRunner shard{2, &store, Shard{index, static_cast<int>(count)}};
      CHECK(shard.run(tasks, {}).empty());
      CHECK(shard.simulated >= runs.size() / count);
      CHECK(shard.simulated <= runs.size() / count + 1);
    }
    BatchRunner last{2, &store};
    const std::vector<std::string> records = last.run(tasks, {});
    CHECK(last.simulated == 0);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      CHECK(runs[i] == 1);
      CHECK(records.at(i) == std::to_string(i * i));
    }
  }
}

TEST_CASE("a store serves no damaged record, and none of another engine") {
  Scratch scratch;
  ResultStore store(scratch.path("kept"), "one build", "native", {});
  store.keep("a\n", "12345");
  CHECK(store.find("a\n") == "12345");
  CHECK_FALSE(store.find("b\n"));
  CHECK_FALSE(ResultStore(scratch.path("kept"), "one build", "simgrid", {}).find("a\n"));
  CHECK_FALSE(ResultStore(scratch.path("kept"), "another build", "native", {}).find("a\n"));

  const std::string path = std::filesystem::directory_iterator(scratch.path("kept"))->path();
  const std::string whole = read_text(path, {});
  for (const std::string& damaged : {std::string(), whole.substr(0, whole.size() - 1),
                                     whole.substr(0, whole.size() - 1) + "6"}) {
    write_text(path, damaged);
    CHECK_FALSE(store.find("a\n"));
  }
}

}  // namespace weft
