#pragma once

#include <string_view>

/// The text of the files in assets/, and of Chart.js, compiled in by cmake/embed_assets.cmake.
namespace weft::assets {

extern const std::string_view accept_sbatch;
extern const std::string_view page_css;
extern const std::string_view page_js;
extern const std::string_view chart_min_js;

}  // namespace weft::assets
