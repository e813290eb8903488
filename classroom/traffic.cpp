#include "classroom/traffic.hpp"

#include <algorithm>

#include "models/network/link_observer.hpp"

namespace weft {
namespace {

/// Thrown through the simulation to abandon it.
struct FilmIsOver {};

class TrafficObserver final : public LinkObserver {
 public:
  TrafficObserver(const Wiring& wiring, const Moments& moments, const std::set<int>& nodes)
      : wiring_(wiring), moments_(moments), nodes_(nodes) {}

  void crossed(const Train& train, const Crossing& crossing) override {
    const std::vector<Time>& times = moments_.times;
    // Links are booked a little ahead, and so not quite in order.
    if (crossing.ready > times.back() + std::max(times.back() - times.front(), 1_ms))
      throw FilmIsOver();
    if (nodes_.contains(train.from.node) && nodes_.contains(train.to.node)) {
      traffic.links.try_emplace(crossing.link, times.size());
      traffic.onward.try_emplace({wiring_.owner(crossing.link), train.to.node}, crossing.link);
    }
    const auto link = traffic.links.find(crossing.link);
    if (link == traffic.links.end() || crossing.end <= times.front()) return;
    const std::size_t first = std::max<std::size_t>(moments_.frame_from(crossing.ready), 1) - 1;
    for (std::size_t i = first; i + 1 < times.size() && times[i] < crossing.end; ++i) {
      Traffic::Sample& sample = link->second[i];
      sample.busy += std::max(
          Time(), std::min(crossing.end, times[i + 1]) - std::max(crossing.start, times[i]));
      if (crossing.ready <= times[i] && times[i] < crossing.start) sample.waiting += train.size;
    }
  }

  Traffic traffic;

 private:
  const Wiring& wiring_;
  const Moments& moments_;
  const std::set<int>& nodes_;
};

}  // namespace

Traffic watch_traffic(const Rerun& rerun, const Wiring& wiring, const Moments& moments,
                      const std::set<int>& nodes, bool are_all) {
  TrafficObserver observer(wiring, moments, nodes);
  JobOptions options = rerun.options;
  options.links = &observer;
  const auto watch = [&] {
    try {
      std::ignore = simulate(rerun.platform, rerun.scenario, rerun.point, options);
    } catch (const FilmIsOver&) {
      return;
    }
  };
  if (!are_all) {
    // Others may use a link before these nodes do.
    watch();
    for (auto& [link, samples] : observer.traffic.links) samples.assign(samples.size(), {});
  }
  watch();
  return std::move(observer.traffic);
}

}  // namespace weft
