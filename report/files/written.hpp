#pragma once

#include <string>

#include "analysis/smpi/export.hpp"
#include "report/document.hpp"
#include "scenarios/traces/replay.hpp"

namespace weft {

// What the commands say that only write files.

Document import_document(const Platform& platform, const std::string& path);
Document export_document(const SmpiFit& fit, const std::string& path, const std::string& hosts);
/// Only notices, since standard output is the recorded program's.
Document record_document(const CheckedTrace& recorded, const std::string& path);

}  // namespace weft
