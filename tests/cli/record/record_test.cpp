#include <fmt/core.h>

#include "input/text.hpp"
#include "input/yaml.hpp"
#include "sim/units.hpp"
#include "tests/support/scratch.hpp"

namespace weft {
namespace {

/// A folder in which to build and record programs with one MPI library. Nothing leaves the machine.
class MpiScratch : public Scratch {
 public:
  explicit MpiScratch(std::string library) : library_(std::move(library)) {}

  void compile(const std::string& compiler, const std::string& source) const {
    const Outcome built = run(fmt::format("{}.{} -w -g -fopenmp '{}/{}' -o app", compiler, library_,
                                          WEFT_TEST_SOURCES, source));
    REQUIRE_MESSAGE(built.status == 0, built.err);
  }

  [[nodiscard]] Outcome record(int ranks, const std::string& program,
                               const std::string& flags = "") const {
    const char* options =
        library_ == "mpich"
            ? "-hosts 127.0.0.1 -genv UCX_TLS self,posix"
            : "--allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader "
              "--mca osc sm --mca oob_tcp_if_include lo";
    return run(fmt::format("timeout 120 weft record -o run {} -- mpirun.{} {} -n {} {}", flags,
                           library_, options, ranks, program));
  }

  /// Without the computing before each, and with single spaces.
  [[nodiscard]] std::string calls(int rank) const {
    const std::string file = read(fmt::format("run/rank-{}.calls", rank));
    std::string text;
    for (const std::string_view line : split(file, '\n')) {
      const std::vector<std::string_view> words = split_words(line);
      if (words.size() > 1) text += "\n" + join({words.begin() + 1, words.end()}, " ");
    }
    return text;
  }

  [[nodiscard]] Time replayed_time() const {
    const Outcome replay = run("weft run run --platform ddr-8x8 --format json");
    REQUIRE_MESSAGE(replay.status == 0, replay.err);
    return Time::nanoseconds(1e9 * std::stod(Yaml::parse(replay.out, "out")
                                                 .require("results")
                                                 .items()
                                                 .at(0)
                                                 .require("time")
                                                 .text()));
  }

