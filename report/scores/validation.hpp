#pragma once

#include <vector>

#include "report/document.hpp"
#include "validation/verdict.hpp"

namespace weft {

/// With a verdict for each case. The text has the curves of a lone case, unless it is to be
/// `brief`. The document refers to `verdicts`.
Document validation_document(const std::vector<Case>& cases, const std::vector<Verdict>& verdicts,
                             bool brief);

}  // namespace weft
