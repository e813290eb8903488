// iperf 3, and iperf 2, whose rows are the same.

#include "validation/read/iperf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "input/text.hpp"
#include "validation/read/suite.hpp"

namespace weft::reading {
namespace {

using Kind = IperfRun::Row::Kind;

constexpr Bytes usual_write = 128_KiB;

/// In MB/s. Its prefixes are binary for bytes and decimal for bits.
std::optional<double> rate_unit(std::string_view word) {
  const bool of_bits = word.ends_with("bits/sec");
  if (!of_bits && !word.ends_with("Bytes/sec")) return std::nullopt;
  const auto power = static_cast<double>(std::string_view("KMGT").find(word[0]) + 1);
  return of_bits ? std::pow(1000, power) / 8e6 : std::pow(1024, power) / 1e6;
}

/// "[  5][TX-C]  0.00-10.00  sec  42.8 GBytes  36.7 Gbits/sec  3148  sender"
std::optional<IperfRun::Row> row_in(std::string_view line) {
  const std::size_t end = line.find(" sec ");
  if (end == line.npos) return std::nullopt;
  const Words before = words_of(line.substr(0, end), " \t[]-");
  const Words after = split_words(line.substr(end + 4));
  if (before.size() < 2 || after.size() < 4 || !after[1].ends_with("Bytes")) return std::nullopt;
  const auto from = plain_number(before[before.size() - 2]);
  const auto to = plain_number(before.back());
  const auto rate = plain_number(after[2]);
  const auto unit = rate_unit(after[3]);
  if (!from || !to || !rate || !unit) return std::nullopt;
  const std::size_t names = before.size() - (contains(line, "X-") ? 4 : 2);
  const Kind kind = contains(line, "sender")     ? Kind::sender
                    : contains(line, "receiver") ? Kind::receiver
                                                 : Kind::interval;
  return IperfRun::Row{
      .kind = kind,
      .stream = std::string(names > 0 && names < before.size() ? before[names - 1] : ""),
      .is_back = contains(line, "[RX-C]") || contains(line, "[TX-S]"),
      .seconds = contains(line, "(omitted)") ? 0 : *to - *from,
      .rate = *rate * *unit,
      .retransmits = after.size() > 4 ? plain_number(after[4]) : std::nullopt};
}

/// The rows of one kind and direction, taken together.
class Flow {
 public:
  Flow(const IperfRun& run, Kind kind, bool is_back) {
    for (const IperfRun::Row& row : run.rows) {
      if (row.kind != kind || row.is_back != is_back || row.seconds <= 0) continue;
      Mean& mean = row.stream == "SUM" ? sum_ : each_;
      mean.megabytes += row.rate * row.seconds;
      mean.seconds += row.seconds;
      if (row.retransmits) mean.retransmits = mean.retransmits.value_or(0) + *row.retransmits;
      if (row.stream != "SUM") streams_.insert(row.stream);
    }
  }

  [[nodiscard]] double rate() const {
    return sum_.seconds > 0 ? sum_.rate() : each_.rate() * static_cast<double>(streams_.size());
  }
  /// People leave out some streams' rows, or all.
  [[nodiscard]] std::optional<int> streams() const {
    if (each_.rate() <= 0) return std::nullopt;
    return static_cast<int>(std::clamp(std::round(rate() / each_.rate()), 1.0, 1024.0));
  }
  [[nodiscard]] std::optional<double> retransmits() const {
    return (sum_.seconds > 0 ? sum_ : each_).retransmits;
  }

 private:
  struct Mean {
    double megabytes = 0;
    double seconds = 0;
    std::optional<double> retransmits;

    [[nodiscard]] double rate() const { return seconds > 0 ? megabytes / seconds : 0; }
  };

  Mean sum_;
  Mean each_;
  std::set<std::string_view> streams_;
};

/// Only a usual one, since a segment may be smaller than the link allows.
std::optional<int> mtu_of(int segment_size) {
  for (const int mtu : {1500, 2044, 4092, 9000}) {
    for (const int headers : {40, 52, 60, 72}) {
      if (segment_size + headers == mtu) return mtu;
    }
  }
  return std::nullopt;
}

class Iperf final : public Follower {
 public:
  explicit Iperf(Log& log) : log_(log) {}

