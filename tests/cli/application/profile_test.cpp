// The reports here are made up, in the profilers' layouts.

#include "input/text.hpp"
#include "tests/cli/application/written_run.hpp"

namespace weft {
namespace {

constexpr const char* mpip_report = R"(@ mpiP
@ Command : ./app
@--- MPI Time (seconds) ------------
Task    AppTime    MPITime     MPI%
   0         10          1    10.00
   1         10          3    30.00
...
   *        640        128    20.00
@--- Aggregate Time (top twenty, descending, milliseconds) ---
Call                 Site       Time    App%    MPI%      Count    COV
Alltoall                1      1e+05   15.62   78.12       1280   0.03
Isend                   2    2.8e+04    4.38   21.88       7680   0.09
@--- Aggregate Sent Message Size (top twenty, descending, bytes) ---
Call                 Site      Count      Total       Avrg  Sent%
Alltoall                1       1280   1.28e+06      1e+03  14.29
Isend                   2       7680   7.68e+06      1e+03  85.71
@--- End of Report ---
)";

constexpr const char* ipm_report = R"(step 100 done
##IPMv2.0.6########
# stop      : Tue Aug 15 17:34:35 2017   wallclock : 5.10
# mpi_tasks : 8 on 2 nodes               %comm     : 25.00
#           :       [total]        <avg>          min          max
# wallclock :         40.00         5.00         4.90         5.10
# MPI       :         10.00         1.25         0.50         2.00
#                             [time]        [count]        <%wall>
# MPI_Allreduce                10.00            800          25.00
###################
# region    :'solve'
# MPI_Allreduce                 9.00            720          22.50
)";

constexpr const char* craypat_report = R"(CrayPat/X:  Version 21.05.0
Number of PEs (MPI ranks):    4
Table 1:  Profile by Function Group and Function
  Time% |     Time |   Calls |Group
        |          |         | Function
 100.0% | 8.000000 | 2,001.0 |Total
|---------------------------------
|  75.0% | 6.000000 |     1.0 |USER
|  25.0% | 2.000000 | 2,000.0 |MPI
||--------------------------------
||  25.0% | 2.000000 | 2,000.0 |mpi_send_
Table 2:  MPI Message Stats by Caller
     MPI Msg | MPI Msg |   MsgSz | 4KiB<= |Function
       Bytes |   Count |     <16 |  MsgSz | Caller
             |         |   Count | <64KiB |
             |         |         |  Count |
 5,012,000.0 | 2,000.0 | 1,500.0 |  500.0 |Total
|-----------------------------------------------
| 5,012,000.0 | 2,000.0 | 1,500.0 |  500.0 |mpi_send_
)";

Yaml call_in(const Yaml& profile, const char* name) {
  for (const Yaml& row : profile.require("calls").items()) {
    if (row.require("name").text() == name) return row;
  }
  FAIL("there is no row for ", name);
  return {};
}

TEST_CASE("each profiler's figures become means over ranks, and sums for a call") {
  RunDesk desk;
  const auto check = [&](const std::string& text, std::vector<double> whole, const char* name,
                         std::vector<double> call) {
    CAPTURE(name);
    Yaml profile = desk.ask("profile " + desk.write("report.txt", text));
    CHECK(std::vector{figure_at(profile, "ranks"), figure_at(profile, "time"),
                      figure_at(profile, "mpi_time")} == whole);
    CHECK(std::vector{figure_at(call_in(profile, name), "count"),
                      figure_at(call_in(profile, name), "time")} == call);
    desk.write("saved.txt", "\xef\xbb\xbfjob 7\r\n\r\n  " + join(split(text, '\n'), "\r\n  "));
    CHECK(desk.ask("profile saved.txt").dump() == profile.dump());
    return profile;
  };
  CHECK(
      figure_at(call_in(check(mpip_report, {64, 10, 2}, "MPI_Alltoall", {1280, 100}), "MPI_Isend"),
                "bytes") == 7.68e6);
  CHECK(figure_at(check(ipm_report, {8, 5, 1.25}, "MPI_Allreduce", {800, 10}), "imbalance") ==
        doctest::Approx(0.75 / 3.75));
  const Yaml cray = check(craypat_report, {4, 8, 2}, "MPI_Send", {8000, 8});
  CHECK(figure_at(call_in(cray, "MPI_Send"), "bytes") == doctest::Approx(4 * 5'012'000));
  CHECK(cray.require("sizes").items().size() == 2);
}

