// perftest: ib_write_bw, ib_read_lat and their kin.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "input/text.hpp"
#include "validation/read/suite.hpp"

namespace weft::reading {
namespace {

constexpr double gigabit = 125;  // in MB

bool is_perftest(std::string_view name) {
  const Words parts = split(name, '_');
  return parts.size() == 3 && parts[0] == "ib" && is_among(parts[1], "write read send atomic") &&
         is_among(parts[2], "bw lat");
}

bool is_count(std::string_view word) {
  return word.find_first_not_of(digits) == word.npos;
}

/// The program, if the line is a title such as "RDMA_Write Bidirectional BW Test".
std::string program_titled(std::string_view line) {
  constexpr std::size_t longest_title = 100;
  if (line.size() > longest_title || !contains(line, "Test")) return "";
  std::vector<std::string> terms = terms_of(line);
  std::erase_if(terms, [](const std::string& term) { return is_among(term, "test rdma"); });
  if (terms.size() < 2 || !is_among(terms.back(), "bw latency")) return "";
  const std::string name = "ib_" + terms.front() + (terms.back() == "bw" ? "_bw" : "_lat");
  return is_perftest(name) ? name : "";
}

/// What one unit of `bandwidth` is in MB/s, going by the rate of messages in millions.
std::optional<double> unit_shown_by(Bytes size, double bandwidth, double messages) {
  for (const double unit : {binary_megabyte, gigabit}) {
    const double implied = static_cast<double>(size.count()) * messages / unit;
    if (bandwidth > 0 && std::abs(implied - bandwidth) <= 0.005 + 0.01 * bandwidth) return unit;
  }
  return std::nullopt;
}

/// Where a table has its figure.
struct FigureColumn {
  bool is_rate = false;
  std::size_t column = 0;
  double factor = 1;
};

std::optional<FigureColumn> layout_headed(std::string_view line) {
  if (!contains(line, "bytes") || !contains(line, "#iterations")) return std::nullopt;
  const bool is_rate = contains(line, "BW ");
  if (!is_rate && !contains(line, "[usec]")) return std::nullopt;
  // Mail may have wrapped the heading that is wanted onto the next line.
  const std::size_t at = is_rate                       ? line.find("average")
                         : contains(line, "t_typical") ? line.find("t_typical")
                                                       : line.find("t_avg");
  if (!is_rate && at == line.npos) return FigureColumn{false, 4};
  const auto column = 2 + static_cast<std::size_t>(std::ranges::count(line.substr(0, at), '['));
  return FigureColumn{is_rate, column,
                      !is_rate                 ? 1
                      : contains(line, "Gb/s") ? gigabit
                                               : binary_megabyte};
}

/// What the lines above a table say of its run.
struct PerftestRun {
  std::string program;
  std::string_view verb;  // as its addresses betray it
  MeasuredTable described;
  bool on_gpu = false;
  std::set<std::string_view> addresses;
  bool has_local = false;
  bool has_remote = false;
  bool has_rows = false;
};

class Perftest final : public Follower {
 public:
  explicit Perftest(Log& log) : log_(log) {}

  bool take(std::string_view line, const Location& where) override {
    if (take_row(line, where)) return true;
    if (const auto layout = layout_headed(line)) {
      close_table();
      layout_ = layout;
      return true;
    }
    if (const std::string program = program_titled(line); !program.empty()) {
      take_title(program, line);
      return true;
    }
    if (const auto command =
            contains(line, "ib_") ? CommandLine::in(line, is_perftest) : std::nullopt) {
      stop();
      run_ = {};
      command_ = *command;
      return false;
    }
    // --report-both follows the sum with each direction.
    if (line.starts_with("Local results")) shows_parts_ = true;
    for (const char* mark : {"--use_cuda", "--use_rocm", "initializing CUDA", "Picking device No",
                             "allocated GPU buffer", "Using ROCm Device"}) {
      if (contains(line, mark)) coming_run().on_gpu = true;
    }
    if (line.starts_with("Test with events")) add_caveat(coming_run().described, sleeps);
    if (contains(line, ":")) take_fields(line, where);
    return false;
  }

  void stop() override {
    close_table();
    layout_.reset();
    shows_parts_ = false;
    if (run_.has_rows) run_ = {};
  }

 private:
  static constexpr std::string_view sleeps = "slept on events, and is modelled polling";

  PerftestRun& coming_run() {
    if (run_.has_rows) stop();
    return run_;
  }

  /// Two ends that write to one file double the title.
  void take_title(const std::string& program, std::string_view line) {
    stop();
    if (!run_.program.empty() && run_.program != program) run_ = {};
    if (command_.program() != program) command_ = {};
    run_.program = program;
    run_.described.parameters["bidirectional"] = contains(line, "Bidirectional") ? "1" : "0";
    if (contains(line, "Post List"))
      add_caveat(run_.described, "posted lists of requests, and is modelled posting each alone");
    if (contains(line, "Multicast")) add_caveat(run_.described, "used multicast");
  }

