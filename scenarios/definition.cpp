#include "scenarios/definition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "input/files.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"
#include "platforms/schema.hpp"
#include "scenarios/layer.hpp"
#include "scenarios/scenario.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {
namespace {

constexpr std::size_t parameter_limit = 1000;

const std::vector<Yaml>& items_of(const Yaml& list) {
  static const std::vector<Yaml> none;
  return list && !list.is_blank() ? list.items() : none;
}

const std::vector<Yaml::Entry>& entries_of(const Yaml& map) {
  static const std::vector<Yaml::Entry> none;
  if (!map || map.is_blank()) return none;
  if (map.entries().size() > parameter_limit) {
    map.refuse(fmt::format("this map passes the limit of {} entries", parameter_limit));
  }
  return map.entries();
}

MetricDefinition read_metric(const Yaml::Entry& entry) {
  check_new_name(entry.key, entry.where);
  if (entry.key == "time" || entry.key == "source") {
    throw InputError(entry.where,
                     fmt::format("a metric cannot be called '{}'; choose another name", entry.key));
  }
  const Fields fields(entry.value, {{"value"}, {}, {"unit"}});
  MetricDefinition metric{entry.key, fields.required("value")};
  const Yaml name = fields.word("unit");
  if (!name) return metric;
  metric.unit = name.text();
  const auto unit = metric.unit == "1/s" ? Unit{Dimension::rate, 1} : find_unit(metric.unit);
  if (!unit) {
    name.refuse(
        fmt::format("'{}' is not a unit; {}", metric.unit,
                    suggest(metric.unit, {"us", "ms", "s", "MB/s", "Gb/s", "1/s", "B", "MiB"})));
  }
  metric.scale = unit->factor;
  if (unit->dimension == Dimension::time) {
    metric.time_power = 1;
    metric.scale = std::round(metric.scale * picoseconds_a_second);
  } else if (unit->dimension == Dimension::rate) {
    metric.time_power = -1;
    metric.scale /= picoseconds_a_second;
  }
  return metric;
}

FaultDefinition read_fault(const Yaml& map) {
  const auto kind = static_cast<FaultKind>(map.require("kind").choice(
      {"lost-completion", "lost-credit", "stalled-receive-queue", "paused-rank", "link-down"}));
  FieldKeys keys = {{"rank"}, {"if", "at"}, {"kind"}};
  if (kind == FaultKind::lost_completion || kind == FaultKind::lost_credit) {
    keys.required.emplace_back("peer");
  } else if (kind == FaultKind::paused_rank) {
    keys.optional.emplace_back("duration");
  } else if (kind == FaultKind::link_down) {
    keys.required = {"node"};
    keys.optional.emplace_back("port");
  }
  return {kind, Fields(map, keys)};
}

/// Whether `sweep` gives a key names for settings, rather than values.
bool names_settings(const Yaml::Entry& entry) {
  return entry.value.is_map();
}

Axis read_axis(const Yaml::Entry& entry) {
  Axis axis{.key = entry.key, .where = entry.where};
  if (!names_settings(entry)) {
    axis.values = swept_values(entry.value);
    return axis;
  }
  for (const Yaml::Entry& named : entries_of(entry.value)) {
    axis.values.push_back(Yaml::scalar(named.key, named.where));
    auto& settings = axis.settings.emplace_back();
    for (const Yaml::Entry& setting : entries_of(named.value)) {
      settings.push_back({setting.key, setting.value});
    }
  }
  if (axis.values.empty()) entry.value.refuse("there is nothing to sweep; give at least one value");
  return axis;
}

/// Assumed, for want of a measurement: real programs span all from none to nearly all.
constexpr double usual_memory_bound = 0.5;

Fields read_computing(const Yaml& map) {
  return {map, {{"memory_bound"}, {"per_node"}, {"processor"}}};
}

/// "8:64", "1:4KiB", "100ns:800ns", "25Gb/s:100Gb/s" or "0.25:1".
Yaml doublings_of(const Yaml& range) {
  const std::string_view text = trim(range.text());
  const Location& where = range.where();
  const std::string_view unit_name = trim(text.substr(text.find_last_of("0123456789") + 1));
  const std::optional<Unit> unit = find_unit(unit_name);
  const Dimension dimension = unit                                               ? unit->dimension
                              : unit_name.empty() && text.find('.') != text.npos ? Dimension::number
                                                                                 : Dimension::size;
  if (dimension == Dimension::size) return size_list(parse_sizes(range.text(), where), where);
  const auto read = [&](std::string_view end) {
    return dimension == Dimension::time   ? parse_time(end, where).in_seconds()
           : dimension == Dimension::rate ? parse_rate(end, where).in_bytes_per_second()
                                          : parse_number(end, where);
  };
  const double first = read(trim(text.substr(0, text.find(':'))));
  const double last = read(trim(text.substr(text.find(':') + 1)));
  if (!(first > 0 && first <= last && std::isfinite(last)))
    range.refuse(
        "a range doubles from its first value to its last; start above 0, with the lesser");
  std::vector<Yaml> values;
  for (int step = 0; std::ldexp(first, step) / last < 1 + 1e-9; ++step)
    values.push_back(Yaml::scalar(quantity_text(std::ldexp(first, step), dimension), where));
  return Yaml::list(std::move(values), where);
}

}  // namespace

