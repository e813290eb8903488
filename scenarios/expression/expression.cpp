#include "scenarios/expression/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "input/quantity.hpp"
#include "input/read_whole.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

constexpr std::size_t length_limit = 10'000;

/// How tightly operators bind, as in Python.
enum Precedence : int {
  conditional,
  disjunction,
  conjunction,
  negation,
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product,
  unary,
  power,
};

struct Infix {
  std::string_view symbol;
  Precedence level;
};

// A symbol comes before any that it starts with.
constexpr auto infixes = std::to_array<Infix>({
    {"if", conditional}, {"or", disjunction}, {"and", conjunction}, {"**", power},
    {"//", product},     {"<<", shift},       {">>", shift},        {"<=", comparison},
    {">=", comparison},  {"==", comparison},  {"!=", comparison},   {"<", comparison},
    {">", comparison},   {"in", comparison},  {"not", comparison},  {"|", bit_or},
    {"^", bit_xor},      {"&", bit_and},      {"+", sum},           {"-", sum},
    {"*", product},      {"/", product},      {"%", product},
});

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Bytes past ASCII count as letters, for the sake of "µs".
bool is_letter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalpha(byte) != 0 || c == '_' || byte >= 0x80;
}

bool is_keyword(std::string_view word) {
  return word == "if" || word == "else" || word == "and" || word == "or" || word == "not" ||
         word == "in";
}

[[noreturn]] void refuse_in(const Yaml& source, const std::string& problem) {
  source.refuse(fmt::format("in {}: {}", in_quotes(source.text()), problem));
}

class Parser {
 public:
  explicit Parser(const Yaml& source) : source_(source), rest_(source.text()) {}

  Syntax parse() {
    if (rest_.size() > length_limit) {
      refuse(fmt::format("the expression passes the limit of {} characters; split it with 'let'",
                         length_limit));
    }
    if (rest_.empty()) source_.refuse("a value is missing here");
    Syntax root = expression(conditional);
    skip_space();
    if (!rest_.empty()) refuse_rest("an operator");
    return root;
  }

 private:
  [[noreturn]] void refuse(const std::string& problem) const { refuse_in(source_, problem); }

  [[noreturn]] void refuse_rest(const std::string& expected) const {
    if (rest_.empty()) refuse(fmt::format("expected {} at the end", expected));
    const char* hint =
        rest_.starts_with('=')   ? "; to compare, write '=='"
        : rest_.starts_with('&') ? "; for '&&', write 'and'"
        : rest_.starts_with('|') ? "; for '||', write 'or'"
        : rest_.starts_with('!') ? "; for '!', write 'not'"
        : rest_.starts_with(',')
            ? "; write numbers as 1000.5, with no commas, and a list to sweep as [1,2,4]"
            : "";
    refuse(fmt::format("expected {} at '{}'{}", expected, rest_.substr(0, 20), hint));
  }

  void check_depth(int depth) const {
    if (depth > nesting_limit) {
      refuse(fmt::format("the nesting passes the limit of {}; split it with 'let'", nesting_limit));
    }
  }

  void skip_space() {
    while (!rest_.empty() && std::isspace(static_cast<unsigned char>(rest_[0])) != 0) {
      rest_.remove_prefix(1);
    }
  }

  /// The name, dots included, that starts `from` characters on; empty if none does.
  [[nodiscard]] std::string_view name_at(std::size_t from) const {
    if (from >= rest_.size() || !is_letter(rest_[from])) return {};
    std::size_t end = from;
    while (end < rest_.size() &&
           (is_letter(rest_[end]) || is_digit(rest_[end]) || rest_[end] == '.')) {
      ++end;
    }
    return rest_.substr(from, end - from);
  }

  bool sees(std::string_view token) {
    skip_space();
    return is_letter(token[0]) ? name_at(0) == token : rest_.starts_with(token);
  }

