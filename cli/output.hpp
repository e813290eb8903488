#pragma once

#include <string>
#include <string_view>

namespace weft {

/// To standard output; throws IoError on a closed pipe or a full disk.
void print(std::string_view text);

/// A line on standard error, said once however often it is given. Safe from any thread.
void notice(const std::string& message);
void print_error(std::string_view message);

/// Shows `text` on the last line of the terminal until the next output; "" wipes it.
void show_status(std::string_view text);
/// The same as a line of its own, for a log.
void log_status(const std::string& text);

}  // namespace weft
