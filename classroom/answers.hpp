#pragma once

#include <map>
#include <optional>
#include <string>

#include "classroom/lesson.hpp"
#include "scenarios/expression/compiler.hpp"

namespace weft {

/// To three digits, or whole: "3.30", "1,548".
std::string short_figure(double value);

/// Works out what a lesson says of its `runs`. In its expressions `one_way(short)` is that metric
/// of that run; there are also `hangs`, `unsafe`, `seconds`, `retransmissions` and `unexpected`.
class Answers final : private Scope {
 public:
  explicit Answers(const Topic& topic) : topic_(topic) {}

  /// `text`, with the figure of each `{expression}` in its place.
  std::string filled(const Yaml& text);
  /// Refuses the lesson unless the condition of just one choice holds.
  std::size_t right_choice();
  /// Refuses the lesson if the simulator does not bear out one of its claims.
  void check_claims();

 private:
  std::optional<Term> find(const std::string& /*name*/) override { return std::nullopt; }
  [[nodiscard]] std::vector<std::string_view> names() const override { return {}; }
  std::optional<Term> call(const Syntax& call, const Expression& source) override;

  bool holds(const Yaml& condition);
  const Result& result_of(const Yaml& run, bool unbuffered);

  const Topic& topic_;
  Compiler compiler_{1};
  std::map<std::pair<std::string, bool>, Result> results_;
};

}  // namespace weft