  bool take(std::string_view line, const Location& where) override {
    if (take_json(line, where)) return true;
    if (auto row = row_in(line)) {
      if (is_echo_) return true;
      // A run ends with its summary, whose rows look like long intervals if mail has wrapped them.
      if (row->kind == Kind::interval && !run_.rows.empty() &&
          run_.rows.back().kind == Kind::receiver &&
          row->seconds < 0.75 * run_.rows.back().seconds) {
        end_run();
      }
      if (run_.rows.empty()) run_.where = where;
      if (contains(line, " ms ") && contains(line, "%)")) run_.protocol = "UDP";
      run_.rows.push_back(std::move(*row));
      return true;
    }
    if (contains(line, "Interval") && contains(line, "Transfer")) {
      if (!run_.rows.empty() && run_.rows.back().kind != Kind::interval) end_run();
      if (contains(line, "Datagrams") || contains(line, "Jitter")) run_.protocol = "UDP";
      return true;
    }
    if (!run_.rows.empty() && is_among(line, "sender receiver")) {  // wrapped by mail
      run_.rows.back().kind = line == "sender" ? Kind::sender : Kind::receiver;
      return true;
    }
    take_remark(line);
    return false;
  }

  void stop() override {
    end_json();
    end_run();
  }

 private:
  void take_remark(std::string_view line) {
    // --get-server-output shows the same run again.
    if (line == "Server output:") is_echo_ = true;
    if (contains(line, "iperf") || contains(line, "Connecting to host")) is_echo_ = false;
    for (const char* mark : {"Connecting to host", "Accepted connection", "Client connecting to",
                             "Server listening on", "iperf Done"}) {
      if (!contains(line, mark)) continue;
      end_run();
      if (contains(line, "UDP port")) run_.protocol = "UDP";
    }
    if (contains(line, "local ") && contains(line, " connected ")) {
      end_run();
      const Words words = split_words(line.substr(line.find("local ")));
      if (words.size() > 6) std::tie(run_.local, run_.remote) = std::tie(words[1], words[6]);
    } else if (line.starts_with("Starting Test:")) {
      run_.streams = count_after(line, ",");
      if (const auto size = count_after(line, "streams,")) run_.write_size = Bytes(*size);
    } else if (line.starts_with("TCP MSS:")) {
      run_.segment_size = count_after(line, ":");
    } else if (line.starts_with("Target Bitrate:")) {
      run_.is_paced = field(line, "bitrate") != "0";
    } else if (line.starts_with("iperf3: ")) {
      if (contains(line, "terminated") || contains(line, "error")) run_.error = line.substr(8);
      if (run_.rows.empty() && contains(line, "error")) run_.error.clear();
    } else if (contains(line, "iperf")) {
      const auto command = CommandLine::in(
          line, [](std::string_view name) { return is_among(name, "iperf iperf2 iperf3"); });
      if (!command || !command->has("-c --client")) return;
      end_run();
      command_ = *command;
    }
  }

  /// Gathers the lines of a document until its braces balance.
  bool take_json(std::string_view line, const Location& where) {
    if (depth_ == 0) {
      const bool is_event = line.starts_with("{\"event\"");
      const std::string_view key = trim(line.substr(line.starts_with('{') ? 1 : 0));
      const bool opens = (after_brace_ || line.starts_with('{')) &&
                         (key.starts_with("\"start\":") || key.starts_with("\"end\":"));
      after_brace_ = line == "{";
      if (!opens && !is_event) return false;
      if (opens || contains(line, "\"event\":\"start\"") || documents_.empty()) {
        stop();
        json_at_ = where;
      }
      depth_ = line.starts_with('{') ? 0 : 1;
      documents_.emplace_back(depth_ == 0 ? "" : "{");
    }
    documents_.back() += line;
    depth_ = std::max<std::ptrdiff_t>(
        0, depth_ + std::ranges::count(line, '{') - std::ranges::count(line, '}'));
    return true;
  }

