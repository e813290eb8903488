#include "tests/cli/application/written_run.hpp"

namespace weft {
namespace {

std::string held_in(const char* function, const char* line) {
  return fmt::format("0 stopped\n0 {}\nin: {} 5000000000\nsource: 12 app.c", line, function);
}

/// What check says of ranks that each did their own of `ranks`.
std::string checked(const std::vector<std::string>& ranks, const char* flags = "") {
  RunDesk desk;
  const std::string folder = desk.record("run", static_cast<int>(ranks.size()), [&](int rank, int) {
    return ranks[static_cast<std::size_t>(rank)];
  });
  const Outcome outcome = desk.run(fmt::format("weft check {} {}", folder, flags));
  CHECK_MESSAGE(outcome.status == 1, outcome.err);
  return outcome.out;
}

const Has no_deadlock{"does not show a deadlock"};

TEST_CASE("ranks that all send first rely on buffering") {
  const std::vector ranks{held_in("MPI_Send", "send 0 1 0 65536 1"),
                          held_in("MPI_Send", "send 0 0 0 65536 1")};
  CHECK(checked(ranks) ==
        Has{"Deadlock", "0 -> 1 -> 0", "app.c:12", "buffer a send of 64 KiB", "5 s"});
  CHECK(checked(ranks, "--format json") == Has{R"("blame": "buffering")", R"("hangs": true)"});
}

TEST_CASE("a call whose partner has come is not blamed on the program") {
  CHECK(checked(
            {held_in("MPI_Send", "send 0 1 0 65536 1"), held_in("MPI_Recv", "recv 0 any any 1")}) ==
        Has{"does not show a deadlock", "had their partners", "compare those"});
  // The one message went to the earlier receive.
  CHECK(checked({"0 send 0 1 0 8 1\n0 finalize",
                 "0 recv 0 0 0 1\n" + held_in("MPI_Recv", "recv 0 0 0 1")}) ==
        Has{"nothing could release rank 1", "Finished: rank 0"});
}

TEST_CASE("nothing is a deadlock that a rank which still runs could end") {
  const std::string computes = "0 stopped";
  CHECK(checked({held_in("MPI_Barrier", "barrier 0"), computes}) == no_deadlock);
  CHECK(checked({held_in("MPI_Recv", "recv 0 any 0 1"), held_in("MPI_Recv", "recv 0 0 0 1"),
                 computes}) == no_deadlock);
  const std::string both = "0 irecv 1 0 1 0 1\n0 irecv 2 0 2 0 1\n";
  const std::string other = held_in("MPI_Recv", "recv 0 0 0 1");
  CHECK(checked({both + held_in("MPI_Waitany", "wait 1 2"), other, computes}) == no_deadlock);
  CHECK(checked({both + held_in("MPI_Waitall", "wait 1 2"), other, computes}) ==
        Has{"release ranks 0-1."});
  CHECK(checked({"0 stopped\nin: MPI_File_sync 1000", other}) == no_deadlock);
}

TEST_CASE("ranks in different collectives, or after each other's locks, wait for each other") {
  CHECK(checked({held_in("MPI_Barrier", "barrier 0"), held_in("MPI_Allreduce", "allreduce 0 8")}) ==
        Has{"0 -> 1 -> 0", "has not started the same collective"});
  CHECK(checked({"0 lock 0 0\n" + held_in("MPI_Win_lock", "lock 0 1"),
                 "0 lock 0 1\n" + held_in("MPI_Win_lock", "lock 0 0")}) ==
        Has{"0 -> 1 -> 0", "rank 1 holds the lock"});
}

TEST_CASE("an open wildcard takes one message, the oldest of its sender") {
  const auto both = [](const char* text) {
    return std::vector{fmt::format(fmt::runtime(text), 1), fmt::format(fmt::runtime(text), 0)};
  };
  CHECK(checked(both("0 irecv 1 0 any any 1\n0 send 0 {0} 2 65536 1\n0 stopped\n"
                     "0 send 0 {0} 1 65536 1\nin: MPI_Send 1")) ==
        Has{"Deadlock", "buffer a send of 64 KiB"});
  CHECK(checked(both("0 irecv 1 0 any 0 1\n0 send 0 {0} 0 8 1\n0 stopped\n0 recv 0 {0} 0 1\n"
                     "in: MPI_Recv 1")) == Has{"Deadlock", "0 -> 1 -> 0"});
  // Either message may be the one that it took.
  const std::string sends = "0 send 0 0 0 8 1\n0 finalize";
  CHECK(checked({"0 irecv 1 0 any 0 1\n" + held_in("MPI_Recv", "recv 0 1 0 1"), sends, sends}) ==
        Has{"does not show a deadlock", "It cannot tell"});
}

TEST_CASE("collectives must agree in size and form, even those that one rank has left") {
  CHECK(checked({"0 allreduce 0 4 nonblocking request 1\n" + held_in("MPI_Wait", "wait 1"),
                 held_in("MPI_Allreduce", "allreduce 0 4")}) ==
        Has{"Deadlock", "rank 1 has allreduce of 4 B (", "rank 0 has iallreduce of 4 B"});
  CHECK(checked({"0 bcast 0 0 0\n" + held_in("MPI_Barrier", "barrier 0"),
                 held_in("MPI_Bcast", "bcast 0 0 8")}) ==
        Has{"Deadlock", "rank 1 has bcast of 8 B (", "rank 0 has bcast of 0 B"});
}

TEST_CASE("a lock on all keeps out an exclusive lock, and not a shared one") {
  const std::string holds = "0 lock 0 all\n" + held_in("MPI_Recv", "recv 0 1 0 1");
  CHECK(checked({holds, held_in("MPI_Win_lock", "lock 0 0")}) ==
        Has{"Deadlock", "rank 0 holds the lock"});
  CHECK(checked({holds, held_in("MPI_Win_lock", "lock 0 0 shared")}) == Has{"It cannot tell"});
}

TEST_CASE("other threads and polling loops leave a deadlock in doubt") {
  const std::string other = held_in("MPI_Recv", "recv 0 0 0 1");
  const auto polls = [](const char* gap) {
    return fmt::format("0 irecv 1 0 1 0 1\n{0} poll\n{0} poll\n0 stopped\npolling: MPI_Test 9000",
                       gap);
  };
  const std::vector threads{held_in("MPI_Recv", "recv 0 1 0 1") + "\nthreads", other};
  CHECK(checked(threads) == Has{"Cannot tell", "unless another thread", "0 -> 1 -> 0"});
  CHECK(checked({polls("0"), other}) == Has{"Cannot tell", "unless a rank gives up polling"});
  CHECK(checked({polls("4000"), other}) == Has{"does not show a deadlock", "may be work"});
  for (const auto& ranks : {threads, {polls("0"), other}})
    CHECK(checked(ranks, "--format json") == Has{R"("hangs": null)", R"("blame": null)"});
}

TEST_CASE("a replay that hangs on a lock does not blame the program") {
  RunDesk desk;
  const std::string folder = desk.record("run", 2, [](int rank, int) {
    return rank == 0 ? "1000000 lock 0 0\n0 unlock 0 0\n0 send 0 1 0 8 1\n0 finalize"
                     : "0 lock 0 0\n0 recv 0 0 0 1\n0 unlock 0 0\n0 finalize";
  });
  const std::string command = "weft check " + folder + " --platform ddr-8x8";
  CHECK(desk.run(command).out == Has{"Cannot tell", "The replay may be to blame"});
  CHECK(desk.run(command + " --format json").out == Has{R"("safe": null)", R"("blame": null)"});
}

TEST_CASE("a window may be what keeps a recorded ready send from coming early") {
  RunDesk desk;
  const std::string folder = desk.record("run", 2, [](int rank, int) {
    return fmt::format("{}\n0 finalize\nspent: MPI_Win_allocate_shared 0 1 0 1",
                       rank == 0 ? "1000000 rsend 0 1 0 8 1" : "0 recv 0 0 0 1");
  });
  CHECK(desk.run("weft check " + folder + " --platform ddr-8x8").out ==
        Has{"Cannot tell", "through a window"});
}

TEST_CASE("a whole recording whose collectives disagree points to the program") {
  RunDesk desk;
  const std::string folder = desk.record("run", 2, [](int rank, int) {
    return fmt::format("{}0 barrier 0\n0 finalize", rank == 0 ? "0 bcast 0 0 8\n" : "");
  });
  CHECK(desk.run("weft check " + folder + " --platform ddr-8x8").err == Has{"bug in the program"});
}

TEST_CASE("a recorded non-blocking collective does not hold its rank") {
  RunDesk desk;
  const std::string folder = desk.record("run", 2, [](int rank, int) {
    return fmt::format("0 allreduce 0 8 nonblocking request 1\n{}0 finalize",
                       rank == 0 ? "0 send 0 1 0 8 1\n0 wait 1\n" : "0 wait 1\n0 recv 0 0 0 1\n");
  });
  CHECK(desk.ask("check " + folder + " --platform ddr-8x8").require("safe").text() == "true");
}

}  // namespace
}  // namespace weft
