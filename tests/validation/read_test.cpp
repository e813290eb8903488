#include "validation/read/read.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>

#include "input/text.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

using doctest::Approx;
using doctest::Contains;

const std::string latency = R"(# OSU MPI Latency Test v5.9
# Size          Latency (us)
0                       1.50
1                       1.52
2                       1.53
4                       1.61
)";

const std::string sendrecv = R"(#    Intel(R) MPI Benchmarks 2019 Update 4, MPI-1 part
#---------------------------------------------------
# Benchmarking Sendrecv
# #processes = 4
# ( 12 additional processes waiting in MPI_Barrier)
#---------------------------------------------------
       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]   Mbytes/sec
            0         1000         2.00         2.20         2.10         0.00
         1024         1000         3.00         4.00         3.50       512.00
)";

Reading read(const std::string& text, const std::string& untitled = "") {
  if (untitled.empty()) return read_output(text, "job.out");
  return read_output(text, "job.out", Benchmark::load(untitled, {}));
}

MeasuredTable only_table(const std::string& text, const std::string& untitled = "") {
  const Reading reading = read(text, untitled);
  REQUIRE(reading.tables.size() == 1);
  return reading.tables.front();
}

/// "size=value size=value ..."
std::string figures(const MeasuredTable& table) {
  std::string text;
  for (const MeasuredPoint& point : table.points) {
    text += (text.empty() ? "" : " ") + std::to_string(point.size.count()) + "=" +
            quantity_text(point.value, Dimension::number);
  }
  return text;
}

TEST_CASE("OSU's titles name their programs") {
  const std::vector<std::pair<std::string, std::string>> titles{
      {"MPI Latency Test (Version 2.2)", "osu_latency"},
      {"MPI Bidirectional Bandwidth Test (Version 2.2)", "osu_bibw"},
      {"MPI Bi-Directional Bandwidth Test v7.4", "osu_bibw"},
      {"MPI Multiple Bandwidth / Message Rate Test v5.4.3", "osu_mbw_mr"},
      {"MPI Multi Latency Test v5.8", "osu_multi_lat"},
      {"MPI Multi-threaded Latency Test v5.8", "osu_latency_mt"},
      {"MPI All-to-All Personalized Exchange Latency Test v5.8", "osu_alltoall"},
      {"MPI Reduce_scatter Latency Test v5.8", "osu_reduce_scatter"},
      {"MPI Non-blocking Broadcast Latency Test v5.8", "osu_ibcast"},
      {"MPI_Put Bandwidth Test v5.8", "osu_mpi_put_bandwidth"},
      {"MPI-CUDA Bandwidth Test v5.8\n# Send Buffer on HOST (H) and Receive Buffer on HOST (H)",
       "osu_bw"},
      {"MPI-CUDA Bandwidth Test v5.8\n# Send Buffer on DEVICE (D) and Receive Buffer on DEVICE (D)",
       "osu_bw_gpu"},
  };
  for (const auto& [title, name] : titles)
    CHECK(only_table("# OSU " + title + "\n8 1.00\n").benchmark == name);
}

TEST_CASE("an OSU table is found among noise, tags and other columns") {
  const MeasuredTable table = only_table(R"(Loading 3 modules
17 42
[1,0]<stdout>:# OSU MPI Multiple Bandwidth / Message Rate Test v7.3
[1,0]<stdout>:# [ pairs: 4 ] [ window size: 128 ]
[1,0]<stdout>:# Size      MB/s    Messages/s  Validation
[1,0]<stdout>:# Datatype: MPI_CHAR.
[1,0]<stdout>:1          10.00   10000000.00        Pass
7 more processes have sent this help message
[1,0]<stdout>:2          19.00    9500000.00        Pass
[1,0]<stdout>:4          36.00    9000000.00        Fail
real 0m2.5s
1700000000 55 12
)");
  CHECK(figures(table) == "1=10 2=19");
  CHECK(table.unit == "MB/s");
  CHECK(table.ranks == 8);
  CHECK(table.parameters.at("window") == "128");
  CHECK(table.where.line == 7);
}

TEST_CASE("colour codes are no part of the text") {
  const MeasuredTable table =
      only_table("\033[1;32m# OSU MPI Latency Test\033[0m\n8 \033[31m1.50\033[0m\n\033[");
  CHECK(table.benchmark == "osu_latency");
  CHECK(figures(table) == "8=1.5");
}

TEST_CASE("a log may hold many tables, and end in the middle of a figure") {
  const Reading reading = read(latency + "done\n" + sendrecv + latency + "8       1");
  REQUIRE(reading.tables.size() == 3);
  CHECK(reading.tables[1].benchmark == "imb_sendrecv");
  CHECK(figures(reading.tables[2]) == "0=1.5 1=1.52 2=1.53 4=1.61");
  CHECK(reading.tables[2].ranks == 2);
  CHECK(reading.notices.at(0).c_str() == Contains("cut short"));
  CHECK(only_table(latency + "8       1.75").points.size() == 5);
}

