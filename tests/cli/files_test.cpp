#include <filesystem>
#include <map>

#include "input/files.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

constexpr std::string_view short_latency_log =
    "# OSU MPI Latency Test v5.6\n# Size  Latency (us)\n8  3.90\n4096  11.00\n";

/// A folder with one of each kind of input, most of them read through another.
class InputFolder : public Scratch {
 public:
  InputFolder() {
    write("library.yaml", "format: 1\nextends: openmpi-4.1\n");
    write("base.yaml", "format: 1\nextends: ddr-8x8\nmpi: {library: library.yaml}\n");
    write("own.yaml", "format: 1\nextends: base.yaml\n");
    write("own.hosts", "format: 1\nextends: ddr-8x8\n");
    write("latency", short_latency_log);
    write("case.yaml",
          "platform: own.yaml\nmeasurements:\n"
          "  - {benchmark: osu_latency, nodes: 2, per_node: 1, file: latency}\n");
    write("work", "platform: own.yaml\nnodes: 2\nprogram: [barrier]\n");
    write("study.yaml",
          "platform: own.yaml\nnodes: [2]\nsamples: 0\nworkloads: [work]\n"
          "candidates: {base: {}}\n");
    write("topology.conf", "SwitchName=s Nodes=n[1-4]\n");
    write("including.conf", "Include topology.conf\n");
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
           "import including.conf --platform own.yaml -o topology.conf",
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
    const Outcome plain = folder.run("weft " + command + " " + file);
    CAPTURE(plain.err);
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

TEST_CASE("an Include stands for its file's lines") {
  Scratch scratch;
  const auto imported = [&](std::string_view text) {
    scratch.write("etc/topology.conf", text);
    return scratch.run("weft import etc/topology.conf --platform ddr-8x8 --add-root -o new.yaml");
  };
  scratch.write("etc/more.conf", "SwitchName=s1 Nodes=n[3-4]\n");
  scratch.write("etc/racks/all.conf", "include more.conf\nSwitchName=s2 Nodes=n5\n");
  CHECK(imported("Include more.conf\nSwitchName=s0 Nodes=n[1-2]\n").out == Has{"nodes: 4"});
  CHECK(imported("SwitchName=s0 Nodes=n[1-2]\nINCLUDE\tmore.conf # rack 2\n").out ==
        Has{"nodes: 4"});
  CHECK(imported("Include racks/all.conf\n").out == Has{"nodes: 3"});
  CHECK(imported("\nInclude absent.conf\n").err == Has{"topology.conf:2", "absent.conf"});
  CHECK(imported("Include=more.conf\nSwitchName=s0 Nodes=n1\n").err == Has{"topology.conf:1"});
  CHECK(imported("7: Include more.conf\n8: SwitchName=s0 Nodes=n1\n").out == Has{"nodes: 3"});
  CHECK(imported("     1\tSwitchName=s0 Nodes=n[1-2]\n").out == Has{"nodes: 2"});
  CHECK(imported("Include *.conf\n").err == Has{"pattern"});
  CHECK(imported("Include ../etc/topology.conf\n").err == Has{"loop"});
  CHECK(imported("SwichName=s0 Nodes=n1\nInclude more.conf\n").err == Has{"SwitchName"});
}

TEST_CASE("no flag is taken and then ignored in silence") {
  InputFolder folder;
  folder.write("idle.yaml",
               "platform: ddr-8x8\nnodes: 2\nparams: {spare: 1}\nprogram: [barrier]\n");
  for (const char* command :
       {"bench osu_bw --sizes 8 --set size=16", "run work --nodes 2 --set nodes=4",
        "explain osu_bw --between size=8,16 --set size=64",
        "explain work --between per-node=1,2 --per-node 4",
        "compare study.yaml --per-node 1 --set per_node=2"}) {
    const Outcome outcome = folder.run(std::string("weft ") + command);
    CHECK(outcome.status == 2);
    CHECK(outcome.err == Has{"give only one"});
  }
  for (const auto& [command, said] : std::vector<std::pair<std::string, std::string>>{
           {"run idle.yaml --set spare=2", "--set spare has no effect"},
           {"run work --set nodes=2 --set nodes=4", "only the last counts"},
           {"run work --set network.routing=adaptive", "only one path"},
           {"run work --results store --shard 0/2 --report page.html", "nothing for --report"},
           {"run work --nodes 4 --per-node 4 --ranks 8", "only 2 of the 4 nodes"},
           {"run work --platform gige-16 --set network.bonding.hash=layer2",
            "without network.bonding.mode"},
           {"read latency --benchmark osu_bw", "names no table"},
           {"validate latency --platform ddr-8x8 --ranks 8", "--ranks does not apply"}}) {
    CHECK(folder.run("weft " + command).err == Has{said});
  }
  CHECK(folder.run("weft bench osu_bw --set size=16 --set window=8").err.empty());
}

TEST_CASE("--where chooses among the experiments in one file") {
  Scratch scratch;
  scratch.write("runs.csv", "size,cluster,osu_latency (us)\n8,old,2.25\n8,new,6.25\n");
  const std::string command = "weft validate runs.csv --platform ddr-8x8 --format csv";
  CHECK(scratch.run(command).status == 2);
  CHECK(scratch.run(command + " --where cluster=new").out == Has{",8,6.25,"});
  CHECK(scratch.run(command + " --where site=new").status == 2);
  CHECK(scratch.run("weft read runs.csv --format csv | weft read -").out ==
        Has{"cluster=old", "cluster=new"});
}

}  // namespace
}  // namespace weft