TEST_CASE("a report that cannot be read is refused at its line") {
  RunDesk desk;
  const auto refusal = [&](const std::string& text) {
    desk.write("report.txt", text);
    const Outcome outcome = desk.run("weft profile report.txt");
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  const std::string whole = mpip_report;
  CHECK(refusal("some notes\n") == Has{"report.txt:1", "mpiP"});
  CHECK(refusal(whole + whole) == Has{"report.txt:18", "second report"});
  CHECK(refusal(whole.substr(0, whole.find("..."))) == Has{"report.txt:1", "whole report"});
  CHECK(refusal(whole.substr(0, whole.find("78.12"))) == Has{"report.txt:11", "cut short"});
  CHECK(refusal(std::string(whole).replace(whole.find("20.00"), 5, "20,00")) ==
        Has{"report.txt:8", "'20,00'"});
}

TEST_CASE("a scenario from a profile makes its calls, and says what it guesses") {
  RunDesk desk;
  desk.write("app.mpiP", mpip_report);
  CHECK(desk.run("weft derive app.mpiP -o app.yaml").out == Has{"six neighbours", "group_ranks"});
  const Yaml result = desk.ask("run app.yaml --set mpi.collectives.alltoall=pairwise")
                          .require("results")
                          .items()
                          .at(0);
  CHECK(figure_at(result, "messages") == 1280 * 63 + 7680);
  CHECK(figure_at(result, "bytes") == 1000 * (1280 * 63 + 7680));
  CHECK(figure_at(result, "time") == doctest::Approx(8).epsilon(0.001));
  desk.write("app.ipm", ipm_report);
  CHECK(desk.run("weft derive app.ipm -o ipm.yaml").out ==
        Has{"`allreduce_size: 8`: the profile does not give it"});
}

TEST_CASE(
    "profiles of different programs do not narrow the ranges, and an unknown placement is said") {
  RunDesk desk;
  desk.write("app.mpiP", mpip_report);
  desk.write("app.ipm", ipm_report);
  CHECK(desk.run("weft derive app.mpiP app.ipm -o mixed.yaml").out ==
        Has{"Only some of the profiles", "doubt: 1.25"});
  CHECK(desk.run("weft derive app.mpiP -o app.yaml").out == Has{"per_node", "memory_bound"});
  CHECK(desk.read("app.yaml") == Has{"Assumed: the ranks are spread"});
}

TEST_CASE("a recording's profile has its real times, its imbalance and its pairs") {
  RunDesk desk;
  const std::string folder = desk.record("run", 2, [](int rank, int) {
    return rank == 0
               ? "3000 send 0 1 0 100 1\n0 finalize\ntime: 4000\nspent: MPI_Send 128 1 100 1000"
               : "1000 recv 0 0 0 1\n0 finalize\ntime: 4000\nspent: MPI_Recv 128 1 0 3000";
  });
  const Yaml profile = desk.ask("profile " + folder);
  CHECK(figure_at(profile, "mpi_time") == doctest::Approx(2e-6).scale(0));
  CHECK(figure_at(profile, "imbalance") == doctest::Approx(0.5));
  CHECK(figure_at(call_in(profile, "MPI_Recv"), "share") == doctest::Approx(0.75));
  CHECK(figure_at(profile.require("sizes").items().at(0), "up_to") == 256);
  CHECK(figure_at(profile.require("traffic").items().at(0), "bytes") == 100);
}

}  // namespace
}  // namespace weft