TEST_CASE("a barrier has one figure and no size") {
  CHECK(figures(only_table(
            "# OSU MPI Barrier Latency Test v5.8\n# Avg Latency(us)\n     7.25\n")) == "0=7.25");
  CHECK(figures(only_table(
            "# Benchmarking Barrier\n# #processes = 4\n"
            " #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]\n 1000 5.0 7.0 6.0\n")) == "0=7");
}

TEST_CASE("IMB's figure is the slowest rank's time, and a row that timed out is noted") {
  const Reading reading = read(sendrecv + "   2048 time-out.; Time limit is over\n");
  const MeasuredTable& table = reading.tables.at(0);
  CHECK(figures(table) == "0=2.2 1024=4");
  CHECK(table.ranks == 4);
  CHECK(table.job_ranks() == 16);
  CHECK(table.parameters.empty());
  CHECK(reading.notices.at(0).c_str() == Contains("job.out:10: leaving out 2048 bytes"));
}

TEST_CASE("an IMB release or flag says how collectives were timed") {
  const std::string bcast =
      "# Benchmarking Bcast\n# ( #processes = 2 )\n#bytes #repetitions t[usec]\n8 1000 2.0\n";
  CHECK(only_table("# PALLAS MPI Benchmark Suite V2.2, MPI-1 part\n" + bcast).parameters ==
        Labels{{"root_shift", "1"}, {"sync", "0"}, {"whole_vector", "1"}});
  CHECK(only_table("# Intel(R) MPI Benchmarks 2019, MPI-1 part\n" + bcast).parameters ==
        Labels{{"whole_vector", "1"}});
  const auto with = [&](const std::string& flags) {
    return labels_text(
        only_table("# Intel(R) MPI Benchmarks 2021.1\n# IMB-MPI1 " + flags + "\n" + bcast)
            .parameters);
  };
  for (const std::string off : {"0", "off", "OFF", "no", "false", "DISABLE", "\n#   off"}) {
    CHECK(with("-sync " + off + " -root_shift " + off) == "root_shift=0, sync=0");
  }
  CHECK(with("-root_shift on") == "root_shift=1");
  CHECK(with("-imb_barrier on") == "sync_algorithm=dissemination");
  CHECK(with("-imb_barrier off").empty());
}

TEST_CASE("GPU buffers and derived types are not taken for plain runs") {
  for (const std::string mark : {"CUDA", "ROCM", "OPENACC"}) {
    CHECK(only_table("# OSU MPI-" + mark + " Latency Test v7.5\n8 1.00\n").benchmark ==
          "osu_latency_gpu");
  }
  CHECK(only_table("# OSU MPI-CUDA Latency Test v7.2\n"
                   "# Send Buffer on HOST (H) and Receive Buffer on DEVICE (D)\n8 1.00\n")
            .benchmark == "osu_latency_gpu");
  const Reading both = read("# Intel(R) MPI Benchmarks 2021.2, MPI-1 part (GPU)\n" +
                            sendrecv.substr(sendrecv.find('\n')) + sendrecv);
  CHECK(both.tables.at(0).benchmark == "imb_sendrecv_gpu");
  CHECK(both.tables.at(1).benchmark == "imb_sendrecv");
  CHECK(
      only_table("# OSU MPI Latency Test v7.4\n# Size  Latency (us)  Transmit Size\n1024 2.0 512\n")
          .benchmark == "osu_latency_derived");
}

TEST_CASE("of osu_mbw_mr's varied windows, the usual one is taken") {
  const auto varied = [](const std::string& windows) {
    return "# OSU MPI Multiple Bandwidth / Message Rate Test v5.3\n"
           "# [ pairs: 2 ] [ window size: varied ]\n\n# Uni-directional Bandwidth (MB/sec)\n# " +
           windows + "\n1 0.50 4.00 5.00\n2 1.00 8.00 9.00\n4 2.00 16.00 17.00\n\n" +
           "# Message Rate Profile\n# " + windows +
           "\n1 5.00 40.00 50.00\n2 5.00 40.00 45.00\n4 5.00 40.00 42.50\n";
  };
  const MeasuredTable table = only_table(varied("1 64 128"), "osu_mbw_mr");
  CHECK(table.label() == "osu_mbw_mr on 4 ranks");
  CHECK(figures(table) == "1=4 2=8 4=16");
  CHECK(only_table(varied("1 2 4")).benchmark == "osu_mbw_mr_varied");
}