  /// The banner and the JSON report have the same names.
  void take_fields(std::string_view line, const Location& where) {
    if (contains(line, "address: LID") || line.starts_with("GID:")) return take_address(line);
    if (run_.program.empty() && command_.program().empty()) return;
    if (const auto size = size_in(field(line, "msgsize"))) report_ = {*size, 0};
    if (report_) return take_report(line, where);
    if (run_.has_rows) return;

    MeasuredTable& table = run_.described;
    const auto keep = [&](Labels& labels, const char* key, std::string_view name) {
      if (const auto count = size_in(field(line, name)))
        labels[key] = std::to_string(count->count());
    };
    keep(table.parameters, "queue_pairs", "number of qps");
    keep(table.parameters, "tx_depth", "tx depth");
    keep(table.parameters, "outstanding", "outstand reads");
    keep(table.parameters, "inline", "max inline data");
    keep(table.facts, "mtu", "mtu");
    if (const auto device = field(line, "device"); !device.empty()) table.facts["device"] = device;
    if (const auto link = field(line, "link type"); !link.empty())
      table.facts["link_layer"] = link == "IB" ? "infiniband" : lowercase(link);
    take_connection(field(line, "connection type"), table);
    if (field(line, "dual-port") == "ON") add_caveat(table, "used two ports");
  }

  static void take_connection(std::string_view type, MeasuredTable& table) {
    if (!is_among(type, "UD UC DC XRC SRD")) return;
    add_caveat(table, fmt::format("ran over {}, and is modelled over RC", type));
  }

  /// RoCE has no LIDs, and a GID on the next line.
  void take_address(std::string_view line) {
    PerftestRun& run = coming_run();
    const Words words = split_words(line);
    const auto lid = std::ranges::find(words, "LID");
    const bool has_lid = lid != words.end() && lid + 1 != words.end();
    if (has_lid) {
      (contains(line, "local") ? run.has_local : run.has_remote) = true;
      run.verb = contains(line, " OUT ") ? "read" : contains(line, "RKey") ? "write" : "";
      by_gid_ = lid[1] == "0000";
    }
    const std::string_view address = has_lid ? lid[1] : words.back();
    // People blank out addresses, which then look alike.
    const bool is_real = address.find_first_not_of("0123456789abcdef:", 2) == address.npos;
    if (has_lid != by_gid_) run.addresses.insert(is_real ? address : "");
  }

  /// The JSON report gives the bandwidth without its unit, which the next field shows.
  void take_report(std::string_view line, const Location& where) {
    const auto figure = [&](std::string_view name) { return plain_number(field(line, name)); };
    report_->value = figure("bw average").value_or(report_->value);
    const auto messages = figure("msgrate");
    const auto unit = unit_shown_by(report_->size, report_->value, messages.value_or(0));
    const auto time = figure("t typical") ? figure("t typical") : figure("t avg");
    if (!time && !(messages && unit)) return;
    add_point({report_->size, time ? *time : report_->value * *unit}, !time, where);
    report_.reset();
  }

  bool take_row(std::string_view line, const Location& where) {
    if (!layout_ && run_.program.empty() && command_.program().empty() &&
        !is_perftest(log_.benchmark)) {
      return false;
    }
    Words cells = words_of(line);
    cells.erase(std::ranges::find_if_not(cells, is_plain_number), cells.end());
    if (cells.empty()) return false;
    if (cells.size() == 1 && command_.has("--output")) return take_lone_figure(line, where);
    const auto size = size_in(cells[0]);
    const auto figure = [&](std::size_t column) { return plain_number(cells[column]).value_or(0); };
    const bool starts_row = size && cells.size() > 2 && is_count(cells[0]) && is_count(cells[1]);
    const auto unit =
        starts_row && cells.size() > 4 ? unit_shown_by(*size, figure(3), figure(4)) : std::nullopt;
    // Without headings, a row must show what it is: by its rates, or by its order of times.
    const bool is_latency = starts_row && cells.size() == 9 && figure(2) <= figure(4) &&
                            figure(4) <= figure(7) && figure(4) <= figure(3);
    if (!layout_ && !is_latency && !(unit && cells.size() == 5)) return false;
    const FigureColumn layout = layout_.value_or(
        is_latency ? FigureColumn{false, 4} : FigureColumn{true, 3, unit.value_or(1)});
    // The end of a wrapped row starts with a fraction.
    if (!starts_row) return !is_count(cells[0]);
    if (cells.size() <= layout.column || (is_count(cells[layout.column]) && !unit)) {
      log_.notices.push_back(where.text() + ": leaving out a row that is cut short");
      return true;
    }
    if (shows_parts_ || std::exchange(last_row_, cells) == cells) return true;
    // Gigabits leave small sizes two digits.
    const bool is_coarse = layout.is_rate && unit && significant_figures(cells[3]) < 3;
    add_point({*size, is_coarse ? static_cast<double>(size->count()) * figure(4)
                                : figure(layout.column) * layout.factor},
              layout.is_rate, where);
    return true;
  }

