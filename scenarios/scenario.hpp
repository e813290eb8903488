#pragma once

#include <memory>
#include <string>
#include <vector>

#include "platforms/platform.hpp"

namespace weft {

struct Definition;

/// One run of a scenario. A key of a Setting is a parameter, a platform key, `platform`, or a key
/// of the job's shape: `nodes`, `per_node`, `ranks`, `map_by`, `cores` or `threads`.
struct Point {
  /// A value for each key of the sweep, in the sweep's order.
  std::vector<Setting> swept;
  /// What the named settings among `swept` stand for.
  std::vector<Setting> implied;
  /// From outside the scenario. They win over the others, and later ones over earlier.
  std::vector<Setting> overrides;

  /// Absent if the point leaves `key` to the scenario.
  [[nodiscard]] Yaml find(const std::string& key) const;
  /// "size=512, per_node=4"; empty without a sweep.
  [[nodiscard]] std::string text() const;
};

/// A parsed and checked scenario file. Immutable, cheap to copy and safe to share between threads.
class Scenario {
 public:
  static Scenario load(const std::string& name_or_path, const Location& named_at);
  Scenario(const Yaml& document, const std::string& name);

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const std::string& about() const;
  /// False if it names a `layer`, such as verbs or sockets, to run on in place of MPI.
  [[nodiscard]] bool uses_mpi() const;
  /// Whether a step is written with `library: nccl`.
  [[nodiscard]] bool uses_gpus() const;
  /// `platform` with that layer, if any, in the place of its library. Only to be read.
  [[nodiscard]] Platform view_of(const Platform& platform) const;
  [[nodiscard]] const Definition& definition() const { return *definition_; }

  /// Every combination of the sweep, the last key varying fastest. An override fixes a swept key;
  /// one that gives a parameter a list or a range sweeps it. Refuses an unknown key.
  [[nodiscard]] std::vector<Point> points(const std::vector<Setting>& overrides = {}) const;

  /// What names the platform of `point`, for Platform::load.
  [[nodiscard]] Yaml platform(const Point& point) const;
  /// Those of the point's settings that are platform keys, in the order in which they apply.
  [[nodiscard]] std::vector<Setting> platform_settings(const Point& point) const;

 private:
  std::shared_ptr<const Definition> definition_;
};

/// "1:4MiB" doubles from one size to the other (after 0 comes 1); "8,512" lists; they can be mixed.
std::vector<Bytes> parse_sizes(const std::string& text, const Location& where);
/// As a value that sweeps them.
Yaml size_list(const std::vector<Bytes>& sizes, const Location& where);

}  // namespace weft
