#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "validation/read/cells.hpp"
#include "validation/read/measured_table.hpp"

namespace weft::reading {

/// Whether a line starts an MPI job, as "$ mpirun -np 2 osu_bw" does.
bool is_launch(std::string_view line);
/// Whether a line is a command at a prompt, leads up to a colon, or names a benchmark.
bool introduces_run(std::string_view line);

/// Adds what a line among the noise round a table says of the run: the hosts on a command line, the
/// provider, or a library's warning that may betray a fault.
void note_facts(std::string_view line, Labels& facts);
/// Adds `value` to those of `key`, unless it is there.
void add_fact(Labels& facts, const std::string& key, std::string_view value);

/// The one built-in benchmark that a command line, a caption or a sentence names, or "".
std::string benchmark_named_in(std::string_view line);
/// The unit in "Bandwidth (Gb/s)" or "all in ns", but not in "on our 100 Gb/s network".
std::optional<Scale> unit_stated_in(std::string_view line);

}  // namespace weft::reading