TEST_CASE("an OSU release says how its pairs were timed") {
  const auto timing = [](const std::string& title, const std::string& version) {
    return labels_text(
        only_table("# OSU MPI " + title + " Test " + version + "\n8 1.00\n").parameters);
  };
  for (const auto& [version, latency_timing, rate_timing] :
       {std::array<std::string, 3>{"", "", ""},
        {"(Version 2.2)", "", ""},
        {"v5.7.1", "", ""},
        {"v5.8", "rank_0=1", "rank_0=1"},
        {"v5.9", "rank_0=1, sync=1", "rank_0=1"},
        {"v7.0.1", "rank_0=1, sync=1", "rank_0=1"},
        {"v7.4", "sync=1", "sync=1"}}) {
    CHECK(timing("Multi Latency", version) == latency_timing);
    CHECK(timing("Multiple Bandwidth / Message Rate", version) == rate_timing);
    CHECK(timing("Latency", version).empty());
  }
}

TEST_CASE("the message rate shows which megabyte IMB means") {
  const std::string heading =
      "# Benchmarking Uniband\n#bytes #repetitions Mbytes/sec Msg/sec\n0 1000 0.00 900000\n";
  CHECK(figures(only_table(heading + "4096 1000 1024.00 250000\n")) == "0=0 4096=1024");
  CHECK(only_table(heading + "4096 1000 976.56 250000\n").points[1].value ==
        Approx(1024).epsilon(1e-5));
}

TEST_CASE("Intel MPI's list of ranks gives the placement") {
  const auto job_on = [](const std::string& hosts) {
    std::string text = "[0] MPI startup(): Rank    Pid      Node name  Pin cpu\n";
    for (std::size_t rank = 0; rank < hosts.size(); ++rank) {
      text +=
          "[0] MPI startup(): " + std::to_string(rank) + "   4711   " + hosts[rank] + "   {0}\n";
    }
    return only_table(text + "# OSU MPI Allreduce Latency Test v5.8\n4 3.00\n").launch;
  };
  const Launch dealt = job_on("abcabc");
  CHECK((dealt.nodes == 3 && dealt.per_node == 2 && dealt.map_by == MapBy::node));
  const Launch blocks = job_on("aaabbb");
  CHECK((blocks.nodes == 2 && blocks.per_node == 3 && !blocks.map_by));
  CHECK_FALSE(job_on("abba").nodes);
}

TEST_CASE("NetPIPE is known by its columns") {
  // 1024 bytes in 10 us is 781.25 x 2^20 bit/s; the rate has the figures that the time has lost.
  const MeasuredTable old =
      only_table("1 61.035156 0.00000013\n512 781.250000 0.00000500\n1024 781.250000 0.00001000\n");
  CHECK(old.benchmark == "netpipe");
  CHECK(figures(old) == "1=0.125 512=5 1024=10");
  CHECK(figures(only_table("100 0.4 0.3 0.5 2.00\n200 0.8 0.7 0.9 2.00\n400 1.0 0.9 1.1 3.20\n")) ==
        "100=2 200=2 400=3.2");
  CHECK(figures(only_table("  0:   512 bytes  900 times -->  781.25 Mbps in   5.00 usec\n"
                           "  1:  1024 bytes  800 times -->  781.25 Mbps in  10.00 usec\n")) ==
        "512=5 1024=10");
}

TEST_CASE("a table without a title needs the flag") {
  const std::string bare = "first\n1 2.0\n2 2.1\n4 2.2\nsecond\n1 3.0\n2 3.1\n4 3.2\n";
  CHECK_THROWS_WITH_AS(read(bare), Contains("--benchmark"), InputError);
  const Reading reading = read(bare, "osu_bw");
  REQUIRE(reading.tables.size() == 2);
  CHECK(reading.tables[1].unit == "MB/s");
  CHECK(figures(reading.tables[1]) == "1=3 2=3.1 4=3.2");
  CHECK(read(latency + bare).notices.at(0).c_str() == Contains("no title"));
  CHECK(figures(only_table("8 1000 1.0 3.0 2.0\n", "imb_bcast")) == "8=3");
  CHECK_THROWS_WITH(read("# Size Latency (us)\n1 2.0\n", "osu_bw"),
                    Contains("is measured in MB/s"));
}

