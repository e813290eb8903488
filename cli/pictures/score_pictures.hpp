#pragma once

#include <string>
#include <vector>

#include "cli/pictures/picture_flags.hpp"
#include "validation/verdict.hpp"

namespace weft {

/// For `validate`. `classes` is the table of each case's errors by class.
void draw_verdicts(const Pictures& pictures, const std::vector<Verdict>& verdicts,
                   const Page::Rows& classes);

/// For `calibrate`. `fit` has the fitted platform; `summary` is in words, with the conclusion on
/// its first line.
void draw_calibration(const Pictures& pictures, const Verdict& fit, const std::string& summary,
                      const Page::Rows& estimates);

}  // namespace weft
