#pragma once

#include <string>
#include <vector>

#include "analysis/study/comparison.hpp"

namespace weft {

/// "125,000 EUR"
std::string money_text(double amount, const std::string& currency);
/// To three figures: "1.25", "118".
std::string factor_text(double factor);

/// What to buy, or why the study cannot say.
std::string recommendation(const Comparison& comparison);
/// What should be read with it: a candidate left out, a faster choice, weak foundations.
std::vector<std::string> reservations(const Comparison& comparison);

/// Where a finalist stands, for its acceptance sheet; "" for the one to choose.
std::string standing_text(const Comparison& comparison, const Offer& offer);

std::string tie_text(const Tie& tie);
std::string break_even_text(const BreakEven& pair);
/// What limits its communication in each workload, and what one slow cable would cost.
std::string limits_text(const Offer& offer);

std::vector<std::string> assumptions(const Comparison& comparison);

}  // namespace weft
