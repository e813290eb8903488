// The lessons as the browser shows them.

#include "classroom/answers.hpp"
#include "classroom/commands.hpp"
#include "cli/output.hpp"
#include "input/documents.hpp"
#include "input/text.hpp"
#include "report/cell.hpp"

namespace weft {
namespace {

/// Markdown's `code` and *emphasis*, and nothing else of it.
std::string phrase_html(std::string_view text) {
  std::string html;
  bool is_code = false;
  bool is_stressed = false;
  for (const char c : escape_markup(text)) {
    if (c == '`') {
      html += (is_code = !is_code) ? "<code>" : "</code>";
    } else if (c == '*' && !is_code) {
      html += (is_stressed = !is_stressed) ? "<em>" : "</em>";
    } else {
      html += c;
    }
  }
  return html;
}

std::string paragraphs_of(std::string_view text) {
  std::string html;
  for (const std::string_view line : split(text, '\n')) html += "<p>" + phrase_html(line) + "</p>";
  return html;
}

Json builtin_names(const std::vector<std::string_view>& kinds) {
  Json names = Json::array();
  for (const std::string_view kind : kinds) {
    for (const Builtin& builtin : builtins()) {
      if (builtin.kind == kind) names.push(std::string(builtin.name));
    }
  }
  return names;
}

ExitStatus print_contents(const Arguments& /*arguments*/) {
  const auto entry = [](const Topic& topic) {
    return Json::object({{"name", topic.name},
                         {"isMystery", topic.is_mystery},
                         {"title", topic.title},
                         {"teaser", topic.document.require("teaser").text()}});
  };
  print(
      Json::object({{"topics", array_of(load_topics(), entry)},
                    {"scenarios", builtin_names({"lesson", "field-case", "pattern", "benchmark"})},
                    {"platforms", builtin_names({"platform"})}})
          .compact());
  return ExitStatus::done;
}

Json exercise_json(const Exercise& exercise) {
  const auto trial = [](const ExerciseCommand& command) {
    return Json::object({{"verb", command.verb},
                         {"options", std::string(trim(split(command.flags, '#').front()))}});
  };
  return Json::object({{"questionHtml", phrase_html(exercise.question)},
                       {"trials", array_of(exercise.commands, trial)}});
}

ExitStatus print_lesson(const Arguments& arguments) {
  const Topic topic = load_topic(arguments.text("NAME"));
  Answers answers(topic);
  const auto control = [](const Control& one) {
    return Json::object({{"label", one.label}, {"names", one.names}, {"start", one.start}});
  };
  const std::string code = topic.code.empty() ? "" : "<pre>" + escape_markup(topic.code) + "</pre>";
  print(Json::object({{"scenario", topic.scenario.name()},
                      {"options", std::string(trim(topic.flags()))},
                      {"storyHtml", paragraphs_of(topic.story) + code},
                      {"questionHtml", phrase_html(topic.question)},
                      {"choicesHtml", array_of(topic.choices, phrase_html)},
                      {"rightChoice", answers.right_choice()},
                      {"controls", array_of(topic.controls, control)},
                      {"explanationHtml",
                       paragraphs_of(answers.filled(topic.document.require("explanation")))},
                      {"exercises", array_of(topic.exercises, exercise_json)}})
            .compact());
  return ExitStatus::done;
}

}  // namespace

Command contents_command() {
  return {.name = "contents",
          .summary = "List the lessons, and what the sandbox can start from",
          .examples = {"weft-classroom contents"},
          .run = print_contents};
}

Command lesson_command() {
  return {.name = "lesson",
          .summary = "Give a lesson's words and controls",
          .examples = {"weft-classroom lesson lesson-1"},
          .options = {{.name = "NAME", .help = "Its file, without .yaml", .required = true}},
          .run = print_lesson};
}

}  // namespace weft
