#include "analysis/derive/outline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "scenarios/dry_run.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {
namespace {

/// The sums behind an activity.
struct ActivityTotals {
  double count = 0;
  std::vector<double> bytes;
  double overlap = 0;       // seconds
  double bursts = 0;        // the times that it follows another activity
  double work_between = 0;  // within those
  // The place of its first and last time among the model rank's calls, and its computing by then.
  double first_call = -1;
  double last_call = 0;
  double first_work = 0;
  double last_work = 0;

  /// The steps of a loop that has it once, or as an inner loop.
  [[nodiscard]] double turns() const { return bursts < 3 ? count : std::min(count, bursts); }
};

using TotalsByKey = std::map<Activity::Key, ActivityTotals>;

/// In the middle of the grid, so that it has every neighbour, and not the hub.
int model_rank(const RankGrid& grid) {
  int rank = 0;
  for (std::size_t axis = 0; axis < grid.sides.size(); ++axis)
    rank += grid.sides[axis] / 2 * grid.stride(axis);
  return rank;
}

/// Counts the calls of one rank. Exchanges are taken from the model rank alone, since the others'
/// lack neighbours at the edges.
class RankCensus {
 public:
  RankCensus(int rank, Outline& outline, TotalsByKey& totals)
      : rank_(rank),
        is_model_(rank == model_rank(outline.layout.grid)),
        outline_(outline),
        totals_(totals) {}

  /// Returns its computing, in seconds.
  double read(StepSource& source) {
    DryRun run;
    while (const Operation* operation = run.next(source)) take(*operation);
    close_exchange();
    return work_;
  }

 private:
  void take(const Operation& operation) {
    const Call call = operation.call;
    if (call == Call::compute) {
      work_ += operation.duration.in_seconds();
      return;
    }
    ++calls_;
    outline_.has_locks |= call == Call::lock;
    const bool posts =
        sends(operation) || operation.accesses() || call == Call::irecv || call == Call::collective;
    if (posts && (is_completing_ || (call == Call::collective && last_send_blocked_)))
      close_exchange();
    if (sends(operation) || operation.accesses()) last_send_blocked_ = !operation.opens_request();
    if (call == Call::collective) return take_collective(operation);
    if (sends(operation) || operation.accesses()) {
      const Call kind = operation.accesses() ? call : Call::send;
      if (kind != sent_by_) close_exchange();
      sent_by_ = kind;
      take_send(operation.send);
    }
    if (call == Call::recv || call == Call::sendrecv) note_received(operation.receive.from);
    if (call == Call::irecv) awaited_.push_back(operation.receive.from);
    if (call == Call::isend || call == Call::irecv || call == Call::send) return;
    if (call == Call::test || operation.accesses()) return;
    if (!is_completing_ && !sent_.empty()) overlap_ = work_ - last_send_work_;
    is_completing_ = !sent_.empty();
    if (call == Call::recv || call == Call::sendrecv || call == Call::probe) return;
    for (const int from : std::exchange(awaited_, {})) note_received(from);
    if (open_collective_ != nullptr &&
        (call == Call::waitall || operation.request == open_request_))
      std::exchange(open_collective_, nullptr)->overlap += work_ - open_work_;
  }

  ActivityTotals& count(const Activity::Key& key, double times, const std::vector<double>& bytes) {
    ActivityTotals& totals = totals_[key];
    totals.count += times;
    totals.bytes.resize(bytes.size());
    for (std::size_t i = 0; i < bytes.size(); ++i) totals.bytes[i] += times * bytes[i];
    if (!is_model_) return totals;
    // An exchange is counted only once the next thing begins.
    const double work = key.offsets.empty() ? work_ : last_send_work_;
    if (totals.first_call < 0) {
      totals.first_call = calls_;
      totals.first_work = work;
    }
    if (std::exchange(last_, &totals) != &totals) {
      ++totals.bursts;
    } else {
      totals.work_between += work - totals.last_work;
    }
    totals.last_call = calls_;
    totals.last_work = work;
    return totals;
  }

  GroupShape shape_of_group(const Communicator* communicator) {
    if (communicator == nullptr || communicator->members.empty() ||
        std::ssize(communicator->members) == outline_.ranks)
      return {};
    const auto [entry, is_new] = shapes_.try_emplace(communicator);
    if (!is_new) return entry->second;
    std::vector<int> members = communicator->members;
    std::ranges::sort(members);
    const int stride = members.size() > 1 ? members[1] - members[0] : 1;
    const bool is_even = std::ranges::adjacent_find(members, [&](int a, int b) {
                           return b - a != stride;
                         }) == members.end();
    outline_.has_odd_groups |= !is_even;
    return entry->second = {static_cast<int>(members.size()), is_even ? stride : 1};
  }

