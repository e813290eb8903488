#include "platforms/schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "input/suggest.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

using Type = Parameter::Type;

constexpr double infinity = std::numeric_limits<double>::infinity();

template <class T>
T load(const ClusterParams& params, std::size_t offset) {
  T value;
  std::memcpy(&value, reinterpret_cast<const char*>(&params) + offset, sizeof(T));
  return value;
}

template <class T>
void store(T value, ClusterParams& params, std::size_t offset) {
  std::memcpy(reinterpret_cast<char*>(&params) + offset, &value, sizeof(T));
}

double parse_unchecked(const Parameter& parameter, const Yaml& value) {
  const std::string& text = value.text();
  const Location& where = value.where();
  switch (parameter.type) {
    case Type::time:
      return parse_time(text, where).in_seconds();
    case Type::size:
      return static_cast<double>(parse_size(text, where).count());
    case Type::rate:
      return same_word(text, "unlimited") ? infinity
                                          : parse_rate(text, where).in_bytes_per_second();
    case Type::count:
      return static_cast<double>(parse_integer(text, where));
    case Type::flag:
      return parse_flag(text, where) ? 1 : 0;
    case Type::choice:
      return static_cast<double>(value.choice(views_of(parameter.choices)));
    default:
      return parse_number(text, where);
  }
}

void set_range(Parameter& parameter) {
  parameter.least = parameter.type == Type::rate ? 1 : 0;
  parameter.most = infinity;
  if (parameter.type == Type::count) parameter.most = std::numeric_limits<int>::max();
  if (parameter.type == Type::time) parameter.most = Time::limit().in_seconds();
  if (parameter.type == Type::size) parameter.most = static_cast<double>(Bytes::limit().count());
  const auto bound = [&](const std::string& text) {
    return parse_unchecked(parameter, Yaml::scalar(text, {"the range of " + parameter.key}));
  };
  if (!parameter.min.empty()) parameter.least = bound(parameter.min);
  if (!parameter.max.empty()) parameter.most = bound(parameter.max);
}

std::string_view last_word(std::string_view key) {
  return key.substr(key.rfind('.') + 1);
}

}  // namespace

Dimension Parameter::dimension() const {
  if (type == Type::time) return Dimension::time;
  if (type == Type::size) return Dimension::size;
  return type == Type::rate ? Dimension::rate : Dimension::number;
}

bool Parameter::applies(Transport transport) const {
  return family.empty() || family == transport->family || family == transport->kin;
}

void Parameter::assign(const Yaml& value, ClusterParams& params) const {
  if (type == Type::structured) {
    read(value, params);
  } else if (type != Type::part) {
    set(parse(value), params);
  }
}

double Parameter::parse(const Yaml& value) const {
  const double number = parse_unchecked(*this, value);
  if (number < least) {
    value.refuse(fmt::format("{} must be at least {}, not {}", key, text_of(least), value.text()));
  }
  if (number > most) {
    value.refuse(fmt::format("{} is {}, past its limit of {}", key, value.text(), text_of(most)));
  }
  return number;
}

double Parameter::get(const ClusterParams& params) const {
  switch (type) {
    case Type::time:
      return load<Time>(params, offset).in_seconds();
    case Type::size:
      return static_cast<double>(load<Bytes>(params, offset).count());
    case Type::rate:
      return load<Rate>(params, offset).in_bytes_per_second();
    case Type::count:
      return load<int>(params, offset);
    case Type::number:
      return load<double>(params, offset);
    case Type::flag:
    case Type::choice:
      return load<std::uint8_t>(params, offset);
    default:
      broken_invariant("only a scalar has a number");
  }
}

void Parameter::set(double number, ClusterParams& params) const {
  switch (type) {
    case Type::time:
      return store(Time::seconds(number), params, offset);
    case Type::size:
      return store(Bytes(std::llround(number)), params, offset);
    case Type::rate:
      return store(Rate::bytes_per_second(number), params, offset);
    case Type::count:
      return store(static_cast<int>(std::lround(number)), params, offset);
    case Type::number:
      return store(number, params, offset);
    case Type::flag:
      return store(number != 0, params, offset);
    case Type::choice:
      return store(static_cast<std::uint8_t>(number), params, offset);
    default:
      broken_invariant("only a scalar has a number");
  }
}

std::string Parameter::text_of(double number) const {
  if (type == Type::flag) return number != 0 ? "true" : "false";
  if (type == Type::choice) return choices.at(static_cast<std::size_t>(number));
  if (std::isinf(number)) return "unlimited";
  return quantity_text(type == Type::count ? std::round(number) : number, dimension());
}

class Schema::Collector final : public Declarations {
 public:
  explicit Collector(Schema& schema) : schema_(schema) {}

  void add(Time& field, Spec spec) override { scalar(&field, {std::move(spec), Type::time}); }
  void add(Bytes& field, Spec spec) override { scalar(&field, {std::move(spec), Type::size}); }
  void add(Rate& field, Spec spec) override { scalar(&field, {std::move(spec), Type::rate}); }
  void add(int& field, Spec spec) override { scalar(&field, {std::move(spec), Type::count}); }
  void add(double& field, Spec spec) override { scalar(&field, {std::move(spec), Type::number}); }
  void add(bool& field, Spec spec) override { scalar(&field, {std::move(spec), Type::flag}); }

