#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/error.hpp"

namespace weft {

/// The most names that one hostlist, or one file of them, may stand for.
constexpr std::size_t most_host_names = std::size_t{1} << 20;

/// The names in a Slurm hostlist such as "login,rack[1-2]n[01-16,20]", in order.
std::vector<std::string> expand_hostlist(std::string_view list, const Location& where);

}  // namespace weft
