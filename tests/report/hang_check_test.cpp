#include "analysis/hang_check.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "input/documents.hpp"
#include "report/check/account.hpp"
#include "report/check/hang.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulation.hpp"

namespace weft {
namespace {

HangCheck check_scenario(const Scenario& scenario, const TextSettings& settings = {},
                         const std::optional<Variation>& variation = {}) {
  const Point point = scenario.points(as_overrides(settings)).front();
  return check_for_hangs(Platform::load(scenario.platform(point)), scenario, point, variation, {});
}

HangCheck check_all(const std::string& program, const TextSettings& settings = {},
                    const std::optional<Variation>& variation = {}) {
  return check_scenario(
      scenario_from("platform: ddr-8x8\nnodes: 2\nparams: {size: 8}\nprogram: [" + program + "]\n"),
      settings, variation);
}

/// A rank for each list of steps.
HangCheck check_ranks(const std::vector<std::string>& ranks, TextSettings settings = {}) {
  std::string program;
  for (std::size_t rank = 0; rank < ranks.size(); ++rank)
    program += fmt::format("{{if: rank == {}, then: [{}]}}, ", rank, ranks[rank]);
  settings.emplace_back("nodes", std::to_string(ranks.size()));
  return check_all(program, settings);
}

std::string hazard_of(const std::vector<std::string>& ranks, const TextSettings& settings = {}) {
  const HangCheck found = check_ranks(ranks, settings);
  return found.safe() ? "none" : name_of(found.hazard);
}

const std::string send_to_0 = "send: {to: 0, size: 8}";
const std::string poll_r = "{repeat: 1000000000, do: [test: r, {if: done, then: [break]}]}";

TEST_CASE("a receive from any that can take another message is found, with the order") {
  const HangCheck found =
      check_ranks({"recv: {from: any}, recv: {from: 1}", "compute: 1ms, " + send_to_0, send_to_0});
  CHECK_FALSE(found.given.report.hung);
  CHECK(describe_check(found, "") ==
        Has{"relies on the order", "receives the message of rank 1", "rank 0 in recv"});
  CHECK(describe_check(check_ranks({"recv: {from: any}, recv: {from: 1}", send_to_0,
                                    "compute: 1ms, " + send_to_0}),
                       "") == Has{"As given it hangs", "meant for another"});
}

TEST_CASE("messages from one rank do not overtake each other") {
  const std::string two =
      "isend: {to: 0, size: 8, tag: 1}, isend: {to: 0, size: 8, tag: 2}, waitall";
  CHECK(hazard_of({"recv: {from: any, tag: any}, recv: {from: 1, tag: 2}", two}) == "none");
  CHECK(hazard_of({"irecv: {from: any, tag: any}, recv: {from: 1, tag: 2}, waitall", two}) ==
        "none");
  CHECK(hazard_of({"recv: {from: any, tag: any}, recv: {from: 1, tag: 1}", two}) == "mismatch");
}

TEST_CASE("a race that needs one send buffered and another not is found") {
  // Rank 2 can only be first if rank 1's send is buffered, and rank 0 then sends before it
  // receives.
  const HangCheck found = check_ranks(
      {"recv: {from: any}, {if: last_source == 2, then: [send: {to: 1, size: 8}, recv: {from: 1, "
       "tag: 1}], else: [recv: {from: 1, tag: 1}, send: {to: 1, size: 8}]}, recv: {from: any}",
       send_to_0 + ", send: {to: 2, size: 8}, send: {to: 0, size: 8, tag: 1}, recv: {from: 0}",
       "recv: {from: 1}, isend: {to: 0, size: 8}, waitall"});
  CHECK(describe_check(found, "") == Has{"relies on buffering",
                                         "rank 1 at test.yaml:4 has its send buffered",
                                         "no other send is buffered"});
}

TEST_CASE("an order in which a call is wrong is a flaw, and not bad input") {
  CHECK(describe_check(check_ranks({"recv: {from: any, size: 8}, recv: {from: any}", send_to_0,
                                    "compute: 1ms, send: {to: 0, size: 64}"}),
                       "") == Has{"Not safe", "has room for 8 B"});
}

TEST_CASE("orders are tried in full up to the bound, and sampled past it") {
  const std::string gather =
      "{if: rank == 0, then: [{repeat: ranks - 1, do: [recv: {from: any}]}], else: [" + send_to_0 +
      "]}";
  const HangCheck few = check_all(gather, {{"nodes", "6"}});
  CHECK(describe_check(few, "") ==
        Has{"Safe: ", "all 120 orders", "Not tried: other numbers of ranks"});
  const HangCheck many = check_all(gather, {{"nodes", "8"}, {"per_node", "8"}});
  CHECK(describe_check(many, "") == Has{"Safe in the orders that were sampled", "a sample of"});
  const HangCheck ring = check_all(
      "{repeat: 50, as: i, do: [irecv: {from: any, tag: i}, send: {to: (rank + 1) % ranks, size: "
      "8, tag: i}, waitall]}",
      {{"nodes", "8"}, {"per_node", "8"}});
  CHECK(describe_check(ring, "") == Has{"Safe: ", "the only order"});
}

TEST_CASE("sampling finds a race among many ranks") {
  CHECK_FALSE(check_all("{if: rank == 0, then: [{repeat: ranks - 2, do: [recv: {from: any}]}, "
                        "recv: {from: ranks - 1}]},"
                        "{if: rank == ranks - 1, then: [compute: 1s]}, {if: rank > 0, then: [" +
                            send_to_0 + "]}",
                        {{"nodes", "8"}, {"per_node", "8"}})
                  .safe());
}

TEST_CASE("the match that leads to a hang is shown, however far back") {
  const HangCheck found = check_all(
      "{if: rank == 0, then: [{repeat: ranks - 2, do: [recv: {from: any}]}, recv: {from: 3}]},"
      "{if: rank == 3, then: [compute: 1s]}, {if: rank > 0, then: [" +
          send_to_0 + "]}",
      {{"nodes", "8"}, {"per_node", "4"}});
  CHECK(describe_check(found, "") == Has{"earlier, rank 0", "receives the message of rank 3 "});
}

TEST_CASE("what a waitany or a test finds is tried both ways") {
  const std::string two =
      "irecv: {from: 1, request: r}, irecv: {from: 2, request: r}, waitany: r, ";
  const std::vector<std::string> senders = {send_to_0 + ", recv: {from: 0}",
                                            "compute: 1ms, " + send_to_0};
  CHECK(hazard_of({two + "send: {to: last_source, size: 8}, waitall", senders[0], senders[1]}) ==
        "race");
  CHECK(hazard_of({two + "send: {to: 1, size: 8}, waitall", senders[0], senders[1]}) == "none");
  CHECK(hazard_of({"irecv: {from: 1, request: r}, compute: 1ms, test: r, {if: done, then: [send: "
                   "{to: 1, size: 8}]}, waitall",
                   senders[0]}) == "race");
}

TEST_CASE("the threads of a rank can take each other's messages") {
  const std::string sender =
      "{if: thread == 0, then: [" + send_to_0 + ", recv: {from: 0}, " + send_to_0 + "]}";
  CHECK(hazard_of({"compute: thread * 1ms, recv: {from: 1}, {if: thread == 0, then: [send: {to: 1, "
                   "size: 8}]}",
                   sender},
                  {{"threads", "2"}}) == "race");
  CHECK(hazard_of({"recv: {from: 1, tag: thread}, barrier",
                   "send: {to: 0, size: 8, tag: thread}, barrier"},
                  {{"threads", "2"}}) == "none");
}

TEST_CASE("a collective may synchronise, and only a barrier must") {
  const std::string bcast = "bcast: {size: 8, algorithm: linear}";
  const HangCheck crossed =
      check_ranks({bcast, bcast + ", send: {to: 3, size: 8}", bcast, "recv: {from: 1}, " + bcast});
  CHECK(describe_check(crossed, "") ==
        Has{"relies on a collective not synchronising", "1 -> 3 -> 1"});
  for (const char* size : {"8", "1MiB"}) {
    const HangCheck first = check_ranks(
        {"bcast: {size: size}, send: {to: 1, size: 8}", "recv: {from: 0}, bcast: {size: size}"},
        {{"size", size}});
    CHECK(describe_check(first, "") == Has{"not synchronising", "Fix: let no rank wait"});
    CHECK(first.blame() == Blame::buffering);
  }
  const auto phases = [](const std::string& fence) {
    return hazard_of({"recv: {from: any}, " + fence + ", recv: {from: 2}", send_to_0 + ", " + fence,
                      fence + ", compute: 1ms, " + send_to_0});
  };
  CHECK(phases("barrier") == "none");
  CHECK(phases("allreduce: {size: 8}") == "none");
  CHECK(phases("bcast: {size: 8}") == "none");
  CHECK(phases("bcast: {size: 8, root: 1}") == "race");
  CHECK(phases("reduce: {size: 8}") == "race");
}

TEST_CASE("requests that never match are not safe") {
  CHECK(hazard_of({"irecv: {from: 1}", "compute: 1us"}) == "unmatched");
  CHECK(hazard_of({"isend: {to: 1, size: 8}", "compute: 1us"}) == "unmatched");
  CHECK(hazard_of({"send: {to: 1, size: 8}", "compute: 1us"}) == "unmatched");
  CHECK(hazard_of({"isend: {to: 1, size: 8}", "recv: {from: 0}"}) == "none");
}

TEST_CASE("too few receives from any are no reliance on buffering, whichever sends are left") {
  // Ranks 0 and 1 have one receive for two messages, and each other's come late.
  const HangCheck found = check_all(
      "irecv: {from: any}, {if: rank < 2, then: [compute: 1ms, send: {to: 1 - rank, size: 1MiB}], "
      "else: [send: {to: rank - 2, size: 8}]}, {if: rank < 2, then: [send: {to: rank + 2, size: "
      "8}]},"
      "waitall",
      {{"nodes", "4"}});
  REQUIRE(found.given.report.hung);
  CHECK(blame_for(found.given.report.hang) == Blame::program);
  CHECK(found.hazard == Hazard::mismatch);
  CHECK(found.workarounds.empty());
}

TEST_CASE("a ready send must follow its receive in every timing") {
  const std::string ready = "send: {to: 1, size: 8, mode: ready}";
  CHECK(hazard_of({ready, "compute: 1ms, recv: {from: 0}"}) == "ready-send");
  CHECK(hazard_of({"compute: 1ms, " + ready, "recv: {from: 0}"}) == "ready-send");
  CHECK(hazard_of({"barrier, " + ready, "irecv: {from: 0}, barrier, waitall"}) == "none");
  CHECK(hazard_of({"recv: {from: 1}, " + ready, "irecv: {from: 0}, " + send_to_0 + ", waitall"}) ==
        "none");
  CHECK(hazard_of({"recv: {from: 1}, " + ready, send_to_0 + ", recv: {from: 0}"}) == "ready-send");
  CHECK(hazard_of({"bcast: {size: 8}, compute: 1ms, " + ready,
                   "irecv: {from: 0}, bcast: {size: 8}, waitall"}) == "ready-send");
}

TEST_CASE("one early ready send is found among many ranks and steps") {
  // Each rank tells its left neighbour once it has posted. One does not wait to be told.
  for (const char* hasty : {"-1", "20", "63"}) {
    CAPTURE(hasty);
    const HangCheck found = check_all(
        "{repeat: 300, do: [irecv: {from: (rank - 1) % ranks}, isend: {to: (rank - 1) % ranks, "
        "size: 0, tag: 1}, compute: 1ms, irecv: {from: (rank + 1) % ranks, tag: 1, request: go}, "
        "{if: rank != size, then: [wait: go]}, send: {to: (rank + 1) % ranks, size: 8, mode: "
        "ready}, waitall, barrier]}",
        {{"nodes", "8"}, {"per_node", "8"}, {"size", hasty}});
    CHECK(found.safe() == (hasty[0] == '-'));
  }
}

TEST_CASE("a polling loop gives up if it is short, and is endless from 1,000 rounds") {
  const auto loop = [](int count, const char* on_success = "") {
    return fmt::format(
        "irecv: {{from: 1, request: r}}, {{repeat: {}, do: [test: r, {{if: done, then: "
        "[{}break]}}]}}, ",
        count, on_success);
  };
  const auto replies = [&](int count) {
    return check_ranks({"compute: 1ms, " + loop(count, "send: {to: 1, size: 8}, ") + "waitall",
                        send_to_0 + ", recv: {from: 0}"});
  };
  CHECK(describe_check(replies(999), "") == Has{"Not safe", "finds nothing complete, 999 times"});
  CHECK(describe_check(replies(1000), "") == Has{"Safe: ", "Not tried: a polling loop"});
  const auto asks_late = [&](int count) {
    return hazard_of(
        {loop(count) + "send: {to: 1, size: 8}, waitall", "recv: {from: 0}, " + send_to_0});
  };
  CHECK(asks_late(999) == "none");
  CHECK(asks_late(1000) == "polling");
}

TEST_CASE("a polling loop is a wait") {
  const auto both = [](const std::string& steps) {
    const HangCheck found = check_all(steps);
    return std::string(found.safe() ? "none" : name_of(found.hazard));
  };
  const std::string irecv = "irecv: {from: 1 - rank, request: r}, ";
  const std::string send = "send: {to: 1 - rank, size: 8}";
  CHECK(both(irecv + send + ", " + poll_r) == "none");
  CHECK(both(irecv + poll_r + ", " + send) == "polling");
  CHECK(both(irecv + "{repeat: 10, do: [test: r, {if: done, then: [break]}]}") == "unmatched");
  CHECK(both("isend: {to: 1 - rank, size: 8, request: r}, " + poll_r +
             ", recv: {from: 1 - rank}") == "buffering");
}

TEST_CASE("a server that polls for requests and for the end is safe") {
  const HangCheck found = check_ranks(
      {"irecv: {from: 1, request: r}, irecv: {from: 1, tag: 1, request: stop}, {repeat: 100000, "
       "do: ["
       "test: r, {if: done, then: [irecv: {from: 1, request: r}, send: {to: 1, size: 8}]},"
       "test: stop, {if: done, then: [break]}]}, send: {to: 1, size: 8}, waitall",
       "{repeat: 2, do: [" + send_to_0 +
           ", recv: {from: 0}]}, send: {to: 0, size: 8, tag: 1}, recv: {from: 0}, " + send_to_0});
  CHECK(describe_check(found, "") == Has{"Safe: "});
}

TEST_CASE("every count of ranks in a range is tried") {
  const HangCheck found =
      check_all("{if: 'ranks in (11, 13) and rank == 0', then: [recv: {from: 1}]}", {},
                Variation{"ranks", 2, 16});
  CHECK(found.hangs_from() == 11);
  CHECK(describe_check(found, "ranks") ==
        Has{"hangs at ranks=11, 13 and not at 12, 14-16", "every value of ranks from 2 to 16"});
}

TEST_CASE("a hang that comes and goes is not given a threshold") {
  const auto search = [](const std::string& condition) {
    return check_all("{if: '" + condition + "', then: [recv: {from: 1 - rank}]}", {},
                     Variation{"size"});
  };
  const HangCheck window = search("3300 < size < 3400");
  CHECK(window.hangs_from() == 3301);
  CHECK_FALSE(window.values.has_threshold());
  const HangCheck odd = search("size * 3 > 9000 and size % 2 == 0");
  CHECK(odd.hangs_from() == 3002);
  CHECK_FALSE(odd.values.has_threshold());
  const HangCheck edge = search("size * 3 > 9000");
  CHECK(describe_check(edge, "size") == Has{"hangs from size=3001", "not the values between"});
}

TEST_CASE("the search passes over values that are refused, and says so") {
  const Scenario scenario = scenario_from(
      "platform: ddr-8x8\nnodes: 2\nparams: {size: 8}\nrequire: [{that: size % 8 == 0}]\n"
      "program: [{if: size * 3 > 9000, then: [recv: {from: 1 - rank}]}]\n");
  CHECK(check_scenario(scenario, {}, Variation{"size"}).hangs_from() == 3008);
  CHECK(describe_check(check_scenario(scenario, {}, Variation{"size", 8, 16}), "size") ==
        Has{"Safe at the values that could be run", "Could not be run: size=9-15"});
  CHECK_THROWS_WITH(check_scenario(scenario, {}, Variation{"size", 1, 7}),
                    doctest::Contains("no value"));
}

TEST_CASE("a value at which only some orders or libraries hang is not safe") {
  const HangCheck race = check_all(
      "{if: rank == 0, then: [{repeat: ranks - 2, do: [recv: {from: any}]}, recv: {from: 1}]},"
      "{if: rank == 1, then: [compute: 1ms]}, {if: rank > 0, then: [" +
          send_to_0 + "]}",
      {}, Variation{"ranks", 2, 4});
  CHECK(race.unsafe_from == 3);
  CHECK_FALSE(race.hangs_from());
  const HangCheck absent =
      check_all("{if: rank < 2, then: [bcast: {size: 8}]}", {}, Variation{"ranks", 2, 4});
  CHECK(absent.unsafe_from == 3);
}

TEST_CASE("the advice names the limit that governs the stuck send") {
  const auto advice = [](const std::string& program, const std::string& library,
                         const char* nodes) {
    const HangCheck found = check_all(program, {{"platform", "edr-fat-tree"},
                                                {"mpi.library", library},
                                                {"nodes", nodes},
                                                {"size", "300000"}});
    REQUIRE(found.given.report.hung);
    std::string text;
    for (const Workaround& change : found.workarounds)
      text += fmt::format("{} {} {};", change.native_name, change.present.count(),
                          change.needed.count());
    return text;
  };
  const std::string blocking =
      "send: {to: ranks - 1 - rank, size: size}, recv: {from: ranks - 1 - rank}";
  CHECK(advice(blocking, "openmpi-4.1-ucx", "2") == "UCX_RNDV_SEND_NBR_THRESH 262144 300001;");
  CHECK(advice("isend: {to: 1 - rank, size: size}, waitall, recv: {from: 1 - rank}",
               "openmpi-4.1-ucx", "2") == "UCX_RNDV_THRESH 16384 300001;");
  CHECK(advice(blocking, "openmpi-4.1", "1") == "btl_self_eager_limit 1024 300056;");
  CHECK(advice(blocking, "mpich-3", "1").empty());
}

TEST_CASE("a trace is checked like a scenario") {
  const auto check_trace = [](const std::vector<std::string>& ranks) {
    Scratch scratch;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      scratch.write(fmt::format("run/rank-{}.calls", rank),
                    fmt::format("format: 1\nrank: {}\nranks: {}\n{}0 finalize\nend\n", rank,
                                ranks.size(), ranks[rank]));
    }
    return describe_check(
        check_scenario(Scenario::load(scratch.path("run"), {}), {{"platform", "edr-fat-tree"}}),
        "");
  };
  CHECK(check_trace({"0 probe 0 1 0\n0 recv 0 1 0 1\n", "0 send 0 0 0 8 1\n"}) ==
        Has{"Safe: ", "A recording keeps"});
  CHECK(check_trace({"0 recv 0 any 0 1\n0 recv 0 1 0 1\n", "900000 send 0 0 0 8 1\n",
                     "0 send 0 0 0 8 1\n"}) ==
        Has{"relies on the order", "rank-0.calls:4", "A trace makes the same calls"});
  CHECK(check_trace({"0 recv 0 1 0 1\n", "900000 rsend 0 0 0 8 1\n"}) ==
        Has{"a ready send can start"});
  // A scan holds a rank back for those below it, and for no others.
  const std::string posts = "0 irecv 1 0 any 0 1\n0 scan 0 8\n0 wait 1\n";
  CHECK(check_trace({posts, "0 scan 0 8\n0 rsend 0 0 0 8 1\n"}) == Has{"Safe: "});
  CHECK(check_trace({"0 scan 0 8\n0 rsend 0 1 0 8 1\n", posts}) == Has{"a ready send can start"});
  CHECK(check_trace({"", "0 isend 0 0 0 0 8 1\n"}) == Has{"never match"});
}

TEST_CASE("a program is not blamed for a hang that its trace may cause") {
  Scratch scratch;
  const std::string sum = "0 allreduce 0 8 nonblocking\n";
  const std::array calls = {"0 recv 0 1 0 1\n" + sum, sum + "0 send 0 0 0 8 1\n"};
  for (std::size_t rank = 0; rank < calls.size(); ++rank) {
    scratch.write(fmt::format("run/rank-{}.calls", rank),
                  fmt::format("format: 1\nrank: {}\nranks: 2\n{}0 finalize\n"
                              "left_out: 1 the overlap of non-blocking collectives\nend\n",
                              rank, calls[rank]));
  }
  const std::string text = describe_check(
      check_scenario(Scenario::load(scratch.path("run"), {}), {{"platform", "edr-fat-tree"}}), "");
  CHECK(text == Has{"Cannot tell", "The replay may be to blame"});
  CHECK(text.find("program is to blame") == std::string::npos);
}

TEST_CASE("a program that waits while it holds a wanted lock is not called safe") {
  const auto verdict = [](const std::vector<std::string>& ranks) {
    return describe_check(check_ranks(ranks), "");
  };
  const auto nested = [](int first) {
    return fmt::format(
        "lock: {{to: {0}}}, lock: {{to: {1}}}, unlock: {{to: {1}}}, unlock: {{to: {0}}}", first,
        1 - first);
  };
  const Has doubt{"Cannot tell", "while it holds a lock"};
  const Has safe{"Safe: "};
  CHECK(verdict({nested(0), "compute: 1ms, " + nested(1)}) == doubt);
  CHECK(verdict({nested(0), nested(0)}) == safe);
  const std::string receives = "compute: 1ms, lock: {to: 0}, recv: {from: 0}, unlock: {to: 0}";
  const std::string sends = "send: {to: 1, size: 8}";
  const std::string puts = "lock: {to: 0}, put: {to: 0, size: 8}, waitall, unlock: {to: 0}, ";
  CHECK(verdict({puts + sends, receives}) == doubt);
  CHECK(verdict({sends, receives}) == safe);
  CHECK(verdict({puts + "barrier", puts + "barrier"}) == safe);
}

TEST_CASE("locks, transfers and collectives that are left open are named") {
  const std::string lock = "lock: {to: 0}";
  CHECK(hazard_of({lock, lock}) == "lock");
  CHECK(hazard_of({"barrier", "barrier, " + lock}) == "lock");
  CHECK(hazard_of({"barrier", "barrier, " + lock + ", " + lock}) == "lock");
  for (const char* step : {"put: {to: 1 - rank, size: 8}", "iallreduce: {size: 8, request: a}"}) {
    const HangCheck found = check_all(step);
    CHECK(describe_check(found, "") == Has{"has not completed", "rank 1 ends without"});
    CHECK(found.given.report.notices.at(0) == Has{"ends without waiting"});
    CHECK(check_all(std::string(step) + ", waitall").safe());
  }
  const HangCheck mixed = check_ranks({"iallreduce: {size: 8}, waitall", "allreduce: {size: 8}"});
  CHECK(describe_check(mixed, "") == Has{"calls iallreduce of 8 B", "calls allreduce of 8 B"});
  CHECK_FALSE(mixed.may_be_race);
}

TEST_CASE("a request to nobody is complete in every order") {
  CHECK(check_all("irecv: {from: nobody, request: r}, " + poll_r +
                  ", send: {to: last_source, size: 8}")
            .safe());
}

TEST_CASE("every built-in pattern and benchmark is safe") {
  int checked = 0;
  for (const Builtin& builtin : builtins()) {
    if (builtin.kind != "pattern" && builtin.kind != "benchmark") continue;
    CAPTURE(builtin.name);
    const Scenario scenario = Scenario::load(std::string(builtin.name), {});
    TextSettings settings{{"platform", "ddr-8x8"}};
    if (scenario.uses_gpus()) settings = {{"nodes", "8"}, {"per_node", "2"}};
    CHECK(check_scenario(scenario, settings).safe());
    ++checked;
  }
  CHECK(checked > 40);
}

}  // namespace
}  // namespace weft
