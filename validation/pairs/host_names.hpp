#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

using HostPair = std::array<std::string, 2>;

/// The longest two names in a file's name or a line that follow each other, and differ only in
/// their numbers: "bw_gpu-a-03_to_gpu-a-14.log" has gpu-a-03 and gpu-a-14. Bare numbers count only
/// if `may_be_numbers`, and then only for want of others.
std::optional<HostPair> hosts_named_in(std::string_view text, bool may_be_numbers);

}  // namespace weft
