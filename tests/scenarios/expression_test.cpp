#include <doctest/doctest.h>
#include <fmt/core.h>

#include <set>

#include "scenarios/expression/compiler.hpp"
#include "scenarios/expression/layouts.hpp"
#include "sim/random.hpp"

namespace weft {
namespace {

/// Knows `x`, in slot 0, so that what uses it is not folded.
struct OneVariable : Scope {
  explicit OneVariable(Compiler& compiler) : x(compiler.variable(0, {}, Varies::always)) {}

  std::optional<Term> find(const std::string& name) override {
    return name == "x" ? std::optional(x) : std::nullopt;
  }
  [[nodiscard]] std::vector<std::string_view> names() const override { return {"x"}; }

  Term x;
};

/// Times are in picoseconds.
double value(const std::string& text, Slot x = 0, std::uint64_t seed = 1) {
  const Expression expression(Yaml::scalar(text, {"test.yaml", 3}));
  Compiler compiler(seed);
  OneVariable scope(compiler);
  return compiler.compile(expression, scope).number(&x);
}

bool expression_refused(const std::string& text, const std::string& words, Slot x = 0) {
  try {
    value(text, x);
  } catch (const InputError& error) {
    const std::string message = error.what();
    return message.starts_with("test.yaml:3") && message.find(words) != std::string::npos;
  }
  return false;
}

TEST_CASE("operators bind as in Python") {
  const std::pair<const char*, double> cases[] = {{"2 + 3 * 4", 14},
                                                  {"10 - 4 - 3", 3},
                                                  {"2 ** 3 ** 2", 512},
                                                  {"-2 ** 2", -4},
                                                  {"2 ** -1", 0.5},
                                                  {"1 << 2 + 1", 8},
                                                  {"6 & 3 | 8 ^ 1", 11},
                                                  {"1 | 2 == 3", 1},
                                                  {"~5", -6},
                                                  {"not 1 == 2", 1},
                                                  {"0 or 7", 7},
                                                  {"3 and 4", 4},
                                                  {"1 or 0 and 0", 1},
                                                  {"1 < 2 < 3", 1},
                                                  {"3 > 2 > 2", 0},
                                                  {"1 if 0 else 2 if 0 else 3", 3},
                                                  {"2 in (1, 2)", 1},
                                                  {"2 not in [1, 2]", 0},
                                                  {"'a' == 'a' != 'b'", 1},
                                                  {"1_000 + 0x10 + 1e3", 2016},
                                                  {"true + False", 1},
                                                  {"not -0.0", 1}};
  for (const auto& example : cases) {
    CHECK_MESSAGE(value(example.first) == example.second, std::string(example.first));
  }
}

TEST_CASE("division rounds down, and the remainder has the divisor's sign") {
  CHECK(value("7 / 2") == 3);
  CHECK(value("-7 // 2") == -4);
  CHECK(value("-1 % 5") == 4);
  CHECK(value("7.0 / 2") == 3.5);
  CHECK(value("-1.5 % 2") == 0.5);
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    const auto a = static_cast<Slot>(random.below(201)) - 100;
    const auto b = (static_cast<Slot>(random.below(16)) + 1) * (random.below(2) == 0 ? 1 : -1);
    CHECK(value(fmt::format("x / {0} * {0} + x % {0}", b), a) == static_cast<double>(a));
    CHECK(value(fmt::format("0 <= x % {0} * {0} < {0} * {0}", b), a) == 1);
  }
}

TEST_CASE("functions") {
  CHECK(value("min(3, x, 2)", 1) == 1);
  CHECK(value("max(1, 2.5)") == 2.5);
  CHECK(value("log2(x)", 15) == 3);
  CHECK(value("log2(x)", 16) == 4);
  CHECK(value("ceil(log2(x))", 15) == 4);
  CHECK(value("ceil(x / 4)", 9) == 3);
  CHECK(value("int(-2.7) + floor(-2.7) + round(2.7) + abs(-1)") == -1);
  CHECK(value("sqrt(16)") == 4);
}

TEST_CASE("units") {
  CHECK(value("4KiB + 1MB") == 1'004'096);
  CHECK(value("1.5KiB % 1000") == 536);
  CHECK(value("1.5 us") == 1'500'000);
  CHECK(value("3 * 1.1us == 3.3us") == 1);
  CHECK(value("x / 10GB/s", 1000) == doctest::Approx(100'000));
  CHECK(value("8Gb/s * 1us") == doctest::Approx(1000));
  CHECK(value("1MB/x", 1000) == 1000);
  CHECK(value("1ms if x else 0") == 0);
  CHECK(expression_refused("1us + 4KiB", "mixes a duration with a number or size"));
  CHECK(expression_refused("1us < 1GB/s", "mixes"));
  CHECK(expression_refused("log2(1us)", "plain number"));
  CHECK(expression_refused("4KiBs", "'KiB'"));
}

TEST_CASE("overflow is an error, exactly at 64 bits") {
  CHECK(value("9223372036854775806 + x - 9223372036854775800", 1) == 7);
  CHECK(expression_refused("9223372036854775806 + x", "limit", 2));
  for (const char* text :
       {"9223372036854775808", "2 ** 63", "1 << 63", "4294967296 * 4294967296",
        "(-9223372036854775807 - 1) / -1", "int(1e19)", "1e308 * 10", "9999999999GiB"}) {
    CHECK_MESSAGE(expression_refused(text, "limit"), std::string(text));
  }
}

TEST_CASE("an operation that fails is refused only if it is reached") {
  CHECK(value("1 / 0 if x else 5") == 5);
  CHECK(value("x and 1 / x") == 0);
  CHECK(expression_refused("1 / 0 if x else 5", "division by zero", 1));
  CHECK(expression_refused("1 % x", "division by zero"));
  CHECK(expression_refused("log2(x)", "above 0"));
  CHECK(expression_refused("sqrt(-1)", "not a real number"));
}

TEST_CASE("mistakes are named") {
  CHECK(expression_refused("x = 1", "'=='"));
  CHECK(expression_refused("y + 1", "'y' is not known"));
  CHECK(expression_refused("mxa(1, 2)", "'max'"));
  CHECK(expression_refused("min(x", "in quotes"));
  CHECK(expression_refused("1 +", "at the end"));
  CHECK(expression_refused("1.2.3", "not a number"));
  CHECK(expression_refused("'a' + 1", "the word 'a'"));
  CHECK(expression_refused("1.5 & 1", "needs integers"));
}

TEST_CASE("nesting and length have limits") {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '(') + "1" + std::string(depth, ')');
  };
  CHECK(value(nested(199)) == 1);
  CHECK(expression_refused(nested(200), "limit"));
  CHECK(expression_refused(nested(100'000), "limit"));
  std::string sum = "1";
  for (int i = 0; i < 300; ++i) sum += "+1";
  CHECK(expression_refused(sum, "limit"));
}

TEST_CASE("a random number depends on its keys and the seed, and nothing else") {
  CHECK(value("random(x, 2)", 1) == value("random(1, 2)"));
  CHECK(value("random(1, 2)") != value("random(2, 1)"));
  CHECK(value("random(1)", 0, 1) != value("random(1)", 0, 2));
  double sum = 0;
  for (Slot x = 0; x < 1000; ++x) sum += value("random(x)", x);
  CHECK(sum / 1000 == doctest::Approx(0.5).epsilon(0.03));
}

TEST_CASE("a permutation reaches every number once, and its inverse undoes it") {
  for (const std::int64_t count : {1, 2, 3, 16, 17, 1000}) {
    const Permutation permutation(count, 7);
    std::set<std::int64_t> reached;
    for (std::int64_t i = 0; i < count; ++i) {
      reached.insert(permutation.forward(i));
      CHECK(permutation.backward(permutation.forward(i)) == i);
    }
    CHECK(std::ssize(reached) == count);
    CHECK(*reached.rbegin() == count - 1);
  }
  CHECK(value("unpermute(permute(x, 1000, 3), 1000, 3)", 5) == 5);
  CHECK(value("permute(5, 1000000, 3)") != value("permute(5, 1000000, 4)"));
  CHECK(expression_refused("permute(4, 4)", "outside"));
}

TEST_CASE("grids are as even as they can be") {
  using Sides = std::vector<std::int64_t>;
  CHECK(even_grid(512, 3) == Sides{8, 8, 8});
  CHECK(even_grid(72, 2) == Sides{9, 8});
  CHECK(even_grid(16, 3) == Sides{4, 2, 2});
  CHECK(even_grid(13, 2) == Sides{13, 1});
  CHECK(even_grid(1, 3) == Sides{1, 1, 1});
  CHECK(expression_refused("dims(8, 2, 2)", "below"));
}

}  // namespace
}  // namespace weft
