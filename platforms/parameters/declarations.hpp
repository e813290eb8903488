#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "input/yaml.hpp"
#include "models/cluster_params.hpp"
#include "platforms/path_part.hpp"

namespace weft {

/// Whose fitted values a parameter is kept, and dropped, with.
enum class Owner : std::uint8_t { host, adapter, library };

/// The messages on which a parameter has any effect.
enum class Traffic : std::uint8_t { any, network, on_node };

/// Times and rates that `explain` improves together, to find what limits a run.
enum class ResourceGroup : std::uint8_t {
  none,
  latency,
  link_rate,
  bus_rate,
  message_rate,
  adapter_rate,
  library_speed,
  copy_rate,
  memory_bandwidth
};

/// A change of a parameter that `explain` tries: its value `times` a factor, or set `to` another.
/// With neither, the parameter is hardware, and is made better by a factor that `explain` chooses.
struct Remedy {
  double times = 0;
  std::string_view to;
  /// The parts of a critical path that point to it. With none, it is always worth a try.
  std::vector<PathPart> signs;
  /// Of those that a path points to equally, the lowest is tried first; then the first declared.
  int rank = 100;
  std::string_view mechanism;  // "": the parameter's

  [[nodiscard]] bool is_hardware() const { return times == 0 && to.empty(); }
};

/// A key inside a structured value, for the reference page.
struct Field {
  std::string key;
  std::string help;
};

/// All that is said about one platform key. Values are written as a user would write them.
struct Spec {
  std::string key;
  std::string fallback;  // the default
  std::string min;       // "": zero (for a rate, 1 B/s)
  std::string max;       // "": the most that the type holds
  std::string help;
  std::string source;  // of the default; "": it is assumed
  Owner owner = Owner::host;
  std::string_view family;  // or kin, of the transports on which it has any effect; "": all
  /// One key for whichever transport is in use: a value fitted over RDMA is not kept for TCP.
  bool per_transport = false;
  /// Above 1, calibration may move the value, which is expected to be right within this factor.
  double spread = 0;
  /// A size at which behaviour switches: calibration finds it by search.
  bool threshold = false;
  std::vector<Field> fields;
  /// How it costs time, in the words that `explain` gives when it is the cause.
  std::string_view mechanism;
  std::vector<Remedy> remedies;
  ResourceGroup group = ResourceGroup::none;
  /// Keys beneath `network` and `nodes.bus` need not say.
  Traffic traffic = Traffic::any;
};

/// Where a platform's values came from, for hooks that derive or check.
class Provenance {
 public:
  virtual ~Provenance() = default;

  /// The value in force, as it was written; absent if the key has none.
  [[nodiscard]] virtual Yaml written(std::string_view key) const = 0;
  /// Whether a platform file or a setting gave the key, and not a default or a part.
  [[nodiscard]] virtual bool is_set(std::string_view key) const = 0;
  /// Throws an InputError at whichever of `keys` the user wrote last.
  [[noreturn]] virtual void refuse(const std::vector<std::string_view>& keys,
                                   const std::string& message) const = 0;
  virtual void notice(const std::string& message) = 0;
};

/// Collects the parameters, once for the process. A field must lie inside the ClusterParams that
/// came with this object, and not behind a pointer or in a vector; callbacks must not capture it.
///
/// A platform is resolved in this order: scalars, structured values, `derive` hooks, `check` hooks;
/// each kind in the order declared.
class Declarations {
 public:
  using Reader = std::function<void(const Yaml& value, ClusterParams& params)>;
  using Derive = std::function<void(ClusterParams& params, Provenance& provenance)>;
  using Check = std::function<void(const ClusterParams& params, const Provenance& provenance)>;

  virtual ~Declarations() = default;

  virtual void add(Time& field, Spec spec) = 0;
  virtual void add(Bytes& field, Spec spec) = 0;
  /// Users may write `unlimited` where there is no `max`.
  virtual void add(Rate& field, Spec spec) = 0;
  virtual void add(int& field, Spec spec) = 0;
  virtual void add(double& field, Spec spec) = 0;
  virtual void add(bool& field, Spec spec) = 0;

  /// `names` are in the order of the enumerators, which count from 0.
  template <class Enum>
  requires std::is_same_v<std::underlying_type_t<Enum>, std::uint8_t>
  void add(Enum& field, std::vector<std::string> names, Spec spec) {  // NOLINT(*-value-param)
    add_choice(&field, std::move(names), std::move(spec));
  }

  /// A scalar, list or map that `read` makes sense of; with no value and no default, it is not
  /// called. Maps merge from layer to layer, so `KEY.FIELD` can be set alone, unless their `kind`
  /// differs. A `spec` with `fields` says that the value may be a map.
  virtual void structured(Spec spec, Reader read) = 0;

  /// The key names a file or a built-in of `kind`, whose values are layered in. With no default,
  /// the built-in that `suits` the link is taken, if there is one. Parameters may have keys beneath
  /// it: `bus: pcie1-x8` is short for `bus: {name: pcie1-x8}`.
  virtual void part(std::string kind, Spec spec) = 0;

  /// Fills in fields that follow from others. Not run again on fitted values, so it must not read
  /// a parameter that has a `spread` or is a `threshold`.
  virtual void derive(Derive hook) = 0;
  /// Refuses values that do not go together. Run for each trial of a calibration, so keep it quick.
  virtual void check(Check hook) = 0;

 private:
  virtual void add_choice(void* field, std::vector<std::string> names, Spec spec) = 0;
};

// In the order that they are called.
void declare_host(Declarations& d, ClusterParams& params);
void declare_fabric(Declarations& d, ClusterParams& params);
void declare_rdma(Declarations& d, ClusterParams& params);
void declare_tcp(Declarations& d, ClusterParams& params);
void declare_mpi(Declarations& d, ClusterParams& params);
void declare_collectives(Declarations& d, ClusterParams& params);
void declare_gpus(Declarations& d, ClusterParams& params);
/// Last, since the cables follow from the nodes, their ports and their bonding.
void declare_wiring(Declarations& d);

}  // namespace weft
