#include "platforms/platform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "input/text.hpp"
#include "platforms/layer.hpp"
#include "platforms/resolution.hpp"
#include "platforms/transport_choice.hpp"

namespace weft {
namespace {

/// A choice counts as a number, by its index.
const Parameter& numeric_parameter(const std::string& key) {
  const Parameter* parameter = Schema::get().find(key);
  if (parameter != nullptr && parameter->is_scalar()) return *parameter;
  throw InputError(parameter != nullptr ? fmt::format("{} is not a number", key)
                                        : fmt::format("unknown key {}; {}", in_quotes(key),
                                                      Schema::get().suggest_key(key)));
}

/// With all its figures, unlike Parameter::text_of.
Yaml exactly(const Parameter& parameter, double number) {
  if (parameter.type == Parameter::Type::size || parameter.type == Parameter::Type::count ||
      !parameter.is_numeric() || std::isinf(number)) {
    return Yaml::scalar(parameter.text_of(number));
  }
  constexpr std::array units = {"", "B", "s", "B/s"};
  return Yaml::scalar(
      fmt::format("{}{}", number, units.at(static_cast<std::size_t>(parameter.dimension()))));
}

}  // namespace

/// Fitted values lie over the resolution as plain numbers, so that a trial resolves nothing again.
struct Platform::State {
  using Fitted = std::map<const Parameter*, double>;

  explicit State(std::shared_ptr<const Resolution> base, Fitted values = {})
      : resolution(std::move(base)), fitted(std::move(values)), params(resolution->params()) {
    if (fitted.empty()) return;
    for (const auto& [parameter, number] : fitted) {
      if (!resolution->is_set(parameter->key)) parameter->set(number, params);
    }
    resolution->check(params);
  }

  /// With the fitted values written in, and the parts that they were fitted for named.
  [[nodiscard]] Description description() const {
    Description description = resolution->description();
    if (fitted.empty()) return description;
    const Selection& selection = resolution->selection();
    for (const auto key : {keys::processor, keys::adapter, keys::library}) {
      description.pin(key, selection.name(key));
    }
    Group group{.origin = fitted_origin()};
    for (const auto& [parameter, number] : fitted) {
      group.assignments.push_back({parameter, parameter->key, exactly(*parameter, number)});
    }
    description.fitted.push_back({std::move(group), selection.name(keys::adapter),
                                  selection.name(keys::library), selection.transport,
                                  selection.name(keys::processor), selection.name(keys::provider),
                                  selection.name(keys::gpu)});
    return description;
  }

  [[nodiscard]] Origin fitted_origin() const {
    return {Origin::Kind::calibration, "fitted", "platform " + resolution->description().name};
  }

