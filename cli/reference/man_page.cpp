#include <fmt/core.h>

#include "cli/reference/reference.hpp"
#include "input/text.hpp"

namespace weft {
namespace {

constexpr std::string_view man_opening = R"(.SH NAME
weft \- predict and explain MPI communication on a cluster's interconnect
.SH SYNOPSIS
.B weft
.I COMMAND
.RI [ OPTIONS ]
.br
.B weft
.RB { \-\-help | \-\-version }
.SH DESCRIPTION
Weft simulates the hosts, adapters, fabric and MPI library of a cluster, message by message.
A platform, scenario, case or study is named by the path of a YAML file or by a built\-in name;
.B weft list
shows the built\-ins.
Results go to standard output, and progress and notes to standard error.
.PP
Quantities take units, as in 512, 4KiB, 1MB (a million bytes), 250ns, 1.5us, 25Gb/s and 900MB/s.
.SH COMMANDS
)";

constexpr std::string_view man_closing = R"(.SH EXIT STATUS
.IP 0
Done.
.IP 1
A validation or check found a problem.
.IP 2
Bad input.
.IP 3
A simulated program hung or ran out of memory; the results are still printed.
.IP 4
An I/O or internal failure.
.SH FILES
.TP
.I share/doc/weft/
The manual, under the prefix at which Weft is installed.
.TP
.I share/weft/schemas/
JSON Schemas of the YAML files, for editors.
)";

/// As text lines of roff, in which an empty line starts a paragraph.
std::string roff_lines(std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(trim(text), '\n')) {
    const std::string plain = join(split(join(split(line, '\\'), "\\e"), '-'), "\\-");
    lines += line.empty() ? ".PP\n" : "\\&" + join(split(plain, '\''), "\\(aq") + "\n";
  }
  return lines;
}

std::string usage_line(const Command& command) {
  std::string usage = "weft " + command.name + " [OPTIONS]";
  for (const Option& option : command.options) {
    if (option.name.starts_with('-')) continue;
    const std::string word = option.name + (option.repeats ? "..." : "");
    usage += option.required ? " " + word : " [" + word + "]";
  }
  return usage;
}

std::string man_section(const Command& command) {
  std::string text = ".SS\n" + roff_lines(usage_line(command)) + roff_lines(command.summary + ".");
  if (!command.details.empty()) text += roff_lines(command.details);
  for (const Option& option : command.options) {
    const std::string names =
        (option.short_name.empty() ? "" : option.short_name + ", ") + option.name;
    text += ".TP\n.B\n" + roff_lines(names + " " + option.value) +
            roff_lines(option.help + (option.required ? " (required)" : ""));
  }
  return text + ".PP\nFor example:\n.RS\n.EX\n" +
         roff_lines(join(views_of(command.examples), "\n")) + ".EE\n.RE\n";
}

}  // namespace

std::string man_page(const std::vector<Command>& all, const std::string& version) {
  std::string page = fmt::format(".TH WEFT 1 \"\" \"Weft {}\" \"User Commands\"\n.nh\n.ad l\n{}",
                                 version, man_opening);
  for (const Command& command : all) page += man_section(command);
  return page.append(man_closing);
}

}  // namespace weft
