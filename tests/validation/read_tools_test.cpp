// The tools beneath MPI. The logs are made up, in each tool's layout.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "input/text.hpp"
#include "sim/random.hpp"
#include "validation/read/read.hpp"

namespace weft {
namespace {

using doctest::Contains;

Reading read_tool(const std::string& text) {
  return read_output(text, "tool.out");
}

MeasuredTable first_of(const std::string& text) {
  return read_tool(text).tables.at(0);
}

/// "benchmark{parameters} size=value ...;" for each table.
std::string summary_of(const std::string& text) {
  std::string all;
  for (const MeasuredTable& table : read_tool(text).tables) {
    all += table.benchmark;
    if (!table.parameters.empty()) all += "{" + labels_text(table.parameters) + "}";
    for (const MeasuredPoint& point : table.points)
      all += fmt::format(" {}={:.5g}", point.size.count(), point.value);
    all += ";";
  }
  return all;
}

std::string perftest_banner(const std::string& title, const std::string& remote = "0x05",
                            const std::string& connection = "RC") {
  return fmt::format(R"(      {} Test
 Dual-port       : OFF		Device         : mlx5_2
 Number of qps   : 1		Transport type : IB
 Connection type : {}		Using SRQ      : OFF
 Mtu             : 2048[B]
 Link type       : IB
 local address: LID 0x04 QPN 0x0001 PSN 0x000001
 remote address: LID {} QPN 0x0002 PSN 0x000002
)",
                     title, connection, remote);
}

const std::string bw_columns =
    " #bytes #iterations BW peak[MB/sec] BW average[MB/sec] MsgRate[Mpps]\n";
// 10,000 x 2^20 bytes a second.
const std::string bw_row = " 65536 5000 10100.00 10000.00 0.160000\n";
const std::string lat_table =
    " #bytes #iterations t_min[usec] t_max[usec] t_typical[usec] t_avg[usec]\n 2 1000 1.00 9.00 "
    "1.10 1.20\n";

TEST_CASE("perftest's bandwidth is the average, in whichever unit") {
  const std::string title = perftest_banner("RDMA_Write BW");
  for (const std::string& table : {
           bw_columns + bw_row,
           bw_columns + bw_columns + "Conflicting CPU frequency values: 1200.0 != 2400.0\n" +
               bw_row + bw_row,
           "#bytes #iterations BW peak[MiB/sec] BW average[MiB/sec] MsgRate[Mpps]\n" + bw_row,
           bw_columns + bw_row + "Local results:\n" + bw_columns +
               "65536 5000 5000.00 5000.00 0.08\n",
           bw_row,
           std::string("#bytes #iterations BW peak[Gb/sec] BW "
                       "average[Gb/sec]\nMsgRate[Mpps]\n65536 900 0.00 83.89\n0.160000\n"),
           std::string("|#bytes|#iterations|BW peak[MB/sec]|BW "
                       "average[MB/sec]|\n|-|-|-|-|\n|65536|5000|0.00|10000.00|\n"),
           std::string("results: {\n\"MsgSize\": 65536,\n\"BW_average\": 83.89,\n\"MsgRate\": "
                       "0.160000\n}\n"),
       }) {
    CAPTURE(table);
    CHECK(summary_of(title + table) == "ib_write_bw 65536=10486;");
  }
  CHECK(summary_of("$ ib_read_bw -s 4K --output=bandwidth --report_gbits n2\n 80.000000\n") ==
        "ib_read_bw 4096=10000;");
  CHECK(summary_of(title + "#bytes #iterations BW peak[Gb/sec] BW average[Gb/sec] MsgRate[Mpps]\n"
                           "8 5000 0.18 0.18 2.750000\n") == "ib_write_bw 8=22;");
  CHECK(first_of(title + bw_columns + bw_row).facts ==
        Labels{{"device", "mlx5_2"}, {"link_layer", "infiniband"}, {"mtu", "2048"}});
}

TEST_CASE("perftest's latency is the median, and never the iterations") {
  const std::string title = perftest_banner("Send Latency");
  CHECK(summary_of(title + lat_table) == "ib_send_lat 2=1.1;");
  CHECK(
      summary_of(title + "#bytes #iterations t_avg[usec] tps average\n2 80000 1.30 384615.38\n") ==
      "ib_send_lat 2=1.3;");
  CHECK(summary_of(title + "2 1000 1.00 9.00 1.10 1.20 0.10 2.00 9.00\n") == "ib_send_lat 2=1.1;");
  CHECK(summary_of(title + lat_table + "4 1000 1.00\n") == "ib_send_lat 2=1.1;");
  CHECK(summary_of(title + lat_table + "# Benchmarking Bcast\n8 1000 1.00 3.00 2.00\n") ==
        "ib_send_lat 2=1.1;imb_bcast 8=3;");
}

TEST_CASE("perftest without its title is named by what is left, or not at all") {
  CHECK(first_of("n1# /usr/bin/ib_read_lat n2\n" + lat_table).benchmark == "ib_read_lat");
  CHECK(first_of("local address: LID 0x04 QPN 0x01 OUT 0x10 RKey 0x1\n" + lat_table).benchmark ==
        "ib_read_lat");
  CHECK(first_of(lat_table).benchmark == "ib_lat");
  CHECK(read_tool(bw_columns + bw_row).notices.at(0).c_str() == Contains("taken for ib_write_bw"));
}

TEST_CASE("perftest's runs are told apart by how they were made") {
  const std::string table = bw_columns + bw_row;
  const std::string plain = perftest_banner("Send BW") + table;
  CHECK(summary_of(plain + perftest_banner("Send Bidirectional BW") +
                   table.substr(0, table.size() - bw_row.size()) + "64 5000 1.00 1.00\n") ==
        "ib_send_bw{bidirectional=0} 65536=10486;ib_send_bw{bidirectional=1} 64=1.0486;");
  CHECK(summary_of("ib_send_bw -q 4 --tx-depth=16 n2\n" + table) ==
        "ib_send_bw{queue_pairs=4, tx_depth=16} 65536=10486;");
  CHECK(summary_of("initializing CUDA\n" + plain + "deallocating GPU buffer\n" + plain) ==
        "ib_send_bw_gpu 65536=10486;ib_send_bw 65536=10486;");
  CHECK(first_of(perftest_banner("Atomic FETCH_AND_ADD BW") + table).benchmark == "ib_atomic_bw");
  CHECK(first_of(perftest_banner("Send BW", "0x05", "UD") + table).caveat.c_str() ==
        Contains("UD"));
  CHECK(first_of("ib_send_bw -e n2\n" + plain).caveat.c_str() == Contains("events"));
  CHECK(first_of(plain).caveat.empty());
  CHECK_FALSE(first_of(plain).launch.nodes);
  CHECK(first_of(perftest_banner("Send BW", "0x04") + table).launch.nodes == 1);
}

std::string ucx_columns(const std::string& time, const std::string& middle = "50.0%ile") {
  return "| | | " + time +
         " (usec) | bandwidth (MB/s) | message rate (msg/s) |\n+---+---+\n| Stage | # iterations "
         "| " +
         middle + " | average | overall | average | overall | average | overall |\n+---+---+\n";
}

// 1,024 bytes every 2 us, and 1,000,000 every 100 us.
const std::string ucx_small = "1000 1.900 2.100 2.000 465.03 488.28 476190 500000\n";
const std::string ucx_large = "1000 0.300 100.000 100.000 9536.74 9536.74 10000 10000\n";

TEST_CASE("ucx_perftest's figure is the last overall one, at the size that its rates imply") {
  const std::string command = "$ ucx_perftest n2 -t tag_lat -s $size\n";
  const std::string early = "500 2.900 3.000 3.000 325.52 325.52 333333 333333\n";
  for (const std::string& table : {
           ucx_columns("latency") + "[thread 0] " + early + "Final: " + ucx_small,
           ucx_columns("latency", "typical") + early + ucx_small,
           ucx_columns("latency") +
               "Final: 1,000 1.900 2.100 2.000 465.03\n488.28 476,190 500,000\n",
           "iterations,50.0_percentile_lat,avg_lat,overall_lat,avg_bw,overall_bw,avg_mr,overall_"
           "mr\n" +
               join(split(ucx_small, ' '), ","),
           "Final: " + ucx_small,
       }) {
    CAPTURE(table);
    CHECK(summary_of(command + table) == "ucx_tag_lat 1024=2;");
  }
  const std::string stream = ucx_columns("overhead") + "Final: ";
  CHECK(summary_of("ucx_perftest n2 -t ucp_put_bw -O 8 -s 1024\n" + stream + ucx_small + stream +
                   ucx_large) == "ucx_put_bw{window=8} 1024=512 1000000=10000;");
  CHECK(summary_of(ucx_columns("overhead") + "+ucp_contig_tag_lat/1024---+\nFinal: " + ucx_small) ==
        "ucx_tag_lat 1024=2;");
}

TEST_CASE("ucx_perftest's test is guessed only from a heading that shows its kind") {
  CHECK(first_of(ucx_columns("overhead") + ucx_small).benchmark == "ucx_tag_bw");
  CHECK(first_of(ucx_columns("latency") + ucx_small).caveat.c_str() == Contains("another test"));
  CHECK(first_of(ucx_columns("latency", "typical") + ucx_small).benchmark == "ucx_perftest");
  CHECK(first_of("| API: protocol layer |\n| Test: am latency |\n| Send memory: cuda |\n" +
                 ucx_columns("latency") + ucx_small)
            .benchmark == "ucx_am_lat_gpu");
}

const std::string iperf_intervals = R"(Connecting to host n2, port 5201
[  5] local 10.0.0.1 port 40000 connected to 10.0.0.2 port 5201
[ ID] Interval           Transfer     Bitrate         Retr  Cwnd
[  5]   0.00-1.00   sec  1.00 MBytes  8.00 Mbits/sec    0   1.00 MBytes  (omitted)
[  5]   0.00-1.00   sec   477 MBytes  4.00 Gbits/sec    3   1.00 MBytes
[  5]   1.00-2.00   sec   954 MBytes  8.00 Gbits/sec    4   1.00 MBytes
)";
const std::string iperf_sender =
    "[  5]   0.00-2.00   sec  1.40 GBytes  6.40 Gbits/sec    7   sender\n";
