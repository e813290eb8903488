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

/// A wavefront cannot go round a ring, where no rank would be first.
bool wraps(const RankGrid& grid, const Offset& offset) {
  for (std::size_t axis = 0; axis < grid.sides.size(); ++axis) {
    if (offset[axis] != 0 && grid.periodic[axis] && grid.sides[axis] > 2) return true;
  }
  return false;
}

/// Counts the calls of one rank. Exchanges are taken from the model rank alone, since the others'
/// lack neighbours at the edges.
class RankCensus {
 public:
  RankCensus(int rank, bool is_model, Outline& outline, TotalsByKey& totals)
      : rank_(rank), is_model_(is_model), outline_(outline), totals_(totals) {}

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
    const bool transfers = sends(operation) || operation.accesses();
    const bool posts = transfers || call == Call::irecv || call == Call::collective;
    if (posts && (is_completing_ || (call == Call::collective && last_send_blocked_)))
      close_exchange();
    if (call == Call::collective) return take_collective(operation);
    if (transfers) {
      last_send_blocked_ = !operation.opens_request();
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
    last_collective_work_ = work_;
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
    // What it computes before a collective is no part of a wavefront, unless that is nearly all.
    const double since_receive = work_ - last_receive_work_;
    if (sent_.empty() && received_[behind] > sends_[offset] &&
        since_receive > (work_ - std::max(last_send_work_, last_collective_work_)) / 2 &&
        since_receive > (work_ - last_send_work_) / 20 && !wraps(grid, offset))
      sweep_work_ = since_receive;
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
      key.is_sweep = sweep_work_ > 0 && sent_by_ == Call::send &&
                     std::ranges::none_of(key.offsets, [&](const Offset& offset) {
                       return std::ranges::binary_search(key.offsets, mirrored(offset));
                     });
      key.size_class = size_class_of(std::ranges::max(bytes));
      count(key, 1, bytes).overlap += std::exchange(key.is_sweep ? sweep_work_ : overlap_, 0);
    }
    is_completing_ = false;
    sweep_work_ = overlap_ = 0;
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
  double sweep_work_ = 0;
  bool last_send_blocked_ = false;
  double overlap_ = 0;
  double last_send_work_ = 0;
  double last_receive_work_ = 0;
  double last_collective_work_ = 0;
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
/// What is done once, or only in every fifth step or fewer, does not speak against it.
const ActivityTotals* pacemaker(const TotalsByKey& totals) {
  std::vector<const ActivityTotals*> all;
  for (const auto& [key, one] : totals) all.push_back(&one);
  const std::vector<double> weights = weights_of(all);
  const auto is_whole = [](double times) {
    return times > 0.5 && std::abs(times - std::round(times)) < 0.06;
  };
  std::vector<double> scores;
  for (const ActivityTotals* one : all) {
    double& score = scores.emplace_back(0);
    for (std::size_t i = 0; i < all.size() && one->count >= 1; ++i) {
      const double times = all[i]->count / one->turns();
      const bool is_rare = all[i]->count < 1.5 || (times < 0.21 && is_whole(1 / times));
      if (is_rare || is_whole(times)) score += weights[i];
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

/// The share of the model rank's `work` that is in the loop.
double loop_share_of(const ActivityTotals* pace, double work) {
  if (pace == nullptr || pace->turns() < 1.5 || pace->first_call < 0 || work == 0) return 1;
  return std::min(1.0,
                  (pace->last_work - pace->first_work) / work * pace->count / (pace->count - 1));
}

/// Reads that rank again, as the model, to see what of its computing is in the loop.
BusiestRank busiest_of(const Trace& trace, Outline outline, const TotalsByKey& totals,
                       std::vector<double> work) {
  const auto most = std::ranges::max_element(work);
  const int rank = static_cast<int>(most - work.begin());
  TotalsByKey own;
  const double all = RankCensus(rank, true, outline, own).read(*trace.read(rank, {}));
  // Of all but its exchanges, one rank has made only its share.
  for (auto& [key, one] : own) {
    if (key.offsets.empty() && totals.contains(key)) one.count = totals.at(key).count;
  }
  const double in_loop = all * loop_share_of(pacemaker(own), all);
  work.erase(most);
  const double sum = std::accumulate(work.begin(), work.end(), 0.0);
  if (sum == 0) return {rank, all - in_loop, in_loop};
  const double mean = sum / static_cast<double>(work.size());
  return {rank, all - in_loop, in_loop, mean * outline.ranks / (sum + all),
          std::ranges::max(work) / mean - 1};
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
  const int model = model_rank(layout.grid);
  for (int rank = 0; rank < outline.ranks; ++rank)
    work.push_back(RankCensus(rank, rank == model, outline, totals).read(*trace.read(rank, {})));
  // A hub that only hands out work is no measure of the others.
  if (outline.traffic.contains(Relation::from_hub))
    work.front() = std::max(work.front(), work.back());
  const double mean_work = std::accumulate(work.begin(), work.end(), 0.0) / outline.ranks;
  const double model_work = work[static_cast<std::size_t>(model)];
  if (mean_work > 0) outline.imbalance = std::ranges::max(work) / mean_work - 1;
  outline.busiest = busiest_of(trace, outline, totals, work);

  const ActivityTotals* pace = pacemaker(totals);
  if (pace != nullptr) outline.steps = std::round(pace->turns());
  const double loop_share = loop_share_of(pace, model_work);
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
