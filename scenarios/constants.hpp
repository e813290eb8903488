#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "scenarios/definition.hpp"
#include "scenarios/expression/compiler.hpp"
#include "scenarios/result.hpp"
#include "scenarios/scenario.hpp"

namespace weft {

/// MPI_PROC_NULL: a rank that no arithmetic gives by mistake.
inline constexpr std::int64_t nobody = std::numeric_limits<int>::min();

/// The parameters and the job's shape at one point of a sweep. They may use each other in any
/// order, so each is worked out when it is first asked for.
class Constants : public Scope {
 public:
  Constants(const Definition& definition, const Point& point, const Platform& platform,
            Compiler& compiler)
      : definition_(definition), point_(point), platform_(platform), compiler_(compiler) {}

  /// Refuses one that the platform cannot hold.
  const JobShape& shape();
  int threads();
  std::vector<ParameterValue> values();
  /// A notice for each parameter that is swept or set in vain, and each count that goes unused.
  [[nodiscard]] std::vector<std::string> unused_sweeps();

  /// Refuses a value outside `least` to `most`.
  int integer(const Expression& expression, std::string_view field, int least, int most);
  /// True if there is no `condition`.
  bool holds(const Expression* condition);

  std::optional<Term> find(const std::string& name) override;
  [[nodiscard]] std::vector<std::string_view> names() const override;

 private:
  /// What the point or the file says of a job key; absent if neither does.
  [[nodiscard]] Yaml written(const std::string& key) const;
  std::optional<Term> resolve(const std::string& name);
  const Expression& keep(Expression expression);
  const Expression& parameter(const std::string& name);
  Term evaluate(const std::string& name, const Expression& expression);
  std::optional<int> count(const std::string& key);
  ParameterValue value_of(const std::string& name, bool swept);
  JobShape resolve_shape();
  std::vector<int> listed_cores(const Yaml& cores);

  const Definition& definition_;
  const Point& point_;
  const Platform& platform_;
  Compiler& compiler_;
  std::deque<Expression> parsed_;
  std::map<std::string, Term> known_;
  std::set<std::string> read_;
  std::vector<std::string> pending_;  // names being worked out, each for the one before
  std::optional<JobShape> shape_;
  bool resolving_shape_ = false;
};

/// The value of a compiled `source` as a duration; refuses a negative one.
Time as_duration(double picoseconds, const Expression& source);

}  // namespace weft
