#pragma once

#include <string>
#include <vector>

#include "validation/measurement.hpp"

namespace weft {

/// Values of the catalogue that were chosen after seeing a case.
struct Lesson {
  std::string part;  // such as "adapter infinihost"
  std::vector<std::string> keys;
  std::string learnt_from;  // which of its runs
};

/// A cluster and what was measured on it.
struct Case {
  std::string name;
  std::string description;
  std::string source;  // who measured it
  /// A name, a path or a platform written in place.
  Yaml platform;
  std::vector<Measurement> measurements;
  std::vector<std::string> notices;
  /// Only a built-in case has any.
  std::vector<Lesson> lessons;
};

/// A built-in case or a file.
Case load_case(const std::string& name_or_path, const Location& named_at);
std::vector<std::string> builtin_cases();
/// Whether this names a case, as opposed to a file of benchmark output.
bool is_case(const std::string& name_or_path);

/// "5%" or "0.05".
double parse_tolerance(const Yaml& value);

}  // namespace weft