  void take_collective(const Operation& operation) {
    const CollectiveCall& call = operation.collective;
    const GroupShape group = shape_of_group(call.communicator);
    if (group.members == 1) return;
    auto bytes = static_cast<double>(call.size.count());
    const double members = group.members > 0 ? group.members : outline_.ranks;
    double times = 1.0 / outline_.ranks;
    if (call.kind == Collective::allgatherv) bytes /= members;
    if (call.sizes != nullptr && !call.sizes->empty()) {
      // Only a scatter's root knows the sizes, and only a gather's does not.
      const bool scatters = call.kind == Collective::scatter;
      if (scatters || call.kind == Collective::gather) {
        if (scatters != (call.rank == call.root)) return;
        times *= scatters ? members : members / (members - 1);
      }
      const Bytes sum = std::accumulate(call.sizes->begin(), call.sizes->end(), Bytes());
      bytes = static_cast<double>(sum.count()) / static_cast<double>(call.sizes->size());
      outline_.has_uneven_blocks |=
          static_cast<double>(std::ranges::max(*call.sizes).count()) > 1.5 * bytes;
    }
    const bool overlaps = call.overlaps;
    ActivityTotals& totals = count({.collective = call.kind,
                                    .nonblocking = overlaps,
                                    .group = group,
                                    .size_class = size_class_of(bytes)},
                                   times, {bytes});
    if (!overlaps || !is_model_) return;
    open_collective_ = &totals;
    open_request_ = operation.request;
    open_work_ = work_;
  }

  void take_send(const SendArguments& send) {
    const auto bytes = static_cast<double>(send.size.count());
    const Relation relation = outline_.layout.relation(rank_, send.to);
    outline_.traffic[relation].add({1, bytes});
    if (relation == Relation::self) return;
    if (relation != Relation::neighbour) {
      count({.relation = relation, .size_class = size_class_of(bytes)},
            1 / messages_in_round(relation, outline_.ranks), {bytes});
      return;
    }
    if (!is_model_) return;
    const RankGrid& grid = outline_.layout.grid;
    const Offset offset = grid.offset(rank_, send.to);
    const Offset behind = mirrored(offset);
    if (sent_.empty() && received_[behind] > sends_[offset] &&
        work_ - last_receive_work_ > (work_ - last_send_work_) / 2)
      is_sweep_ = true;
    last_send_work_ = work_;
    // Half way round an axis, one rank is the neighbour on both sides. If the ends are joined it
    // gets each side's message in turn, and else the ranks at the other end send the other way.
    const std::int64_t turn = sends_[offset]++;
    std::vector<Offset> ways{offset};
    for (std::size_t axis = 0, bit = 0; axis < grid.sides.size(); ++axis) {
      if (2 * offset[axis] != grid.sides[axis]) continue;
      const std::size_t known = ways.size();
      for (std::size_t i = 0; i < known && !grid.periodic[axis]; ++i) ways.push_back(ways[i]);
      const bool flips = !grid.periodic[axis] || (turn >> bit++) % 2 == 1;
      for (std::size_t i = 0; i < known && flips; ++i) ways[i][axis] = -ways[i][axis];
    }
    for (const Offset& way : ways) sent_.emplace_back(way, bytes);
    // Sends that are never waited for must not gather without end.
    if (sent_.size() >= longest_exchange) close_exchange();
  }

  void note_received(int from) {
    if (!is_model_ || from < 0 || from == rank_) return;
    ++received_[outline_.layout.grid.offset(rank_, from)];
    last_receive_work_ = work_;
  }

  /// A neighbour that is sent several messages makes it so many exchanges.
  void close_exchange() {
    std::ranges::stable_sort(sent_, {}, &std::pair<Offset, double>::first);
    while (!sent_.empty()) {
      Activity::Key key{.call = sent_by_};
      std::vector<double> bytes;
      std::erase_if(sent_, [&](const auto& message) {
        if (!key.offsets.empty() && key.offsets.back() == message.first) return false;
        key.offsets.push_back(message.first);
        bytes.push_back(message.second);
        return true;
      });
      key.is_sweep = is_sweep_ && sent_by_ == Call::send &&
                     std::ranges::none_of(key.offsets, [&](const Offset& offset) {
                       return std::ranges::binary_search(key.offsets, mirrored(offset));
                     });
      key.size_class = size_class_of(std::ranges::max(bytes));
      count(key, 1, bytes).overlap += std::exchange(overlap_, 0);
    }
    is_completing_ = is_sweep_ = false;
  }

  static constexpr std::size_t longest_exchange = 256;

  int rank_;
  bool is_model_;
  Outline& outline_;
  TotalsByKey& totals_;
  const ActivityTotals* last_ = nullptr;
  double calls_ = 0;
  double work_ = 0;
  std::map<const Communicator*, GroupShape> shapes_;

  // The exchange that is under way.
  std::vector<std::pair<Offset, double>> sent_;
  Call sent_by_ = Call::send;
  std::vector<int> awaited_;
  bool is_completing_ = false;
  bool is_sweep_ = false;
  bool last_send_blocked_ = false;
  double overlap_ = 0;
  double last_send_work_ = 0;
  double last_receive_work_ = 0;
  std::map<Offset, std::int64_t> sends_;
  std::map<Offset, std::int64_t> received_;

