#include "scenarios/expression/compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "input/suggest.hpp"
#include "scenarios/expression/arithmetic.hpp"

namespace weft {
namespace {

constexpr Type real_type{Type::Kind::real};

/// Zero needs no unit.
bool is_plain_zero(const Term& term) {
  return term.is_constant() && term.code->value == 0 && term.type.time_power == 0;
}

}  // namespace

/// Compiles the parts of one expression.
class Compiler::Builder {
 public:
  Builder(Compiler& compiler, const Expression& source, Scope& scope)
      : compiler_(compiler), source_(source), scope_(scope) {}

  Term build(const Syntax& syntax) {
    switch (syntax.kind) {
      case Syntax::Kind::number:
        return syntax.type.is_real() ? compiler_.constant(syntax.real, syntax.type.time_power)
                                     : compiler_.constant(syntax.integer);
      case Syntax::Kind::word:
        return compiler_.word(syntax.text);
      case Syntax::Kind::name:
        return look_up(syntax.text);
      case Syntax::Kind::comparison:
        return list(syntax, operations::comparison);
      case Syntax::Kind::call:
        return call(syntax);
      case Syntax::Kind::operation:
        break;
    }
    if (syntax.text == "in") return list(syntax, operations::membership);
    if (syntax.text == "if") return conditional(operands_of(syntax));
    notice_surprise(syntax);
    return apply(syntax.text, operands_of(syntax));
  }

  /// Refuses a term that is not a number of this dimension.
  void expect(const Term& term, int time_power, std::string_view user,
              std::string_view wanted) const {
    expect_number(term);
    if (term.type.time_power == time_power || is_plain_zero(term)) return;
    source_.refuse(fmt::format("'{}' needs {}, but this is {}", user, wanted, term.type.text()));
  }

  void expect_number(const Term& term) const {
    if (!term.type.is_word()) return;
    source_.refuse(
        fmt::format("the word '{}' is used as a number; check its spelling where it is set, or "
                    "compare it with ==",
                    term.word));
  }

  Term as_real(const Term& term) {
    return term.type.is_real() ? term : node({operations::to_real}, real_type, {term});
  }

  Term as_integer(const Term& term, std::string_view user) {
    expect(term, 0, user, "a whole number");
    return term.type.is_integer() ? term : node({operations::to_integer}, {}, {term});
  }

  /// Worked out once for each thread, where the scope has room.
  Term remembered(Term term) {
    if (term.varies != Varies::by_thread || term.code->slot >= 0) return term;
    if (const auto slot = scope_.spare_slot()) {
      term.code = compiler_.keep({.run = operations::remember, .slot = *slot, .a = term.code});
    }
    return term;
  }

  Term apply(std::string_view name, std::vector<Term> operands) {
    const Primitive& primitive = *find_primitive(name, static_cast<int>(operands.size()));
    for (const Term& operand : operands) expect_number(operand);
    Type type{.time_power = time_power(primitive, operands)};
    const Term& last = operands.back();
    const bool fraction = name == "**" && last.is_constant() && last.number() < 0;
    const bool real = fraction || primitive.on_integers == nullptr ||
                      std::ranges::any_of(operands, &Type::is_real, &Term::type);
    if (real && primitive.on_reals == nullptr) {
      source_.refuse(fmt::format("'{}' needs integers; use int()", name));
    }
    if (real)
      std::ranges::transform(operands, operands.begin(), [&](Term t) { return as_real(t); });
    if (real && !primitive.gives_integer) type.kind = Type::Kind::real;
    return node({real ? primitive.on_reals : primitive.on_integers}, type, operands);
  }

 private:
  /// Nobody writes an exclusive or of two literals, or a fraction in order to lose it.
  void notice_surprise(const Syntax& operation) {
    const auto is_whole_literal = [](const Syntax& operand) {
      return operand.kind == Syntax::Kind::number && operand.type.is_integer();
    };
    const std::vector<Syntax>& operands = operation.operands;
    if (operands.size() != 2 || !std::ranges::all_of(operands, is_whole_literal)) return;
    const std::int64_t a = operands[0].integer;
    const std::int64_t b = operands[1].integer;
    const std::string where = source_.where().text();
    if (operation.text == "^") {
      compiler_.notices_.insert(
          fmt::format("{0}: {1}^{2} is {3}, since '^' is exclusive or; for a power, write {1}**{2}",
                      where, a, b, a ^ b));
    } else if (operation.text == "/" && !operands[0].has_size_unit && b > 0 && a % b != 0) {
      compiler_.notices_.insert(fmt::format(
          "{0}: {1}/{2} is {3}, since '/' on integers rounds down; for the fraction, write "
          "{1}.0/{2}",
          where, a, b, a / b));
    }
  }

  Term look_up(const std::string& name) {
    if (const auto term = scope_.find(name)) return *term;
    source_.refuse(fmt::format("'{}' is not known here; {}", name, suggest(name, scope_.names())));
  }

