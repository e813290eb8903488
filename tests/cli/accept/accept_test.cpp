#include <fmt/core.h>

#include "tests/support/scratch.hpp"

namespace weft {
namespace {

std::string bandwidth_log(double rate) {
  return fmt::format(
      "# OSU MPI Bandwidth Test v7.3\n# Size Bandwidth (MB/s)\n65536 {:.2f}\n1048576 {:.2f}\n",
      0.97 * rate, rate);
}

Outcome accepted(const Scratch& scratch, const std::string& inputs) {
  return scratch.run("weft accept --platform edr-fat-tree " + inputs);
}

TEST_CASE("both nodes of a lone slow pair are named, until a rerun tells them apart") {
  Scratch scratch;
  for (int pair = 0; pair < 4; ++pair)
    scratch.write(fmt::format("logs/bw_n{}_n{}.log", 2 * pair, 2 * pair + 1),
                  bandwidth_log(pair == 2 ? 3030 : 12000));
  const Outcome both = accepted(scratch, "logs");
  CHECK(both.status == 1);
  CHECK(both.out == Has{"node n4", "node n5", "quarter of the lanes", "Run n4 to n3", "640 more"});
  CHECK(scratch.run("weft validate logs/* --platform edr-fat-tree").status == 1);

  scratch.write("logs/again.log", "Testing n4 and n3\n" + bandwidth_log(12000));
  CHECK(accepted(scratch, "logs").out == Has{"1 part is", "node n5"});
}

TEST_CASE(
    "a log that failed, was cut short or ran on one node is missing, and fails the delivery") {
  Scratch scratch;
  scratch.write("n1_n2.log", bandwidth_log(12000));
  scratch.write("n7_n8.log", bandwidth_log(12000));
  CHECK(accepted(scratch, "*.log").status == 0);
  const std::string whole = bandwidth_log(12000);
  for (const auto& [log, reason] : {std::pair(std::string("srun: error\n"), "n3_n4.log failed"),
                                    {whole.substr(0, whole.find("1048576")), "1 of the others' 2"},
                                    {bandwidth_log(19000), "on one node"}}) {
    scratch.write("n3_n4.log", log);
    const Outcome outcome = accepted(scratch, "*.log");
    CHECK(outcome.status == 1);
    const char* expected = reason;
    CHECK(outcome.out == Has{"missing for 1 pair", expected});
  }
}

TEST_CASE("a matrix reads alike in rows or as a square, however it was saved") {
  Scratch scratch;
  for (const char* matrix :
       {"0,1,0.9,12000.5 \n0,2,0.9,3000.5 "
        "\nsrc,dst,lat(us),bandwidth((Mbytes/sec)\n1,0,0.9,12000.5\n"
        "1,2,0.9,3000.5\n2,0,0.9,3000.5\n2,1,0.9,3000.5\n",
        "From;To;Gb/s\r\n0;1;96,0\r\n0;2;24,0\r\n\r\n1;2;24,0\r\n",
        "Bandwidth (MB/s)\n\n| | 0 | 1 | 2 |\n|---|---|---|---|\n| 0 | - | 12000 | 3000 |\n"
        "| 1 | 12000 | - | 3000 |\n| 2 | 3000 | 3000 | - |\n",
        "MB/s\t0\t1\t2\n0\t\t12000\t3000\n1\t\t\t3000\n"}) {
    scratch.write("pairs.txt", matrix);
    INFO(matrix);
    CHECK(accepted(scratch, "pairs.txt").out == Has{"1 part is", "node 2", "typically 300"});
  }
  CHECK(scratch.run("weft read pairs.txt").err == Has{"weft accept"});
}

TEST_CASE("a bad matrix, and a log of unknown nodes, are refused with the line and the cause") {
  Scratch scratch;
  const auto refusal = [&](const std::string& text) {
    scratch.write("in.txt", text);
    const Outcome outcome = accepted(scratch, "in.txt");
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  CHECK(refusal("src,dst,us\n0,1,0.9\n1,0,-1\n") == Has{"in.txt:3", "negative"});
  CHECK(refusal("src,dst,us\n0,1,0.9\n1,0,fast\n") == Has{"in.txt:3", "fast"});
  CHECK(refusal("src,dst,us\n0,1,0.91,0,0.9\n") == Has{"in.txt:2", "5 cells"});
  CHECK(refusal("src,dst,speed\n0,1,9\n") == Has{"in.txt:1", "--benchmark"});
  CHECK(refusal("src,dst,us\n") == Has{"in.txt:1", "no rows"});
  CHECK(refusal(bandwidth_log(12000)) == Has{"in.txt:3", "which two nodes"});
}

TEST_CASE("hosts' names stay text in the page") {
  Scratch scratch;
  scratch.write("pairs.csv", "src,dst,MB/s\n<b>a,b,3000\n<b>a,c,3000\nb,c,12000\n");
  CHECK(accepted(scratch, "pairs.csv --report page.html").status == 1);
  CHECK(scratch.read("page.html") == Has{"&lt;b&gt;a to b: 3 times"});
  CHECK(scratch.read("page.html").find("<b>a") == std::string::npos);
}

}  // namespace
}  // namespace weft