  bool take(std::string_view token) {
    if (!sees(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) refuse_rest(fmt::format("'{}'", token));
  }

  void adopt(Syntax& parent, Syntax operand) const {
    parent.depth = std::max(parent.depth, operand.depth + 1);
    check_depth(parent.depth);
    parent.operands.push_back(std::move(operand));
  }

  Syntax operation(std::string_view symbol, Syntax first) const {
    Syntax node{.kind = Syntax::Kind::operation, .text = std::string(symbol)};
    adopt(node, std::move(first));
    return node;
  }

  const Infix* next_infix() {
    const auto found =
        std::ranges::find_if(infixes, [&](const Infix& infix) { return sees(infix.symbol); });
    return found == infixes.end() ? nullptr : &*found;
  }

  /// Reads as far as the first operator that binds less tightly than `level`.
  Syntax expression(int level) {
    check_depth(++depth_);
    Syntax left = prefixed();
    for (const Infix* infix = next_infix(); infix != nullptr && infix->level >= level;
         infix = next_infix()) {
      left = continued(std::move(left), *infix);
    }
    --depth_;
    return left;
  }

  Syntax continued(Syntax left, const Infix& infix) {
    if (sees("in") || sees("not")) return membership(std::move(left));
    if (infix.level == comparison) return chain(std::move(left));
    expect(infix.symbol);
    if (infix.level == conditional) {
      Syntax node = operation("if", expression(disjunction));
      adopt(node, std::move(left));
      expect("else");
      adopt(node, expression(conditional));
      return node;
    }
    Syntax node = operation(infix.symbol, std::move(left));
    adopt(node, expression(infix.level == power ? unary : infix.level + 1));
    return node;
  }

  Syntax chain(Syntax first) {
    Syntax node{.kind = Syntax::Kind::comparison};
    adopt(node, std::move(first));
    for (const Infix* infix = next_infix();
         infix != nullptr && infix->level == comparison && !is_keyword(infix->symbol);
         infix = next_infix()) {
      expect(infix->symbol);
      node.relations.emplace_back(infix->symbol);
      adopt(node, expression(bit_or));
    }
    return node;
  }

  Syntax membership(Syntax left) {
    const bool negated = take("not");
    expect("in");
    Syntax node = operation("in", std::move(left));
    const bool bracketed = take("[");
    if (!bracketed) expect("(");
    if (sees(bracketed ? "]" : ")")) refuse_rest("a value");
    arguments(node, bracketed ? "]" : ")");
    return negated ? operation("not", std::move(node)) : node;
  }

  void arguments(Syntax& node, std::string_view closer) {
    while (!take(closer)) {
      adopt(node, expression(conditional));
      if (rest_.empty()) {
        refuse("a bracket is not closed; inside {...}, put an expression with a comma in quotes");
      }
      if (!take(",") && !sees(closer)) refuse_rest(fmt::format("',' or '{}'", closer));
    }
  }

  Syntax prefixed() {
    if (take("not")) return operation("not", expression(negation));
    for (const std::string_view sign : {"-", "+", "~"}) {
      if (take(sign)) return operation(sign, expression(unary));
    }
    if (take("(")) {
      Syntax inner = expression(conditional);
      expect(")");
      return inner;
    }
    if (sees("'") || sees("\"")) return quoted();
    if (!rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.')) return quantity();
    return named();
  }

  Syntax quoted() {
    const std::size_t end = rest_.find(rest_[0], 1);
    if (end == std::string_view::npos) refuse("a quote is not closed");
    Syntax node{.kind = Syntax::Kind::word, .text = std::string(rest_.substr(1, end - 1))};
    rest_.remove_prefix(end + 1);
    return node;
  }

  Syntax named() {
    const std::string_view name = name_at(0);
    if (name.empty() || is_keyword(name)) refuse_rest("a number or a name");
    rest_.remove_prefix(name.size());
    if (name == "true" || name == "True" || name == "TRUE") return {.integer = 1};
    if (name == "false" || name == "False" || name == "FALSE") return {.integer = 0};
    Syntax node{.kind = Syntax::Kind::name, .text = std::string(name)};
    if (take("(")) {
      node.kind = Syntax::Kind::call;
      arguments(node, ")");
    }
    return node;
  }

  Syntax quantity() {
    Syntax node = number();
    skip_space();
    std::string_view name = name_at(0);
    if (name.empty() || is_keyword(name)) return node;
    // In "1MB/size" the unit ends at the slash.
    if (rest_.substr(name.size()).starts_with('/')) {
      const auto longer = rest_.substr(0, name.size() + 1 + name_at(name.size() + 1).size());
      if (find_unit(longer)) name = longer;
    }
    const auto unit = find_unit(name);
    if (!unit) {
      refuse(fmt::format("'{}' is not a unit; {}", name,
                         suggest(name, {"B", "KiB", "MiB", "GiB", "kB", "MB", "GB", "ns", "us",
                                        "ms", "s", "MB/s", "GB/s", "Mb/s", "Gb/s"})));
    }
    rest_.remove_prefix(name.size());
    scale(node, *unit);
    return node;
  }

  Syntax number() {
    if (take("0x")) return integer(digits("0123456789abcdefABCDEF"), 16);
    std::string text = digits("0123456789.");
    const std::size_t sign = rest_.size() > 1 && (rest_[1] == '-' || rest_[1] == '+') ? 1 : 0;
    if (rest_.size() > sign + 1 && (rest_[0] == 'e' || rest_[0] == 'E') &&
        is_digit(rest_[sign + 1])) {
      text += rest_.substr(0, sign + 1);
      rest_.remove_prefix(sign + 1);
      text += digits("0123456789");
    }
    if (std::ranges::all_of(text, is_digit)) return integer(text, 10);
    Syntax node{.type = {Type::Kind::real}};
    if (!read_whole(text, node.real)) {
      refuse(fmt::format("'{}' is not a number", text));
    }
    return node;
  }

  /// Takes a run of `allowed` characters, and drops the underscores that group them.
  std::string digits(std::string_view allowed) {
    std::string text;
    for (; !rest_.empty(); rest_.remove_prefix(1)) {
      if (rest_[0] == '_') continue;
      if (allowed.find(rest_[0]) == std::string_view::npos) break;
      text += rest_[0];
    }
    if (text.empty()) refuse_rest("a digit");
    return text;
  }

  [[nodiscard]] Syntax integer(const std::string& text, int base) const {
    Syntax node;
    if (std::from_chars(text.data(), text.data() + text.size(), node.integer, base).ec !=
        std::errc()) {
      refuse("a number passes the limit of 64 bits");
    }
    node.real = static_cast<double>(node.integer);
    return node;
  }

  void scale(Syntax& node, const Unit& unit) const {
    node.real *= unit.factor;
    node.type.kind = Type::Kind::real;
    if (unit.dimension == Dimension::rate) {
      node.type.time_power = -1;
      node.real /= picoseconds_a_second;
    } else if (unit.dimension == Dimension::time) {
      node.type.time_power = 1;
      node.real *= picoseconds_a_second;
    }
    if (!std::isfinite(node.real)) refuse("a number passes the limit of 64 bits");
    // Decimal factors are inexact, which should not keep 3us from equalling 3 * 1us.
    const double whole = std::round(node.real);
    if (std::abs(node.real - whole) <= whole * 1e-15) node.real = whole;
    node.has_size_unit = unit.dimension == Dimension::size;
    if (!node.has_size_unit || node.real != whole) return;
    if (whole >= 0x1p63) refuse("a size passes the limit of 64 bits");
    node.type.kind = Type::Kind::integer;
    node.integer = static_cast<std::int64_t>(whole);
  }

  const Yaml& source_;
  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

std::string Type::text() const {
  if (is_word()) return "a word";
  if (time_power == 0) return "a number or size";
  if (time_power == 1) return "a duration";
  if (time_power == -1) return "a rate";
  return fmt::format("a time to the power {}", time_power);
}

Expression::Expression(const Yaml& scalar) : source_(scalar), root_(Parser(scalar).parse()) {}

Expression Expression::word(const Yaml& scalar) {
  return {scalar, {.kind = Syntax::Kind::word, .text = scalar.text()}};
}

void Expression::refuse(const std::string& problem) const {
  refuse_in(source_, problem);
}

bool is_identifier(std::string_view text) {
  return !text.empty() && is_letter(text[0]) && !is_keyword(text) &&
         std::ranges::all_of(text, [](char c) { return is_letter(c) || is_digit(c); });
}

}  // namespace weft
