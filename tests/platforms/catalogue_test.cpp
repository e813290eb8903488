#include <doctest/doctest.h>

#include "input/documents.hpp"
#include "platforms/part.hpp"

namespace weft {
namespace {

std::vector<std::string> names_of(const std::string& kind) {
  std::vector<std::string> names;
  for (const Builtin& builtin : builtins()) {
    if (builtin.kind == kind) names.emplace_back(builtin.name);
  }
  return names;
}

Platform platform_with(const Parameter& parameter, const std::string& part, Transport transport) {
  std::vector<Yaml::Entry> entries{
      {"network.transport", Yaml::scalar(std::string(transport->name))},
      {"network.link", Yaml::scalar("8Gb/s")},
      {"network.switch.reduces", Yaml::scalar("true")},
      {parameter.key, builtin_reference(part)}};
  if (is_gpu_key(parameter.key)) entries.push_back({"nodes.gpus.count", Yaml::scalar("4")});
  if (parameter.key == keys::nccl)
    entries.push_back({"nodes.gpus.model", Yaml::scalar("a100-sxm")});
  return Platform::load(Yaml::map(entries));
}

void check_part(const Parameter& parameter, const std::string& name) {
  CAPTURE(name);
  PartFiles files;
  const auto part = load_part(parameter.part_kind, builtin_reference(name), files);
  for (const TransportModel& model : transport_models()) {
    const Transport transport = Transport::named(model.name);
    if (!allows(part->transports, transport)) continue;
    const Platform platform = platform_with(parameter, name, transport);
    CHECK(platform.notices().empty());
    CHECK_NOTHROW(std::ignore = platform.for_job(1 << 20));
  }
  for (const Group& group : part->groups) CHECK_FALSE(group.origin.detail.empty());
  for (const NativeName& native : part->names) {
    CAPTURE(native.name);
    CHECK(Platform::is_key(native.name));
    if (!native.values) continue;
    const auto& served = native.transports.empty() ? part->transports : native.transports;
    const Platform platform = platform_with(
        parameter, name, served.empty() ? Transport::named("infiniband") : served.front());
    for (const auto& word : native.values.entries()) {
      CHECK_NOTHROW(std::ignore = platform.with({{native.name, Yaml::scalar(word.key)}}));
    }
  }
}

TEST_CASE("every part loads on each transport that it serves, and says where its values are from") {
  for (const Parameter& parameter : Schema::get().parameters()) {
    if (parameter.type != Parameter::Type::part) continue;
    const auto names = names_of(parameter.part_kind);
    CHECK_FALSE(names.empty());
    for (const auto& name : names) check_part(parameter, name);
  }
}

TEST_CASE("every built-in platform says where its values are from, and survives being written") {
  for (const auto& name : names_of("platform")) {
    CAPTURE(name);
    const Platform platform = Platform::load(builtin_reference(name));
    CHECK(platform.notices().empty());
    const auto values = platform.values();
    const auto copied = Platform::load(Yaml::parse(platform.to_file().dump(), "copy")).values();
    REQUIRE(copied.size() == values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      CAPTURE(values[i].key);
      CHECK(values[i].origin.kind != Origin::Kind::user);
      CHECK(copied[i].value.dump_line() == values[i].value.dump_line());
    }
  }
}

TEST_CASE("every parameter has help, and one that is fitted has a number and bounds") {
  for (const Parameter& parameter : Schema::get().parameters()) {
    CAPTURE(parameter.key);
    CHECK_FALSE(parameter.help.empty());
    if (parameter.spread <= 1 && !parameter.threshold) continue;
    CHECK(parameter.is_numeric());
    CHECK(parameter.least < parameter.most);
  }
}

TEST_CASE("what a parameter declares for explain can be carried out") {
  for (const Parameter& parameter : Schema::get().parameters()) {
    CAPTURE(parameter.key);
    const bool scales = parameter.is_numeric() || parameter.key == keys::link;
    if (parameter.group != ResourceGroup::none) CHECK(scales);
    for (const Remedy& remedy : parameter.remedies) {
      CHECK_FALSE(parameter.mechanism.empty());
      if (remedy.is_hardware()) {
        CHECK((scales || parameter.key == keys::bus));
      } else if (remedy.to.empty()) {
        CHECK(parameter.is_numeric());
      } else {
        CHECK(remedy.times == 0);
        ClusterParams params = Schema::get().defaults();
        CHECK_NOTHROW(parameter.assign(Yaml::argument(std::string(remedy.to), {}), params));
      }
    }
  }
}

}  // namespace
}  // namespace weft