  std::vector<Term> operands_of(const Syntax& syntax) {
    std::vector<Term> terms;
    terms.reserve(syntax.operands.size());
    for (const Syntax& operand : syntax.operands) terms.push_back(build(operand));
    return terms;
  }

  static Varies most_varying(std::span<const Term> terms) {
    return std::ranges::max(terms, {}, &Term::varies).varies;
  }

  /// Gives `code` up to three operands.
  Term node(Code code, Type type, const std::vector<Term>& operands) {
    const Varies varies = most_varying(operands);
    const auto operand = [&](std::size_t i) {
      return i < operands.size() ? operand_of(varies, operands[i]) : nullptr;
    };
    code.a = operand(0);
    code.b = operand(1);
    code.c = operand(2);
    return folded(code, type, varies);
  }

  const Code* operand_of(Varies whole, const Term& part) {
    return whole == Varies::always ? remembered(part).code : part.code;
  }

  Term folded(Code code, Type type, Varies varies) {
    code.source = &source_;
    if (varies == Varies::never) {
      try {
        code = {.value = code(nullptr)};
      } catch (const InputError&) {
        // Left as it is, to fail again if it is ever reached.
      }
    }
    return {compiler_.keep(code), type, varies};
  }

  /// The one dimension of terms that are added, compared or chosen between.
  [[nodiscard]] int common_time_power(std::span<const Term> terms, std::string_view user) const {
    const auto first = std::ranges::find_if_not(terms, is_plain_zero);
    if (first == terms.end()) return 0;
    for (const Term& term : terms) {
      if (term.type.time_power == first->type.time_power || is_plain_zero(term)) continue;
      source_.refuse(fmt::format("'{}' mixes {} with {}; check the units", user, first->type.text(),
                                 term.type.text()));
    }
    return first->type.time_power;
  }

  [[nodiscard]] int time_power(const Primitive& primitive, std::span<const Term> operands) const {
    const int first = operands.front().type.time_power;
    const int last = operands.back().type.time_power;
    if (primitive.dimensions == Dimensions::alike)
      return common_time_power(operands, primitive.name);
    if (primitive.dimensions == Dimensions::none) {
      for (const Term& operand : operands) expect(operand, 0, primitive.name, "a plain number");
    }
    const int power = primitive.dimensions == Dimensions::product ? first + last : first - last;
    if (std::abs(power) > nesting_limit) source_.refuse("the power of time passes the limit");
    return power;
  }

  /// Brings terms to one type, and returns it.
  Type unify(std::span<Term> terms, std::string_view user) {
    if (std::ranges::all_of(terms, &Type::is_word, &Term::type)) return terms[0].type;
    for (const Term& term : terms) expect_number(term);
    if (std::ranges::none_of(terms, &Type::is_real, &Term::type)) return {};
    const int power = common_time_power(terms, user);
    for (Term& term : terms) term = as_real(term);
    return {Type::Kind::real, power};
  }

  Term conditional(std::vector<Term> terms) {
    expect_number(terms[0]);
    if (terms[0].is_constant()) return terms[terms[0].code->value != 0 ? 1 : 2];
    const Type type = unify(std::span(terms).subspan(1), "if");
    return node({operations::choose}, type, terms);
  }

  /// A chain of comparisons, or a test for membership.
  Term list(const Syntax& syntax, Code::Run (*run_for)(bool real)) {
    std::vector<Term> terms = operands_of(syntax);
    const bool ordered = !syntax.relations.empty();
    const Type type = unify(terms, ordered ? syntax.relations[0] : syntax.text);
    for (const std::string& relation : syntax.relations) {
      if (relation != "==" && relation != "!=") expect_number(terms[0]);
    }
    const Varies varies = most_varying(terms);
    Code link;
    for (std::size_t i = terms.size() - 1; i > 0; --i) {
      link = {.value = ordered ? relation_named(syntax.relations[i - 1]) : 0,
              .b = operand_of(varies, terms[i]),
              .c = link.b == nullptr ? nullptr : compiler_.keep(link)};
    }
    link.run = run_for(type.is_real());
    link.a = operand_of(varies, terms[0]);
    return folded(link, {}, varies);
  }

  Term call(const Syntax& syntax) {
    if (const auto special = scope_.call(syntax, source_)) return *special;
    const std::string& name = syntax.text;
    if (name == "min" || name == "max") return extreme(syntax);
    if (name == "random") return random(syntax);
    if (name == "permute" || name == "unpermute") return permutation(syntax);
    if (name == "dims") {
      expect_arguments(syntax, 3, 3, "dims(ranks, 2, 0)");
      return node({operations::grid_side}, {}, integers_of(syntax));
    }
    if (find_primitive(name, 1) == nullptr) {
      source_.refuse(
          fmt::format("'{}' is not a function here; {}", name,
                      suggest(name, {"min", "max", "abs", "sqrt", "log2", "int", "floor", "ceil",
                                     "round", "dims", "random", "permute", "unpermute"})));
    }
    expect_arguments(syntax, 1, 1, name + "(x)");
    const Syntax& argument = syntax.operands[0];
    return apply(name, {name == "ceil" || name == "round" ? unrounded(argument) : build(argument)});
  }

