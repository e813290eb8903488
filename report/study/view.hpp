#pragma once

#include "analysis/study/comparison.hpp"
#include "report/document.hpp"

namespace weft {

/// What gave a result.
struct Invocation {
  std::string version;
  std::string command;  // with the flags that bear on it
};

/// The recommendation first, then what it rests on. It refers to `comparison`.
Document comparison_document(const Comparison& comparison, const Invocation& invocation = {});
Document acceptance_document(const Comparison& comparison, const AcceptanceSheet& sheet);

/// For a page: speed against size, and against price. The comparison has a baseline.
void add_study_charts(Document& page, const Comparison& comparison);

}  // namespace weft
