#include "models/mpi/match_queue.hpp"

#include <array>
#include <map>

#include "sim/flat_map.hpp"

namespace weft {
namespace {

constexpr int longest_scan = 12;

// The bits of a set of wildcards.
constexpr unsigned wild_source = 1;
constexpr unsigned wild_tag = 2;
constexpr unsigned wildcard_sets = 4;

bool matches(const Envelope& pattern, const Envelope& message) {
  return (pattern.source == message.source || pattern.source == any_source) &&
         (pattern.tag == message.tag || pattern.tag == any_tag) &&
         pattern.context == message.context;
}

Envelope widened(Envelope envelope, unsigned wildcards) {
  if ((wildcards & wild_source) != 0) envelope.source = any_source;
  if ((wildcards & wild_tag) != 0) envelope.tag = any_tag;
  return envelope;
}

unsigned wildcards_of(const Envelope& pattern) {
  return (pattern.source == any_source ? wild_source : 0) | (pattern.tag == any_tag ? wild_tag : 0);
}

struct EnvelopeKeys {
  using Key = Envelope;
  static constexpr Key vacant{.context = -1};
  static std::uint32_t hash(const Key& key) {
    return static_cast<std::uint32_t>(key.source) +
           static_cast<std::uint32_t>(key.tag) * 0x85ebca6bU +
           static_cast<std::uint32_t>(key.context) * 0xc2b2ae35U;
  }
};

}  // namespace

/// Whatever a search takes is the oldest of those with its own envelope, so each envelope has a
/// queue: a ring through `next_alike`, held by its newest.
struct MatchQueue::Index {
  using Key = std::pair<Envelope, std::uint64_t>;

  static Key key(const Request& request, unsigned wildcards) {
    return {widened(request.envelope, wildcards), std::uint64_t{request.order}};
  }

  void add(Request& request) {
    if (newest.full())
      newest.keep_if([](const Envelope&, Request* ring) { return ring != nullptr; });
    Request*& ring = newest[request.envelope];
    request.next_alike = ring == nullptr ? &request : std::exchange(ring->next_alike, &request);
    ring = &request;
    wildcards_seen |= 1U << wildcards_of(request.envelope);
    for (auto& [wildcards, view] : views) view.emplace(key(request, wildcards), &request);
  }

  void remove(Request& request) {
    Request*& ring = newest[request.envelope];
    ring->next_alike = request.next_alike;
    if (ring == &request) ring = nullptr;
    for (auto& [wildcards, view] : views) view.erase(key(request, wildcards));
  }

  [[nodiscard]] Request* oldest(const Envelope& envelope) const {
    Request** ring = newest.find(envelope);
    return ring == nullptr || *ring == nullptr ? nullptr : (*ring)->next_alike;
  }

  FlatMap<Request*, EnvelopeKeys> newest;
  unsigned wildcards_seen = 0;  // a bit for each set that a receive has had
  /// For each set of wildcards searched with, every message by its envelope so widened, then by
  /// age.
  std::map<unsigned, std::map<Key, Request*>> views;
};

MatchQueue::MatchQueue() = default;
MatchQueue::MatchQueue(MatchQueue&& other) noexcept = default;
MatchQueue::~MatchQueue() = default;

void MatchQueue::push(Request& request) {
  request.next = nullptr;
  request.previous = last_;
  request.order = (empty() ? 0 : last_->order + 1U) & ((std::uint64_t{1} << 48) - 1);
  (empty() ? first_ : last_->next) = &request;
  last_ = &request;
  if (index_) index_->add(request);
}

Request* MatchQueue::take_receive_for(const Envelope& message) {
  Request* request = first_;
  for (int seen = 0; request != nullptr && seen < longest_scan && !index_; ++seen) {
    if (matches(request->envelope, message)) return remove(request);
    request = request->next;
  }
  return request == nullptr ? nullptr : remove(look_up_receive(message));
}

Request* MatchQueue::take_message_for(const Envelope& pattern) {
  Request* found = find_message_for(pattern);
  return found != nullptr && found->pending > 1 ? found : remove(found);
}

Request* MatchQueue::find_message_for(const Envelope& pattern) {
  Request* request = first_;
  for (int seen = 0; request != nullptr && seen < longest_scan && !index_; ++seen) {
    if (matches(pattern, request->envelope)) return request;
    request = request->next;
  }
  return request == nullptr ? nullptr : look_up_message(pattern);
}

MatchQueue::Index& MatchQueue::index() {
  if (index_) return *index_;
  index_ = std::make_unique<Index>();
  for (Request* request = first_; request != nullptr; request = request->next)
    index_->add(*request);
  return *index_;
}

[[gnu::noinline]] Request* MatchQueue::look_up_receive(const Envelope& message) {
  const Index& known = index();
  Request* best = nullptr;
  for (unsigned wildcards = 0; wildcards < wildcard_sets; ++wildcards) {
    if ((known.wildcards_seen >> wildcards & 1) == 0) continue;
    Request* found = known.oldest(widened(message, wildcards));
    if (found != nullptr && (best == nullptr || found->order < best->order)) best = found;
  }
  return best;
}

[[gnu::noinline]] Request* MatchQueue::look_up_message(const Envelope& pattern) {
  const unsigned wildcards = wildcards_of(pattern);
  if (wildcards == 0) return index().oldest(pattern);
  auto& view = index().views[wildcards];
  if (view.empty()) {
    for (Request* request = first_; request != nullptr; request = request->next) {
      view.emplace(Index::key(*request, wildcards), request);
    }
  }
  const auto found = view.lower_bound({pattern, 0});
  return found != view.end() && found->first.first == pattern ? found->second : nullptr;
}

Request* MatchQueue::remove(Request* request) {
  if (request == nullptr) return nullptr;
  (request == first_ ? first_ : request->previous->next) = request->next;
  (request == last_ ? last_ : request->next->previous) = request->previous;
  if (!index_) return request;
  index_->remove(*request);
  if (empty()) index_.reset();
  return request;
}

}  // namespace weft
