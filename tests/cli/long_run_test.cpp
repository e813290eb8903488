#include <doctest/doctest.h>

#include "cli/machine.hpp"
#include "cli/progress.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

TEST_CASE("a log gets a plain line after two seconds, and then seldom") {
  ProgressText log("halo", false);
  CHECK_FALSE(log.at(1.9, 0.1));
  CHECK(log.at(2, 0.1) == "halo: 10% done, about 18 s left");
  CHECK_FALSE(log.at(9, 0.4));
  CHECK(ProgressText("halo", false).at(2, 0.001) == "halo: 0% done");
  int lines = 0;
  for (int second = 10; second < 3600; ++second) lines += log.at(second, second / 3600.0) ? 1 : 0;
  CHECK(lines > 12);
  CHECK(lines < 25);
}

TEST_CASE("a terminal gets a bar, whose time left starts afresh with each stage") {
  ProgressText bar("explaining", true);
  CHECK_FALSE(bar.at(0, 0));
  CHECK(bar.at(300, 0.5) == "explaining [############            ]  50%  5 min left");
  CHECK_FALSE(bar.at(600, 0));
  CHECK(bar.at(610, 0.25) == "explaining, stage 2 [######                  ]  25%  30 s left");
}

TEST_CASE("the memory is the least that the machine and any control group above allow") {
  Scratch root;
  root.write("proc/meminfo", "MemTotal: 8192 kB\nMemAvailable: 6144 kB\nSwapTotal: 0 kB\n");
  CHECK(system_memory(root.path("")).most == 8_MiB);
  CHECK(system_memory(root.path("")).free == 6_MiB);

  root.write("proc/self/cgroup", "0::/job/step\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/memory.max", "4194304\n");
  root.write("sys/fs/cgroup/job/memory.stat", "anon 1048576\nfile 2097152\n");
  const MemoryLimit grouped = system_memory(root.path(""));
  CHECK(grouped.most == 4_MiB);
  CHECK(grouped.free == 3_MiB);
  CHECK(grouped.source == Has{"control group"});

  root.write("proc/self/cgroup", "5:cpu:/other\n4:memory:/old\n");
  root.write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "2097152\n");
  CHECK(system_memory(root.path("")).most == 2_MiB);
  root.write("proc/meminfo", "MemTotal: 8192 kB\nSwapTotal: 1024 kB\n");
  CHECK(system_memory(root.path("")).most == 3_MiB);
}

TEST_CASE("an allocation fails before it would fill a control group") {
  Scratch root;
  const std::string path = root.path("");
  root.write("proc/meminfo", "MemTotal: 8388608 kB\nMemAvailable: 8388608 kB\n");
  root.write("proc/self/cgroup", "0::/job\n");
  root.write("sys/fs/cgroup/job/memory.max", std::to_string((1024_MiB).count()));
  const auto use = [&](Bytes own, Bytes all) {
    root.write("proc/self/status", "RssAnon: " + std::to_string(own.count() / 1024) + " kB\n");
    root.write("sys/fs/cgroup/job/memory.stat", "anon " + std::to_string(all.count()));
  };
  use(900_MiB, 900_MiB);  // and 32 MiB are kept free
  CHECK_NOTHROW(MemoryGuard(path.c_str()).admit(92_MiB));
  CHECK_THROWS_AS(MemoryGuard(path.c_str()).admit(92_MiB + 1_B), std::bad_alloc);
  use(100_MiB, 1020_MiB);  // others have filled it
  CHECK_NOTHROW(MemoryGuard(path.c_str()).admit(1_MiB));

  MemoryGuard guard(path.c_str());
  Bytes used = 500_MiB;
  const auto grow = [&] {
    for (; used < 1024_MiB; used += 1_MiB) {
      use(used, used);
      guard.admit(1_MiB);
    }
  };
  CHECK_THROWS_AS(grow(), std::bad_alloc);
  CHECK(used >= 992_MiB);
  CHECK(used <= 996_MiB);
}

TEST_CASE("a job that was only warned of, and does not fit, ends with what would") {
  Scratch scratch;
  scratch.write("all.yaml",
                "platform: ndr-fat-tree\nnodes: 10\nper_node: 96\n"
                "program: [alltoall: {size: 8, algorithm: linear}]\n");
  const Outcome outcome = scratch.run("ulimit -v 250000; weft run all.yaml");
  CHECK(outcome.status == 4);
  CHECK(outcome.err == Has{"may not fit", "ran out of memory; ulimit -v allows 260 MB. Most goes"});
}

TEST_CASE("every command refuses a job that no machine could hold") {
  Scratch scratch;
  scratch.write("all.yaml",
                "platform: {extends: ndr-fat-tree}\nnodes: 2048\nper_node: 112\n"
                "program: [alltoall: {size: 8, algorithm: linear}]\n");
  scratch.write("study.yaml",
                "platform: ndr-fat-tree\nworkloads: [all.yaml]\ncandidates: {one: }\n");
  const char* const bench =
      "bench osu_alltoall --platform ndr-fat-tree --nodes 2048 --per-node 112 --sizes 8 --set "
      "algorithm=linear";
  for (const char* command :
       {"run all.yaml", "check all.yaml", "explain all.yaml", "compare study.yaml", bench}) {
    CAPTURE(command);
    const Outcome outcome = scratch.run(std::string("weft ") + command);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(outcome.err == Has{"on 229,376 ranks", "needs at least", "alltoall (linear)"});
  }
}

}  // namespace
}  // namespace weft
