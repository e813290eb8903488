#pragma once

#include <string>
#include <vector>

#include "analysis/accept/plan.hpp"
#include "report/document.hpp"

namespace weft {

/// A Slurm batch script that holds its own list of pairs. `platform_flags` are the words that name
/// the platform in the `weft accept` command that it prints.
std::string plan_script(const AcceptancePlan& plan, const Platform& platform,
                        const std::vector<std::string>& platform_flags);

/// What the plan covers and what it does not, and how to run the script at `path`.
Document plan_document(const AcceptancePlan& plan, const Platform& platform,
                       const std::string& path);

}  // namespace weft
