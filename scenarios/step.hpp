#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/mpi/operation.hpp"
#include "scenarios/fields.hpp"

namespace weft {

/// A step of a program as it is written, checked as far as it can be without a sweep point.
struct Step {
  enum class Kind : std::uint8_t { call, repeat, leave, branch, let, time };

  Kind kind = Kind::call;
  Call call = Call::end;
  Collective collective = Collective::barrier;
  Location where;
  /// Of a collective: whether it returns at once, and whether each member has its own size.
  bool overlaps = false;
  bool uneven = false;
  /// Whether it first waits for the thread's puts and gets.
  bool flushes = false;
  /// A call's fields. The value of `compute`, `repeat`, `if` or `time` is under that key.
  Fields fields;
  std::vector<NamedExpression> definitions;  // of a `let`
  std::vector<Step> body;                    // `do` or `then`
  std::vector<Step> otherwise;
};

std::vector<Step> read_steps(const Yaml& list);
bool calls_nccl(const std::vector<Step>& steps);

}  // namespace weft