  /// --output prints nothing else, so the command line must say the rest.
  bool take_lone_figure(std::string_view line, const Location& where) {
    const bool is_rate = command_.value("--output") == "bandwidth";
    const auto figure = plain_number(line);
    const auto size = command_.has("-s --size") ? size_in(command_.value("-s --size"))
                                                : Bytes(is_rate ? 65536 : 2);
    if (!figure || !contains(line, ".")) return false;
    if (!size || command_.has("-a --all") || command_.value("--output") == "message_rate") {
      log_.pass_over(where,
                     "perftest's --output does not show sizes or bandwidth here; run it "
                     "without that option");
      return true;
    }
    const double factor = command_.has("--report_gbits") ? gigabit : binary_megabyte;
    add_point({*size, *figure * (is_rate ? factor : 1)}, is_rate, where);
    return true;
  }

  void add_point(const MeasuredPoint& point, bool is_rate, const Location& where) {
    if (table_ && point.size < table_->points.back().size) close_table();
    if (!table_) table_ = new_table(is_rate, where);
    table_->points.push_back(point);
    run_.has_rows = true;
  }

  std::string program(bool is_rate, const Location& where) {
    const std::string kind = is_rate ? "_bw" : "_lat";
    for (const std::string& name : {run_.program, std::string(command_.program()), log_.benchmark,
                                    fmt::format("ib_{}{}", run_.verb, kind)}) {
      if (is_perftest(name) && name.ends_with(kind)) return name;
    }
    // The verbs reach much the same bandwidth, but a read's latency is a whole round trip.
    log_.notices.push_back(fmt::format(
        "{}: perftest's title is missing, so {}; name the program with --benchmark", where.text(),
        is_rate ? "this is taken for ib_write_bw"
                : "this may be ib_write_lat, ib_send_lat or ib_read_lat"));
    return is_rate ? "ib_write_bw" : "ib_lat";
  }

  MeasuredTable new_table(bool is_rate, const Location& where) {
    const bool one_adapter = run_.has_local && run_.has_remote && run_.addresses.size() == 1 &&
                             !run_.addresses.begin()->empty();
    MeasuredTable table = pair_table(program(is_rate, where), is_rate ? "MB/s" : "us", where,
                                     one_adapter || command_.is_loopback());
    table.facts = run_.described.facts;
    table.caveat = run_.described.caveat;
    table.parameters = run_.described.parameters;
    if (!is_rate) {
      std::erase_if(table.parameters, [](const auto& entry) { return entry.first != "inline"; });
    } else {
      std::erase_if(table.parameters, [](const auto& entry) {
        return entry.first == "inline" && entry.second == "0";
      });
      if (command_.has("-b --bidirectional")) table.parameters.try_emplace("bidirectional", "1");
      for (const auto& [key, flags] :
           {std::pair("queue_pairs", "-q --qp"), {"tx_depth", "-t --tx-depth"}}) {
        if (const auto count = count_after(command_.value(flags), ""))
          table.parameters.try_emplace(key, std::to_string(*count));
      }
    }
    if (run_.program.empty()) take_connection(command_.value("-c --connection"), table);
    if (command_.has("-e --events")) add_caveat(table, sleeps);
    if (command_.has("--rate_limit")) add_caveat(table, "was held to a rate by --rate_limit");
    if (run_.on_gpu || command_.has("--use_cuda --use_rocm")) {
      table.benchmark += "_gpu";
      add_caveat(table, "used a GPU's memory");
    }
    return table;
  }

  void close_table() {
    last_row_.clear();
    if (!table_) return;
    // The server repeats the client's figures, under a banner that lacks the depth of its queue.
    MeasuredTable* other = log_.tables.empty() ? nullptr : &log_.tables.back();
    if (other != nullptr && other->benchmark == table_->benchmark &&
        std::ranges::equal(other->points, table_->points, {}, &MeasuredPoint::value,
                           &MeasuredPoint::value)) {
      table_->parameters.insert(other->parameters.begin(), other->parameters.end());
      other->parameters.insert(table_->parameters.begin(), table_->parameters.end());
    }
    log_.tables.push_back(*std::exchange(table_, {}));
  }

  Log& log_;
  CommandLine command_;
  PerftestRun run_;
  std::optional<FigureColumn> layout_;
  std::optional<MeasuredTable> table_;
  std::optional<MeasuredPoint> report_;  // as far as the JSON has been read
  Words last_row_;                       // which both ends may print
  bool by_gid_ = false;
  bool shows_parts_ = false;
};

}  // namespace

extern const Suite perftest_suite{
    .name = "perftest",
    .follow = follow<Perftest>,
    .usual_parameters = "bidirectional=0 queue_pairs=1 tx_depth=128 outstanding=16"};

}  // namespace weft::reading
