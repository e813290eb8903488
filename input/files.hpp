#pragma once

#include <string>
#include <string_view>

#include "sim/error.hpp"

namespace weft {

/// In place of the path of an input.
inline constexpr std::string_view standard_input = "-";
/// What messages call the input at `path`.
std::string input_name(const std::string& path);

/// A text file's contents, without a byte-order mark and with LF line ends. A file that is missing,
/// too large or not text is an InputError at `named_at`. A pipe gives the same text each time.
std::string read_text(const std::string& path, const Location& named_at);

/// Whether there is something at `path` that can be read as a file: not a folder.
bool is_file(const std::string& path);

/// `path` as written in the file of `named_at`: relative to that file, or to the working folder if
/// it came from the command line or a pipe.
std::string resolve_path(const std::string& path, const Location& named_at);

/// Makes the folder and its parents, unless it is there; throws IoError.
void make_folder(const std::string& path, const Location& named_at);

/// Throws IoError if no file can be at `path`: it is a folder, or its folder is missing.
void require_place_for(const std::string& path);

/// The file that a write to `path` makes or replaces, past any symbolic links.
std::string destination_of(const std::string& path);

/// Writes the file whole or not at all; throws IoError. See also FileGuard.
void write_text(const std::string& path, std::string_view text);

}  // namespace weft
