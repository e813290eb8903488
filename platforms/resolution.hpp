#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "platforms/selection.hpp"

namespace weft {

/// A description with its layers applied and checked: the declared defaults, then the parts, then
/// the platform's listed and fitted values, and last the keys that the user wrote.
class Resolution final : public Provenance {
 public:
  /// As a job of `ranks` ranks sees it.
  Resolution(Description description, int ranks);

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] const Selection& selection() const { return selection_; }
  [[nodiscard]] const ClusterParams& params() const { return params_; }
  [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }
  [[nodiscard]] int ranks() const { return ranks_; }
  [[nodiscard]] Origin origin(const Parameter& parameter) const;

  /// Null if no default differs for a job of that size.
  [[nodiscard]] std::shared_ptr<const Resolution> for_job(int ranks) const;
  /// With the built-in layer `name` in the library's place.
  [[nodiscard]] std::shared_ptr<const Resolution> on_layer(const Yaml& name) const;
  /// Runs the checks between keys on a changed copy of the parameters.
  void check(const ClusterParams& params) const;

  [[nodiscard]] Yaml written(std::string_view key) const override;
  [[nodiscard]] bool is_set(std::string_view key) const override;
  [[noreturn]] void refuse(const std::vector<std::string_view>& keys,
                           const std::string& message) const override;
  void notice(const std::string& message) override;

 private:
  struct Value {
    Yaml written;
    const Origin* origin = nullptr;  // null for the declared default
    int layer = -1;                  // of the user's last assignment
  };

  void lay(const Group& group);
  void lay_assignments();
  void apply();
  [[nodiscard]] const Value& value_at(std::string_view key) const;
  /// The largest `from_ranks` that a job of `ranks` reaches.
  [[nodiscard]] int size_class(int ranks) const;

  Description description_;
  int ranks_;
  Selection selection_;
  std::vector<Value> values_;  // in the order of the schema
  std::vector<int> job_sizes_;
  ClusterParams params_;
  std::vector<std::string> notices_;

  mutable std::mutex mutex_;
  mutable std::map<int, std::shared_ptr<const Resolution>> by_size_class_;
  mutable std::map<std::string, std::shared_ptr<const Resolution>> by_layer_;
};

}  // namespace weft
