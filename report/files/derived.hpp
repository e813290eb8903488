#pragma once

#include "analysis/derive/from_recordings.hpp"
#include "report/document.hpp"

namespace weft {

/// For a scenario that has been written to `path`.
Document derivation_document(const Derivation& derivation, const std::string& path);

}  // namespace weft