 private:
  std::string library_;
};

std::vector<std::string> recorded_libraries() {
  const std::vector<std::string_view> names = split_words(WEFT_RECORDERS);
  return {names.begin(), names.end()};
}

int occurrences(const std::string& text, const std::string& piece) {
  int count = 0;
  for (auto at = text.find(piece); at != std::string::npos; at = text.find(piece, at + 1)) ++count;
  return count;
}

void check_point_to_point(const MpiScratch& mpi) {
  const std::string first = mpi.calls(0);
  // Wildcards are written as what they matched, and a derived type as its data.
  CHECK(first == Has{"\nrecv 0 2 11 ", "\nirecv 1 0 2 12 ", "\nsend 0 1 20 480 "});
  CHECK(mpi.calls(1) == Has{"\nsendrecv 0 2 20 480 ", "\nrecv 0 0 51 ", "\nrecv 0 0 52 "});
  CHECK(mpi.calls(2) == Has{"\nsend 0 0 11 12 ", "\nssend 0 0 12 40 ", "\nrecv 0 1 20 "});
  // Each start of a persistent request is a message.
  CHECK(occurrences(first, " 0 1 30 300 ") == 3);
  CHECK(occurrences(first, " 0 2 30 ") == 3);
  // A cancelled receive is void, and nothing waits for a freed or a buffered send.
  CHECK(first == Has{"\nvoid ", "\nisend 0 0 1 51 51 ", "\nisend 0 0 1 52 52 "});
}

void check_communicators(const MpiScratch& mpi) {
  // Peers are world ranks, and roots are ranks in the communicator.
  CHECK(mpi.calls(0) == Has{"\ncomm 2 0 2 2 3 -1\n", "\ncomm 3 1 2 2 3 -1\n", "\nsend 3 2 60 60 ",
                            "\nbcast 2 2 61\n", "\nsend 5 2 63 63 "});
  CHECK(mpi.calls(2) == Has{"\ncomm 2 1 0 2 3 -1\n", "\nrecv 2 0 60 ", "\nrecv 4 0 63 "});
  CHECK(occurrences(mpi.calls(0), " 2147483647 64 ") == 1);
  CHECK(occurrences(mpi.calls(1), " 2147483647 64 ") == 2);
}

void check_collectives(const MpiScratch& mpi) {
  for (int rank = 0; rank < 3; ++rank) {
    const char* const even =
        "\nallreduce 0 4 element 4\nreduce 0 1 280 element 4\nscan 0 284\nexscan 0 284\n"
        "gather 0 1 72\nscatter 0 2 73\nallgather 0 74\nalltoall 0 75\n"
        "reduce_scatter 0 24 element 4\nreduce_scatter_block 0 304 element 4\n";
    CHECK(mpi.calls(rank) ==
          Has{even,
              fmt::format("\nallgatherv 0 24 blocks 4 8 12\nalltoallv 0 4 8 12 from {0} {0} {0}\n",
                          4 * rank + 4),
              "\nbcast 0 0 77 nonblocking request ",
              "\nallreduce 0 312 element 4 in_place nonblocking request ",
              fmt::format(" {} 4 ", (rank + 1) % 3), "\nput ", "\nfence ", "\nlock ", "\nget ",
              "\nunlock ", " all\nunlock "});
  }
  CHECK(mpi.calls(0) == Has{"\nscatterv 0 0 4 8 12\n"});
  CHECK(mpi.calls(2) == Has{"\ngatherv 0 0 12\nscatterv 0 0\n"});
}

TEST_CASE("every kind of call is recorded, or counted as left out, and replays") {
  for (const std::string& library : recorded_libraries()) {
    CAPTURE(library);
    const MpiScratch mpi(library);
    mpi.compile("mpicc", "calls.c");
    const Outcome recorded = mpi.record(3, "sh -c ./app");
    REQUIRE_MESSAGE(recorded.status == 0, recorded.err);
    const Has left_out{"leaves out collectives on intercommunicators (3 times)\n"};
    CHECK(recorded.err == left_out);
    CHECK(mpi.run("weft check run --platform ddr-8x8").err == left_out);
    check_point_to_point(mpi);
    check_communicators(mpi);
    check_collectives(mpi);
    CHECK(mpi.run("weft profile run --format csv").out ==
          Has{"\nMPI_Put,3,12,", "\nMPI_Win_fence,9,0,"});
    // Rank 1 sleeps for this long.
    CHECK(mpi.replayed_time() >= 50_ms);
    CHECK(mpi.files() == std::vector<std::string>{"app", "run"});
  }
}

TEST_CASE("the wait in a probe is recorded, however the program makes it") {
  for (const std::string& library : recorded_libraries()) {
    const MpiScratch mpi(library);
    mpi.compile("mpicc", "prober.c");
    for (const std::string way : {"probe", "iprobe", "mprobe", "mprobe-twice", "status"}) {
      CAPTURE(library);
      CAPTURE(way);
      const Outcome recorded = mpi.record(2, "./app " + way);
      REQUIRE_MESSAGE(recorded.status == 0, recorded.err);
      CHECK(mpi.calls(1) ==
            Has{way == "status" ? "\nwait 1\n" : "\nprobe 0 0 7\n", "\nrsend 0 0 8 8 "});
      // Each rank sleeps for half of this, one after the other.
      CHECK(mpi.replayed_time() >= 200_ms);
      CHECK(mpi.run("weft check run --platform ddr-8x8").status == 0);
    }
  }
}

TEST_CASE("Fortran is recorded") {
  for (const std::string& library : recorded_libraries()) {
    CAPTURE(library);
    const MpiScratch mpi(library);
    mpi.compile("mpif90", "exchange.f90");
    CHECK(mpi.record(2, "./app").status == 0);
    CHECK(mpi.calls(0) == Has{"\nsend 0 1 7 40 "});
    CHECK(mpi.calls(1) == Has{"\nirecv 1 0 0 7 ", "\nwait 1\n"});
  }
}

TEST_CASE("waiting is not computing, and a failed run leaves the last recording alone") {
  const MpiScratch mpi(recorded_libraries().front());
  mpi.compile("mpicc", "sleeper.c");
  // Rank 0 sleeps for a second while rank 1 tests in a loop.
  CHECK(mpi.record(2, "./app sleep", "--cpu-time").status == 0);
  CHECK(mpi.replayed_time() < 500_ms);
  const std::string earlier = mpi.read("run/rank-0.calls");

  const Outcome aborted = mpi.record(2, "./app abort");
  CHECK(aborted.status == 4);
  CHECK(aborted.err == Has{"the command failed", "run.partial"});
  CHECK(mpi.read("run/rank-0.calls") == earlier);

  const Outcome complained = mpi.record(1, "./app complain");
  CHECK(complained.status == 1);
  CHECK(complained.err == Has{"the trace is whole"});
  CHECK(mpi.run("ls run").out == "rank-0.calls\n");
  CHECK(mpi.files() == std::vector<std::string>{"app", "run"});
}

TEST_CASE("a real hang is recorded, with the lines of its calls") {
  for (const std::string& library : recorded_libraries()) {
    CAPTURE(library);
    const MpiScratch mpi(library);
    mpi.compile("mpicc", "send_first.c");
    const Outcome stopped = mpi.record(2, "./app", "--timeout 4s");
    CHECK(stopped.status == 1);
    CHECK(stopped.err == Has{"run weft check run\n"});
    const Outcome checked = mpi.run("weft check run --report hang.html --plot hang.svg");
    CHECK(checked.status == 1);
    CHECK(checked.out == Has{"Wait cycle (0 -> 1 -> 0)", "rank 1 in MPI_Send at ",
                             "send_first.c:10: its 1 MiB message to rank 0"});
    CHECK(mpi.read("hang.html") == Has{"in MPI_Send", "at line 10"});
    CHECK(mpi.read("hang.svg") == Has{"in MPI_Send", "waits for"});
    CHECK(mpi.run("weft run run --platform ddr-8x8").err == Has{"rank-0.calls:", "weft check"});
  }
}

TEST_CASE("a rank that may have other threads in MPI is not called deadlocked") {
  const MpiScratch mpi(recorded_libraries().front());
  mpi.compile("mpicc", "threaded.c");
  CHECK(mpi.record(2, "./app", "--timeout 4s").status == 1);
  CHECK(mpi.run("weft check run").out == Has{"Cannot tell", "unless another thread"});
  // A second try replaces the first.
  CHECK(mpi.record(2, "./app", "--timeout 4s").status == 1);
  CHECK(mpi.files() == std::vector<std::string>{"app", "run"});
}

TEST_CASE("with --cpu-time a rank computes for as long as its busiest thread") {
  const MpiScratch mpi(recorded_libraries().front());
  mpi.compile("mpicc", "workers.c");
  CHECK(mpi.record(1, "./app", "--cpu-time").status == 0);
  // Two workers run for 200 ms each, and the first thread hardly at all.
  CHECK(mpi.replayed_time() >= 200_ms);
  CHECK(mpi.replayed_time() < 380_ms);
}

TEST_CASE("the command gets its words as they are") {
  const Scratch folder;
  const Outcome outcome = folder.run("weft record -o run -- printf '<%s>' '[a,b]' '' -- --help");
  CHECK(outcome.out == "<[a,b]><><--><--help>");
  CHECK(outcome.status == 2);
  CHECK(outcome.err == Has{"nothing was recorded"});
  CHECK(folder.files().empty());
}

TEST_CASE("record replaces nothing but a recording") {
  Scratch folder;
  folder.write("thesis/chapter.tex", "text");
  for (const char* output : {"thesis", "thesis/chapter.tex", "."}) {
    CHECK(folder.run(fmt::format("weft record -o {} -- touch started", output)).status == 2);
  }
  CHECK(folder.run("weft record -o run -- ./missing").err == Has{"cannot run './missing'"});
  CHECK(folder.files() == std::vector<std::string>{"thesis"});
  CHECK(folder.read("thesis/chapter.tex") == "text");
}

}  // namespace
}  // namespace weft
