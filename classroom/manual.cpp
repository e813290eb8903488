// The lessons as pages of the manual, and the teacher's answers.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "classroom/answers.hpp"
#include "classroom/commands.hpp"
#include "cli/output.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

constexpr const char* provenance =
    "<!-- Made from classroom/lessons by `weft-classroom manual`; change those. -->\n\n";

/// A paragraph for each line, folded.
std::string markdown_of(std::string_view text) {
  constexpr std::size_t width = 110;
  std::string page;
  for (const std::string_view paragraph : split(text, '\n')) {
    std::size_t used = 0;
    for (const std::string_view word : split_words(paragraph)) {
      // A line that starts with a figure or a sign could be taken for an item of a list.
      const bool folds = used + word.size() >= width && word.front() >= 'A';
      if (used > 0) page += folds ? '\n' : ' ';
      page += word;
      used = (folds ? 0 : used) + word.size() + 1;
    }
    page += "\n\n";
  }
  return page;
}

std::string heading_for(const Topic& topic) {
  const std::string_view number = split(topic.name, '-').back();
  return fmt::format("{}{}. {}", topic.is_mystery ? "Mystery " : "", number, topic.title);
}

/// The sweep of its controls.
std::string grid_command(const Topic& topic) {
  std::string command = "weft run " + topic.scenario.name();
  const std::vector<Setting> settings = topic.grid();
  std::size_t line = 0;
  for (const Setting& setting : settings) {
    std::string flag = fmt::format("{}={}", setting.key, setting.value.dump_line());
    std::erase(flag, ' ');
    if (command.size() - line + flag.size() > 100) line = (command += " \\\n ").size();
    command += " --set " + flag;
  }
  const std::vector<Result> results = run_sweep(topic.scenario, topic.scenario.points(settings));
  const bool hangs = std::ranges::any_of(results, &JobReport::hung, &Result::report);
  return fmt::format("{} --report {}.html{}", command, topic.name, hangs ? "  # exits 3" : "");
}

std::string topic_page(const Topic& topic) {
  std::string page = fmt::format("## {}\n\n{}", heading_for(topic), markdown_of(topic.story));
  if (!topic.code.empty()) page += fmt::format("```c\n{}\n```\n\n", topic.code);
  page += markdown_of("**Predict.** " + topic.question);
  for (const std::string& choice : topic.choices) page += "- " + choice + "\n";
  page += fmt::format("\n```sh\n{}\n```\n\n", grid_command(topic));
  if (const Yaml picture = topic.document.find("picture")) page += picture.text() + "\n\n";
  std::string explanation = Answers(topic).filled(topic.document.require("explanation"));
  if (const Yaml more = topic.document.find("see")) explanation += " " + more.text();
  page += markdown_of(explanation);
  int number = 0;
  for (const Exercise& exercise : topic.exercises) {
    page += markdown_of(fmt::format("**Exercise {}.** {}", ++number, exercise.question));
    std::string commands;
    for (const ExerciseCommand& command : exercise.commands)
      commands += fmt::format("weft {} {}{}\n", command.verb, topic.scenario.name(), command.flags);
    if (!commands.empty()) page += "```sh\n" + commands + "```\n\n";
  }
  return page;
}

std::string answer_page(const Topic& topic) {
  Answers answers(topic);
  answers.check_claims();
  std::string page = fmt::format("## {}\n\n", heading_for(topic));
  page += markdown_of("**Prediction.** " + topic.choices[answers.right_choice()] + ".");
  int number = 0;
  for (const Exercise& exercise : topic.exercises)
    page +=
        markdown_of(fmt::format("**Exercise {}.** {}", ++number, answers.filled(exercise.answer)));
  return page;
}

ExitStatus print_manual(const Arguments& arguments) {
  enum Page : std::uint8_t { lessons, mysteries, answers };
  constexpr std::array openings = {
      "# Lessons\nEight experiments for a reader who has written an MPI program; they also run "
      "[in a browser](classroom.md). Write your prediction down before you run each one: the "
      "lesson is in the difference. Each command writes a page, whose "
      "[sequence chart](reports.md#sequence-charts) follows its slider. All figures are simulated.",
      "# Mysteries\nFive real reports, as exercises to follow the [lessons](lessons.md). No cause "
      "was ever confirmed, so each explanation is a hypothesis: a way to produce the symptoms in a "
      "smaller, simulated job.",
      "# Answers\nFor the teacher of the [lessons](lessons.md) and [mysteries](mysteries.md). The "
      "simulator works out the times and rates here, and which prediction is right; the reasons "
      "are written out. The classroom's folder does not show this page."};
  const std::size_t page = arguments.value("PAGE").choice({"lessons", "mysteries", "answers"});
  std::string text = provenance + markdown_of(openings[page]);
  for (const Topic& topic : load_topics()) {
    if (page == answers) text += answer_page(topic);
    if (page == (topic.is_mystery ? mysteries : lessons)) text += topic_page(topic);
  }
  text.pop_back();
  print(text);
  return ExitStatus::done;
}

}  // namespace

Command manual_command() {
  return {.name = "manual",
          .summary = "Write a page of the manual",
          .examples = {"weft-classroom manual lessons > ../docs/lessons.md"},
          .options = {{.name = "PAGE", .help = "lessons, mysteries or answers", .required = true}},
          .run = print_manual};
}

}  // namespace weft
