#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/study/comparison.hpp"
#include "report/table.hpp"

namespace weft {

/// A part of a study's result, for the terminal and for the report alike. Any field may be empty.
struct StudySection {
  std::string title;
  std::vector<std::string> points;
  std::optional<Table> table;
  std::string note;
  std::string commands;
};

StudySection ranking_section(const Comparison& comparison);
/// Those that follow the ranking, from the budget to the assumptions.
std::vector<StudySection> detail_sections(const Comparison& comparison);
StudySection acceptance_section(const Comparison& comparison, const AcceptanceSheet& sheet);

std::string section_text(const StudySection& section);
/// The whole result, for the terminal.
std::string comparison_text(const Comparison& comparison);

}  // namespace weft
