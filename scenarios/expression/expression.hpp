#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "input/yaml.hpp"

namespace weft {

inline constexpr int nesting_limit = 200;

/// Times are kept in picoseconds, so that sums and comparisons of usual ones are exact.
inline constexpr double picoseconds_a_second = 1e12;

/// Sizes are plain counts of bytes, since `512` is a size too. Time is the dimension checked.
struct Type {
  enum class Kind : std::uint8_t { integer, real, word };

  Kind kind = Kind::integer;
  int time_power = 0;  // 1 for a duration, -1 for a rate; such values are real

  [[nodiscard]] bool is_integer() const { return kind == Kind::integer; }
  [[nodiscard]] bool is_real() const { return kind == Kind::real; }
  [[nodiscard]] bool is_word() const { return kind == Kind::word; }
  /// "a duration", "a rate" and so on.
  [[nodiscard]] std::string text() const;
};

/// A node of a parsed expression.
struct Syntax {
  enum class Kind : std::uint8_t {
    number,
    word,
    name,
    operation,   // `text` is the operator; "if" has the operands condition, then, else
    comparison,  // a chain: `relations[i]` stands between operands i and i + 1
    call,
  };

  Kind kind = Kind::number;
  std::string text;
  std::vector<Syntax> operands;
  std::vector<std::string> relations;
  int depth = 1;

  // Of a number.
  Type type;
  std::int64_t integer = 0;
  double real = 0;
  bool has_size_unit = false;
};

/// An expression as parsed, before its names mean anything.
class Expression {
 public:
  /// Refuses bad syntax, unknown units, and nesting or length past the limits.
  explicit Expression(const Yaml& scalar);
  /// The scalar's whole text as a word, such as `recursive-doubling`.
  static Expression word(const Yaml& scalar);

  [[nodiscard]] const Syntax& root() const { return root_; }
  [[nodiscard]] const std::string& text() const { return source_.text(); }
  [[nodiscard]] const Location& where() const { return source_.where(); }

  /// Throws an InputError that quotes the expression before `problem`.
  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  Expression(Yaml source, Syntax root) : source_(std::move(source)), root_(std::move(root)) {}

  Yaml source_;
  Syntax root_;
};

/// Whether `text` could name a variable.
bool is_identifier(std::string_view text);

}  // namespace weft
