// The logs are made up, in each of nccl-tests' layouts. All move 10^6 bytes in 100 us: 10 GB/s.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "validation/read/read.hpp"

namespace weft {
namespace {

using doctest::Contains;

const std::string nccl_ranks = R"(#  Rank  0 Group  0 Pid 7 on 1a device  0 [0000:41:00] H100
#  Rank  1 Group  0 Pid 7 on 1a device  1 [0000:44:00] H100
#  Rank  2 Group  0 Pid 9 on gpu2 device  0 [0000:41:00] H100
#  Rank  3 Group  0 Pid 9 on gpu2 device  1 [0000:44:00] H100
)";
const std::string nccl_columns =
    "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n";

std::string nccl_log(const char* redop_and_root, const char* busbw, int wrong = 0) {
  return nccl_ranks + nccl_columns +
         fmt::format(
             "0 0 float {0} 0.42 0.00 0.00 0 0.40 0.00 0.00 0\n"
             "1000000 250000 float {0} 100.0 10.00 {1} {2} 99.0 10.10 {1} N/A\n",
             redop_and_root, busbw, wrong);
}

Reading read_nccl(const std::string& text, const std::string& benchmark = "") {
  if (benchmark.empty()) return read_output(text, "nccl.out");
  return read_output(text, "nccl.out", Benchmark::load(benchmark, {}));
}

std::string nccl_summary(const std::string& text, const std::string& benchmark = "") {
  std::string all;
  for (const MeasuredTable& table : read_nccl(text, benchmark).tables) {
    all += table.benchmark;
    for (const MeasuredPoint& point : table.points)
      all += fmt::format(" {}={:g};", point.size.count(), point.value);
  }
  return all;
}

TEST_CASE("nccl-tests: the Rank lines give the job") {
  const Reading reading = read_nccl(nccl_log("sum -1", "15.00"));
  const MeasuredTable& table = reading.tables.at(0);
  CHECK(table.ranks == 4);
  CHECK(table.launch.nodes == 2);
  CHECK(table.launch.per_node == 2);
  CHECK(table.facts.at("hosts") == "1a, gpu2");
  CHECK(reading.notices.empty());
  CHECK(read_nccl(nccl_log("sum -1", "15.00", 3)).notices.at(0).find("wrong values") !=
        std::string::npos);
}

TEST_CASE("nccl-tests: the columns and busbw name the collective, or it is refused") {
  CHECK(nccl_summary(nccl_log("sum -1", "15.00")) == "nccl_allreduce 1000000=100;");
  CHECK(nccl_summary(nccl_log("sum -1", "7.50")) == "nccl_reduce_scatter 1000000=100;");
  CHECK(nccl_summary(nccl_log("sum -1", "10.00") + nccl_log("none 0", "10.00")) ==
        "nccl_sendrecv 1000000=100;nccl_bcast 1000000=100;");
  const std::string shares = nccl_log("none -1", "7.50");
  const std::string alltoall = "nccl_alltoall 1000000=100;";
  CHECK(nccl_summary(shares, "nccl_alltoall") == alltoall);
  CHECK(nccl_summary("$ srun ./build/alltoall_perf -b 8\n" + shares) == alltoall);
  CHECK(nccl_summary("# Collective test starting: alltoall_perf\n" + shares) == alltoall);
  for (const std::string above : {"", "all_gather_perf\nalltoall_perf\n"}) {
    CHECK_THROWS_WITH(read_nccl(above + shares),
                      Contains("nccl_allgather or nccl_alltoall; say which with --benchmark"));
  }
  CHECK_THROWS_WITH(read_nccl(shares, "nccl_allreduce"), Contains("and not nccl_allreduce"));
  CHECK_THROWS_WITH(read_nccl(nccl_log("sum 0", "10.00")), Contains("' reduce_perf, which"));
  CHECK_THROWS_WITH(read_nccl(nccl_log("none 0", "7.50")), Contains("gather_perf or scatter_perf"));
  CHECK_THROWS_WITH(read_nccl(nccl_log("-1", "7.50")), Contains("hypercube_perf"));
  CHECK_THROWS_WITH(read_nccl(nccl_log("sum -1", "17.50")), Contains("no collective on 4 ranks"));
}

TEST_CASE("nccl-tests: every layout reads alike, whatever lands inside a row") {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): a table has several lines
  for (const std::string& table : std::vector<std::string>{
           "# bytes N type op time algbw busbw res time algbw busbw res\n"
           "1000000 250000 float sum 0.100 10.00 15.00 2e-07 0.099 10.10 15.15 2e-07\n",
           "# size count type redop time algbw busbw error time algbw busbw error\n"
           "1000000 250000 float sum 100.0 10.00 15.00 2e-07 99.0 10.10 15.15 2e-07\n",
           "# size count type redop root time algbw busbw #wrong i_min i_max i_p99 i_cv% time "
           "algbw busbw #wrong i_min i_max i_p99 i_cv% timestamp\n1000000 250000 float sum -1 "
           "100.0 10.00 15.00 0 98 103 102 1.1 99.0 10.10 15.15 0 98 103 102 1.1 2026-01-02 "
           "10:00:01\n",
           nccl_columns + "[1,0]<stdout>: 1000000 250000 float sum -1[1,0]<stdout>: 100.0 10.00 "
                          "15.00 0[1,0]<stdout>: 99.0 10.10 15.15 0\n",
           nccl_columns + "1000000 250000 float sum -11a:7:7 [0] NCCL INFO 1 2 3\n"
                          "1a:7:7 [0] NCCL INFO 4 5 6\n 100.0 10.00 15.00 01a:7:7 [0] NCCL INFO\n"
                          " 99.0 10.10 15.15 0\n"}) {
    CAPTURE(table);
    CHECK(nccl_summary(nccl_ranks + table) == "nccl_allreduce 1000000=100;");
    CHECK(read_nccl(nccl_ranks + table).notices.empty());
  }
  const Reading cut = read_nccl(nccl_log("sum -1", "15.00") + "2000000 500000 float sum -1 20");
  CHECK(cut.tables.at(0).points.size() == 1);
  CHECK(cut.notices.at(0).find("cut short") != std::string::npos);
  // NOLINTEND(bugprone-suspicious-missing-comma)
}

}  // namespace
}  // namespace weft
