#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validation/read/heading.hpp"

namespace weft::reading {

/// A table that people or their scripts made: CSV, Markdown, or columns between spaces.
struct Sheet {
  Location where;  // of its headings, or else of its first row
  char delimiter = ',';
  Words headings;
  std::size_t size_column = 0;
  /// Each has a cell for every heading.
  std::vector<Row> rows;
  /// An OSU title above it.
  std::optional<Heading> title;
  /// The line of text above it, where that tells it from the file's other tables.
  std::string_view caption;
  /// That line in any case, which may name the benchmark or the unit.
  std::string_view above;

  /// Of a size that has no unit of its own.
  [[nodiscard]] double size_unit() const;
};

/// The tables in `text` whose headings name a column of sizes: one for each line of headings.
std::vector<Sheet> headed_sheets(std::string_view text, const std::string& file,
                                 std::vector<std::string>& notices);
/// Those with Markdown's bars, which alone can be told from the noise of a log.
std::vector<Sheet> markdown_sheets(std::string_view text, const std::string& file,
                                   std::vector<std::string>& notices);
/// The block, if someone has set columns of their own under an OSU title.
std::optional<Sheet> sheet_under_title(const Block& block, std::vector<std::string>& notices);
/// Lines of a size and a figure, between commas or the like.
std::vector<Sheet> bare_sheets(std::string_view text, const std::string& file,
                               std::vector<std::string>& notices);

/// Whether a cell holds nothing: "", "-", "n/a" and the like.
bool is_blank(std::string_view cell);

}  // namespace weft::reading
