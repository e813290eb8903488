#include <filesystem>
#include <map>

#include "input/files.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

constexpr std::string_view latency_log =
    "# OSU MPI Latency Test v5.6\n# Size  Latency (us)\n8  3.90\n4096  11.00\n";

/// A folder with one of each kind of input, most of them read through another.
class InputFolder : public Scratch {
 public:
  InputFolder() {
    write("library.yaml", "format: 1\nextends: openmpi-4.1\n");
    write("base.yaml", "format: 1\nextends: ddr-8x8\nmpi: {library: library.yaml}\n");
    write("own.yaml", "format: 1\nextends: base.yaml\n");
    write("own.hosts", "format: 1\nextends: ddr-8x8\n");
    write("latency", latency_log);
    write("case.yaml",
          "platform: own.yaml\nmeasurements:\n"
          "  - {benchmark: osu_latency, nodes: 2, per_node: 1, file: latency}\n");
    write("work", "platform: own.yaml\nnodes: 2\nprogram: [barrier]\n");
    write("study.yaml",
          "platform: own.yaml\nnodes: [2]\nsamples: 0\nworkloads: [work]\n"
          "candidates: {base: {}}\n");
    write("topology.conf", "SwitchName=s Nodes=n[1-4]\n");
    write("ranks.ti", "first\nsecond\n");
    write("first", "0 init\n0 finalize\n");
    write("second", "1 init\n1 finalize\n");
    write("old.trace/rank-0.calls", "");
    std::filesystem::create_symlink("base.yaml", path("soft"));
    std::filesystem::create_hard_link(path("base.yaml"), path("hard"));
  }

  [[nodiscard]] std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> all;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path(""))) {
      if (entry.is_regular_file()) all[entry.path()] = read_text(entry.path(), {});
    }
    return all;
  }
};

TEST_CASE("no output replaces a file that was read, however it was reached") {
  const InputFolder folder;
  const auto before = folder.contents();
  for (const std::string command : {
           "export own.yaml --to dot -o ./own.yaml",
           "export own.yaml --to dot -o base.yaml",
           "export own.yaml --to dot -o library.yaml",
           "export own.yaml --to dot -o soft",
           "export own.yaml --to dot -o hard",
           "export own.hosts --to simgrid -o own.xml",
           "export - --to dot -o own.yaml < own.yaml",
           "import topology.conf --platform own.yaml -o own.yaml",
           "import topology.conf --platform own.yaml -o topology.conf",
           "calibrate latency --platform own.yaml -o own.yaml",
           "calibrate case.yaml -o latency",
           "calibrate case.yaml -o new.yaml --report latency",
           "validate case.yaml --plot soft",
           "run work --timeline work",
           "run ranks.ti --platform ddr-8x8 --report second",
           "bench osu_bw --platform soft --report hard",
           "check work --report hard",
           "explain case.yaml --report latency",
           "compare study.yaml --report work",
           "record -o old.trace -- cat old.trace/rank-0.calls",
       }) {
    CAPTURE(command);
    const Outcome outcome = folder.run("weft " + command);
    CHECK(outcome.status == 2);
    CHECK(outcome.err == Has{"would destroy the input", "--force"});
    CHECK(outcome.out.empty());
    CHECK(folder.contents() == before);
  }
  CHECK(folder.run("weft compare study.yaml --acceptance .").status == 2);
  CHECK(folder.contents() == before);
}

TEST_CASE("an output replaces an input with --force, and an earlier output without") {
  const InputFolder folder;
  const std::string command = "weft import topology.conf --platform own.yaml -o ";
  CHECK(folder.run(command + "new.yaml && " + command + "new.yaml").status == 0);
  CHECK(folder.run(command + "own.yaml --force").status == 0);
  CHECK(folder.read("own.yaml") == folder.read("new.yaml"));
  // A job may read its own log.
  CHECK(folder.run("weft read latency >> latency").status == 0);
}

TEST_CASE("two outputs never share a file") {
  const InputFolder folder;
  std::filesystem::create_symlink("page", folder.path("link"));
  for (const std::string flags : {"--report page --plot ./page", "--report page --timeline link",
                                  "--report page --plot page --force"}) {
    CAPTURE(flags);
    const Outcome outcome = folder.run("weft run work " + flags);
    CHECK(outcome.status == 2);
    CHECK(outcome.err == Has{"is also where --report writes"});
    CHECK(!is_file(folder.path("page")));
  }
  CHECK(folder.run("weft run work --report page > page").status == 2);
  CHECK(folder.run("weft run work --report /dev/null --plot /dev/null").status == 0);
  CHECK(folder.run("weft export own.yaml --to dot -o /dev/stdout").out == Has{"graph"});
}

TEST_CASE("standard input and pipes give what the file gives") {
  const InputFolder folder;
  for (const auto& [command, file] : std::vector<std::pair<std::string, std::string>>{
           {"read --format csv", "latency"},
           {"run --format csv", "work"},
           {"check --format csv", "work"},
           {"explain --format csv --platform ddr-8x8", "latency"},
           {"bench osu_bw --sizes 8,16 --format csv --platform", "own.yaml"},
           {"compare --format csv", "study.yaml"},
           {"import --platform ddr-8x8 -o new.yaml", "topology.conf"}}) {
    CAPTURE(command);
    const Outcome plain = folder.run("weft " + command + " " + file);
    CHECK(plain.status == 0);
    for (const char* name : {" -", " /dev/stdin"}) {
      CHECK(folder.run("cat " + file + " | weft " + command + name).out == plain.out);
    }
  }
  CHECK(folder.run("weft validate - --platform ddr-8x8 --tolerance 900% < case.yaml").status == 0);
  CHECK(folder.run("echo 'nodes: [' | weft run -").err == Has{"stdin:"});
  CHECK(folder.run("weft validate - --platform -").err == Has{"only one input"});
  CHECK(folder.run("weft export own.yaml --to dot -o -").status == 2);
}

}  // namespace
}  // namespace weft
