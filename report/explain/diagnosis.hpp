#pragma once

#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"

namespace weft {

/// For a mechanism that is a hypothesis about a real cluster.
std::string hypothesis_text(const Mechanism& mechanism);
/// The run or command that tells `cause` from the others.
std::string confirmation_text(const PossibleCause& cause);

/// The verdict, what the curves show, and what would account for it.
std::vector<std::string> diagnosis_text(const Diagnosis& diagnosis, const ProfiledRuns& runs);

}  // namespace weft
