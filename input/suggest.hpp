#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// The one of `known` that `word` is most likely a slip for, if any.
std::optional<std::string_view> nearest(std::string_view word,
                                        const std::vector<std::string_view>& known);

/// The end of a message about an unknown word: "did you mean 'size'?" if one of `known` is near,
/// else "expected one of: ...".
std::string suggest(std::string_view word, const std::vector<std::string_view>& known);

/// "a, b or c", of two or more.
std::string either_of(std::vector<std::string_view> choices);

}  // namespace weft