TEST_CASE("CSV gives the same figures however it was saved") {
  for (const char* text : {
           "size,latency (us)\n8,1.5\n4096,1200.25\n",
           "Run of Monday\n\nSize;Latency [\u00b5s]\n8;1,5\n;\n4.096;1.200,25\nTotal;1.201,75\n",
           "\"Message size\",\"Latency_us\"\n\"8\",\"1.5\"\n\"4,096\",\"1,200.25\"\n",
           "latency_ns\tbytes\n1200250\t4KiB\n1500\t8\n",
           "| size | time (ms) |\n|---|---|\n| 8 | 0.0015 |\n| 4K | 1.20025 |\n",
           "size,min_us,avg_us,bandwidth (MB/s)\n8,1,1.5,5\n16,,n/a,\n4096,1100,1200.25,3\n",
           "size latency_ms\n8 0.0015\n4096 1.20025\n",
           "8,1.5\n4096,1200.25\n",
       }) {
    CAPTURE(text);
    CHECK(figures(only_table(text, "osu_latency")) == "8=1.5 4096=1200.25");
  }
}

TEST_CASE("CSV can name its benchmarks, units and jobs") {
  const Reading wide = read("size,osu_latency (us),osu_bw (Gb/s)\n8,1.5,0.8\n");
  CHECK(figures(wide.tables.at(0)) == "8=1.5");
  CHECK(figures(wide.tables.at(1)) == "8=100");
  const Reading tall = read(
      "benchmark,nodes,per_node,unit,size,value\nosu_bcast,4,2,us,8,3\nosu_bcast,8,2,ms,8,4\n");
  CHECK(tall.tables.at(0).ranks == 8);
  CHECK(figures(tall.tables.at(1)) == "8=4000");
}

TEST_CASE("a rate whose letter case says nothing is in bytes, with a notice") {
  CHECK(read("size,osu_bw (Mb/s)\n8,80\n").notices.empty());
  CHECK(figures(only_table("size,osu_bw (Mb/s)\n8,80\n")) == "8=10");
  for (const std::string unit : {"mb/s", "Mb/S"}) {
    const Reading reading = read("size,osu_bw (" + unit + ")\n8,80\n");
    CHECK(figures(reading.tables.at(0)) == "8=80");
    CHECK(reading.notices.at(0).c_str() == Contains("in bytes"));
  }
}

TEST_CASE("CSV that could mean two things is refused at its line") {
  CHECK_THROWS_WITH(read("size;latency (us)\n8;1,234\n", "osu_latency"),
                    Contains("job.out:2: '1,234' is ambiguous"));
  CHECK_THROWS_WITH(read("size,latency (us)\n8,1,5\n", "osu_latency"),
                    Contains("job.out:2: this row has 3 fields"));
  CHECK_THROWS_WITH(read("size,min (us),p99 (us)\n8,1,2\n", "osu_latency"),
                    Contains("which column"));
  CHECK_THROWS_WITH(read("size,latency\n8,fast\n", "osu_latency"), Contains("not 'fast'"));
  CHECK_THROWS_WITH(read("size,latency\n8,\uff13\n16,4\n", "osu_latency"), Contains("job.out:2"));
  CHECK_THROWS_WITH(read("size,latency\n8,1\n"), Contains("--benchmark"));
  CHECK_THROWS_WITH(read("srun: error: no nodes\n"), Contains("found no table"));
}

TEST_CASE("damaged output is read or refused, and nothing worse") {
  const std::string whole = latency + sendrecv + "size;osu_bw\n8;1,5\n";
  const std::string_view alphabet = "0123456789.,;#-eE \n\"[]:";
  int readable = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Random random(seed);
    std::string text = whole.substr(random.below(whole.size() - 1));
    for (int i = 0; i < 6; ++i)
      text[random.below(text.size())] = alphabet[random.below(alphabet.size())];
    try {
      for (const MeasuredTable& table : read(text, "imb_uniband").tables)
        CHECK(!table.points.empty());
      ++readable;
    } catch (const InputError& error) {
      CHECK(error.what() == Contains("job.out"));
    }
  }
  CHECK(readable > 100);
}

TEST_CASE("a unit that cannot be read is not taken for seconds") {
  CHECK(figures(only_table("size,latency (\xb5s)\n1,1.5\n", "osu_latency")) == "1=1.5");
  CHECK(figures(only_table("size,latency (s)\n1,0.000002\n", "osu_latency")) == "1=2");
  for (const std::string prefix : {"\xe6", "?", "\ufffd"}) {
    CHECK_THROWS_WITH(read("size,latency (" + prefix + "s)\n1,1.5\n", "osu_latency"),
                      Contains("cannot read the unit"));
  }
}

