#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "input/quantity.hpp"
#include "platforms/parameters/declarations.hpp"

namespace weft {

/// A declared platform key, and the way to its field in any ClusterParams.
struct Parameter : Spec {
  enum class Type : std::uint8_t {
    time,
    size,
    rate,
    count,
    number,
    flag,
    choice,
    structured,
    part
  };

  Type type = Type::number;
  std::size_t offset = 0;
  double least = 0;
  double most = 0;
  Yaml default_value;  // absent if there is none
  std::vector<std::string> choices;
  Declarations::Reader read;
  std::string part_kind;

  [[nodiscard]] bool is_numeric() const { return type <= Type::number; }
  [[nodiscard]] bool is_scalar() const { return type <= Type::choice; }
  [[nodiscard]] Dimension dimension() const;
  [[nodiscard]] bool applies(Transport transport) const;

  /// Checks `value` and stores it.
  void assign(const Yaml& value, ClusterParams& params) const;

  // A scalar in bytes, seconds or bytes a second; a flag or a choice by its index.
  [[nodiscard]] double parse(const Yaml& value) const;
  [[nodiscard]] double get(const ClusterParams& params) const;
  void set(double number, ClusterParams& params) const;
  /// As a user would write it.
  [[nodiscard]] std::string text_of(double number) const;
};

/// Every declaration, gathered once.
class Schema {
 public:
  static const Schema& get();

  /// In the order declared.
  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
  [[nodiscard]] std::size_t index_of(const Parameter& parameter) const;
  /// Null if there is none. Keys are in lower case.
  [[nodiscard]] const Parameter* find(std::string_view key) const;
  /// For keys that the code names.
  [[nodiscard]] const Parameter& at(std::string_view key) const;
  /// Whether any key starts with `key` and a dot.
  [[nodiscard]] bool is_section(const std::string& key) const;
  /// Whether `value` is a list or a range of values for `key`, and not itself one.
  [[nodiscard]] bool has_several_values(std::string_view key, const Yaml& value) const;
  /// The end of a message about an unknown key.
  [[nodiscard]] std::string suggest_key(const std::string& key) const;

  [[nodiscard]] const ClusterParams& defaults() const { return defaults_; }
  [[nodiscard]] const std::vector<Declarations::Derive>& derivations() const { return derive_; }
  [[nodiscard]] const std::vector<Declarations::Check>& checks() const { return checks_; }

 private:
  class Collector;
  Schema();

  ClusterParams defaults_;  // of the scalars
  std::vector<Parameter> parameters_;
  std::map<std::string, std::size_t, std::less<>> by_key_;
  std::vector<Declarations::Derive> derive_;
  std::vector<Declarations::Check> checks_;
};

/// The keys that the layering of a platform itself depends on.
namespace keys {
constexpr std::string_view transport = "network.transport";
constexpr std::string_view link = "network.link";
constexpr std::string_view adapter = "network.adapter";
constexpr std::string_view library = "mpi.library";
constexpr std::string_view provider = "mpi.provider";
constexpr std::string_view bus = "nodes.bus";
constexpr std::string_view processor = "nodes.processor";
constexpr std::string_view gpu = "nodes.gpus.model";
constexpr std::string_view nccl = "nccl.version";
}  // namespace keys

/// Whether a key matters only where nodes have GPUs.
inline bool is_gpu_key(std::string_view key) {
  return key.starts_with("nodes.gpus.") || key.starts_with("nccl.");
}

/// The built-in part that describes a version of NCCL such as 2.21.5: the latest that is no newer.
Yaml nccl_part_for(const Yaml& version);

Transport read_transport(const Yaml& name);

}  // namespace weft
