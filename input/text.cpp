#include "input/text.hpp"

#include <algorithm>

namespace weft {
namespace {

char lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

}  // namespace

std::string lowercase(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string with_plain_spaces(std::string_view text) {
  std::string plain(text);
  const auto replace = [&](std::string_view odd, std::string_view with) {
    std::string next;
    std::string_view rest = plain;
    for (auto end = rest.find(odd); end != std::string_view::npos; end = rest.find(odd)) {
      next.append(rest.substr(0, end)).append(with);
      rest.remove_prefix(end + odd.size());
    }
    if (rest.size() != plain.size()) plain = std::move(next.append(rest));
  };
  for (const std::string_view space : odd_spaces) replace(space, " ");
  replace("\u200b", "");
  return plain;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(" \t")));
  }
  return words;
}

std::string join(const std::vector<std::string_view>& words, std::string_view separator) {
  std::string text;
  for (const auto& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

std::vector<std::string_view> views_of(const std::vector<std::string>& words) {
  return {words.begin(), words.end()};
}

std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t most = 8;
  std::vector<std::string_view> shown = views_of(names);
  if (shown.size() <= most) return join(shown, ", ");
  shown.resize(most);
  return join(shown, ", ") + " and " + std::to_string(names.size() - most) + " more";
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::size_t kept = std::min(longest, text.size());
  // Not in the middle of a UTF-8 character.
  while (kept > 0 && kept < text.size() && (text[kept] & 0xC0) == 0x80) --kept;
  std::string shown(text.substr(0, kept));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' '; }, ' ');
  return "'" + shown + (text.size() > longest ? "...'" : "'");
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      default:
        escaped += static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;
    }
  }
  return escaped;
}

std::string with_commas(std::string digits) {
  for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
  return digits;
}

std::string with_commas(std::int64_t count) {
  return with_commas(std::to_string(count));
}

}  // namespace weft
