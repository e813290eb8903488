#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/expression/code.hpp"
#include "scenarios/expression/expression.hpp"

namespace weft {

/// When a value can change. What never does is folded; what is fixed for a thread is remembered.
enum class Varies : std::uint8_t { never, by_thread, always };

/// A compiled expression. Lives as long as its Compiler and its Expression.
struct Term {
  const Code* code = nullptr;
  Type type;
  Varies varies = Varies::never;
  std::string_view word;  // of a constant word

  [[nodiscard]] bool is_constant() const { return code->run == nullptr; }
  /// Of a number; times are in picoseconds.
  [[nodiscard]] double number(Slot* frame = nullptr) const {
    return type.is_real() ? code->as<double>(frame) : static_cast<double>((*code)(frame));
  }
};

/// What names mean where an expression stands.
class Scope {
 public:
  virtual ~Scope() = default;

  virtual std::optional<Term> find(const std::string& name) = 0;
  /// For suggestions.
  [[nodiscard]] virtual std::vector<std::string_view> names() const = 0;
  /// A call that means something special here.
  virtual std::optional<Term> call(const Syntax& /*call*/, const Expression& /*source*/) {
    return std::nullopt;
  }
  /// The variable that holds the state of a thread's random numbers, if there is a thread.
  virtual std::optional<Term> random_stream() { return std::nullopt; }
  /// A slot in which to remember a value, if that is worthwhile here.
  virtual std::optional<int> spare_slot() { return std::nullopt; }
};

/// Checks the types of expressions and turns them into code, which it owns. An operation that
/// fails, such as a division by zero, is refused only if it is reached.
class Compiler {
 public:
  explicit Compiler(std::uint64_t seed) : seed_(seed) {}

  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  /// About what was compiled and is unlikely to mean what its writer thought.
  [[nodiscard]] const std::set<std::string>& notices() const { return notices_; }

  /// Of any type.
  Term compile(const Expression& expression, Scope& scope);
  /// Of a part of `source`.
  Term compile(const Syntax& syntax, const Expression& source, Scope& scope);

  // Each refuses another type, and names the `field` that wanted this one.
  Term integer(const Expression& expression, Scope& scope, std::string_view field);
  Term size(const Expression& expression, Scope& scope, std::string_view field);
  /// A plain number, whole or not.
  Term real(const Expression& expression, Scope& scope, std::string_view field);
  /// Real, in picoseconds.
  Term duration(const Expression& expression, Scope& scope, std::string_view field);
  /// Its slot is zero if false.
  Term condition(const Expression& expression, Scope& scope);

  Term constant(std::int64_t integer);
  Term constant(double real, int time_power);
  /// `text` must outlive the term.
  Term word(std::string_view text);
  Term variable(int slot, Type type, Varies varies);

 private:
  class Builder;

  const Code* keep(const Code& code) { return &codes_.emplace_back(code); }

  std::uint64_t seed_;
  std::deque<Code> codes_;
  std::set<std::string> notices_;
};

}  // namespace weft
