#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "input/text.hpp"
#include "validation/read/suite.hpp"

namespace weft::reading {
namespace {

struct UcxTest {
  std::string_view option;       // of -t
  std::string_view description;  // in the server's banner
  std::string_view benchmark;
  bool is_uct = false;  // beneath the protocol layer
};

/// A name that ends another comes after it.
constexpr std::array<UcxTest, 16> ucx_tests{{
    {"tag_lat", "tag match latency", "ucx_tag_lat"},
    {"tag_bw", "tag match bandwidth", "ucx_tag_bw"},
    {"tag_sync_lat", "tag sync match latency", "ucx_tag_sync_lat"},
    {"tag_sync_bw", "tag sync match bandwidth", "ucx_tag_sync_bw"},
    {"stream_lat", "stream latency", "ucx_stream_lat"},
    {"stream_bw", "stream bandwidth", "ucx_stream_bw"},
    {"ucp_put_lat", "put latency", "ucx_put_lat"},
    {"ucp_put_bw", "put bandwidth", "ucx_put_bw"},
    {"ucp_am_lat", "am latency", "ucx_am_lat"},
    {"ucp_am_bw", "am bandwidth", "ucx_am_bw"},
    {"ucp_get", "get latency", "ucx_get"},
    {"put_lat", "put latency", "ucx_put_lat", true},
    {"put_bw", "put bandwidth", "ucx_put_bw", true},
    {"am_lat", "active message latency", "ucx_am_lat", true},
    {"am_bw", "active message bandwidth", "ucx_am_bw", true},
    {"get", "get latency", "ucx_get", true},
}};

/// The figures of a whole run so far.
struct Totals {
  double iterations = 0;
  double time = 0;       // us for a message
  double bandwidth = 0;  // 2^20 bytes a second
  double messages = 0;   // a second
  Location where;

  /// The client does not print it, so it is the roundest that the figures allow.
  [[nodiscard]] Bytes size(std::optional<Bytes> stated) const {
    const double precision = std::max(messages, time * 1000);
    const double rate = messages == precision ? messages : 1e6 / time;
    const double size = std::min(bandwidth * binary_megabyte * 1e6 / rate,
                                 static_cast<double>(Bytes::limit().count()) / 2);
    const double doubt = 0.006 * binary_megabyte * 1e6 / rate + size * (0.6 / precision + 1e-5);
    if (stated && std::abs(static_cast<double>(stated->count()) - size) <= doubt + 0.02 * size)
      return *stated;
    if (size < 1) return Bytes(std::llround(size));
    double round = std::exp2(std::round(std::log2(size)));
    for (int power = 9; power >= 0 && std::abs(round - size) > doubt; --power)
      round = std::round(size / std::pow(10, power)) * std::pow(10, power);
    return Bytes(std::llround(round));
  }
};

/// What a command line or the server's banner says of the runs that follow.
struct UcxSetup {
  CommandLine command;
  std::string benchmark;
  std::optional<Bytes> size;
  bool is_uct = false;
  bool on_gpu = false;
};

class UcxPerftest final : public Follower {
 public:
  explicit UcxPerftest(Log& log) : log_(log) {}

  bool take(std::string_view line, const Location& where) override {
    if (contains(line, "ucx_perftest")) return take_command(line);
    if (line.starts_with('|') && take_banner(line)) return true;
    if (contains(line, "(usec)") && contains(line, "bandwidth (MB/s)")) {
      stop();
      heading_ = contains(line, "overhead") ? "overhead" : "latency";
      return true;
    }
    const bool is_csv = contains(line, "iterations,") && contains(line, "overall_lat");
    if (is_csv || (contains(line, "# iterations") && contains(line, "|"))) {
      end_run();
      // Before the percentile came, every test headed its time "latency".
      if (is_csv || (heading_ == "latency" && !contains(line, "%ile"))) heading_ = {};
      separators_ = is_csv ? ", \t]" : " \t|";
      return true;
    }
    if (separators_.empty()) {
      // A pasted last line says what it is.
      return line.starts_with("Final:") && take_row(line, " \t", where);
    }
    if (!line.starts_with('+')) return take_row(line, separators_, where);
    // A batch writes each test's name in a rule.
    if (has_terms(line)) end_run();
    take_label(line);
    return true;
  }

