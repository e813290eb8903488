#pragma once

#include <string>
#include <string_view>

#include "sim/error.hpp"

namespace weft {

/// A text file's contents, without a byte-order mark and with LF line ends. A file that is missing,
/// too large or not text is an InputError at `named_at`.
std::string read_text(const std::string& path, const Location& named_at);

/// Whether there is something at `path` that can be read as a file: not a folder.
bool is_file(const std::string& path);

/// `path` as written in the file of `named_at`: relative to that file, or to the working folder if
/// it came from the command line.
std::string resolve_path(const std::string& path, const Location& named_at);

/// Makes the folder and its parents, unless it is there; throws IoError.
void make_folder(const std::string& path, const Location& named_at);

/// Writes the file whole or not at all; throws IoError.
void write_text(const std::string& path, std::string_view text);

}  // namespace weft
