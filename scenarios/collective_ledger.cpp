#include "scenarios/collective_ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "sim/random.hpp"

namespace weft {
namespace {

/// The calls kept for all communicators together, unless they outnumber it.
constexpr int ledger_entries = 1 << 14;

}  // namespace

std::uint64_t CollectiveLedger::Entry::checksum() const {
  const std::uint64_t call =
      static_cast<std::uint64_t>(root) * collective_count + static_cast<unsigned>(kind);
  return scramble(4 * call + (nonblocking ? 1
                              : is_fence  ? 2
                                          : 3)) +
         blocks + static_cast<std::uint64_t>(size.count());
}

std::string CollectiveLedger::Entry::text() const {
  if (is_fence) return "fence";
  const bool is_uneven = blocks != 0 && kind != Collective::allgatherv;
  const bool sized = kind != Collective::barrier && kind != Collective::alltoallv && !is_uneven;
  const bool rooted = kind == Collective::bcast || kind == Collective::reduce ||
                      kind == Collective::gather || kind == Collective::scatter;
  return fmt::format("{}{}{}{}", name_of(kind, nonblocking), is_uneven ? "v" : "",
                     sized ? fmt::format(" of {} B", size.count()) : "",
                     rooted ? fmt::format(" with root {}", root) : "");
}

int CollectiveLedger::Book::world_rank(int member) const {
  return communicator == nullptr ? member : communicator->members[static_cast<std::size_t>(member)];
}

void CollectiveLedger::expect_contexts(int contexts) {
  window_ = std::bit_floor(static_cast<std::uint64_t>(std::max(1, ledger_entries / contexts)));
}

void CollectiveLedger::enter(const CollectiveCall& call, int line, bool is_fence) {
  const Communicator* group = call.communicator;
  const auto context = static_cast<std::size_t>(call.context());
  if (context >= books_.size()) books_.resize(context + 1);
  Book& book = books_[context];
  if (book.members.empty()) {
    book.communicator = group;
    book.members.resize(group == nullptr ? static_cast<std::size_t>(ranks_)
                                         : group->members.size());
  }
  Member& member = book.members[static_cast<std::size_t>(call.rank)];
  const std::uint64_t index = member.calls++;
  Entry own{call.kind, call.nonblocking, is_fence, call.root, call.size, 0, call.rank, line};
  if (call.sizes != nullptr && call.kind != Collective::alltoallv) {
    for (const Bytes block : *call.sizes)
      own.blocks = scramble(own.blocks + static_cast<std::uint64_t>(block.count()) + 1);
  }
  member.checksum += scramble(own.checksum() + (ordered_ ? member.checksum : 0));

  if (index == book.calls) {
    if (book.calls++ < window_) book.latest.emplace_back();
    book.latest[index & (window_ - 1)] = own;
    return;
  }
  if (!ordered_ || first_ || book.calls - index > window_) return;
  const Entry& other = book.latest[index & (window_ - 1)];
  if (other.checksum() == own.checksum()) return;
  const std::string theirs =
      other.text() == own.text() ? "it with another 'size' for some 'peer'" : other.text();
  first_ = Mismatch{
      line, fmt::format("rank {} calls {}, but rank {} calls {} (line {}); {}",
                        book.world_rank(own.member), own.text(), book.world_rank(other.member),
                        theirs, other.line, agreement_rule)};
}

std::optional<CollectiveLedger::Mismatch> CollectiveLedger::mismatch(bool finished) const {
  if (first_ || !finished) return first_;
  for (const Book& book : books_) {
    if (auto found = mismatch_in_totals(book)) return found;
  }
  return std::nullopt;
}

std::optional<CollectiveLedger::Mismatch> CollectiveLedger::mismatch_in_totals(
    const Book& book) const {
  if (book.calls == 0) return std::nullopt;
  const Entry& last = book.latest[(book.calls - 1) & (window_ - 1)];
  const Member& leader = book.members[static_cast<std::size_t>(last.member)];
  const auto odd = std::ranges::find_if(book.members, [&](const Member& member) {
    return member.calls != leader.calls || member.checksum != leader.checksum;
  });
  if (odd == book.members.end()) return std::nullopt;
  const int rank = book.world_rank(static_cast<int>(odd - book.members.begin()));
  if (odd->calls == leader.calls) {
    return Mismatch{last.line,
                    fmt::format("ranks {} and {} differ in this collective or an earlier one; {}",
                                book.world_rank(last.member), rank, agreement_rule)};
  }
  const bool kept = ordered_ && book.calls - odd->calls <= window_;
  const Entry& missed = kept ? book.latest[odd->calls & (window_ - 1)] : last;
  return Mismatch{missed.line,
                  fmt::format("rank {} calls {}, but rank {} ends without calling it; {}",
                              book.world_rank(missed.member), missed.text(), rank, agreement_rule)};
}

}  // namespace weft
