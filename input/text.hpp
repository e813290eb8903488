#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Of ASCII letters only, whatever the locale.
std::string lowercase(std::string_view text);
/// Equal but for letter case.
bool same_word(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);
/// Keeps empty pieces, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The runs of text between spaces and tabs.
std::vector<std::string_view> split_words(std::string_view text);
std::string join(const std::vector<std::string_view>& words, std::string_view separator);
std::vector<std::string_view> views_of(const std::vector<std::string>& words);
/// The first few names, and how many more there are.
std::string some_of(const std::vector<std::string>& names);
/// The user's text inside a message: in quotes, on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);
/// Safe as text or in a double-quoted attribute of XML, SVG or HTML. Control characters, which XML
/// forbids, become spaces.
std::string escape_markup(std::string_view text);

}  // namespace weft
