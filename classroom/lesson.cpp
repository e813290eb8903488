#include "classroom/lesson.hpp"

#include <filesystem>
#include <set>

#include "input/files.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

std::string text_at(const Yaml& map, std::string_view key) {
  const Yaml value = map.find(key);
  return value ? std::string(trim(value.text())) : "";
}

Control control_from(const Yaml& map) {
  map.allow_only({"key", "label", "values", "start"});
  Control control{map.require("key").text(), map.require("label").text()};
  std::vector<std::string_view> texts;
  for (const Yaml& item : map.require("values").items()) {
    const bool is_named = item.is_map();
    control.values.push_back(is_named ? item.entries().at(0).value : item);
    control.names.push_back(is_named ? item.entries().at(0).key : item.text());
    texts.emplace_back(control.values.back().text());
  }
  if (const Yaml start = map.find("start")) control.start = start.choice(texts);
  return control;
}

Exercise exercise_from(const Yaml& map, const Topic& topic) {
  map.allow_only({"question", "try", "answer"});
  Exercise exercise{.question = text_at(map, "question"), .answer = map.require("answer")};
  if (const Yaml commands = map.find("try")) {
    for (const Yaml& command : commands.items()) {
      const std::string& text = command.text();
      const std::string verb = text.substr(0, text.find(' '));
      exercise.commands.push_back({verb, topic.flags(text) + text.substr(verb.size())});
    }
  }
  return exercise;
}

}  // namespace

std::vector<Setting> settings_in(const Yaml& map) {
  std::vector<Setting> settings;
  for (const Yaml::Entry& entry : map.entries()) settings.push_back({entry.key, entry.value});
  return settings;
}

std::vector<Setting> Topic::with(const std::vector<Setting>& own) const {
  std::vector<Setting> all = settings;
  for (const Control& control : controls)
    all.push_back({control.key, control.values[control.start]});
  for (const Setting& setting : own) {
    std::erase_if(all, [&](const Setting& earlier) { return earlier.key == setting.key; });
    all.push_back(setting);
  }
  return all;
}

std::vector<Setting> Topic::grid() const {
  std::vector<Setting> swept;
  swept.reserve(controls.size());
  for (const Control& control : controls)
    swept.push_back({control.key, Yaml::list(control.values)});
  return with(swept);
}

std::string Topic::flags(std::string_view command) const {
  std::string text;
  for (const Setting& setting : settings) {
    const std::string flag = " --set " + setting.key + "=";
    if (command.find(flag) == command.npos) text += flag + setting.value.text();
  }
  return text;
}

Topic load_topic(const std::string& name) {
  const std::string path = "lessons/" + name + ".yaml";
  const Yaml document = Yaml::parse(read_text(path, {}), path);
  document.allow_only({"title", "teaser", "scenario", "set", "story", "code", "question", "choices",
                       "controls", "runs", "explanation", "holds", "exercises", "see", "picture",
                       "shows"});
  const Yaml scenario = document.require("scenario");
  Topic topic{.name = name,
              .is_mystery = name.starts_with("mystery"),
              .title = text_at(document, "title"),
              .scenario = Scenario::load(scenario.text(), scenario.where()),
              .story = text_at(document, "story"),
              .code = text_at(document, "code"),
              .question = text_at(document, "question"),
              .document = document};
  if (const Yaml settings = document.find("set")) topic.settings = settings_in(settings);
  for (const Yaml::Entry& choice : document.require("choices").entries())
    topic.choices.push_back(choice.key);
  for (const Yaml& control : document.require("controls").items())
    topic.controls.push_back(control_from(control));
  for (const Yaml& exercise : document.require("exercises").items())
    topic.exercises.push_back(exercise_from(exercise, topic));
  return topic;
}

std::vector<Topic> load_topics() {
  std::set<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator("lessons"))
    names.insert(file.path().stem());
  std::vector<Topic> topics;
  topics.reserve(names.size());
  for (const std::string& name : names) topics.push_back(load_topic(name));
  return topics;
}

}  // namespace weft
