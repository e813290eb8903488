#pragma once

#include <charconv>
#include <string_view>

namespace weft {

/// Whether all of `text` is a number that `value` can hold, with no plus sign, space or unit.
template <class Number>
bool read_whole(std::string_view text, Number& value) {
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, value);
  return error == std::errc() && rest == end;
}

}  // namespace weft
