#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "input/json.hpp"

namespace weft {

enum class Format : std::uint8_t { table, csv, json };

/// To standard output; throws IoError on a closed pipe or a full disk.
void print(std::string_view text);
void print(const Json& document);

/// A line on standard error, said once however often it is given. Safe from any thread.
void notice(const std::string& message);

}  // namespace weft
