#include "models/mpi/match_queue.hpp"

#include <array>
#include <map>

namespace weft {
namespace {

constexpr int longest_scan = 64;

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

}  // namespace

/// For each set of wildcards in use, every request by its envelope so widened, then by age.
struct MatchQueue::Index {
  using Key = std::pair<Envelope, std::uint64_t>;

  static Key key(const Request& request, unsigned wildcards) {
    return {widened(request.envelope, wildcards), request.order};
  }

  std::array<std::map<Key, Request*>, wildcard_sets> views;
};

MatchQueue::MatchQueue() = default;
MatchQueue::MatchQueue(MatchQueue&& other) noexcept = default;
MatchQueue::~MatchQueue() = default;

void MatchQueue::push(Request& request) {
  request.next = nullptr;
  request.previous = last_;
  request.order = empty() ? 0 : last_->order + 1;
  (empty() ? first_ : last_->next) = &request;
  last_ = &request;
  for (unsigned wildcards = 0; index_ && wildcards < wildcard_sets; ++wildcards) {
    auto& view = index_->views[wildcards];
    if (!view.empty()) view.emplace(Index::key(request, wildcards), &request);
  }
}

Request* MatchQueue::take_receive_for(const Envelope& message) {
  Request* request = first_;
  for (int seen = 0; request != nullptr && seen < longest_scan; ++seen, request = request->next) {
    if (matches(request->envelope, message)) return remove(request);
  }
  if (request == nullptr) return nullptr;
  Request* best = nullptr;
  for (unsigned wildcards = 0; wildcards < wildcard_sets; ++wildcards) {
    Request* found = oldest(0, widened(message, wildcards));
    if (found != nullptr && (best == nullptr || found->order < best->order)) best = found;
  }
  return remove(best);
}

Request* MatchQueue::take_message_for(const Envelope& pattern) {
  Request* found = find_message_for(pattern);
  return found != nullptr && found->pending > 1 ? found : remove(found);
}

Request* MatchQueue::find_message_for(const Envelope& pattern) {
  Request* request = first_;
  for (int seen = 0; request != nullptr && seen < longest_scan; ++seen, request = request->next) {
    if (matches(pattern, request->envelope)) return request;
  }
  if (request == nullptr) return nullptr;
  const unsigned wildcards =
      (pattern.source == any_source ? wild_source : 0) | (pattern.tag == any_tag ? wild_tag : 0);
  return oldest(wildcards, pattern);
}

Request* MatchQueue::oldest(unsigned wildcards, const Envelope& key) {
  if (!index_) index_ = std::make_unique<Index>();
  auto& view = index_->views[wildcards];
  if (view.empty()) {
    for (Request* request = first_; request != nullptr; request = request->next) {
      view.emplace(Index::key(*request, wildcards), request);
    }
  }
  const auto found = view.lower_bound({key, 0});
  return found != view.end() && found->first.first == key ? found->second : nullptr;
}

Request* MatchQueue::remove(Request* request) {
  if (request == nullptr) return nullptr;
  (request == first_ ? first_ : request->previous->next) = request->next;
  (request == last_ ? last_ : request->next->previous) = request->previous;
  for (unsigned wildcards = 0; index_ && wildcards < wildcard_sets; ++wildcards) {
    index_->views[wildcards].erase(Index::key(*request, wildcards));
  }
  if (empty()) index_.reset();
  return request;
}

}  // namespace weft