TEST_CASE("a count is never taken for a figure") {
  for (const char* text : {
           "1 1000 57.71 0.02\n4 1000 57.81 0.07\n8 1000 57.78 0.13\n",
           "1 1000 57.71\n4 1000 57.81\n8 1000 57.78\n",
           "512 128 float 10.3\n1024 256 float 11.3\n2048 512 float 12.3\n",
           "8 5.33 1.50\n16 10.00 1.60\n32 18.82 1.70\n",
           "#bytes #repetitions t[usec]\n8 1000 1.50\n",
           "size iterations\n8 1000\n16 1000\n",
           "size,count\n8,2\n16,4\n",
           "size,ppn\n8,2\n16,4\n",
           "size,n\n8,1000\n16,1000\n",
           "size calls\n8 4210\n16 17\n32 933\n",
           "size,bandwidth\n8,2.5\n16,4.5\n",
           "size,Messages/s\n8,2.5\n16,4.5\n",
       }) {
    CAPTURE(text);
    CHECK_THROWS_WITH_AS(read(text, "osu_latency"), Contains("osu_latency"), InputError);
  }
  CHECK_THROWS_WITH(read("nodes time\n2 1.5\n4 2.5\n8 3.5\n", "osu_bcast"),
                    Contains("no column holds sizes"));
  CHECK_THROWS_WITH(read("nodes,time\n2,1.5\n4,2.5\n", "osu_bcast"), Contains("'size' column"));
  for (const char* text : {"8 1000\n16 1000\n64 640\n", "8,2\n16,4\n64,16\n"})
    CHECK_THROWS_WITH(read(text, "osu_latency"), Contains("looks like counts"));
  CHECK(figures(only_table("size,latency\n8,2\n16,4\n", "osu_latency")) == "8=2 16=4");
  CHECK(figures(only_table("size,ours\n8,2\n16,4.5\n", "osu_latency")) == "8=2 16=4.5");
  CHECK(figures(only_table("8 2\n512 2\n4096 5\n", "osu_latency")) == "8=2 512=2 4096=5");
  CHECK_THROWS_WITH(read("# OSU MPI Latency Test\n1 8 1.50\n2 16 1.60\n"), Contains("numbered"));
  const std::string times = "1=57.71 4=57.81";
  CHECK(figures(only_table("1 1000 57.71 0.02\n4 1000 57.81 0.07\n", "imb_pingpong")) == times);
  CHECK(figures(only_table("1 1000 57.71\n4 1000 57.81\n", "imb_pingpong")) == times);
  CHECK(figures(only_table("size iterations latency (us)\n1 1000 57.71\n4 1000 57.81\n",
                           "osu_latency")) == times);
  CHECK(figures(only_table("1 57.71 50.00 60.00 1000\n4 57.81 50.00 60.00 1000\n", "osu_bcast")) ==
        times);
  CHECK(figures(only_table("1 57.71 57710000.00\n4 57.81 14452500.00\n", "osu_mbw_mr")) == times);
}

TEST_CASE("another tool's table is named, and never read as a benchmark's") {
  for (const auto& [tool, text] : std::vector<std::pair<const char*, std::string>>{
           {"nccl-tests", "# size count type time algbw busbw\n512 128 float 10.3 0.05 0.04\n"},
           {"fabtests", "bytes iters MB/sec usec/xfer\n64 10 6.40 10.00\n"}}) {
    for (const char* benchmark : {"", "osu_bw", "imb_pingpong"}) {
      CHECK_THROWS_WITH_AS(read(text, benchmark), Contains(tool), InputError);
      CHECK(figures(only_table(latency + text, benchmark)) == figures(only_table(latency)));
    }
  }
}

TEST_CASE("a shortened table is read to its end") {
  for (const std::string gap : {"...", "...  ...", ".\n.\n.", "\u2026", "[...]", "<snip>", ":",
                                "... 18 rows omitted ..."}) {
    CAPTURE(gap);
    CHECK(figures(only_table(latency + gap + "\n2097152 200\n4194304 400.5\n")) ==
          "0=1.5 1=1.52 2=1.53 4=1.61 2097152=200 4194304=400.5");
    CHECK(figures(only_table("# Size Latency (us)\n1 1.5\n" + gap + "\n4096 7\n", "osu_latency")) ==
          "1=1.5 4096=7");
  }
  CHECK(only_table(latency + "(some rows left out)\n4096 7.25\n").points.size() == 5);
  CHECK(only_table(latency + "done\n4096 7\n").points.size() == 4);
  CHECK(read(latency + "[cut]\n4096 7\n")
            .notices.at(0)
            .starts_with("job.out:8: this row is not taken"));
}

