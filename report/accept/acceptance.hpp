#pragma once

#include "analysis/accept/acceptance.hpp"
#include "report/document.hpp"

namespace weft {

Document acceptance_document(const Acceptance& acceptance, const std::string& platform);

}  // namespace weft