  /// Keeps the fraction of an integer quotient or logarithm that is about to be rounded.
  Term unrounded(const Syntax& syntax) {
    const bool rounds = (syntax.kind == Syntax::Kind::operation && syntax.text == "/") ||
                        (syntax.text == "log2" && syntax.operands.size() == 1);
    if (!rounds) return build(syntax);
    std::vector<Term> operands = operands_of(syntax);
    expect_number(operands[0]);
    operands[0] = as_real(operands[0]);
    return apply(syntax.text, operands);
  }

  void expect_arguments(const Syntax& call, std::size_t least, std::size_t most,
                        const std::string& example) const {
    if (call.operands.size() >= least && call.operands.size() <= most) return;
    source_.refuse(
        fmt::format("'{}' has the wrong number of arguments; write it as {}", call.text, example));
  }

  std::vector<Term> integers_of(const Syntax& call) {
    std::vector<Term> terms = operands_of(call);
    for (Term& term : terms) term = as_integer(term, call.text);
    return terms;
  }

  Term extreme(const Syntax& syntax) {
    expect_arguments(syntax, 2, nesting_limit, syntax.text + "(a, b)");
    const std::vector<Term> terms = operands_of(syntax);
    Term best = terms[0];
    for (const Term& term : std::span(terms).subspan(1)) best = apply(syntax.text, {best, term});
    return best;
  }

  Term seeded_hash(std::span<const Term> keys) {
    Term hash = compiler_.constant(std::bit_cast<Slot>(compiler_.seed()));
    for (const Term& key : keys) hash = node({operations::hash}, {}, {hash, key});
    return hash;
  }

  Term random(const Syntax& syntax) {
    expect_arguments(syntax, 0, nesting_limit, "random() or random(key)");
    if (!syntax.operands.empty()) {
      return node({operations::to_uniform}, real_type, {seeded_hash(integers_of(syntax))});
    }
    const auto stream = scope_.random_stream();
    if (!stream) source_.refuse("outside the program, random needs a key, as in random(1)");
    return node({operations::to_uniform}, real_type, {node({operations::draw}, {}, {*stream})});
  }

  Term permutation(const Syntax& syntax) {
    expect_arguments(syntax, 2, 3, syntax.text + "(rank, ranks)");
    std::vector<Term> terms = integers_of(syntax);
    if (terms.size() == 2) terms.push_back(compiler_.constant(0));
    terms[2] = seeded_hash(std::span(terms).subspan(2));
    return node({syntax.text == "permute" ? operations::permute : operations::unpermute}, {},
                terms);
  }

  Compiler& compiler_;
  const Expression& source_;
  Scope& scope_;
};

Term Compiler::compile(const Expression& expression, Scope& scope) {
  return compile(expression.root(), expression, scope);
}

Term Compiler::compile(const Syntax& syntax, const Expression& source, Scope& scope) {
  Builder builder(*this, source, scope);
  return builder.remembered(builder.build(syntax));
}

Term Compiler::integer(const Expression& expression, Scope& scope, std::string_view field) {
  if (expression.root().has_size_unit) {
    expression.refuse(fmt::format("'{}' needs a whole number, but this is a size", field));
  }
  return Builder(*this, expression, scope).as_integer(compile(expression, scope), field);
}

Term Compiler::size(const Expression& expression, Scope& scope, std::string_view field) {
  Builder builder(*this, expression, scope);
  const Term term = compile(expression, scope);
  builder.expect(term, 0, field, "a size, such as 512 or 4KiB");
  return term.type.is_integer() ? term : builder.apply("round", {term});
}

Term Compiler::duration(const Expression& expression, Scope& scope, std::string_view field) {
  Builder builder(*this, expression, scope);
  const Term term = compile(expression, scope);
  builder.expect(term, 1, field, "a duration, such as 10us or size / 10GB/s");
  return builder.as_real(term);
}

Term Compiler::real(const Expression& expression, Scope& scope, std::string_view field) {
  Builder builder(*this, expression, scope);
  const Term term = compile(expression, scope);
  builder.expect(term, 0, field, "a plain number");
  return builder.as_real(term);
}

Term Compiler::condition(const Expression& expression, Scope& scope) {
  const Term term = compile(expression, scope);
  Builder(*this, expression, scope).expect_number(term);
  return term;
}

Term Compiler::constant(std::int64_t integer) {
  return {keep({.value = integer})};
}

Term Compiler::constant(double real, int time_power) {
  return {keep({.value = std::bit_cast<Slot>(real)}), {Type::Kind::real, time_power}};
}

Term Compiler::word(std::string_view text) {
  // Words are only ever tested for equality, so a hash stands for one.
  const auto hash = static_cast<Slot>(std::hash<std::string_view>()(text));
  return {keep({.value = hash}), {Type::Kind::word}, Varies::never, text};
}

Term Compiler::variable(int slot, Type type, Varies varies) {
  return {keep({.run = operations::read_slot, .slot = slot}), type, varies};
}

}  // namespace weft
