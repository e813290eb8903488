#pragma once

#include <vector>

#include "report/document.hpp"
#include "validation/read/measured_table.hpp"

namespace weft {

/// The tables that were read from benchmark output. The document refers to them.
Document measured_document(const std::vector<MeasuredTable>& tables);

}  // namespace weft
