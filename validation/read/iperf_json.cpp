#include <nlohmann/json.hpp>

#include "validation/read/cells.hpp"
#include "validation/read/iperf.hpp"

namespace weft::reading {
namespace {

using Value = nlohmann::json;
using Kind = IperfRun::Row::Kind;

/// Null where there is none.
const Value& at(const Value& object, const std::string& pointer) {
  static const Value none;
  const Value::json_pointer path(pointer);
  return object.contains(path) ? object[path] : none;
}

std::optional<double> number(const Value& value) {
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

std::string text(const Value& value) {
  return value.is_string() ? value.get<std::string>() : value.is_number() ? value.dump() : "";
}

void add_rows(const Value& parent, const std::string& name, Kind kind, IperfRun& run) {
  for (const bool is_back : {false, true}) {
    const Value& sum = at(parent, "/" + name + (is_back ? "_bidir_reverse" : ""));
    const auto bits = number(at(sum, "/bits_per_second"));
    if (!bits || at(sum, "/omitted") == true) continue;
    run.rows.push_back({kind, "SUM", is_back, number(at(sum, "/seconds")).value_or(1), *bits / 8e6,
                        number(at(sum, "/retransmits"))});
  }
}

void add_part(const std::string& name, const Value& part, IperfRun& run) {
  if (name == "start") {
    run.local = text(at(part, "/connected/0/local_host"));
    run.remote = text(at(part, "/connected/0/remote_host"));
    run.streams = count_after(text(at(part, "/test_start/num_streams")), "");
    run.write_size = size_in(text(at(part, "/test_start/blksize")));
    run.segment_size = count_after(text(at(part, "/tcp_mss_default")), "");
    run.is_paced = number(at(part, "/target_bitrate")) > 0;
    if (const std::string protocol = text(at(part, "/test_start/protocol")); protocol != "TCP")
      run.protocol = protocol;
  } else if (name == "interval") {
    add_rows(part, "sum", Kind::interval, run);
  } else if (name == "intervals") {
    for (const Value& interval : part) add_rows(interval, "sum", Kind::interval, run);
  } else if (name == "end") {
    add_rows(part, "sum_sent", Kind::sender, run);
    add_rows(part, "sum_received", Kind::receiver, run);
  } else if (name == "error") {
    run.error = text(part);
  }
}

}  // namespace

std::optional<IperfRun> iperf_run_in(const std::vector<std::string>& documents) {
  IperfRun run;
  for (const std::string& document : documents) {
    const Value whole = Value::parse(document, nullptr, false);
    if (!whole.is_object()) return std::nullopt;
    if (whole.contains("event")) {
      add_part(text(whole["event"]), at(whole, "/data"), run);
    } else {
      for (const auto& part : whole.items()) add_part(part.key(), part.value(), run);
    }
  }
  return run;
}

}  // namespace weft::reading
