#pragma once

#include "classroom/moments.hpp"
#include "report/drawing.hpp"
#include "report/pictures/run_view.hpp"

namespace weft {

/// The nodes of the view's excerpt and the switches between them, frame by frame: what each rank
/// does, the packets on their way, the links that are busy and what waits for them.
Drawing cluster_film(const RunView& view, const Moments& moments, double width);

}  // namespace weft
