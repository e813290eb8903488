#pragma once

#include <string>
#include <vector>

#include "analysis/hang_check.hpp"
#include "analysis/history.hpp"
#include "report/document.hpp"

namespace weft {

/// Of each point of a sweep, and the worst in full, which `rerun` repeats. `varied` is the
/// variation's key. The document refers to `checks`.
Document check_document(const std::vector<HangCheck>& checks, const Rerun& rerun,
                        const std::string& varied);

}  // namespace weft
