#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

using HostPair = std::array<std::string, 2>;

/// The longest two names in a file's name or a line that follow each other, and differ only in
/// their numbers: "bw_gpu-a-03_to_gpu-a-14.log" has gpu-a-03 and gpu-a-14. Bare numbers count only
/// if `may_be_numbers`, and then only for want of others. Nothing if two pairs could be meant.
std::optional<HostPair> hosts_named_in(std::string_view text, bool may_be_numbers);

/// The first adapter or rail that `text` names, such as mlx5_1, or "".
std::string adapter_named_in(const std::string& text);

/// With # for each number.
std::string pattern_of(std::string_view name);

/// One tool gives a host its domain, and another does not.
std::string short_host(std::string_view name);

/// The names that the numbering of `names` skips, if they are the fewer and make just `count` in
/// all: n3, of n1, n2 and n4.
std::vector<std::string> skipped_hosts(const std::vector<std::string>& names, int count);

}  // namespace weft
