#include "scenarios/expression/arithmetic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "scenarios/expression/expression.hpp"
#include "scenarios/expression/layouts.hpp"
#include "sim/random.hpp"

namespace weft {
namespace operations {
namespace {

using Integer = std::int64_t;

[[noreturn]] void refuse(const Code& code, const char* problem) {
  code.source->refuse(problem);
}

[[noreturn]] void overflow(const Code& code) {
  refuse(code, "a result passes the limit of 64 bits");
}

template <class Number>
void check_divisor(const Code& code, Number divisor) {
  if (divisor == 0) refuse(code, "division by zero; guard it with 'if', or change the divisor");
}

Slot result(const Code& /*code*/, Integer value) {
  return value;
}

Slot result(const Code& code, double value) {
  if (std::isnan(value)) refuse(code, "the result is not a real number");
  if (std::isinf(value)) overflow(code);
  return std::bit_cast<Slot>(value + 0.0);  // no negative zero, so that false is all zero bits
}

template <class Number, auto function>
Slot unary(const Code& code, Slot* frame) {
  return result(code, function(code, code.a->as<Number>(frame)));
}

template <class Number, auto function>
Slot binary(const Code& code, Slot* frame) {
  const auto left = code.a->as<Number>(frame);
  return result(code, function(code, left, code.b->as<Number>(frame)));
}

Integer add(const Code& code, Integer a, Integer b) {
  if (__builtin_add_overflow(a, b, &a)) overflow(code);
  return a;
}

Integer subtract(const Code& code, Integer a, Integer b) {
  if (__builtin_sub_overflow(a, b, &a)) overflow(code);
  return a;
}

Integer multiply(const Code& code, Integer a, Integer b) {
  if (__builtin_mul_overflow(a, b, &a)) overflow(code);
  return a;
}

Integer negate(const Code& code, Integer a) {
  return subtract(code, 0, a);
}

/// Most divisors in programs are, and a shift or a mask is many times quicker than a division.
bool is_power_of_two(Integer n) {
  return n > 0 && (n & (n - 1)) == 0;
}

Integer divide(const Code& code, Integer a, Integer b) {
  if (is_power_of_two(b)) return a >> std::countr_zero(static_cast<std::uint64_t>(b));
  check_divisor(code, b);
  if (b == -1) return negate(code, a);
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

Integer modulo(const Code& code, Integer a, Integer b) {
  if (is_power_of_two(b)) return a & (b - 1);
  check_divisor(code, b);
  const Integer rest = b == -1 ? 0 : a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

Integer raise(const Code& code, Integer base, Integer exponent) {
  if (exponent < 0) refuse(code, "an integer has a negative exponent; write the base as 2.0");
  Integer power = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) power = multiply(code, power, base);
    if (exponent > 1) base = multiply(code, base, base);
  }
  return power;
}

Integer shift_right(const Code& code, Integer a, Integer bits) {
  if (bits < 0) refuse(code, "a shift count is negative");
  return a >> std::min<Integer>(bits, 63);
}

Integer shift_left(const Code& code, Integer a, Integer bits) {
  if (bits < 0) refuse(code, "a shift count is negative");
  if (a == 0) return 0;
  if (bits > 62) overflow(code);
  return multiply(code, a, Integer{1} << bits);
}

double divide_reals(const Code& code, double a, double b) {
  check_divisor(code, b);
  return a / b;
}

double modulo_reals(const Code& code, double a, double b) {
  check_divisor(code, b);
  const double rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

Integer truncate(const Code& code, double a) {
  if (!(std::abs(a) < 0x1p63)) overflow(code);
  return static_cast<Integer>(a);
}

constexpr auto logarithm = []<class Number>(const Code& code, Number a) -> Number {
  if (a <= 0) refuse(code, "log2 needs a number above 0");
  if constexpr (std::is_integral_v<Number>) {
    return 63 - std::countl_zero(static_cast<std::uint64_t>(a));
  } else {
    return std::log2(a);
  }
};

constexpr auto same = [](const Code&, auto a) { return a; };
constexpr auto minus = [](const Code&, double a) { return -a; };
constexpr auto invert = [](const Code&, Integer a) { return ~a; };
constexpr auto is_zero = [](const Code&, Integer a) -> Integer { return a == 0 ? 1 : 0; };
constexpr auto magnitude = [](const Code& code, Integer a) { return a < 0 ? negate(code, a) : a; };
constexpr auto real_magnitude = [](const Code&, double a) { return std::abs(a); };
constexpr auto root = [](const Code&, double a) { return std::sqrt(a); };
constexpr auto down = [](const Code& code, double a) { return truncate(code, std::floor(a)); };
constexpr auto up = [](const Code& code, double a) { return truncate(code, std::ceil(a)); };
constexpr auto nearest = [](const Code& code, double a) { return truncate(code, std::rint(a)); };
constexpr auto sum = [](const Code&, double a, double b) { return a + b; };
constexpr auto difference = [](const Code&, double a, double b) { return a - b; };
constexpr auto times = [](const Code&, double a, double b) { return a * b; };
constexpr auto real_power = [](const Code&, double a, double b) { return std::pow(a, b); };
constexpr auto floor_quotient = [](const Code& code, double a, double b) {
  return std::floor(divide_reals(code, a, b));
};
constexpr auto lesser = [](const Code&, auto a, auto b) { return std::min(a, b); };
constexpr auto greater = [](const Code&, auto a, auto b) { return std::max(a, b); };
constexpr auto both_bits = [](const Code&, Integer a, Integer b) { return a & b; };
constexpr auto either_bits = [](const Code&, Integer a, Integer b) { return a | b; };
constexpr auto unlike_bits = [](const Code&, Integer a, Integer b) { return a ^ b; };

Slot both(const Code& code, Slot* frame) {
  return (*code.a)(frame) == 0 ? 0 : (*code.b)(frame);
}

Slot either(const Code& code, Slot* frame) {
  const Slot first = (*code.a)(frame);
  return first != 0 ? first : (*code.b)(frame);
}

using enum Dimensions;

constexpr auto primitives = std::to_array<Primitive>({
    {"+", 2, alike, binary<Integer, add>, binary<double, sum>},
    {"-", 2, alike, binary<Integer, subtract>, binary<double, difference>},
    {"*", 2, product, binary<Integer, multiply>, binary<double, times>},
    {"/", 2, quotient, binary<Integer, divide>, binary<double, divide_reals>},
    {"//", 2, Dimensions::ratio, binary<Integer, divide>, binary<double, floor_quotient>},
    {"%", 2, alike, binary<Integer, modulo>, binary<double, modulo_reals>},
    {"**", 2, none, binary<Integer, raise>, binary<double, real_power>},
    {"<<", 2, none, binary<Integer, shift_left>, nullptr},
    {">>", 2, none, binary<Integer, shift_right>, nullptr},
    {"&", 2, none, binary<Integer, both_bits>, nullptr},
    {"|", 2, none, binary<Integer, either_bits>, nullptr},
    {"^", 2, none, binary<Integer, unlike_bits>, nullptr},
    {"and", 2, alike, both, both},
    {"or", 2, alike, either, either},
    {"min", 2, alike, binary<Integer, lesser>, binary<double, lesser>},
    {"max", 2, alike, binary<Integer, greater>, binary<double, greater>},
    {"+", 1, alike, unary<Integer, same>, unary<double, same>},
    {"-", 1, alike, unary<Integer, negate>, unary<double, minus>},
    {"~", 1, none, unary<Integer, invert>, nullptr},
    {"not", 1, Dimensions::ratio, unary<Integer, is_zero>, unary<Integer, is_zero>, true},
    {"abs", 1, alike, unary<Integer, magnitude>, unary<double, real_magnitude>},
    {"sqrt", 1, none, nullptr, unary<double, root>},
    {"log2", 1, none, unary<Integer, logarithm>, unary<double, logarithm>},
    {"int", 1, none, unary<Integer, same>, unary<double, truncate>, true},
    {"floor", 1, none, unary<Integer, same>, unary<double, down>, true},
    {"ceil", 1, none, unary<Integer, same>, unary<double, up>, true},
    {"round", 1, none, unary<Integer, same>, unary<double, nearest>, true},
});

constexpr Slot below = 1;
constexpr Slot level = 2;
constexpr Slot above = 4;

template <class Number>
Slot compare(const Code& code, Slot* frame) {
  auto left = code.a->as<Number>(frame);
  for (const Code* link = &code; link != nullptr; link = link->c) {
    const auto right = link->b->as<Number>(frame);
    const Slot order = left < right ? below : left == right ? level : above;
    if ((link->value & order) == 0) return 0;
    left = right;
  }
  return 1;
}

template <class Number>
Slot is_member(const Code& code, Slot* frame) {
  const auto wanted = code.a->as<Number>(frame);
  for (const Code* link = &code; link != nullptr; link = link->c) {
    if (link->b->as<Number>(frame) == wanted) return 1;
  }
  return 0;
}

Slot shuffled(const Code& code, Slot* frame, Integer (Permutation::*direction)(Integer) const) {
  const Integer index = (*code.a)(frame);
  const Integer count = (*code.b)(frame);
  if (index < 0 || index >= count) {
    code.source->refuse(
        fmt::format("{} is outside a permutation of {} numbers from 0", index, count));
  }
  return (Permutation(count, code.c->as<std::uint64_t>(frame)).*direction)(index);
}

}  // namespace

Slot read_slot(const Code& code, Slot* frame) {
  return frame[code.slot];
}

Slot remember(const Code& code, Slot* frame) {
  return frame[code.slot] = (*code.a)(frame);
}

Slot to_real(const Code& code, Slot* frame) {
  return result(code, static_cast<double>((*code.a)(frame)));
}

Slot to_integer(const Code& code, Slot* frame) {
  const auto real = code.a->as<double>(frame);
  if (real != std::floor(real)) {
    code.source->refuse(fmt::format("{} is not a whole number; use int() or round()", real));
  }
  return truncate(code, real);
}

Slot choose(const Code& code, Slot* frame) {
  return (*((*code.a)(frame) != 0 ? code.b : code.c))(frame);
}

Code::Run comparison(bool real) {
  return real ? compare<double> : compare<Integer>;
}

Code::Run membership(bool real) {
  return real ? is_member<double> : is_member<Integer>;
}

Slot to_uniform(const Code& code, Slot* frame) {
  return result(code, Random(code.a->as<std::uint64_t>(frame)).uniform());
}

Slot hash(const Code& code, Slot* frame) {
  const auto hash = code.a->as<std::uint64_t>(frame);
  return std::bit_cast<Slot>(Random(hash, code.b->as<std::uint64_t>(frame)).bits());
}

Slot draw(const Code& code, Slot* frame) {
  return frame[code.a->slot] = std::bit_cast<Slot>(Random(code.a->as<std::uint64_t>(frame)).bits());
}

Slot permute(const Code& code, Slot* frame) {
  return shuffled(code, frame, &Permutation::forward);
}

Slot unpermute(const Code& code, Slot* frame) {
  return shuffled(code, frame, &Permutation::backward);
}

Slot grid_side(const Code& code, Slot* frame) {
  constexpr Integer cell_limit = Integer{1} << 24;
  constexpr Integer dimension_limit = 8;
  const Integer cells = (*code.a)(frame);
  const Integer dimensions = (*code.b)(frame);
  const Integer side = (*code.c)(frame);
  if (cells < 1 || cells > cell_limit || dimensions > dimension_limit || side < 0 ||
      side >= dimensions) {
    code.source->refuse(fmt::format(
        "dims(n, count, i) needs n from 1 to the limit of {}, a count up to {} and i below it",
        cell_limit, dimension_limit));
  }
  return even_grid(cells, static_cast<int>(dimensions))[static_cast<std::size_t>(side)];
}

}  // namespace operations

Slot Code::evaluate(Slot* frame) const {
  using namespace operations;
  // A few predictable tests cost less than one indirect call, so the commonest are tried by name.
  if (run == binary<Integer, add>) return binary<Integer, add>(*this, frame);
  if (run == binary<Integer, modulo>) return binary<Integer, modulo>(*this, frame);
  if (run == binary<Integer, multiply>) return binary<Integer, multiply>(*this, frame);
  if (run == binary<Integer, subtract>) return binary<Integer, subtract>(*this, frame);
  if (run == binary<Integer, divide>) return binary<Integer, divide>(*this, frame);
  return run(*this, frame);
}

const Primitive* find_primitive(std::string_view name, int operands) {
  using operations::primitives;
  const auto found = std::ranges::find_if(primitives, [&](const Primitive& primitive) {
    return primitive.operands == operands && primitive.name == name;
  });
  return found == primitives.end() ? nullptr : &*found;
}

Slot relation_named(std::string_view symbol) {
  using namespace operations;
  if (symbol == "!=") return below | above;
  return (symbol[0] == '<' ? below : 0) | (symbol[0] == '>' ? above : 0) |
         (symbol.back() == '=' ? level : 0);
}

}  // namespace weft