const std::string iperf_receiver =
    "[  5]   0.00-2.00   sec  1.30 GBytes  5.60 Gbits/sec   receiver\n";

TEST_CASE("iperf's figure is what arrived") {
  const std::string whole = iperf_intervals + iperf_sender + iperf_receiver;
  CHECK(summary_of(whole) == "iperf3 131072=700;");
  CHECK(first_of(whole).facts == Labels{{"hosts", "10.0.0.1, 10.0.0.2"}, {"retransmits", "7"}});
  CHECK(summary_of(whole + "Server output:\n" + iperf_receiver) == "iperf3 131072=700;");
  CHECK(summary_of("$ iperf3 -c n2 -l 8K\n" + whole + whole) == "iperf3 8192=700;iperf3 8192=700;");
  CHECK(summary_of(iperf_intervals + iperf_sender) == "iperf3 131072=800;");
  CHECK(summary_of(iperf_intervals) == "iperf3 131072=750;");
  CHECK(summary_of(whole + "iperf3: the client has terminated\n") == "iperf3 131072=750;");
  CHECK(summary_of("[  3]  0.0-10.0 sec  1000 MBytes  100 MBytes/sec\n") ==
        "iperf3 131072=104.86;");
}

TEST_CASE("iperf's streams are added, and its directions are not") {
  const auto row = [](const char* name, int rate, char gap = ' ') {
    return fmt::format("{} 0.00-1.00 sec 1.00 MBytes {} Mbits/sec{}receiver\n", name, rate, gap);
  };
  CHECK(summary_of(row("[  5]", 80) + "...\n" + row("[SUM]", 320)) ==
        "iperf3{streams=4} 131072=40;");
  const std::string wrapped =
      row("[  5]", 80, '\n') + row("[  7]", 80, '\n') + row("[SUM]", 160, '\n');
  CHECK(summary_of(wrapped) == "iperf3{streams=2} 131072=20;");
  CHECK(first_of(row("[SUM]", 320)).caveat.c_str() == Contains("streams"));
  const std::string both = row("[  5][TX-C]", 80) + row("[  7][RX-C]", 160);
  CHECK(summary_of(both) == "iperf3 131072=10;iperf3 131072=20;");
  CHECK(first_of(both).caveat.c_str() == Contains("both ways"));
}

