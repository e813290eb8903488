#pragma once

#include <string>
#include <vector>

#include "analysis/excerpt.hpp"
#include "report/drawing.hpp"

namespace weft {

/// A lane for each thread with its calls and its core's work, and an arrow for each packet.
/// An `axis` longer than the excerpt lets several charts share a scale.
Drawing sequence_chart(const Excerpt& excerpt, Time axis = {});

/// The same with a line that passes each of `frames` in turn.
Drawing sequence_film(const Excerpt& excerpt, const std::vector<Time>& frames, double width);

/// The steps of the excerpt's largest message, for the terminal; "" if it has no message.
std::string message_ladder(const Excerpt& excerpt);

}  // namespace weft