  void end_json() {
    if (documents_.empty()) return;
    depth_ = 0;
    auto run = iperf_run_in(std::exchange(documents_, {}));
    if (!run) {
      log_.pass_over(json_at_, "iperf3's JSON is cut short or damaged; give the whole of it");
    } else if (!run->rows.empty() || !run->error.empty()) {  // else it is another program's
      run->where = json_at_;
      add_run(*run);
    }
  }

  void end_run() {
    if (!run_.rows.empty()) add_run(std::exchange(run_, {}));
  }

  void add_run(const IperfRun& run) {
    if (!run.protocol.empty()) {
      return log_.pass_over(run.where,
                            fmt::format("this run of iperf used {}, which Weft does not model; run "
                                        "it over TCP, without -u",
                                        run.protocol == "UDP" ? "UDP" : in_quotes(run.protocol)));
    }
    const std::size_t before = log_.tables.size();
    for (const bool is_back : {false, true}) {
      // What arrived is the figure. An interrupted run's summary divides by the wrong time.
      Flow flow(run, run.error.empty() ? Kind::receiver : Kind::interval, is_back);
      for (const Kind kind : {Kind::sender, Kind::interval, Kind::receiver}) {
        if (flow.rate() <= 0) flow = Flow(run, kind, is_back);
      }
      if (flow.rate() > 0) log_.tables.push_back(table_of(run, flow, is_back));
    }
    if (log_.tables.size() == before) {
      log_.pass_over(run.where, "this run of iperf moved no data" +
                                    (run.error.empty() ? "" : ": " + in_quotes(run.error)));
    } else if (!run.error.empty()) {
      log_.notices.push_back(run.where.text() +
                             ": iperf did not finish, so its figure is the mean until it stopped");
    }
  }

  [[nodiscard]] MeasuredTable table_of(const IperfRun& run, const Flow& flow, bool is_back) const {
    // People blank out addresses, which then look alike.
    const bool is_loopback = !run.local.empty() && run.local == run.remote &&
                             run.local.find_first_not_of("0123456789abcdef.:") == run.local.npos;
    MeasuredTable table = pair_table("iperf3", "MB/s", run.where, is_loopback);
    const Bytes size =
        run.write_size.value_or(size_in(command_.value("-l --length --len")).value_or(usual_write));
    table.points = {{size, flow.rate()}};

    std::optional<int> streams = run.streams ? run.streams : flow.streams();
    if (!streams) streams = count_after(command_.value("-P --parallel"), "");
    table.parameters["streams"] = std::to_string(streams.value_or(1));
    if (!streams) add_caveat(table, "does not show its streams, and is modelled with one");
    if (std::ranges::any_of(run.rows, &IperfRun::Row::is_back))
      add_caveat(table, "ran both ways at once, and each way is modelled alone");
    const std::string_view pace = command_.value("-b --bitrate --bandwidth");
    if (run.is_paced || (!pace.empty() && pace != "0"))
      add_caveat(table, "was held to a rate by -b");

    if (!run.local.empty() && (is_loopback || run.local != run.remote))
      table.facts["hosts"] = is_loopback ? run.local : run.local + ", " + run.remote;
    if (const auto count = Flow(run, Kind::sender, is_back).retransmits())
      table.facts["retransmits"] = fmt::format("{:.0f}", *count);
    if (const auto mtu = mtu_of(run.segment_size.value_or(0)))
      table.facts["mtu"] = std::to_string(*mtu);
    if (command_.has("-w --window")) table.facts["socket_buffer"] = command_.value("-w --window");
    return table;
  }

  Log& log_;
  CommandLine command_;
  IperfRun run_;
  bool is_echo_ = false;

  std::vector<std::string> documents_;
  Location json_at_;
  std::ptrdiff_t depth_ = 0;
  bool after_brace_ = false;
};

}  // namespace

extern const Suite iperf_suite{
    .name = "iperf3", .follow = follow<Iperf>, .usual_parameters = "streams=1"};

}  // namespace weft::reading
