#include "classroom/answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/text.hpp"
#include "report/cell.hpp"

namespace weft {

std::string short_figure(double value) {
  return value >= 99.95 ? with_commas(std::llround(value)) : fmt::format("{:#.3g}", value);
}

const Result& Answers::result_of(const Yaml& run, bool unbuffered) {
  const auto [entry, is_new] = results_.try_emplace({run.dump_line(), unbuffered});
  if (is_new) {
    const std::vector<Point> points = topic_.scenario.points(topic_.with(settings_in(run)));
    if (points.size() != 1) run.refuse("this leaves a sweep; give each swept key one value");
    entry->second = run_sweep(topic_.scenario, points, {.job = {.unbuffered = unbuffered}}).front();
  }
  return entry->second;
}

std::optional<Term> Answers::call(const Syntax& call, const Expression& source) {
  const Yaml runs = topic_.document.require("runs");
  const Yaml run = call.operands.size() == 1 ? runs.find(call.operands.front().text) : Yaml();
  if (!run) return std::nullopt;
  const Result& result = result_of(run, call.text == "unsafe");
  const JobReport& report = result.report;
  if (call.text == "hangs" || call.text == "unsafe")
    return compiler_.constant(std::int64_t{report.hung ? 1 : 0});
  if (call.text == "retransmissions") return compiler_.constant(report.retransmissions);
  if (call.text == "unexpected") return compiler_.constant(report.peak_unexpected);
  if (call.text == "seconds") return compiler_.constant(report.time.in_seconds(), 0);
  const auto metric = std::ranges::find(result.metrics, call.text, &Metric::name);
  if (metric == result.metrics.end()) source.refuse("asks for a figure that the run does not have");
  return compiler_.constant(metric->value, 0);
}

bool Answers::holds(const Yaml& condition) {
  const Expression expression(condition);
  return compiler_.condition(expression, *this).number() != 0;
}

std::string Answers::filled(const Yaml& text) {
  const std::vector<std::string_view> pieces = split(trim(text.text()), '{');
  std::string whole(pieces.front());
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const std::size_t end = pieces[i].find('}');
    if (end == std::string_view::npos) text.refuse("a '{' has no '}'");
    const Expression expression(Yaml::scalar(std::string(pieces[i].substr(0, end)), text.where()));
    const Term term = compiler_.compile(expression, *this);
    whole += term.type.is_integer() ? with_commas(std::llround(term.number()))
                                    : short_figure(term.number());
    whole += pieces[i].substr(end + 1);
  }
  return whole;
}

std::size_t Answers::right_choice() {
  const Yaml choices = topic_.document.require("choices");
  std::vector<std::size_t> right;
  for (std::size_t i = 0; i < choices.entries().size(); ++i) {
    if (holds(choices.entries()[i].value)) right.push_back(i);
  }
  if (right.size() != 1)
    choices.refuse(count_of(std::ssize(right), "choice") + " hold, and one should");
  return right.front();
}

void Answers::check_claims() {
  const Yaml claims = topic_.document.require("holds");
  for (const Yaml& claim : claims.items()) {
    if (!holds(claim))
      claim.refuse(in_quotes(claim.text()) + " does not hold; rewrite what the lesson says");
  }
}

}  // namespace weft
