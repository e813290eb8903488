#include "scenarios/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/documents.hpp"
#include "input/files.hpp"
#include "input/text.hpp"
#include "scenarios/definition.hpp"
#include "scenarios/layer.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {
namespace {

constexpr std::size_t point_limit = 100'000;

/// `axis` with only the values that `chosen` gives.
Axis narrowed(const Axis& axis, const std::vector<Yaml>& chosen) {
  Axis result{.key = axis.key, .where = chosen.front().where()};
  if (axis.settings.empty()) {
    result.values = chosen;
    return result;
  }
  std::vector<std::string_view> names;
  for (const Yaml& value : axis.values) names.emplace_back(value.text());
  for (const Yaml& value : chosen) {
    const std::size_t index = value.choice(names);
    result.values.push_back(axis.values[index]);
    result.settings.push_back(axis.settings[index]);
  }
  return result;
}

std::vector<Axis> axes_with(const Definition& definition, const std::vector<Setting>& overrides) {
  std::vector<Axis> axes = definition.axes;
  for (const Setting& setting : overrides) {
    definition.check_key(setting.key, setting.value.where());
    if (setting.value.where().file == "--cores" && definition.is_parameter("cores"))
      setting.value.refuse("this scenario has a parameter named 'cores'; rename it, or use --set");
    const bool is_swept = definition.sweeps(setting);
    const auto values = is_swept ? swept_values(setting.value) : std::vector{setting.value};
    const auto declared = std::ranges::find(definition.axes, setting.key, &Axis::key);
    Axis axis = narrowed(declared == definition.axes.end() ? Axis{setting.key} : *declared, values);
    if (const auto old = std::ranges::find(axes, setting.key, &Axis::key); old != axes.end()) {
      *old = std::move(axis);
    } else if (is_swept) {
      axes.push_back(std::move(axis));
    }
  }
  return axes;
}

std::size_t count_points(const std::vector<Axis>& axes) {
  std::size_t count = 1;
  for (const Axis& axis : axes) {
    count *= axis.values.size();
    if (count <= point_limit) continue;
    throw InputError(axis.where, fmt::format("the sweep passes the limit of {} points; list fewer "
                                             "values, or fix a key with --set",
                                             point_limit));
  }
  return count;
}

void append_range(Bytes first, Bytes last, const Location& where, std::vector<Bytes>& sizes) {
  if (last < first) {
    throw InputError(where, fmt::format("the range {0}:{1} runs backwards; write {1}:{0}",
                                        first.count(), last.count()));
  }
  if (last > Bytes::limit()) {
    throw InputError(where, fmt::format("{} passes the limit of {} on a message", to_text(last),
                                        to_text(Bytes::limit())));
  }
  for (Bytes size = first; size <= last; size = std::max(size * 2, 1_B)) sizes.push_back(size);
}

}  // namespace

Yaml Point::find(const std::string& key) const {
  for (const auto* settings : {&overrides, &implied, &swept}) {
    const auto last = std::ranges::find(settings->rbegin(), settings->rend(), key, &Setting::key);
    if (last != settings->rend()) return last->value;
  }
  return {};
}

std::string Point::text() const {
  std::string text;
  for (const Setting& setting : swept) {
    text +=
        fmt::format("{}{}={}", text.empty() ? "" : ", ", setting.key, setting.value.dump_line());
  }
  return text;
}

Scenario Scenario::load(const std::string& name_or_path, const Location& named_at) {
  const std::vector<std::string_view> kinds = {"benchmark", "pattern", "field-case", "lesson"};
  const std::string path = resolve_path(name_or_path, named_at);
  // A folder does not hide a built-in of the same name, though a file does.
  const bool names_builtin =
      is_builtin(named_at) || (!is_file(path) && find_builtin(name_or_path, kinds) != nullptr);
  if (!names_builtin && is_trace(path)) {
    return {Yaml::map({{"trace", Yaml::scalar(path)}}, {path}), name_or_path};
  }
  if (path == standard_input && read_text(path, named_at).find("program") == std::string::npos &&
      read_text(path, named_at).find("trace") == std::string::npos) {
    throw InputError({input_name(path)},
                     "expected a scenario, with a 'program'; a trace is read many times, so name "
                     "its file");
  }
  return {load_document(name_or_path, kinds, named_at), input_name(name_or_path)};
}

Scenario::Scenario(const Yaml& document, const std::string& name)
    : definition_(std::make_shared<const Definition>(document, name)) {}

const std::string& Scenario::name() const {
  return definition_->name;
}

bool Scenario::uses_mpi() const {
  return !definition_->layer;
}

bool Scenario::uses_gpus() const {
  return calls_nccl(definition_->program);
}

Platform Scenario::view_of(const Platform& platform) const {
  return uses_mpi() ? platform : platform.on_layer(layer_of(*definition_->layer));
}

const std::string& Scenario::about() const {
  return definition_->about;
}

std::vector<Point> Scenario::points(const std::vector<Setting>& overrides) const {
  const std::vector<Axis> axes = axes_with(*definition_, overrides);
  std::vector<Point> points(count_points(axes), {.overrides = overrides});
  std::size_t stride = points.size();
  for (const Axis& axis : axes) {
    stride /= axis.values.size();
    for (std::size_t i = 0; i < points.size(); ++i) {
      Point& point = points[i];
      const std::size_t index = i / stride % axis.values.size();
      point.swept.push_back({axis.key, axis.values[index]});
      if (!axis.settings.empty()) {
        point.implied.insert(point.implied.end(), axis.settings[index].begin(),
                             axis.settings[index].end());
      }
      for (Setting& setting : point.overrides) {
        if (setting.key == axis.key) setting.value = axis.values[index];
      }
    }
  }
  return points;
}

Yaml Scenario::platform(const Point& point) const {
  if (Yaml chosen = point.find("platform"); chosen && definition_->is_job_key("platform"))
    return chosen;
  if (Yaml own = definition_->document.find("platform")) return own;
  if (definition_->trace)
    definition_->document.refuse(
        "a trace needs a platform to run on; give one, as in --platform ddr-8x8");
  definition_->document.refuse(
      "there is no platform to run on; add 'platform: ddr-8x8', or give --platform");
}

std::vector<Setting> Scenario::platform_settings(const Point& point) const {
  std::vector<Setting> all;
  for (const auto* settings : {&point.swept, &point.implied, &point.overrides}) {
    for (const Setting& setting : *settings) {
      if (definition_->is_parameter(setting.key) || definition_->is_job_key(setting.key)) continue;
      std::erase_if(all, [&](const Setting& earlier) { return earlier.key == setting.key; });
      all.push_back(setting);
    }
  }
  return all;
}

std::vector<Bytes> parse_sizes(const std::string& text, const Location& where) {
  std::vector<Bytes> sizes;
  for (const std::string_view item : split(text, ',')) {
    const std::size_t colon = item.find(':');
    const Bytes first = parse_size(item.substr(0, colon), where);
    const Bytes last =
        colon == std::string_view::npos ? first : parse_size(item.substr(colon + 1), where);
    append_range(first, last, where, sizes);
  }
  return sizes;
}

Yaml size_list(const std::vector<Bytes>& sizes, const Location& where) {
  std::vector<Yaml> items;
  items.reserve(sizes.size());
  for (const Bytes size : sizes) items.push_back(Yaml::scalar(std::to_string(size.count()), where));
  return Yaml::list(std::move(items), where);
}

}  // namespace weft
