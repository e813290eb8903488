#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "input/json.hpp"

namespace weft {

enum class Format : std::uint8_t { table, csv, json };

/// To standard output; throws IoError on a closed pipe or a full disk.
void print(std::string_view text);
template <std::same_as<Json> Document>  // so that text is never taken for a JSON string
void print(const Document& document) {
  print(document.pretty());
}

/// A line on standard error, said once however often it is given. Safe from any thread.
void notice(const std::string& message);
void print_error(std::string_view message);

/// Shows `text` on the last line of the terminal until the next output; "" wipes it.
void show_status(std::string_view text);

}  // namespace weft
