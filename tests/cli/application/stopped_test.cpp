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
        Has{"does not show a deadlock", "suspect the network"});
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
  CHECK(checked({held_in("MPI_Recv", "recv 0 1 0 1") + "\nthreads", other}) == no_deadlock);
  CHECK(checked({"0 stopped\nin: MPI_File_sync 1000", other}) == no_deadlock);
}

TEST_CASE("ranks in different collectives, or after each other's locks, wait for each other") {
  CHECK(checked({held_in("MPI_Barrier", "barrier 0"), held_in("MPI_Allreduce", "allreduce 0 8")}) ==
        Has{"0 -> 1 -> 0", "has not started the same collective"});
  CHECK(checked({"0 lock 0 0\n" + held_in("MPI_Win_lock", "lock 0 1"),
                 "0 lock 0 1\n" + held_in("MPI_Win_lock", "lock 0 0")}) ==
        Has{"0 -> 1 -> 0", "rank 1 holds the lock"});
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
