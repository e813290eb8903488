#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scenarios/expression/expression.hpp"

namespace weft {

struct NamedExpression {
  std::string name;
  Expression value;
};

/// The keys that a map may have.
struct FieldKeys {
  std::vector<std::string_view> required;  // expressions
  std::vector<std::string_view> optional;  // expressions
  std::vector<std::string_view> words;
};

/// A map of expressions and words, checked against its keys.
class Fields {
 public:
  Fields() = default;
  Fields(const Yaml& map, const FieldKeys& keys);

  /// Null if it was left out.
  [[nodiscard]] const Expression* find(std::string_view key) const;
  [[nodiscard]] const Expression& required(std::string_view key) const { return *find(key); }
  /// Absent if it was left out.
  [[nodiscard]] Yaml word(std::string_view key) const { return map_.find(key); }
  [[nodiscard]] const Location& where() const { return map_.where(); }

 private:
  Yaml map_ = Yaml::map({});
  std::vector<NamedExpression> expressions_;
};

/// Refuses a name that an expression could not read, or that is taken by the job's shape.
void check_new_name(const std::string& name, const Location& where);

}  // namespace weft