const std::string iperf_json = R"({
  "start": {"connected": [{"local_host": "10.0.0.1", "remote_host": "10.0.0.1"}],
    "tcp_mss_default": 8948, "test_start": {"protocol": "TCP", "num_streams": 2, "blksize": 4096}},
  "intervals": [{"sum": {"seconds": 1, "bits_per_second": 4e9}}],
  "end": {"sum_sent": {"bits_per_second": 9e9}, "sum_received": {"bits_per_second": 8e9}}
}
)";

TEST_CASE("iperf3's JSON is read among other text, and refused if it is cut short") {
  CHECK(summary_of("job 7\n" + iperf_json + "done\n") == "iperf3{streams=2} 4096=1000;");
  CHECK(first_of(iperf_json).facts.at("mtu") == "9000");
  CHECK(first_of(iperf_json).launch.nodes == 1);
  CHECK(summary_of(R"({"event":"interval","data":{"sum":{"bits_per_second":8e6}}})") ==
        "iperf3 131072=1;");
  CHECK_THROWS_WITH(read_tool(iperf_json.substr(0, 200)), Contains("cut short"));
}

TEST_CASE("iperf over UDP is refused by name") {
  const std::string udp =
      "[  5] 0.00-1.00 sec 1.00 MBytes 8.00 Mbits/sec 0.010 ms 0/90 (0%) receiver\n";
  CHECK_THROWS_WITH(read_tool(udp), Contains("tool.out:1: this run of iperf used UDP"));
  CHECK(summary_of(udp + iperf_intervals) == "iperf3 131072=750;");
}

