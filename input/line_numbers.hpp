#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace weft {

/// A line as "cat -n", "nl", an editor or a web page shows it.
struct NumberedLine {
  std::int64_t number = 0;
  std::string_view rest;
  bool as_cat_numbers = false;  // six wide, then a tab
  std::size_t place = 0;        // among the text's lines
};

/// Takes the numbers off each run of lines that counts up, if `are_line_numbers` agrees: data can
/// count up too.
std::string without_line_numbers(std::string_view text,
                                 bool (*are_line_numbers)(std::span<const NumberedLine> run));

/// Whether a line stands for others that were left out, as "..." and "[snip]" do.
bool is_ellipsis(std::string_view line);

}  // namespace weft