  std::shared_ptr<const Resolution> resolution;
  Fitted fitted;
  ClusterParams params;
};

std::string_view name_of(Origin::Kind kind) {
  constexpr std::array names = {"user", "source", "calibration", "assumed"};
  return names.at(static_cast<std::size_t>(kind));
}

Platform::Platform(State state) : state_(std::make_shared<const State>(std::move(state))) {}

Platform Platform::load(const Yaml& reference) {
  return Platform(State(std::make_shared<const Resolution>(Description::read(reference), 0)));
}

bool Platform::is_key(const std::string& key) {
  const auto dot = key.find('.');
  if (dot == std::string::npos) return !libraries_listing(key).empty();
  return Schema::get().is_section(lowercase(key.substr(0, dot)));
}

Platform Platform::with(const std::vector<Setting>& settings) const {
  if (settings.empty()) return *this;
  std::vector<Yaml::Entry> entries;
  entries.reserve(settings.size());
  for (const auto& [key, value] : settings) entries.push_back({key, value, value.where()});
  Description description = state_->description();
  description.add_layer(entries, {.from = "setting"});
  settle_transport(description);
  return Platform(State(
      std::make_shared<const Resolution>(std::move(description), state_->resolution->ranks())));
}

Platform Platform::with_fitted(const std::vector<FittedValue>& values) const {
  State::Fitted fitted = state_->fitted;
  for (const auto& [key, value] : values) {
    invariant(!std::isnan(value), "a fitted value is a number");
    const Parameter& parameter = numeric_parameter(key);
    fitted[&parameter] =
        parameter.is_numeric() ? std::clamp(value, parameter.least, parameter.most) : value;
  }
  return Platform(State(state_->resolution, std::move(fitted)));
}

Platform Platform::blind_to(const std::string& name) const {
  Description description = state_->description();
  description.blind_to = name;
  return Platform(State(
      std::make_shared<const Resolution>(std::move(description), state_->resolution->ranks())));
}

Platform Platform::with_record(const Yaml& record) const {
  Description description = state_->description();
  description.fitted_to = record;
  return Platform(State(
      std::make_shared<const Resolution>(std::move(description), state_->resolution->ranks())));
}

Platform Platform::on_layer(const Layer& layer) const {
  State::Fitted fitted = state_->fitted;
  std::erase_if(fitted, [](const auto& one) { return one.first->owner == Owner::library; });
  State state(state_->resolution->on_layer(layer.name), std::move(fitted));
  layer.apply(state.params);
  return Platform(std::move(state));
}

bool Platform::has_mpi() const {
  return state_->resolution->description().in_place_of_library == nullptr;
}

Platform Platform::for_job(int ranks) const {
  if (!has_mpi()) return *this;
  auto resolution = state_->resolution->for_job(ranks);
  return resolution ? Platform(State(std::move(resolution), state_->fitted)) : *this;
}

const std::string& Platform::name() const {
  return state_->resolution->description().name;
}

const ClusterParams& Platform::params() const {
  return state_->params;
}

int Platform::nodes() const {
  return params().host.count;
}

int Platform::cores_per_node() const {
  return params().host.sockets * params().host.cores_per_socket;
}

double Platform::number(const std::string& key) const {
  return numeric_parameter(key).get(params());
}

bool Platform::uses(std::string_view key) const {
  return Schema::get().at(key).applies(params().transport) &&
         (params().gpus.count > 0 || !is_gpu_key(key));
}

std::string Platform::native_name(const std::string& key) const {
  const Selection& selection = state_->resolution->selection();
  const bool takes_numbers = [&] {
    const Parameter* parameter = Schema::get().find(key);
    return parameter != nullptr && parameter->is_numeric();
  }();
  std::string found;
  const Part* provider = selection.part(keys::provider);
  std::vector<NativeName> names = provider != nullptr ? provider->names : std::vector<NativeName>();
  std::ranges::copy(selection.part(keys::library)->names, std::back_inserter(names));
  if (const Part* nccl = selection.part(keys::nccl))
    std::ranges::copy(nccl->names, std::back_inserter(names));
  for (const NativeName& native : names) {
    if (native.key != key || !allows(native.transports, selection.transport)) continue;
    // A switch such as MV2_USE_SRQ serves only if there is no name for the number itself.
    if (!native.values || !takes_numbers) return native.name;
    if (found.empty()) found = native.name;
  }
  return found;
}

ResolvedValue Platform::value(const std::string& key) const {
  const Resolution& resolution = *state_->resolution;
  const Parameter* parameter = Schema::get().find(key);
  if (parameter == nullptr || !uses(key)) return {key};
  Yaml value = resolution.written(key);
  if (!value) return {key};
  if (parameter->is_scalar()) value = Yaml::scalar(parameter->text_of(parameter->get(params())));
  const bool is_fitted = state_->fitted.contains(parameter) && !resolution.is_set(key);
  return {key, value, is_fitted ? state_->fitted_origin() : resolution.origin(*parameter)};
}

const Yaml& Platform::fitted_to() const {
  return state_->resolution->description().fitted_to;
}

std::vector<ResolvedValue> Platform::values() const {
  std::vector<ResolvedValue> values;
  for (const Parameter& parameter : Schema::get().parameters()) {
    if (ResolvedValue one = value(parameter.key); one.value) values.push_back(std::move(one));
  }
  return values;
}

std::vector<Tunable> Platform::tunables() const {
  std::vector<Tunable> tunables;
  for (const Parameter& parameter : Schema::get().parameters()) {
    if ((parameter.spread <= 1 && !parameter.threshold) || !uses(parameter.key) ||
        state_->resolution->is_set(parameter.key)) {
      continue;
    }
    // A real processor's caches are on its datasheet.
    if (parameter.threshold && params().host.processor.cores > 0 &&
        parameter.key.starts_with("nodes.memory.")) {
      continue;
    }
    const double value = parameter.get(params());
    if (value <= 0 || std::isinf(value)) continue;
    tunables.push_back({parameter.key, parameter.dimension(), value, parameter.least,
                        parameter.most, parameter.spread, parameter.threshold});
  }
  return tunables;
}

const std::vector<std::string>& Platform::notices() const {
  return state_->resolution->notices();
}

Yaml Platform::to_file(const Yaml& fitted_to) const {
  Description description = state_->description();
  description.pin(keys::processor, state_->resolution->selection().name(keys::processor));
  if (fitted_to) description.fitted_to = fitted_to;
  return description.write();
}

}  // namespace weft
