#include "validation/pairs/read_delivery.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <set>

#include "input/file_guard.hpp"
#include "input/files.hpp"
#include "input/quantity.hpp"
#include "input/text.hpp"
#include "validation/pairs/host_names.hpp"
#include "validation/pairs/matrix.hpp"
#include "validation/read/cells.hpp"
#include "validation/read/read.hpp"
#include "validation/runs.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// A longer file is streamed, and can only be a matrix.
constexpr std::uintmax_t longest_log = 64 << 20;

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned byte = static_cast<unsigned char>(text[i]);
    if (byte == '%' && i + 2 < text.size() &&
        std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ec == std::errc()) {
      i += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

/// What the first line of a planned log says; nothing for any other log.
Labels planned_in(std::string_view text) {
  constexpr std::string_view mark = "# weft pair:";
  Labels fields;
  if (!text.starts_with(mark)) return fields;
  for (const std::string_view word : split_words(text.substr(0, text.find('\n')))) {
    if (const std::size_t equals = word.find('='); equals != word.npos)
      fields[std::string(word.substr(0, equals))] = percent_decoded(word.substr(equals + 1));
  }
  return fields;
}

bool is_nccl(const MeasuredTable& table) {
  return table.benchmark.starts_with("nccl_") && Benchmark::is_builtin(table.benchmark);
}

/// Whether nccl-tests printed this, even if it came to no table.
bool is_of_nccl_tests(std::string_view text) {
  return reading::contains(text, "# nThread ") || reading::contains(text, "Test NCCL failure") ||
         reading::contains(text, "Test CUDA failure");
}

/// By pair and kind of log, the places of its entries in `Delivery::missing`.
using MissedRuns = std::map<std::tuple<int, int, std::string>, std::vector<std::size_t>>;

/// A log of one pair, or of several in turn.
class PairLog {
 public:
  PairLog(const std::string& path, std::string_view text, Delivery& delivery, MissedRuns& missed)
      : file_(input_name(path)),
        text_(text),
        planned_(planned_in(text)),
        delivery_(delivery),
        missed_(missed) {
    const fs::path whole(path);
    if (planned_.contains("from") && planned_.contains("to")) {
      named_ = {planned_["from"], planned_["to"]};
      kind_ = planned_["benchmark"] + " " + planned_["rail"];
      return;
    }
    for (const bool may_be_numbers : {false, true}) {
      for (const fs::path& part : {whole.filename(), whole.parent_path().filename()}) {
        if (!named_)
          named_ = hosts_named_in(part.string(), may_be_numbers && part == whole.filename());
      }
    }
    kind_ = whole.filename().string();
    if (named_) kind_ = kind_.substr(0, kind_.find(named_->front()));
    adapter_ = adapter_named_in((whole.filename() / whole.parent_path().filename()).string());
    kind_ += adapter_;
  }

  /// `may_be_other` is for a file that only lies in a folder of logs.
  void read(const std::optional<Benchmark>& untitled, bool may_be_other) {
    Reading reading;
    try {
      reading = read_output(text_, file_, untitled);
    } catch (const InputError& error) {
      const bool is_empty = reading::contains(error.what(), "found no table");
      if (!named_ && is_empty && is_of_nccl_tests(text_)) {
        delivery_.gpu_facts.push_back({{file_}, {{"failure", "stopped before its first figure"}}});
        return;
      }
      if (!named_ && is_empty && may_be_other) {
        delivery_.notices.push_back(file_ +
                                    ": passing over a file with no figures and no pair's name");
        return;
      }
      if (!named_ || (!is_empty && planned_.empty())) throw;
    }
    delivery_.notices.insert(delivery_.notices.end(), reading.notices.begin(),
                             reading.notices.end());
    has_failed_ = reading.tables.empty() || reading::contains(text_, "\n# weft failed:");
    if (has_failed_) {
      const auto [from, to] = numbers_of(named_, {file_});
      const bool never_ran = !planned_.empty() && std::ranges::count(text_, '\n') <= 1;
      add_missing({from, to, file_ + (never_ran ? " never ran" : " failed"), !never_ran});
    }
    int after_line = 0;
    for (MeasuredTable& table : reading.tables) {
      if (is_nccl(table)) {
        delivery_.gpu_facts.emplace_back(table.where, table.facts);
        keep_long_sizes(table);
        if (table.launch.nodes != 2 && planned_.empty()) {
          delivery_.gpu_jobs.push_back(table);
          continue;
        }
      }
      const bool has_fellows =
          std::ranges::count(reading.tables, table.benchmark, &MeasuredTable::benchmark) > 1;
      add(table, numbers_of(hosts_of(table, after_line, has_fellows), table.where));
      after_line = table.where.line;
    }
  }

 private:
  void keep_long_sizes(MeasuredTable& table) {
    if (!table.launch.nodes || !table.launch.per_node) {
      throw InputError(table.where,
                       "this does not say how many GPUs of which nodes ran it; keep the log's Rank "
                       "lines, and use as many GPUs on each node");
    }
    const std::string least = to_text(least_nccl_size);
    const std::string notice =
        fmt::format("NCCL's sizes under {} are not judged, since sound nodes scatter there", least);
    if (std::erase_if(table.points,
                      [](const MeasuredPoint& one) { return one.size < least_nccl_size; }) > 0 &&
        std::ranges::count(delivery_.notices, notice) == 0)
      delivery_.notices.push_back(notice);
    if (table.points.empty())
      throw InputError(table.where,
                       fmt::format("this has no size of {} or more, and so cannot show a lost rail "
                                   "or link; run it again with -e 4G, or leave it out",
                                   least));
  }

  std::optional<HostPair> hosts_of(const MeasuredTable& table, int after_line, bool has_fellows) {
    if (!planned_.empty()) return named_;
    if (const auto hosts = table.facts.find("hosts"); hosts != table.facts.end()) {
      const std::vector<std::string_view> names = split(hosts->second, ',');
      return HostPair{std::string(trim(names.front())), std::string(trim(names.back()))};
    }
    if (named_ && !has_fellows) return named_;
    if (lines_.empty()) lines_ = split(text_, '\n');
    for (int line = std::min<int>(table.where.line, static_cast<int>(lines_.size()));
         line > after_line; --line) {
      const std::string_view above = lines_[static_cast<std::size_t>(line - 1)];
      if (auto hosts = hosts_named_in(above, false)) return last_ = hosts;
    }
    return named_ ? named_ : last_;
  }

  std::pair<int, int> numbers_of(const std::optional<HostPair>& hosts, const Location& where) {
    if (!hosts) {
      throw InputError(
          where,
          "neither the log nor the file's name says which two nodes ran this; name "
          "the file as in bw_n01_n02.log, or start it with '# weft pair: from=A to=B'");
    }
    const std::pair numbers(delivery_.node((*hosts)[0], where), delivery_.node((*hosts)[1], where));
    for (const auto& [key, node] :
         {std::pair("from_node", numbers.first), {"to_node", numbers.second}}) {
      if (planned_.contains(key)) delivery_.places[node] = planned_count(key);
    }
    return numbers;
  }

  int planned_count(const char* key) {
    return static_cast<int>(std::clamp<std::int64_t>(parse_integer(planned_[key], {file_, 1}), 0,
                                                     Delivery::most_nodes));
  }

  void add_missing(MissingPair pair) {
    missed_[{pair.from, pair.to, kind_}].push_back(delivery_.missing.size());
    delivery_.missing.push_back(std::move(pair));
  }

  void add(const MeasuredTable& table, std::pair<int, int> pair) {
    if ((table.ranks.value_or(2) != 2 && !is_nccl(table)) ||
        !Benchmark::is_builtin(table.benchmark)) {
      throw InputError(table.where, fmt::format("{} is no benchmark of two ranks that Weft models; "
                                                "run osu_latency or osu_bw on each pair",
                                                table.label()));
    }
    const auto [from, to] = pair;
    if (from == to || table.launch.nodes == 1) {
      add_missing({from, to, table.where.text() + " ran on one node"});
      return;
    }
    if (std::ranges::any_of(table.points, [](const MeasuredPoint& point) {
          return point.size > 0_B && point.value <= 0;
        })) {
      has_failed_ = true;
      add_missing({from, to, table.where.text() + " has figures of 0", true});
    }
    if (const auto earlier = missed_.find({from, to, kind_});
        earlier != missed_.end() && !has_failed_) {
      // Two failures are no accident.
      const auto failures = std::ranges::count_if(
          earlier->second, [&](std::size_t i) { return delivery_.missing[i].has_failed; });
      for (const std::size_t i : earlier->second) delivery_.missing[i].is_rerun = failures < 2;
    }
    const bool has_rail = planned_.contains("rail") && planned_["rail"] != "all";
    Gauge gauge{table.benchmark, table.parameters,
                has_rail ? planned_count("rail") : Gauge::all_rails};
    if (is_nccl(table)) gauge.gpus = table.launch.per_node.value_or(1);
    if (!adapter_.empty()) {
      std::vector<std::string>& known = delivery_.adapters;
      gauge.adapter = adapter_;
      gauge.rail = static_cast<int>(std::ranges::find(known, adapter_) - known.begin());
      if (gauge.rail == std::ssize(known)) known.push_back(adapter_);
    }
    for (const MeasuredPoint& point :
         usable_points({table.points.begin() + (table.cold_start ? 1 : 0), table.points.end()})) {
      gauge.size = point.size;
      delivery_.figures[gauge].push_back({from, to, static_cast<float>(point.value)});
    }
  }

  std::string file_;
  std::string_view text_;
  Labels planned_;
  Delivery& delivery_;
  MissedRuns& missed_;
  /// What a rerun has in common with it: the benchmark, or the start of the file's name.
  std::string kind_;
  std::string adapter_;
  bool has_failed_ = false;
  std::optional<HostPair> named_;
  std::optional<HostPair> last_;
  std::vector<std::string_view> lines_;
};

void add_fabric_file(std::string text, const std::string& file, Delivery& delivery) {
  if (!delivery.fabric_file.empty()) {
    throw InputError({file}, fmt::format("{} describes the fabric too; give one description",
                                         delivery.fabric_file));
  }
  std::vector<std::string> gaps;
  delivery.cables = read_cables(text, file, &gaps);
  for (const std::string& gap : gaps)
    (reading::contains(gap, "carry no traffic") ? delivery.idle_ports : delivery.notices)
        .push_back(gap);
  delivery.fabric = std::move(text);
  delivery.fabric_file = file;
}

void add_delivered(const std::string& path, bool is_in_folder,
                   const std::optional<Benchmark>& untitled, Delivery& delivery,
                   MissedRuns& missed) {
  std::error_code error;
  if (const std::uintmax_t size = fs::file_size(path, error); !error && size > longest_log) {
    note_input(path);
    std::string start(std::size_t{1} << 22, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    std::erase(start, '\r');
    return read_pair_matrix(start, false, path, untitled, delivery);
  }
  std::string text = read_text(path, {});
  if (describes_fabric(text)) return add_fabric_file(std::move(text), input_name(path), delivery);
  // Two lines of its debugging can look like the start of a matrix.
  if (!is_of_nccl_tests(text) && is_pair_matrix(text))
    return read_pair_matrix(text, true, path, untitled, delivery);
  const bool is_table =
      reading::is_among(lowercase(fs::path(path).extension().string()), ".csv .tsv");
  PairLog(path, text, delivery, missed).read(untitled, is_in_folder && !is_table);
}

std::set<std::string> files_in(const std::string& folder, Delivery& delivery) {
  std::set<std::string> files;
  std::vector<std::string> skipped;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    const std::string extension = lowercase(entry.path().extension().string());
    if (entry.is_regular_file() && !extension.empty() &&
        reading::is_among(extension, ".log .out .txt .csv .tsv .json .md")) {
      files.insert(entry.path().string());
    } else if (entry.is_regular_file() && extension != ".first-try" &&
               hosts_named_in(entry.path().filename().string(), true)) {
      skipped.push_back(input_name(entry.path().string()));
    }
  }
  std::ranges::sort(skipped);
  if (!skipped.empty()) {
    delivery.notices.push_back(fmt::format(
        "passing over {} for want of an ending such as .log; to judge a file, give it by name",
        some_of(skipped)));
  }
  if (files.empty())
    throw InputError({folder},
                     "this folder has no .log, .out, .txt, .csv, .tsv, .json or .md file");
  return files;
}

}  // namespace

Delivery read_delivery(const std::vector<std::string>& paths,
                       const std::optional<Benchmark>& untitled) {
  Delivery delivery;
  MissedRuns missed;
  for (const std::string& path : paths) {
    std::error_code ignored;
    for (const std::string& file :
         fs::is_directory(path, ignored) ? files_in(path, delivery) : std::set{path})
      add_delivered(file, file != path, untitled, delivery, missed);
  }
  delivery.sort_nodes();
  return delivery;
}

}  // namespace weft
