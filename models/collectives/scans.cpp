#include "models/collectives/scans.hpp"

namespace weft {

void chain_scan(Script& s) {
  const bool exclusive = s.task.kind == Collective::exscan;
  const bool last = s.self == s.ranks - 1;
  const Span input = Span::whole(s.task.input, s.task.size);
  const Span before = input.in(exclusive ? s.task.output : Buffer::scratch);
  // The two ends of an exscan have nothing to add up.
  const bool adds = !exclusive || (s.self > 0 && !last);
  const Span sum = adds ? input.in(exclusive ? Buffer::accumulator : s.task.output) : input;
  s.step([&] {
    s.copy(input, sum);
    if (s.self > 0) {
      s.receive(s.self - 1, before);
      s.wait();
      if (adds) s.reduce(before, sum);
    }
    if (!last) s.send(s.self + 1, sum);
  });
}

void doubling_scan(Script& s) {
  const bool exclusive = s.task.kind == Collective::exscan;
  const Span input = Span::whole(s.task.input, s.task.size);
  const Span result = input.in(s.task.output);
  const Span group_sum = input.in(Buffer::accumulator);
  const Span arrival = input.in(Buffer::scratch);
  s.step([&] {
    if (!exclusive) s.copy(input, result);
    s.copy(input, group_sum);
  });
  s.steps(doublings(s.ranks), [&](int step) {
    const int distance = 1 << step;
    const int partner = s.self ^ distance;
    if (partner >= s.ranks) return;
    s.receive(partner, arrival);
    s.send(partner, group_sum);
    s.wait();
    s.reduce(arrival, group_sum);
    if (partner > s.self) return;
    if (exclusive && s.self % distance == 0) return s.copy(arrival, result);
    s.reduce(arrival, result);
  });
}

}  // namespace weft
