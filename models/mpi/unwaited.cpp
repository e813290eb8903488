#include "models/mpi/unwaited.hpp"

#include <fmt/core.h>

#include "models/mpi/thread.hpp"

namespace weft {

std::optional<std::string> unwaited_notice(std::span<const Thread> threads, const Library& library,
                                           const Workload& workload) {
  std::optional<std::pair<int, int>> first;  // rank and line
  const auto note = [&](int rank, int line) {
    if (!first || std::pair(rank, line) < *first) first = {rank, line};
  };
  for (const Thread& thread : threads) {
    if (thread.unwaited_line() != 0) note(thread.rank(), thread.unwaited_line());
  }
  // A request with a name is kept until a wait or test takes it.
  library.requests().for_each([&](const Request& request) {
    const bool posted =
        request.kind != Request::Kind::unused && request.kind != Request::Kind::unexpected;
    if (posted && request.name > 0)
      note(static_cast<const Thread&>(*request.owner).rank(), request.line);
  });
  if (!first) return std::nullopt;
  return fmt::format("{}: rank {} ends without waiting for this request, {}",
                     workload.locate(first->first, first->second).text(), first->first,
                     unwaited_advice);
}

}  // namespace weft