std::string fi_table(const char* sent, double first) {
  return fmt::format(
      "bytes #sent #ack total time MB/sec usec/xfer Mxfers/sec\n"
      "64 {0} ={0} 1m 0.10s {1:.2f} {2:.2f} 0.10\n1k {0} ={0} 19m 0.10s 256.00 4.00 0.25\n"
      "97k {0} ={0} 1g 0.10s 5000.00 20.00 0.05\n",
      sent, 64 / first, first);
}

TEST_CASE("fi_pingpong's first row is cold after few round trips, or if it stands out") {
  CHECK(summary_of(fi_table("10k", 3.2)) == "fi_pingpong 64=3.2 1024=4 100000=20;");
  CHECK(first_of(fi_table("100", 3.2)).cold_start);
  CHECK_FALSE(first_of(fi_table("101", 6)).cold_start);
  CHECK(first_of(fi_table("10k", 6.01)).cold_start);
}

TEST_CASE("the tools' logs may be quoted, joined or damaged") {
  const std::string whole = perftest_banner("Send BW") + bw_columns + bw_row +
                            ucx_columns("latency") + ucx_small + iperf_intervals +
                            fi_table("10k", 3.2) + iperf_json;
  CHECK(read_tool(whole).tables.size() == 5);
  for (const std::string prefix : {"> ", "n1: ", "[1,0]<stdout>:"})
    CHECK(summary_of(prefix + join(split(whole, '\n'), "\n" + prefix)) == summary_of(whole));
  const std::string_view alphabet = "0123456789.,-e \n\"[]{}:|";
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    std::string text = whole;
    for (int i = 0; i < 20; ++i)
      text[random.below(text.size())] = alphabet[random.below(alphabet.size())];
    try {
      for (const MeasuredTable& table : read_tool(text).tables) CHECK(!table.points.empty());
    } catch (const InputError& error) {
      CHECK(error.what() == Contains("tool.out"));
    }
  }
}

}  // namespace
}  // namespace weft
