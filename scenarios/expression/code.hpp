#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace weft {

class Expression;

/// An integer, or the bits of a double. Which of the two is known when the code is compiled.
using Slot = std::int64_t;

/// What a thread's slots hold until they are written.
inline constexpr Slot unset = std::numeric_limits<Slot>::min();

/// A node of a compiled expression, shared by all ranks. `frame` is one thread's slots.
struct Code {
  using Run = Slot (*)(const Code& code, Slot* frame);

  Run run = nullptr;  // null for a constant
  Slot value = 0;     // the constant, or whatever `run` needs
  int slot = -1;      // where the result is kept once known: a variable, or a remembered value
  const Code* a = nullptr;
  const Code* b = nullptr;
  const Code* c = nullptr;
  const Expression* source = nullptr;

  /// Most operands are constants or slots, and cost no call.
  [[gnu::always_inline]] Slot operator()(Slot* frame) const {
    if (run == nullptr) return value;
    if (slot >= 0 && frame[slot] != unset) return frame[slot];
    return evaluate(frame);
  }

  template <class Number>
  [[gnu::always_inline]] Number as(Slot* frame) const {
    return std::bit_cast<Number>((*this)(frame));
  }

 private:
  /// Calls `run`. Defined beside the arithmetic, which it inlines.
  Slot evaluate(Slot* frame) const;
};

}  // namespace weft
