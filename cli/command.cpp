#include "cli/command.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <csignal>
#include <filesystem>

#include "cli/child_process.hpp"
#include "cli/engine_choice.hpp"
#include "cli/output.hpp"
#include "input/file_guard.hpp"
#include "input/files.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"
#include "scenarios/supervisor.hpp"

namespace weft {
namespace {

bool is_flag(const Option& option) {
  return option.name.starts_with('-');
}

std::string overview(const std::vector<Command>& all) {
  std::string text =
      "Weft predicts how MPI and NCCL behave on a cluster's interconnect, and says why.\n\n"
      "Usage: weft COMMAND [OPTIONS]\n\nCommands:\n";
  for (const auto& command : all)
    text += fmt::format("  {:<11}{}\n", command.name, command.summary);
  return text +
         "\nExample:\n  weft bench osu_latency --platform ddr-8x8\n\n"
         "'weft COMMAND --help' describes a command, and 'weft --version' prints the version.\n"
         "'-' in place of an input file is standard input.\n"
         "Exit status: 0 done; 1 a validation or check found a problem; 2 bad input;\n"
         "3 a simulated program hung or ran out of memory; 4 an I/O or internal failure.\n";
}

void describe(const Command& command, CLI::App& app, Arguments::Given& given) {
  app.name("weft " + command.name);
  app.description(command.summary + (command.details.empty() ? "" : "\n\n" + command.details) +
                  "\n");
  app.footer("Examples:\n  " + join(views_of(command.examples), "\n  "));
  app.get_formatter()->column_width(32);
  app.allow_extras();
  for (const auto& option : command.options) {
    const auto names = (option.short_name.empty() ? "" : option.short_name + ",") + option.name;
    auto& values = given[option.name];
    if (is_flag(option) && option.value.empty()) {
      app.add_flag_callback(
          names, [&values] { values.emplace_back("true"); }, option.help);
      continue;
    }
    const auto keep = [&values](const CLI::results_t& results) {
      values = results;
      return true;
    };
    CLI::Option* added = app.add_option(names, keep, option.help)->type_name(option.value);
    if (option.repeats) added->take_all();
    if (option.repeats && !is_flag(option)) added->expected(1, -1)->allow_extra_args();
    added->required(option.required);
  }
}

void refuse_extras(const Command& command, const CLI::App& app) {
  std::vector<std::string_view> flags;
  for (const auto& option : command.options) {
    if (is_flag(option)) flags.emplace_back(option.name);
  }
  for (const auto& extra : app.remaining()) {
    if (extra == "--") continue;
    const std::string word = extra.substr(0, extra.find('='));
    if (word.starts_with('-')) {
      throw InputError(fmt::format("unknown option {}; {}", in_quotes(word), suggest(word, flags)));
    }
    throw InputError(fmt::format("unexpected argument {}; see 'weft {} --help'", in_quotes(extra),
                                 command.name));
  }
}

/// Where the words begin that CLI11 must not see. After "--" they may be another program's, and it
/// would split one that is in brackets. It is left the first, so that it can ask for one.
std::vector<std::string>::const_iterator verbatim_words(const Command& command,
                                                        const std::vector<std::string>& words) {
  const auto dashes = std::ranges::find(words, "--");
  const bool takes_many = !command.options.empty() && command.options.back().repeats &&
                          !is_flag(command.options.back());
  return takes_many && words.end() - dashes > 2 ? dashes + 2 : words.end();
}

/// Before any input is read. A command that works out further names claims those itself.
void claim_outputs(const Command& command, const Arguments& arguments) {
  for (const Option& option : command.options) {
    const std::string path = arguments.text(option.name);
    if (!option.value.starts_with("FILE") || !arguments.has(option.name)) continue;
    if (option.name == "--plot" && path == "terminal") continue;
    if (path.empty()) throw InputError({option.name}, "the file's name is empty");
    if (option.name == "--output") require_place_for(path);
    claim_output(path, {option.name});
    std::error_code absent;
    if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(path, absent)) ||
        !std::filesystem::equivalent(path, "/dev/stdout", absent)) {
      continue;
    }
    throw InputError({option.name},
                     fmt::format("standard output goes to '{}' too; drop the redirection", path));
  }
}

void refuse_sharing_standard_input(const Command& command, const Arguments& arguments) {
  std::ptrdiff_t readers = 0;
  for (const Option& option : command.options) {
    if (option.name == "COMMAND") continue;
    readers += std::ranges::count(arguments.all(option.name), standard_input);
  }
  if (readers > 1) throw InputError("'-' is given twice, but only one input can be standard input");
}

ExitStatus run(const Command& command, const std::vector<std::string>& words,
               const Engine* simgrid) {
  CLI::App app;
  Arguments::Given given;
  describe(command, app, given);
  const auto verbatim = verbatim_words(command, words);
  try {
    // CLI11 takes them reversed.
    app.parse(std::vector(std::reverse_iterator(verbatim), words.rend()));
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    refuse_extras(command, app);
    throw InputError(fmt::format("{}; for example: {}", error.what(), command.examples.at(0)));
  }
  refuse_extras(command, app);
  std::for_each(verbatim, words.end(), [&](const std::string& word) {
    given[command.options.back().name].push_back(word);
  });
  const Arguments arguments(std::move(given), simgrid);
  const FileGuard guard(arguments.has("--force"), with_signals_held);
  claim_outputs(command, arguments);
  refuse_sharing_standard_input(command, arguments);
  return run_on_chosen_engine(command, arguments, words);
}

ExitStatus dispatch(std::vector<std::string> words, const Engine* simgrid) {
  const auto all = commands();
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  if (words.empty()) throw InputError("name a command\n\n" + std::string(trim(overview(all))));
  const std::string& name = words[0];
  if (name == "--help" || name == "-h" || name == "help") {
    print(overview(all));
    return ExitStatus::done;
  }
  if (name == "--version") {
    print("weft " WEFT_VERSION "\n");
    return ExitStatus::done;
  }
  std::vector<std::string_view> names;
  for (const auto& command : all) {
    if (command.name == name) return run(command, {words.begin() + 1, words.end()}, simgrid);
    names.emplace_back(command.name);
  }
  throw InputError(fmt::format("unknown command {}; {}", in_quotes(name), suggest(name, names)));
}

}  // namespace

std::string Arguments::text(const std::string& name) const {
  return has(name) ? all(name).back() : "";
}

const std::vector<std::string>& Arguments::all(const std::string& name) const {
  static const std::vector<std::string> none;
  const auto found = given_.find(name);
  return found == given_.end() ? none : found->second;
}

Yaml Arguments::value(const std::string& name) const {
  if (!has(name)) return {};
  return Yaml::scalar(text(name), {name.starts_with('-') ? name : ""});
}

const char* version() {
  return WEFT_VERSION;
}

ExitStatus run_command_line(int argc, const char* const* argv, const Engine* simgrid) {
  // A closed pipe or a file past its quota then fails the write, which is reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return dispatch({argv + 1, argv + argc}, simgrid);
  } catch (const InputError& error) {
    print_error(error.what());
    return ExitStatus::bad_input;
  } catch (const TooLarge& error) {
    print_error(error.what());
    return ExitStatus::bad_input;
  } catch (const OutOfMemory& error) {
    print_error(error.what());
  } catch (const IoError& error) {
    print_error(error.what());
  } catch (const std::bad_alloc&) {
    print_error("out of memory; try fewer ranks, or --jobs 1");
  } catch (const std::exception& error) {
    print_error(fmt::format("internal failure: {}", error.what()));
  }
  return ExitStatus::failure;
}

}  // namespace weft
