#pragma once

#include <string>

#include "analysis/hang_check.hpp"

namespace weft {

const char* name_of(Hazard hazard);

struct CheckAccount {
  std::string verdict;
  /// What was tried, if it is safe; else the run that goes wrong.
  std::string evidence;
  /// The fix and the values tried, if it is not safe.
  std::string advice;
};

/// `varied` is the variation's key.
CheckAccount account_of(const HangCheck& check, const std::string& varied);
/// The whole account, for a terminal.
std::string describe_check(const HangCheck& check, const std::string& varied);

/// The run in which it goes wrong.
std::string describe_flaw(const Flaw& flaw);

}  // namespace weft