Definition::Definition(const Yaml& file, std::string file_name)
    : name(std::move(file_name)), document(file) {
  if (!file.find("program") && (file.find("network") || file.find("extends"))) {
    file.refuse("this is a platform, not a scenario; give it to --platform");
  }
  file.allow_only({"format",  "description",   "about",     "platform",   "nodes",   "per_node",
                   "ranks",   "map_by",        "cores",     "threads",    "params",  "sweep",
                   "require", "communicators", "program",   "trace",      "metrics", "measured",
                   "faults",  "layer",         "computing", "uncertainty"});
  if (const Yaml text = file.find("about")) about = text.text();
  if (const Yaml path = file.find("trace")) read_trace(path);
  if (const Yaml named = file.find("layer")) layer = read_layer(named);
  if (const Yaml node = file.find("computing")) computing = read_computing(node);
  if (const Yaml factor = file.find("uncertainty")) uncertainty = Expression(factor);
  read_parameters();
  for (const Yaml& item : items_of(file.find("require"))) {
    requirements.emplace_back(item, FieldKeys{{"that"}, {}, {"message"}});
  }
  for (const Yaml::Entry& entry : entries_of(file.find("communicators"))) {
    check_new_name(entry.key, entry.where);
    communicators.push_back({entry.key, Fields(entry.value, {{"color"}, {"key"}, {}})});
  }
  if (!trace) program = read_steps(file.require("program"));
  for (const Yaml::Entry& entry : entries_of(file.find("metrics"))) {
    metrics.push_back(read_metric(entry));
  }
  read_measured(file.find("measured"));
  for (const Yaml& item : items_of(file.find("faults"))) faults.push_back(read_fault(item));
}

void Definition::read_trace(const Yaml& path) {
  for (const char* key : {"program", "threads", "communicators", "metrics", "layer", "computing"}) {
    if (const Yaml value = document.find(key)) {
      value.refuse(fmt::format("a scenario that replays a trace takes no '{}'; remove it", key));
    }
  }
  trace = std::make_shared<const CheckedTrace>(
      load_trace(resolve_path(path.text(), path.where()), path.where()));
  const auto offer = [&](const std::string& parameter, const auto& fallback) {
    parameters[parameter] = read_value(Yaml::scalar(fmt::format("{}", fallback), path.where()));
    const Yaml declared = document.find("params");
    if (!declared || !declared.find(parameter)) parameter_order.push_back(parameter);
  };
  offer("core_speed", CoreSpeed().factor);
  offer("memory_bound", usual_memory_bound);
  offer("recorded_on", "same");
  offer("recorded_per_node", 0);
  computing = read_computing(Yaml::argument(
      "{memory_bound: memory_bound, processor: recorded_on, per_node: recorded_per_node}",
      path.where()));
  if (trace->trace->counts_flops()) offer("flop_rate", CoreSpeed().flop_rate);
}