TEST_CASE("line numbers and odd spaces are no part of the text") {
  for (const std::string& clean : {latency, sendrecv, std::string("size,osu_bw\n1,2.5\n2,4.5\n")}) {
    const std::string expected = figures(only_table(clean));
    for (const char* form : {"{:6}\t{}\n", "{} {}\n", "{}:{}\n", "{:3} | {}\n", "{}. {}\n"}) {
      std::string text = "$ cat -n job.out\n";
      int number = 7;
      for (const std::string_view line : split(clean, '\n'))
        text += fmt::format(fmt::runtime(form), ++number, line);
      CAPTURE(text);
      CHECK(figures(only_table(text)) == expected);
    }
    for (const std::string_view space : odd_spaces)
      CHECK(figures(only_table(join(split(clean, ' '), space))) == expected);
  }
  CHECK(figures(only_table("     1\t8 1.5\n     2\t16 2.5\n     3\t32 3.5\n", "osu_bw")) ==
        "8=1.5 16=2.5 32=3.5");
  CHECK(figures(only_table("1 1.5\n2 2.5\n3 3.5\n", "osu_bw")) == "1=1.5 2=2.5 3=3.5");
  CHECK(figures(only_table("# OSU MPI Latency Test\n4\u00a0096  7,50\n")) == "4096=7.5");
}

TEST_CASE("a typed table may have units in its cells") {
  for (const char* text : {
           "| size | latency |\n|:--|--:|\n| 8 B | **900 ns** |\n| `4 KiB` | 1.2 ms |\n",
           "size | time\n--- | ---\n8 | 0.9\u00b5s\n4KB | ~1200 usec\n",
           "|size|result|rate|\n|8|0.9 \u00b1 0.1 us|9 MB/s|\n|4K|**1.2** ms|3 MB/s|\n",
           "size,latency (us)\n8,900ns\n4096,1200\n",
           "8 900 ns\n4 KiB 1.2 ms\n",
           "message size   latency\n4K   1.2ms\n8   0.9us\n",
           "# OSU MPI Latency Test\n8 0.9\n4K 1200\n",
           "# OSU MPI Latency Test,\n# Size,Latency (us)\n8,0.9\n4096,1200\n",
       }) {
    CAPTURE(text);
    CHECK(figures(only_table(text, "osu_latency")) == "8=0.9 4096=1200");
  }
  CHECK(figures(only_table("| size | bandwidth |\n| 1 MB | 380.0 Gb/s |\n| 10 MB | 5 GB/s |\n",
                           "osu_bw")) == "1000000=47500 10000000=5000");
  CHECK(figures(only_table("Size (KiB)  Latency (us)\n4  7.5\n", "osu_latency")) == "4096=7.5");
  CHECK_THROWS_WITH(read("size,latency\n8,900 ns\n16,950\n", "osu_latency"),
                    Contains("job.out:3: expected a unit"));
  CHECK_THROWS_WITH(read("size,latency\n8,1 us\n16,9 MB/s\n", "osu_latency"),
                    Contains("job.out:3: expected a figure in us"));
}

/// Each table's label and figures.
std::string described(const std::string& text) {
  std::string all;
  for (const MeasuredTable& table : read(text, "osu_multi_lat").tables)
    all += table.label().substr(table.benchmark.size()) + ": " + figures(table) + ";";
  return all;
}

/// Two curves that differ in one column.
std::string two_runs(const std::string& column, const std::string& one, const std::string& other) {
  return fmt::format("size,{0},us\n8,{1},2\n8,{2},6\n64,{1},3\n64,{2},9\n", column, one, other);
}

TEST_CASE("rows that differ in another column are not repeats") {
  for (const auto& [column, one, other] : {std::array<std::string, 3>{"ppn", "1", "8"},
                                           {"cluster", "old", "new"},
                                           {"mtu", "1500", "9000"},
                                           {"version", "4.1", "5.0"},
                                           {"link_gbps", "2.5", "10"},
                                           {"rate", "25", "100"},
                                           {"gbps", "25", "100"},
                                           {"run", "before", "after"},
                                           {"nodes", "a+b", "a+c"}}) {
    const std::string expected =
        fmt::format(", with {0}={1}: 8=2 64=3;, with {0}={2}: 8=6 64=9;", column, one, other);
    const std::string text = two_runs(column, one, other);
    CHECK(described(text) == expected);
    CHECK(described(join(split(text, ','), "  ")) == expected);
  }
  CHECK(described("cluster,size,us\nold,8,2\n,64,3\nnew,8,6\n,64,9\n") ==
        described(two_runs("cluster", "old", "new")));
  CHECK(described("size,osu_bcast old,osu_bcast new\n8,2,6\n") ==
        ", with column=osu_bcast old: 8=2;, with column=osu_bcast new: 8=6;");
}

