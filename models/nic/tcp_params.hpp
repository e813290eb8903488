#pragma once

namespace weft {

struct TcpParams {};

}  // namespace weft
