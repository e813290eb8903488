#include "analysis/explain/path_observer.hpp"

#include <algorithm>
#include <functional>

#include "sim/event_queue.hpp"

namespace weft {
namespace {

/// 150 MB of trails, which is a hundred for each of 10,000 ranks.
constexpr std::size_t widest_ring = std::size_t{1} << 20;

PathPart part_of(Delay delay) {
  static_assert(static_cast<int>(Delay::back_off) == static_cast<int>(PathPart::back_off));
  return static_cast<PathPart>(delay);
}

/// What the trip of a packet without data counts as. A finish rides behind its data for free.
std::optional<PathPart> errand_of(const Packet& packet) {
  switch (packet.kind) {
    case PacketKind::request_to_send:
    case PacketKind::clear_to_send:
    case PacketKind::sync_ack:
      return PathPart::handshake;
    case PacketKind::credit:
      return PathPart::flow_control;
    default:
      return std::nullopt;
  }
}

}  // namespace

PathObserver::PathObserver(std::size_t kept) : capacity_(kept) {}

PathObserver PathObserver::again(const std::vector<Stretch>& stretches) const {
  PathObserver next(capacity_);
  next.to_keep_ = missed_;
  std::ranges::sort(next.to_keep_, std::greater());
  next.mark_ = stretches.empty() ? mark_ : Time::never();
  next.stretches_ = stretches;
  Time counted;
  for (const Stretch& stretch : stretches) {
    next.counted_before_.push_back(counted);
    counted += stretch.end - stretch.start;
  }
  return next;
}

Time PathObserver::counted_by(Time instant) const {
  if (stretches_.empty()) return instant;
  const auto after = std::ranges::upper_bound(stretches_, instant, {}, &Stretch::start);
  if (after == stretches_.begin()) return {};
  const auto index = static_cast<std::size_t>(after - stretches_.begin()) - 1;
  return counted_before_[index] + std::min(instant, stretches_[index].end) -
         stretches_[index].start;
}

const PathObserver::Totals& PathObserver::look_up(Trail trail) {
  if (trail == Trail{}) return outside_ring_ = {};
  // A trail is the low half of a serial number.
  const std::uint32_t age = static_cast<std::uint32_t>(newest_) - static_cast<std::uint32_t>(trail);
  const std::uint64_t serial = newest_ - age;
  if (serial >= oldest_) return ring_[serial & (capacity_ - 1)];
  if (const auto found = kept_.find(serial); found != kept_.end()) {
    outside_ring_ = found->second.totals;
    if (--found->second.uses == 0) kept_.erase(found);
    return outside_ring_;
  }
  missed_.push_back(serial);
  if (missed_.size() - missed_when_widened_ > capacity_ / 16 && capacity_ < widest_ring) widen();
  const auto found = lingering_.find(serial);
  return outside_ring_ = found != lingering_.end() ? found->second : Totals{.broken = true};
}

/// With many ranks, most trails outlive a narrow ring, and listing them all would cost more.
void PathObserver::widen() {
  std::vector<Totals> wider(2 * capacity_);
  for (std::uint64_t serial = oldest_; serial <= newest_; ++serial)
    wider[serial & (2 * capacity_ - 1)] = ring_[serial & (capacity_ - 1)];
  ring_ = std::move(wider);
  capacity_ *= 2;
  missed_when_widened_ = missed_.size();
}

void PathObserver::evict(std::uint64_t serial) {
  const std::size_t slot = serial & (capacity_ - 1);
  for (; !to_keep_.empty() && to_keep_.back() <= serial; to_keep_.pop_back())
    ++kept_.try_emplace(serial, Kept{ring_[slot]}).first->second.uses;
  if (clock_ == nullptr) return;
  if (slot == 0) {
    std::erase_if(lingering_, [&](const auto& entry) { return entry.second.until < last_turn_; });
    last_turn_ = clock_->now();
  }
  // A thread that computes or is paused for long has not used its trail yet.
  if (ring_[slot].until >= clock_->now() && lingering_.size() < capacity_ / 4)
    lingering_.emplace(serial, ring_[slot]);
}

PathObserver::Totals& PathObserver::branch(Trail trail) {
  // The ring is filled only as it is needed, since most runs are short.
  if (ring_.size() < capacity_ && newest_ + 1 >= ring_.size())
    ring_.resize(std::min(capacity_, 2 * ring_.size() + 64));
  const Totals& from = look_up(trail);
  if (static_cast<std::uint32_t>(++newest_) == 0) ++newest_;
  while (newest_ - oldest_ >= capacity_) evict(oldest_++);
  return ring_[newest_ & (capacity_ - 1)] = from;
}

Trail PathObserver::extend(Trail trail, Delay delay, Time until) {
  Totals& totals = branch(trail);
  if (until > totals.until) {
    if (until > mark_ && totals.at_mark == 0 && !totals.broken && at_mark_.size() < widest_ring) {
      at_mark_.push_back(totals.path);
      if (totals.until < mark_) at_mark_.back()[part_of(delay)] += mark_ - totals.until;
      totals.at_mark = static_cast<std::uint32_t>(at_mark_.size());
    }
    totals.path[part_of(delay)] += counted_by(until) - counted_by(totals.until);
    totals.until = until;
  }
  return static_cast<Trail>(newest_);
}

void PathObserver::finish(int /*rank*/, Trail trail) {
  const Totals& totals = look_up(trail);
  // One that was dropped does not even say when it ended.
  if (totals.broken && totals.until == Time()) last_ = {.until = Time::never(), .broken = true};
  if (totals.until > last_.until) last_ = totals;
}

void PathObserver::posted(const Packet& packet, bool on_node, const Cpu& cpu) {
  if (errand_of(packet)) under_way_[&packet] = {look_up(cpu.trail), on_node};
}

/// Renames a control packet's trip. Whatever it took beyond the quickest such trip was spent behind
/// data, and stays with the bus or the wire.
Trail PathObserver::arrived(const Packet& packet) {
  const auto errand = errand_of(packet);
  const auto sent = errand ? under_way_.find(&packet) : under_way_.end();
  if (!errand || sent == under_way_.end()) return packet.trail;
  const auto [before, on_node] = sent->second;
  under_way_.erase(sent);

  Totals& totals = branch(packet.trail);
  totals.broken = totals.broken || before.broken;
  const Time trip = totals.until - before.until;
  const bool follows_on =
      std::ranges::equal(totals.path.parts, before.path.parts, std::greater_equal());
  if (totals.broken || trip <= Time() || !follows_on) return static_cast<Trail>(newest_);

  Time& quickest = quickest_trip_.at(static_cast<std::size_t>(on_node));
  quickest = std::min(quickest, trip);
  for (const PathPart part :
       {PathPart::overhead, PathPart::memory, PathPart::adapter, PathPart::bus, PathPart::wire}) {
    const Time renamed = (totals.path[part] - before.path[part]).scaled(ratio(quickest, trip));
    totals.path[part] -= renamed;
    totals.path[*errand] += renamed;
  }
  return static_cast<Trail>(newest_);
}

std::optional<CriticalPath> PathObserver::path() const {
  return last_.broken ? std::nullopt : std::optional(last_.path);
}

std::optional<CriticalPath> PathObserver::path_since_mark() const {
  if (last_.broken || last_.at_mark == 0) return std::nullopt;
  CriticalPath since = last_.path;
  const CriticalPath& before = at_mark_[last_.at_mark - 1];
  // A control packet that was under way at the mark has had its trip renamed since.
  for (const PathPart part : before.ranked()) since[part] -= std::min(since[part], before[part]);
  return since;
}

}  // namespace weft
