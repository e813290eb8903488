#include <fmt/core.h>

#include "tests/scenarios/traces/replaying.hpp"
#include "tests/support/round_cluster.hpp"

namespace weft {
namespace {

Time time_of_actions(const std::string& text, const TextSettings& settings = {}) {
  return replay_text("app.ti", text, settings).report.time;
}

Bytes bytes_of_actions(const std::string& text) {
  return replay_text("app.ti", text).report.bytes;
}

std::string on_three_ranks(const std::string& action) {
  return fmt::format("0 {0}\n1 {0}\n2 {0}\n", action);
}

TEST_CASE("what SMPI spends on starting and tracing is not the program's computing") {
  Scratch folder;
  const char* actions =
      "0 init\n0 compute 30000\n0 compute 1022000\n0 barrier\n0 compute 1500\n0 compute 7000\n0 "
      "finalize\n";
  folder.write("app.ti_files/17.5_rank-1.txt", actions);
  const Result traced = replay_of(folder.write("app.ti", "app.ti_files/17.5_rank-1.txt\n"));
  // The first two share the start-up's 50 us, and the others lose up to 2 us each.
  CHECK(traced.metrics.at(0).value == doctest::Approx(1005e-6));
  CHECK(replay_text("typed.ti", actions).metrics.at(0).value == doctest::Approx(1060.5e-6));
}

TEST_CASE("flops run at flop_rate, and faster cores sleep no faster") {
  const std::string trace = "0 compute 2.5e7\n0 sleep 0.5\n";
  CHECK(time_of_actions(trace) == 525_ms);
  CHECK(time_of_actions(trace, {{"flop_rate", "5e9"}}) == 505_ms);
  CHECK(time_of_actions(trace, {{"core_speed", "25"}}) == 501_ms);
}

TEST_CASE("counts are elements of the line's type, or of init's") {
  CHECK(bytes_of_actions("0 send 1 0 512 0\n1 recv 0 0 512 0\n") == 4096_B);
  CHECK(bytes_of_actions("0 send 1 0 1e3 1\n1 recv 0 0 -1 1\n") == 4000_B);
  CHECK(bytes_of_actions("0 send 1 0 10\n1 recv 0 0 10\n") == 10_B);
  CHECK(bytes_of_actions("0 init 1\n0 send 1 0 10\n0 finalize\n1 recv 0 0 80\n") == 80_B);
}

TEST_CASE("the lost size of a derived type is reported") {
  const Result result = replay_text("app.ti", "0 send 1 0 3 -1\n1 recv 0 0 3 -1\n");
  CHECK(result.report.notices.back() == Has{"derived types", "once"});
}

TEST_CASE("a wait takes the oldest request with its source, destination and tag") {
  const std::string sender = "0 send 1 7 8\n0 compute 1e6\n0 send 1 7 8\n";
  const std::string posted = "1 irecv 0 7 8\n1 irecv 0 7 8\n1 wait 0 1 7\n1 compute 5e6\n";
  CHECK(time_of_actions(sender + posted) < 5100_us);
  CHECK(time_of_actions(sender + "1 irecv 0 7 8\n1 irecv 0 7 8\n1 waitall 1\n1 compute 5e6\n") >
        6_ms);
}

TEST_CASE("both spellings of any source match, and a wait may follow a test") {
  for (const char* any : {"-333", "-555"}) {
    const Result result =
        replay_text("app.ti", fmt::format("0 send 1 7 8\n1 irecv {0} -444 8\n1 compute 1e6\n1 test "
                                          "{0} 1 -444\n1 wait {0} 1 -444\n",
                                          any));
    CHECK(result.report.receives.completed == 1);
  }
}

TEST_CASE("collectives are the scenario's, whichever fields the writer leaves out") {
  CHECK(time_of_actions(on_three_ranks("bcast 16 2 0")) ==
        time_of_program(3, "[bcast: {size: 128, root: 2}]"));
  CHECK(time_of_actions(on_three_ranks("allreduce 4 1000 1")) ==
        time_of_program(3, "[allreduce: {size: 16}, compute: 1us]"));
  CHECK(time_of_actions(on_three_ranks("alltoall 8 8 0 0")) ==
        time_of_program(3, "[alltoall: {size: 64}]"));
  CHECK(time_of_actions(on_three_ranks("reducescatter 1 2 3 0 0")) ==
        time_of_program(3, "[reduce_scatter: {size: 48}]"));
  CHECK(time_of_actions(on_three_ranks("reducescatter 0 0 0 0 0 0 1")) ==
        time_of_program(3, "[reduce_scatter: {size: 72}]"));
  CHECK(time_of_actions("0 gather 5 1 0 0\n1 gather 5 5 1 0 0\n2 gather 5 1 0 0\n") ==
        time_of_program(3, "[gather: {size: 40, root: 1}]"));
  CHECK(bytes_of_actions(on_three_ranks("alltoallv 6 1 2 3 6 1 2 3 1 1")) == 48_B);
}

TEST_CASE("an index, one shared file and a file saved on Windows give the same time") {
  const Time expected =
      time_of_program(2, either("compute: 3us, send: {to: 1, size: 64}", "recv: {from: 0}"));
  Scratch folder;
  folder.write("app.ti_files/a.txt", "0 init\n0 compute 3000\n0 send 1 0 8 0\n0 finalize\n");
  folder.write("app.ti_files/b.txt", "1 init\n1 recv 0 0 8 0\n1 finalize");
  CHECK(replay_of(folder.write("app.ti", "app.ti_files/a.txt\napp.ti_files/b.txt\n")).report.time ==
        expected);
  CHECK(replay_of(folder.write("moved.txt", "/gone/app.ti_files/a.txt\n/gone/app.ti_files/b.txt\n"))
            .report.time == expected);
  CHECK(replay_text("mixed.txt", "1 recv 0 0 8 0\n0 compute 3000\n0 send 1 0 8 0\n").report.time ==
        expected);
  CHECK(time_of_actions(
            "\xEF\xBB\xBF# by hand\r\n\r\n0\tCompute 3000\r\n1 RECV 0 0 8 0 \r\n0 send 1 0 8 0") ==
        expected);
}

TEST_CASE("a pipe among the ranks' files is refused, and not waited for") {
  Scratch folder;
  folder.write("a", "0 init\n0 finalize\n");
  REQUIRE(folder.run("mkfifo b").status == 0);
  CHECK(refusal_of([&] { replay_of(folder.write("app.ti", "a\nb\n")); }) == Has{"is a pipe"});
}

TEST_CASE("a damaged time-independent trace is refused with its file and line") {
  const auto refusal = [](const std::string& text) { return refusal_of_trace("app.ti", text); };
  CHECK(refusal("") == Has{"app.ti", "empty"});
  CHECK(refusal("0 compute 1\r0 compute 1\r") == Has{"app.ti:1", "carriage return"});
  CHECK(refusal("gone.txt\n") == Has{"app.ti:1", "gone.txt"});
  CHECK(refusal("0 init\n0 compute 1\n") == Has{"app.ti:2", "truncated"});
  CHECK(refusal("0 compute 1\n1 compute 1\n0 send 1 0\n") == Has{"app.ti:3", "before the count"});
  CHECK(refusal("0 waitAny 2\n") == Has{"app.ti:1", "cannot be replayed"});
  CHECK(refusal("0 wait 0 0 0\n") == Has{"app.ti:1", "no open request"});
  CHECK(refusal("0 compute 1\n1 send 0 4 8\n") == Has{"app.ti:2", "inconsistent", "tag 4"});
  CHECK(refusal("0 compute 1e30\n") == Has{"app.ti:1", "limit"});
  CHECK(refusal("0 send 0 0 1e12 0\n") == Has{"app.ti:1", "limit"});
  CHECK(refusal("99999999999 init\n") == Has{"app.ti:1", "limit"});
}

}  // namespace
}  // namespace weft
