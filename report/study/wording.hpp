#pragma once

#include <string>
#include <vector>

#include "analysis/study/comparison.hpp"
#include "report/cell.hpp"
#include "report/explain/terms.hpp"

namespace weft {

/// "125,000 EUR"
std::string money_text(double amount, const std::string& currency);
Cell money_cell(std::optional<double> amount, const Study& study);
/// "price", or "total cost" if electricity counts.
const char* cost_name(const Study& study);
/// To three figures: "1.25", "118".
std::string factor_text(double factor);
/// "12%" or "a factor of 3.10", of the logarithm of a ratio.
std::string lead_text(double lead);
/// "12% faster" or "3.10 times as fast", of the faster of two.
std::string how_much_faster(const Offer& one, const Offer& other);
/// "for 1,200 EUR more"
std::string price_against(const Offer& one, const Offer& other);
/// The size goes without saying if it is that of `beside`.
std::string name_beside(const Offer& offer, const Offer& beside);
/// "hangs", of a run that began and did not end.
const char* failure_text(const TrialOutcome& outcome);
/// "64 nodes, measured on 2"
std::vector<std::string> extrapolations_text(const Basis& basis);
/// Why a workload's scaling is in doubt.
std::string scaling_text(const Study& study, std::size_t workload);
/// The names of their candidates.
std::vector<std::string> unpriced_finalists(const Comparison& comparison);

/// What to buy, or why the study cannot say.
std::string recommendation(const Comparison& comparison);
/// What should be read with it: a candidate left out, a faster choice, weak foundations.
std::vector<std::string> reservations(const Comparison& comparison);
/// Which benchmarks to run, or of a tie that none would help. Else "".
std::string narrowing_text(const Comparison& comparison);
std::vector<std::string> narrowing_commands(const Comparison& comparison,
                                            const Narrowing& narrowing);
/// For standard error.
std::vector<std::string> study_notices(const Comparison& comparison);

std::string tie_text(const Tie& tie);
std::string break_even_text(const BreakEven& pair);
/// What limits its communication in each workload, and what one slow cable would cost.
std::string limits_text(const Offer& offer);

std::vector<std::string> assumptions(const Comparison& comparison);

/// Where the sheet's cluster stands, and how far its figures can be trusted.
std::string acceptance_text(const Comparison& comparison, const AcceptanceSheet& sheet);
/// What to run on delivery, beside the sheet's platform file.
std::string acceptance_commands(const AcceptanceSheet& sheet);

}  // namespace weft
