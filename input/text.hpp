#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Of ASCII letters only, whatever the locale.
std::string lowercase(std::string_view text);
/// Equal but for letter case.
bool same_word(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);
/// No-break, figure, thin and narrow spaces.
inline constexpr std::array<std::string_view, 4> odd_spaces{"\u00a0", "\u2007", "\u2009", "\u202f"};
/// Text copied from a web page has odd spaces where its reader sees spaces, and some of no width.
std::string with_plain_spaces(std::string_view text);
/// Keeps empty pieces, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The runs of text between spaces and tabs.
std::vector<std::string_view> split_words(std::string_view text);
std::string join(const std::vector<std::string_view>& words, std::string_view separator);
std::vector<std::string_view> views_of(const std::vector<std::string>& words);
/// "57,344"
std::string with_commas(std::string digits);
std::string with_commas(std::int64_t count);
/// The first few names, and how many more there are.
std::string some_of(const std::vector<std::string>& names);
/// The user's text inside a message: in quotes, on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);
/// Safe as text or in a double-quoted attribute of XML, SVG or HTML. Control characters, which XML
/// forbids, become spaces.
std::string escape_markup(std::string_view text);

}  // namespace weft
