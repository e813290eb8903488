#pragma once

#include <cstdint>
#include <string_view>

#include "scenarios/expression/code.hpp"

namespace weft {

/// How the time dimension of a result follows from those of its operands.
enum class Dimensions : std::uint8_t { alike, product, quotient, ratio, none };

/// An operator or function of one or two numbers, as Python defines it, but with overflow refused.
struct Primitive {
  std::string_view name;
  int operands;
  Dimensions dimensions;
  Code::Run on_integers;  // null: integers are made real first
  Code::Run on_reals;     // null: reals are refused
  bool gives_integer = false;
};

/// Null if there is none.
const Primitive* find_primitive(std::string_view name, int operands);

/// A relation is the set of orderings for which it holds.
Slot relation_named(std::string_view symbol);

/// The operations that are not primitives, as their operands are of mixed types or any in number.
namespace operations {

Slot read_slot(const Code& code, Slot* frame);
/// Keeps `a` in the code's slot.
Slot remember(const Code& code, Slot* frame);
Slot to_real(const Code& code, Slot* frame);
/// Refuses a real that is not whole.
Slot to_integer(const Code& code, Slot* frame);
/// `b` if `a`, else `c`.
Slot choose(const Code& code, Slot* frame);

// These take a list: `a` is the first operand, `b` the next, and `c` a node with the next `b`.
Code::Run comparison(bool real);
Code::Run membership(bool real);

/// A real from 0 up to 1 that depends only on `a`.
Slot to_uniform(const Code& code, Slot* frame);
/// Mixes the key `b` into the hash `a`.
Slot hash(const Code& code, Slot* frame);
/// Advances the random stream whose state is in the slot that `a` reads.
Slot draw(const Code& code, Slot* frame);
// Of the index `a` among `b`, by the key `c`.
Slot permute(const Code& code, Slot* frame);
Slot unpermute(const Code& code, Slot* frame);
/// Side `c` of a grid of `a` cells in `b` dimensions.
Slot grid_side(const Code& code, Slot* frame);

}  // namespace operations
}  // namespace weft