  void stop() override {
    end_run();
    separators_ = heading_ = {};
    wrapped_.clear();
  }

 private:
  void name_test(const UcxTest& test) {
    setup_.benchmark = test.benchmark;
    setup_.is_uct = test.is_uct;
  }

  bool take_command(std::string_view line) {
    const auto command =
        CommandLine::in(line, [](std::string_view name) { return name == "ucx_perftest"; });
    // The server is told nothing.
    if (!command || !command->has("-t -b")) return false;
    stop();
    setup_ = {.command = *command, .size = size_in(command->value("-s"))};
    setup_.on_gpu = command->has("-m") && !is_among(command->value("-m"), "host host,host");
    const std::string_view option = command->value("-t");
    if (const auto test = std::ranges::find(ucx_tests, option, &UcxTest::option);
        test != ucx_tests.end()) {
      name_test(*test);
    } else if (!option.empty() && identifier(option) == option) {
      setup_.benchmark = fmt::format("ucx_{}", option.substr(option.starts_with("ucp_") ? 4 : 0));
    }
    return false;
  }

  bool take_banner(std::string_view line) {
    if (const auto api = field(line, "api"); is_among(api, "transport protocol")) {
      stop();
      setup_.is_uct = api == "transport";
    } else if (!field(line, "| test").empty()) {
      const std::string_view words = trim(line.substr(line.find(':') + 1));
      const auto test = std::ranges::find_if(
          ucx_tests, [&](const UcxTest& one) { return words.starts_with(one.description); });
      if (test != ucx_tests.end()) setup_.benchmark = test->benchmark;
      if (words.starts_with("atomic")) setup_.benchmark = "ucx_atomic";
    } else if (const auto memory = field(line, "send memory"); !memory.empty()) {
      setup_.on_gpu = memory != "host";
    } else if (const auto target = field(line, "recv memory"); !target.empty()) {
      setup_.on_gpu = setup_.on_gpu || target != "host";
    } else if (const auto size = size_in(field(line, "message size"))) {
      setup_.size = size;
    } else {
      return false;
    }
    return true;
  }

  /// The names in a batch are free, but those that UCX ships hold the test's.
  void take_label(std::string_view label) {
    const std::string name = "_" + identifier(label) + "_";
    const auto test = std::ranges::find_if(ucx_tests, [&](const UcxTest& one) {
      return contains(name, fmt::format("_{}_", one.option));
    });
    if (test == ucx_tests.end()) return;
    name_test(*test);
    setup_.is_uct = setup_.is_uct && !contains(name, "_ucp_");
    setup_.on_gpu = contains(name, "cuda") || contains(name, "rocm");
    heading_ = {};
  }

  bool take_row(std::string_view line, std::string_view separators, const Location& where) {
    constexpr std::size_t columns = 8;
    const bool is_progress = line.starts_with("[thread");
    const Words words = words_of(line.substr(is_progress ? line.find(']') + 1 : 0), separators);
    const auto first = std::ranges::find_if(words, is_plain_number);
    Words cells(first, std::find_if_not(first, words.end(), is_plain_number));
    if (cells.empty()) return false;
    if (first == words.begin() && !is_progress && wrapped_.size() + cells.size() == columns)
      cells.insert(cells.begin(), wrapped_.begin(), wrapped_.end());
    wrapped_.clear();
    const auto is_fraction = [&](std::size_t i) { return contains(cells[i], "."); };
    // Several threads end with their totals alone.
    const bool of_threads = cells.size() == 4 && is_fraction(2) && !is_fraction(3);
    if (cells.size() < columns && !of_threads) {
      if (cells.size() < 3 || is_fraction(0) || !is_fraction(1)) return false;
      wrapped_ = cells;
      return true;
    }
    const auto back = [&](std::size_t i) {
      return plain_number(cells.rbegin()[static_cast<std::ptrdiff_t>(i)]).value_or(0);
    };
    const Totals totals = of_threads ? Totals{back(3), back(2), back(1), back(0), where}
                                     : Totals{back(7), back(4), back(2), back(0), where};
    if (totals.time <= 0 || totals.bandwidth < 0 || totals.messages < 0) return true;
    // A row is of the same run as the last while it counts on, at the same size.
    const bool is_final = line.starts_with("Final:");
    if (last_ && !is_progress && !is_final &&
        (totals.iterations <= last_->iterations || !has_size_of(totals, *last_))) {
      end_run();
    }
    if (!is_progress && first != words.begin()) take_label(words.front());
    last_ = totals;
    threads_ = of_threads;
    if (is_final) end_run();
    return true;
  }

