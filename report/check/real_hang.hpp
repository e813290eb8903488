#pragma once

#include "analysis/real_hang.hpp"
#include "report/document.hpp"

namespace weft {

/// Whether the ranks of a job that was stopped had hung, and who waited for whom.
Document real_hang_document(const RealHang& found);

}  // namespace weft