TEST_CASE("tables under different titles are not repeats") {
  const auto stacked = [](const char* one, const char* other) {
    return described(fmt::format("{}\nsize,us\n8,2\n\n{}\nsize,us\n8,6\n", one, other));
  };
  const std::string apart = ", with title=Old: 8=2;, with title=New: 8=6;";
  CHECK(stacked("Old,", "New,") == apart);
  CHECK(described("## Old\n\n|size|us|\n|-|-|\n|8|2|\n\n## New\n\n|size|us|\n|-|-|\n|8|6|\n") ==
        apart);
  CHECK(described("Old:\nsize  us\n8  2\nNew:\nsize  us\n8  6\n") == apart);
  const std::string repeats = ": 8=2;: 8=6;";
  CHECK(stacked("Run 1", "Run 2") == repeats);
  CHECK(stacked("Results", "Results") == repeats);
  CHECK(stacked("Results", "") == repeats);
  CHECK(stacked("Mon Jan 5 10:00:01", "Mon Jan 5 10:07:44") == repeats);
}

TEST_CASE("a column that counts the runs, or was measured, parts nothing") {
  const std::string repeats = ": 8=2 8=6 64=3 64=9;";
  CHECK(described(two_runs("run", "1", "2")) == repeats);
  CHECK(described(two_runs("Trial #", "run1", "run2")) == repeats);
  CHECK(described(two_runs("job id", "4711", "4712")) == repeats);
  CHECK(described(two_runs("date", "2026-01-02", "2026-01-03")) == repeats);
  CHECK(described(two_runs("stddev", "0.1", "0.2")) == repeats);
  CHECK(described(",size,us,cpu\n0,8,2,9.1\n1,8,6,9.7\n2,64,3,8.2\n3,64,9,8.8\n") == repeats);
  CHECK(described("run,size,us\n1,8,2\nTotal,8,2\n") == ": 8=2;");
  CHECK(described("size,us,protocol\n8,2,eager\n65536,30,rendezvous\n") == ": 8=2 65536=30;");
}

TEST_CASE("round trips are halved for a benchmark that reports one way") {
  for (const char* text : {"size,round trip (us)\n1,3.0\n", "# Size RTT (us)\n1 3.0\n"}) {
    CHECK(figures(only_table(text, "osu_latency")) == "1=1.5");
    CHECK(read(text, "osu_latency").notices.at(0).c_str() == Contains("halving"));
  }
  CHECK(figures(only_table("size,half round trip (us)\n1,3.0\n", "osu_latency")) == "1=3");
}

TEST_CASE("the rows of two jobs in one file do not pass in silence") {
  const std::string other = "# OSU MPI Bandwidth Test v5.9\n";
  CHECK_THROWS_WITH(read(other + latency + "4 14.00\n"), Contains("two jobs"));
  CHECK(read(latency + "4 14.00\n").notices.at(0).c_str() == Contains("two jobs"));
  CHECK(only_table(other + latency).points.size() == 4);
}

TEST_CASE("a log survives a web page and a mailing list") {
  for (const char* text : {
           "OSU MPI Latency Test v5.6\nSize Latency (us)\n1 1.50\n2 1.60\n4 1.70\n",
           "\\# OSU MPI Latency Test v5.6\n\\# Size Latency (us)\n1 1.50\n2 1.60\n4 1.70\n",
           "```# OSU MPI Latency Test v5.6\n1 1.50\n*2 1.60*\n**4** **1.70**```\n",
           "# OSU MPI Latency Test v5.6 # Size Latency (us) 1 1.50 2 1.60 4 1.70\n",
           "> # OSU MPI Latency Test v5.6\n> 1 1.50 2 1.60\n> > 4 1.70\n",
           "<pre># OSU MPI Latency Test<br>\n&gt; 1&nbsp;1.50<br>\n2=C2=A0 1.60=20\n4??? 1.70\n",
           "$ mpirun -np 2 ./osu_latency\nsome warning\n1 1.50\n2 1.60\n4 1.70\n",
           "Here is osu_latency:\n\n```\n1 1.50\n2 1.60\n4 1.70\n```\n",
           ">### osu_latency (ns)\n>|size|ours|\n>|1|1500.0|\n>|2|1600.0|\n>|4|1700.0|\n",
           "||size||osu_latency (us)||\n|1|1.5|\n|2|1.6|\n|4|1.7|\n",
           "| size | 1 | 2 | 4 |\n|-|-|-|-|\n| osu_latency (us) | 1.5 | 1.6 | 1.7 |\n",
       }) {
    CAPTURE(text);
    CHECK(only_table(text).benchmark == "osu_latency");
    CHECK(figures(only_table(text)) == "1=1.5 2=1.6 4=1.7");
  }
  for (const std::string line : {"osu_latency and osu_bw:", "$ mpirun -np 2 osu_latency D D",
                                 "osu_latency, in ns:", "Unlike osu_latency, our code gives:"}) {
    CHECK_THROWS_WITH(read(line + "\n1 1.50\n2 1.60\n4 1.70\n"), Contains("--benchmark"));
  }
  CHECK_THROWS_WITH(read("# OSU MPI Latency Test\n1 1000 2.00 0.50\n"), Contains("no counts"));
  CHECK_THROWS(read("osu_latency:\n1 1000 2.00\n2 1000 2.10\n4 1000 2.20\n"));
}