  static bool has_size_of(const Totals& one, const Totals& other) {
    const Bytes size = other.size({});
    return one.size(size) == size;
  }

  /// Empty if nothing says, or if it is at odds with the heading.
  [[nodiscard]] std::string named_test() const {
    for (const std::string& name : {setup_.benchmark, log_.benchmark}) {
      const bool is_other = heading_ == "latency"    ? name.ends_with("_bw")
                            : heading_ == "overhead" ? name.ends_with("_lat")
                                                     : false;
      if (name.starts_with("ucx_") && !is_other) return name;
    }
    return "";
  }

  MeasuredTable new_table(const Location& where) const {
    const CommandLine& command = setup_.command;
    std::string name = named_test();
    const bool is_guess = name.empty();
    if (is_guess)
      name = heading_.empty()        ? "ucx_perftest"
             : heading_ == "latency" ? "ucx_tag_lat"
                                     : "ucx_tag_bw";
    const bool is_rate = name.ends_with("_bw");
    MeasuredTable table = pair_table(name, is_rate ? "MB/s" : "us", where, command.is_loopback());
    if (const auto window = count_after(command.value("-O"), ""); window && is_rate)
      table.parameters["window"] = std::to_string(*window);
    if (command.has("-d")) table.facts["device"] = command.value("-d");
    if (command.has("-x")) table.facts["provider"] = lowercase(command.value("-x"));
    if (is_guess) add_caveat(table, "may be another test, since the log names none");
    if (setup_.is_uct) add_caveat(table, "ran on UCT, and is modelled on UCP above it");
    if (threads_) add_caveat(table, "ran in several threads, and is modelled in one");
    if (command.has("-l")) add_caveat(table, "sent to itself");
    if (command.value("-E") == "sleep")
      add_caveat(table, "slept on events, and is modelled polling");
    if (setup_.on_gpu) {
      table.benchmark += "_gpu";
      add_caveat(table, "used a GPU's memory");
    }
    return table;
  }

  /// A run is one size, so runs of rising sizes make a table.
  void end_run() {
    if (!last_) return;
    const Totals totals = *std::exchange(last_, {});
    MeasuredTable table = new_table(totals.where);
    const MeasuredPoint point{totals.size(setup_.size), table.unit == "us"
                                                            ? totals.time
                                                            : totals.bandwidth * binary_megabyte};
    const auto run_of = [](const MeasuredTable& one) {
      return std::tie(one.benchmark, one.parameters, one.caveat, one.facts, one.launch.nodes);
    };
    if (log_.tables.empty() || run_of(log_.tables.back()) != run_of(table) ||
        point.size <= log_.tables.back().points.back().size) {
      if (named_test().empty()) {
        log_.notices.push_back(fmt::format(
            "{}: ucx_perftest does not print its test's name{}; give it with --benchmark, or keep "
            "the command line above the table",
            totals.where.text(),
            heading_.empty() ? "" : ", so this is taken for " + table.benchmark));
      }
      log_.tables.push_back(std::move(table));
    }
    log_.tables.back().points.push_back(point);
  }

  Log& log_;
  UcxSetup setup_;
  std::string_view heading_;     // of the times, where that tells a ping-pong from a stream
  std::string_view separators_;  // empty outside a table
  Words wrapped_;                // the start of a row that goes on in the next line
  std::optional<Totals> last_;
  bool threads_ = false;
};

}  // namespace

extern const Suite ucx_perftest_suite{
    .name = "ucx_perftest", .follow = follow<UcxPerftest>, .usual_parameters = "window=32"};

}  // namespace weft::reading