void Definition::read_parameters() {
  const auto& declared = entries_of(document.find("params"));
  for (const Yaml::Entry& entry : declared) {
    check_new_name(entry.key, entry.where);
    if (entry.value.is_list()) {
      entry.value.refuse(fmt::format("a parameter has one value; move '{}' to 'sweep'", entry.key));
    }
    parameters[entry.key];
    parameter_order.push_back(entry.key);
  }
  // Every name is known before any value is read, since a value that names nothing is a word.
  read_sweep(document.find("sweep"));
  for (const Yaml::Entry& entry : declared) parameters[entry.key] = read_value(entry.value);
}

void Definition::read_sweep(const Yaml& sweep) {
  for (const Yaml::Entry& entry : entries_of(sweep)) {
    const bool is_dotted = entry.key.find('.') != std::string::npos;
    if (names_settings(entry) ||
        !(is_job_key(entry.key) || is_platform_key(entry.key) || is_dotted)) {
      check_new_name(entry.key, entry.where);
      parameters[entry.key];
    }
    axes.push_back(read_axis(entry));
  }
  for (const Axis& axis : axes) {
    check_key(axis.key, axis.where);
    for (const auto& settings : axis.settings) {
      for (const Setting& setting : settings) check_key(setting.key, setting.value.where());
    }
  }
}

void Definition::read_measured(const Yaml& list) {
  FieldKeys keys = {{}, {"if", "time"}, {"source"}};
  for (const MetricDefinition& metric : metrics) keys.optional.emplace_back(metric.name);
  for (const Yaml& item : items_of(list)) measured.emplace_back(item, keys);
}

bool Definition::is_job_key(const std::string& key) const {
  return !is_parameter(key) && std::ranges::find(job_keys, key) != job_keys.end();
}

bool Definition::is_platform_key(const std::string& key) const {
  return !is_parameter(key) && !is_job_key(key) && Platform::is_key(key);
}

void Definition::check_key(const std::string& key, const Location& where) const {
  // A dotted key is left for the platform to refuse, as it knows what to suggest.
  if (is_parameter(key) || is_job_key(key) || key.find('.') != std::string::npos) return;
  if (Platform::is_key(key)) return;
  std::vector<std::string_view> known(job_keys.begin(), job_keys.end());
  for (const auto& parameter : parameters) known.emplace_back(parameter.first);
  const bool shaped_like_a_setting = std::ranges::count(key, '_') > 1;
  throw InputError(
      where,
      fmt::format("'{}' is neither a parameter of {} nor a platform key; {}{}", key, name,
                  suggest(key, known),
                  shaped_like_a_setting
                      ? "; 'weft show LIBRARY' lists the settings that a library's profile has"
                      : ""));
}

Expression Definition::read_value(const Yaml& scalar) const {
  const std::string& text = scalar.text();
  const std::string first = text.substr(0, text.find_first_of(".+-"));
  const bool is_plain = std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '+' || c == '-';
  });
  const bool names_something =
      is_parameter(first) || is_job_key(first) || first == "rank" || first == "node";
  if (!is_plain || !is_identifier(first) || names_something) return Expression(scalar);
  const Expression start(Yaml::scalar(first, scalar.where()));
  return start.root().kind == Syntax::Kind::number ? Expression(scalar) : Expression::word(scalar);
}

bool Definition::sweeps(const Setting& setting) const {
  const Yaml& value = setting.value;
  if (is_parameter(setting.key) || (is_job_key(setting.key) && setting.key != "cores"))
    return value.is_list() || is_range(value);
  return setting.key != "cores" && Schema::get().has_several_values(lowercase(setting.key), value);
}

bool is_range(const Yaml& value) {
  return value.is_scalar() && value.text().find(':') != std::string::npos;
}

std::vector<Yaml> swept_values(const Yaml& value) {
  std::vector<Yaml> values;
  for (const Yaml& item : value.is_list() ? value.items() : std::vector{value}) {
    if (!is_range(item)) {
      values.push_back(item);
      continue;
    }
    const Yaml range = doublings_of(item);
    values.insert(values.end(), range.items().begin(), range.items().end());
  }
  if (values.empty()) value.refuse("there is nothing to sweep; give at least one value");
  return values;
}

}  // namespace weft