TEST_CASE("each of the columns that a table compares is an experiment") {
  const std::string both = ", with column=old: 8=2.5;, with column=new: 8=1.5;";
  CHECK(described("|size|old (us)|new (us)|diff (us)|\n|-|-|-|-|\n|8|2.5|1.5|1.0|\n")
            .starts_with(", with column=old"));
  CHECK(described("|size|old|new|\n|-|-|-|\n|8|2.5|1.5|\n") == both);
  CHECK(described("|size|old|new|speedup|calls|\n|8|2.5|1.5|1.67|10|\n|9|2.5|1.5|1.68|20|\n") ==
        ", with column=old: 8=2.5 9=2.5;, with column=new: 8=1.5 9=1.5;");
  CHECK(described("|size|4.0|4.1|\n|-|-|-|\n|8|2.5|1.5|\n") ==
        ", with column=4.0: 8=2.5;, with column=4.1: 8=1.5;");
  CHECK(described("# OSU MPI Multi Latency Test\n# Size old new\n8 2.5 1.5\n") == both);
  CHECK(described("size,min,avg,max,stddev\n8,1.5,2.5,3.5,0.5\n9,1.4,2.6,3.6,0.4\n") ==
        ": 8=2.5 9=2.6;");
  CHECK(read("size,2 nodes,4 nodes\n8,1.5,2.5\n", "osu_bcast").tables.at(1).launch.nodes == 4);
  CHECK(figures(read("size,iters,calls,a,b\n8,10,9,5,6\n64,20,9,40,50\n", "osu_bw").tables.at(0)) ==
        "8=5 64=40");
  CHECK(described("size,run 1 (us),run 2 (us)\n8,2.5,1.5\n") == ": 8=2.5;: 8=1.5;");
}

TEST_CASE("a typed table is read beside a log, and does not take its title") {
  const Reading reading = read(latency + "\n|size|osu_bw (MB/s)|\n|-|-|\n|8|2.5|\n");
  CHECK(figures(reading.tables.at(1)) == "8=2.5");
  const Reading unnamed = read(latency + "\n|size|time (us)|\n|-|-|\n|8|2.5|\n");
  CHECK(unnamed.tables.size() == 1);
  CHECK(unnamed.notices.at(0).c_str() == Contains("typed table"));
}

TEST_CASE("runs that are introduced differently and differ are not repeats") {
  const auto second = [](const std::string& between, const std::string& figure) {
    const std::string start = "# OSU MPI Latency Test\n8 ";
    return labels_text(read(start + "1.00\n" + between + start + figure).tables.at(1).conditions);
  };
  CHECK(second("and over TCP:\n", "1.26\n") == "run=2");
  CHECK(second("and over TCP:\n", "1.24\n").empty());
  CHECK(second("Run 2:\n", "9.00\n").empty());
  CHECK(second("", "9.00\n").empty());
}

TEST_CASE("a library's remarks are kept with the run that made them") {
  const std::string ports = "but there are no active ports detected (or Open MPI was unable\n";
  const Reading reading = read("$ mpirun -H a:1,b:1 osu_latency\n" + ports + latency +
                               "[0] MPI startup(): libfabric provider: tcp;ofi_rxm\n" + latency +
                               latency + "libibverbs: Warning: RLIMIT_MEMLOCK is 32768 bytes.\n");
  CHECK(reading.tables.at(0).facts == Labels{{"hosts", "a, b"}, {"warning", "no active port"}});
  CHECK(reading.tables.at(1).facts == Labels{{"provider", "tcp;ofi_rxm"}});
  CHECK(reading.tables.at(2).facts == Labels{{"warning", "limited registered memory"}});
  CHECK(read(ports + sendrecv + sendrecv).tables.at(1).facts.contains("warning"));
  CHECK(only_table(latency + "$ mpirun -n 2 other\n" + ports).facts.empty());
}

TEST_CASE("timestamps and pdsh's host names are removed") {
  for (const char* prefix : {"[2026-01-02 10:00:01] ", "2026-01-02T10:00:01.5Z ", "10:00:01 ",
                             "node01: ", "2026-01-02 10:00:01 node01: "}) {
    std::string text;
    for (const char* line : {"# OSU MPI Latency Test v5.6\n", "1 1.50\n", "2 1.51\n"})
      text.append(prefix).append(line);
    CHECK(figures(only_table(text + "Warning: 4 7.00\n")) == "1=1.5 2=1.51");
  }
}

}  // namespace
}  // namespace weft
