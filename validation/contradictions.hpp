#pragma once

#include <string>
#include <vector>

#include "validation/measurement.hpp"

namespace weft {

/// Why the figures of a log with these `facts` say nothing of this platform: its run went wrong, or
/// had other GPUs. Else "".
std::string objection_to(const Labels& facts, const Platform& platform);

/// A warning for each way in which the measurements between nodes belie the platform's hardware or
/// their stated placement. Calibration would hide these, by bending costs that are not at fault.
std::vector<std::string> contradictions(const Platform& platform,
                                        const std::vector<Measurement>& measurements);

}  // namespace weft
