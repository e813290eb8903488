#include "platforms/resolution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "platforms/layer.hpp"

namespace weft {

Resolution::Resolution(Description description, int ranks)
    : description_(std::move(description)),
      ranks_(ranks),
      selection_(select_parts(description_, ranks)),
      params_(Schema::get().defaults()) {
  const Schema& schema = Schema::get();
  for (const auto& message : description_.notices) notice(message);
  description_.notices = notices_;
  if (!description_.link_notice.empty())
    notices_.insert(notices_.begin(), description_.link_notice);

  for (const Parameter& parameter : schema.parameters())
    values_.push_back({parameter.default_value});
  for (const auto& chosen : selection_.parts) {
    // A provider's protocol takes the place of the library's whole.
    for (const Parameter& parameter : schema.parameters()) {
      if (chosen.parameter->key != keys::provider) break;
      const bool of_adapter = parameter.owner == Owner::library && !parameter.family.empty();
      if (parameter.per_transport || of_adapter)
        values_[schema.index_of(parameter)] = {parameter.default_value};
    }
    for (const Group& group : chosen.part->groups) lay(group);
  }
  for (const PinnedGroup& pinned : description_.values) lay(pinned.group);
  for (const PinnedGroup& pinned : description_.fitted) lay(pinned.group);
  for (const auto& chosen : selection_.parts) {
    values_[schema.index_of(*chosen.parameter)] = {Yaml::scalar(chosen.part->name), &chosen.origin};
  }
  lay_assignments();
  apply();
}

void Resolution::lay(const Group& group) {
  if (description_.leaves_out(group)) return;
  if (group.from_ranks > 0) job_sizes_.push_back(group.from_ranks);
  if (!group.holds(selection_.transport, ranks_, selection_.cores_per_socket)) return;
  for (const Assignment& one : group.assignments) {
    if (one.key == keys::transport || one.key == keys::link) {
      one.value.refuse(fmt::format("{} belongs among a platform's plain keys", one.key));
    }
    Value& value = values_[Schema::get().index_of(*one.parameter)];
    value = {overlay(value.written, one.value), &group.origin};
  }
}

void Resolution::lay_assignments() {
  const auto name = [](const Assignment& one) -> const std::string& {
    return one.native_name.empty() ? one.key : one.native_name;
  };
  std::map<std::string_view, const Assignment*> latest;
  for (const Assignment& one : description_.assignments) {
    const Assignment* rival = std::exchange(latest[one.key], &one);
    if (rival != nullptr && rival->layer == one.layer && name(*rival) != name(one) &&
        !one.value.is_map()) {
      notice(fmt::format("{} and {} both set {}, and only the second counts", name(*rival),
                         name(one), one.key));
    }
    const Parameter& parameter = *one.parameter;
    Value& value = values_[Schema::get().index_of(parameter)];
    if (value.layer < 0) value.written = description_.merged(parameter, value.written);
    value.layer = one.layer;
    value.origin = &description_.layers[static_cast<std::size_t>(one.layer)];

    const Assignment* transport = description_.last(keys::transport);
    if (!parameter.applies(selection_.transport) &&
        (transport == nullptr || transport->layer <= one.layer)) {
      notice(fmt::format("{} has no effect over {}", one.key, selection_.transport->name));
    }
  }
}

void Resolution::apply() {
  const Schema& schema = Schema::get();
  for (const bool structured : {false, true}) {
    for (const Parameter& parameter : schema.parameters()) {
      const Value& value = values_[schema.index_of(parameter)];
      if ((parameter.type == Parameter::Type::structured) != structured) continue;
      if (value.written && (structured || value.origin != nullptr)) {
        parameter.assign(value.written, params_);
      }
    }
  }
  for (const auto& derive : schema.derivations()) derive(params_, *this);
  check(params_);
}

void Resolution::check(const ClusterParams& params) const {
  for (const auto& hook : Schema::get().checks()) hook(params, *this);
}

Origin Resolution::origin(const Parameter& parameter) const {
  if (const Origin* origin = value_at(parameter.key).origin) return *origin;
  return {parameter.source.empty() ? Origin::Kind::assumed : Origin::Kind::source, parameter.source,
          "default"};
}

int Resolution::size_class(int ranks) const {
  int reached = 0;
  for (const int size : job_sizes_) {
    if (size <= ranks) reached = std::max(reached, size);
  }
  return reached;
}

std::shared_ptr<const Resolution> Resolution::for_job(int ranks) const {
  const int size = size_class(ranks);
  if (size == size_class(ranks_)) return nullptr;
  const std::lock_guard lock(mutex_);
  auto& resolution = by_size_class_[size];
  if (!resolution) resolution = std::make_shared<const Resolution>(description_, size);
  return resolution;
}

std::shared_ptr<const Resolution> Resolution::on_layer(const Yaml& name) const {
  const std::lock_guard lock(mutex_);
  auto& resolution = by_layer_[name.text()];
  if (!resolution) {
    resolution =
        std::make_shared<const Resolution>(weft::on_layer(description_, selection_, name), ranks_);
  }
  return resolution;
}

const Resolution::Value& Resolution::value_at(std::string_view key) const {
  const Schema& schema = Schema::get();
  return values_[schema.index_of(schema.at(key))];
}

Yaml Resolution::written(std::string_view key) const {
  return value_at(key).written;
}

bool Resolution::is_set(std::string_view key) const {
  return value_at(key).layer >= 0;
}

void Resolution::refuse(const std::vector<std::string_view>& keys,
                        const std::string& message) const {
  const auto latest = std::ranges::max(keys, {}, [&](std::string_view key) {
    return std::pair(value_at(key).layer, value_at(key).origin != nullptr);
  });
  written(latest).refuse(message);
}

void Resolution::notice(const std::string& message) {
  if (std::ranges::find(notices_, message) == notices_.end()) notices_.push_back(message);
}

}  // namespace weft
