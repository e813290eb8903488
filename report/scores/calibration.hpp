#pragma once

#include <optional>
#include <string>

#include "report/document.hpp"
#include "validation/record.hpp"
#include "validation/verdict.hpp"

namespace weft {

inline constexpr std::string_view what_to_check_in_a_fit =
    "check the platform's link, bus and library, and how the ranks were placed";

/// `fit` has the scores of the fitted platform, which was written to `path` unless there is a
/// `failure`. The document refers to `fit`.
Document calibration_document(const Calibration& calibration, const Verdict& fit,
                              const std::optional<std::string>& failure, const std::string& path,
                              bool brief);

}  // namespace weft