  void structured(Spec spec, Reader read) override {
    keep({std::move(spec), Type::structured}).read = std::move(read);
  }
  void part(std::string kind, Spec spec) override {
    keep({std::move(spec), Type::part}).part_kind = std::move(kind);
  }
  void derive(Derive hook) override { schema_.derive_.push_back(std::move(hook)); }
  void check(Check hook) override { schema_.checks_.push_back(std::move(hook)); }

 private:
  void add_choice(void* field, std::vector<std::string> names, Spec spec) override {
    Parameter parameter{std::move(spec), Type::choice};
    parameter.choices = std::move(names);
    scalar(field, std::move(parameter));
  }

  void scalar(const void* field, Parameter declared) {
    Parameter& parameter = keep(std::move(declared));
    parameter.offset = reinterpret_cast<std::uintptr_t>(field) -
                       reinterpret_cast<std::uintptr_t>(&schema_.defaults_);
    invariant(parameter.offset < sizeof(ClusterParams), "a declared field lies in ClusterParams");
    set_range(parameter);
    if (parameter.default_value) parameter.assign(parameter.default_value, schema_.defaults_);
  }

  Parameter& keep(Parameter parameter) {
    const bool is_new = schema_.by_key_.emplace(parameter.key, schema_.parameters_.size()).second;
    invariant(is_new, ("one declaration of " + parameter.key).c_str());
    if (parameter.key.starts_with("network.") || parameter.key.starts_with(keys::bus))
      parameter.traffic = Traffic::network;
    if (!parameter.fallback.empty()) {
      parameter.default_value =
          Yaml::argument(parameter.fallback, {"the default of " + parameter.key});
    }
    return schema_.parameters_.emplace_back(std::move(parameter));
  }

  Schema& schema_;
};

Schema::Schema() {
  Collector collector(*this);
  for (const auto declare : {declare_host, declare_fabric, declare_rdma, declare_tcp, declare_mpi,
                             declare_collectives, declare_gpus}) {
    declare(collector, defaults_);
  }
  declare_wiring(collector);
}

const Schema& Schema::get() {
  static const Schema schema;
  return schema;
}

std::size_t Schema::index_of(const Parameter& parameter) const {
  return static_cast<std::size_t>(&parameter - parameters_.data());
}

const Parameter* Schema::find(std::string_view key) const {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : &parameters_[found->second];
}

const Parameter& Schema::at(std::string_view key) const {
  const Parameter* parameter = find(key);
  if (parameter == nullptr) broken_invariant(fmt::format("{} is declared", key).c_str());
  return *parameter;
}

bool Schema::has_several_values(std::string_view key, const Yaml& value) const {
  if (value.is_scalar()) {
    const Parameter* parameter = find(key);
    const bool is_figure =
        parameter != nullptr ? parameter->is_numeric() : key.starts_with("network.topology.");
    return is_figure && value.text().find(':') != std::string::npos;
  }
  if (!value.is_list() || value.items().empty()) return false;
  const Yaml& first = value.items().front();
  // Rules and cables come in lists of maps.
  if (first.is_map()) return key == "network.topology";
  constexpr std::array lists_of_words{"mpi.collectives.two_level", "network.topology.dimensions",
                                      "network.topology.nodes", "network.topology.switches"};
  return first.is_list() || std::ranges::count(lists_of_words, key) == 0;
}

bool Schema::is_section(const std::string& key) const {
  const auto next = by_key_.lower_bound(key + '.');
  return next != by_key_.end() && next->first.starts_with(key + '.');
}

std::string Schema::suggest_key(const std::string& key) const {
  std::string section = key;
  do {
    const auto dot = section.rfind('.');
    section.resize(dot == std::string::npos ? 0 : dot);
  } while (!section.empty() && !is_section(section));
  const std::string prefix = section.empty() ? "" : section + '.';

  std::vector<std::string_view> all;
  std::vector<std::string_view> in_section;
  std::vector<std::string_view> same_ending;
  for (const auto& [known, index] : by_key_) {
    all.emplace_back(known);
    if (last_word(known) == last_word(key)) same_ending.emplace_back(known);
    if (!known.starts_with(prefix)) continue;
    const auto word = split(std::string_view(known).substr(prefix.size()), '.').front();
    if (in_section.empty() || in_section.back() != word) in_section.push_back(word);
  }

  const auto did_you_mean = [](std::string_view known) {
    return fmt::format("did you mean '{}'?", known);
  };
  const std::string rest = key.substr(prefix.size());
  if (const auto near = nearest(rest, in_section)) return did_you_mean(prefix + std::string(*near));
  if (const auto near = nearest(key, all)) return did_you_mean(*near);
  if (!same_ending.empty()) return did_you_mean(join(same_ending, "' or '"));
  return fmt::format("{} takes: {}", section.empty() ? "a platform" : section,
                     join(in_section, ", "));
}

Transport read_transport(const Yaml& name) {
  return {static_cast<Transport::Row>(Schema::get().at(keys::transport).parse(name))};
}

}  // namespace weft