  ActivityTotals* open_collective_ = nullptr;
  int open_request_ = 0;
  double open_work_ = 0;
};

/// An activity's share of the calls and of the bytes, together.
std::vector<double> weights_of(const std::vector<const ActivityTotals*>& all) {
  const auto volume = [](const ActivityTotals* one) {
    return Volume{one->count * static_cast<double>(one->bytes.size()),
                  std::accumulate(one->bytes.begin(), one->bytes.end(), 0.0)};
  };
  Volume sum{0, 1};
  for (const ActivityTotals* one : all) sum.add(volume(one));
  std::vector<double> weights;
  weights.reserve(all.size());
  for (const ActivityTotals* one : all)
    weights.push_back(volume(one).messages / sum.messages + volume(one).bytes / sum.bytes);
  return weights;
}

/// The activity whose count is the loop's: the largest of which most of the others are multiples.
const ActivityTotals* pacemaker(const std::vector<const ActivityTotals*>& all) {
  const std::vector<double> weights = weights_of(all);
  std::vector<double> scores;
  for (const ActivityTotals* one : all) {
    double& score = scores.emplace_back(0);
    for (std::size_t i = 0; i < all.size() && one->count >= 1; ++i) {
      const double times = all[i]->count / one->turns();
      if (std::abs(times - std::round(times)) < 0.06 && times > 0.5) score += weights[i];
    }
  }
  const ActivityTotals* best = nullptr;
  const double enough = scores.empty() ? 0 : 0.8 * std::ranges::max(scores);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (scores[i] > 0 && scores[i] >= enough &&
        (best == nullptr || all[i]->turns() > best->turns()))
      best = all[i];
  }
  return best;
}

}  // namespace

int size_class_of(double bytes) {
  return bytes < 24 ? 0 : 1 + static_cast<int>(std::log2(bytes / 24) / 4);
}

double messages_in_round(Relation relation, int ranks) {
  const double count = ranks;
  if (relation == Relation::butterfly) return count * std::log2(count);
  if (relation == Relation::everyone) return count * (count - 1);
  return relation == Relation::stray ? count : count - 1;
}

TrafficGraph traffic_of(const Trace& trace) {
  TrafficGraph graph{trace.ranks()};
  for (int rank = 0; rank < trace.ranks(); ++rank) {
    const auto reader = trace.read(rank, {});
    DryRun run;
    while (const Operation* operation = run.next(*reader)) {
      const int to = operation->send.to;
      if ((sends(*operation) || operation->accesses()) && to != rank)
        graph.edges[operation->call == Call::get ? std::pair(to, rank) : std::pair(rank, to)].add(
            {1, static_cast<double>(operation->send.size.count())});
    }
  }
  return graph;
}

Outline outline_of(const Trace& trace, const RankLayout& layout) {
  Outline outline{.ranks = trace.ranks(), .layout = layout};
  TotalsByKey totals;
  std::vector<double> work;
  work.reserve(static_cast<std::size_t>(outline.ranks));
  for (int rank = 0; rank < outline.ranks; ++rank)
    work.push_back(RankCensus(rank, outline, totals).read(*trace.read(rank, {})));
  // A hub that only hands out work is no measure of the others.
  if (outline.traffic.contains(Relation::from_hub))
    work.front() = std::max(work.front(), work.back());
  const double mean_work = std::accumulate(work.begin(), work.end(), 0.0) / outline.ranks;
  const double model_work = work[static_cast<std::size_t>(model_rank(layout.grid))];
  if (mean_work > 0) outline.imbalance = std::ranges::max(work) / mean_work - 1;

  std::vector<const ActivityTotals*> all;
  for (const auto& [key, one] : totals) all.push_back(&one);
  const ActivityTotals* pace = pacemaker(all);
  double loop_share = 1;
  if (pace != nullptr) {
    outline.steps = std::round(pace->turns());
    if (outline.steps > 1 && pace->first_call >= 0 && model_work > 0)
      loop_share = std::min(
          1.0, (pace->last_work - pace->first_work) / model_work * pace->count / (pace->count - 1));
  }
  outline.loop_work = mean_work * loop_share;
  outline.set_up_work = mean_work - outline.loop_work;

  std::multimap<double, Activity> in_order;
  for (const auto& [key, one] : totals) {
    Activity activity{key, one.count, one.bytes};
    for (double& size : activity.sizes) size /= one.count;
    activity.is_burst = one.count > 1.5 * one.turns();
    if (one.overlap > 0) activity.overlap = one.overlap / (model_work * loop_share);
    if (activity.is_burst && one.work_between > one.overlap)
      activity.lead = (one.work_between * one.count / (one.count - one.bursts) - one.overlap) /
                      (model_work * loop_share);
    const bool is_brief =
        pace != nullptr && one.first_call >= 0 &&
        one.last_call - one.first_call < 0.3 * (pace->last_call - pace->first_call);
    activity.is_set_up = is_brief || (outline.steps > 2 && one.count < 1.5);
    in_order.emplace(one.last_call, std::move(activity));
  }
  for (auto& [place, activity] : in_order) outline.activities.push_back(std::move(activity));
  return outline;
}

}  // namespace weft
