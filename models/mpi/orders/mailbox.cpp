#include "models/mpi/orders/mailbox.hpp"

namespace weft::orders {

bool overlap(const Envelope& a, const Envelope& b) {
  return a.context == b.context &&
         (a.source == b.source || a.source == any_source || b.source == any_source) &&
         (a.tag == b.tag || a.tag == any_tag || b.tag == any_tag);
}

void Mailbox::add(Transfer& transfer) {
  const Envelope& envelope = transfer.envelope;
  if (!transfer.sends()) {
    receives_[{envelope, transfer.id}] = &transfer;
    return;
  }
  for (const int tag : {envelope.tag, any_tag})
    messages_[{envelope.context, tag, transfer.id}] = &transfer;
}

void Mailbox::remove(const Transfer& transfer) {
  const Envelope& envelope = transfer.envelope;
  if (!transfer.sends()) {
    receives_.erase({envelope, transfer.id});
    return;
  }
  for (const int tag : {envelope.tag, any_tag})
    messages_.erase({envelope.context, tag, transfer.id});
}

Transfer* Mailbox::oldest_message(const Transfer& receive, int first, int end) const {
  const Envelope& wanted = receive.envelope;
  const auto found = messages_.lower_bound({wanted.context, wanted.tag, Id{first}});
  if (found == messages_.end()) return nullptr;
  const auto& [context, tag, id] = found->first;
  return context == wanted.context && tag == wanted.tag && id.thread < end ? found->second
                                                                           : nullptr;
}

Transfer* Mailbox::oldest_receive(const Envelope& pattern, int thread) const {
  const auto found = receives_.lower_bound({pattern, Id{thread}});
  const bool fits = found != receives_.end() && found->first.first == pattern &&
                    found->first.second.thread == thread;
  return fits ? found->second : nullptr;
}

std::array<Transfer*, 4> Mailbox::oldest_receives(const Transfer& message, int thread) const {
  const auto [context, source, tag] = message.envelope;
  return {oldest_receive({context, source, tag}, thread),
          oldest_receive({context, any_source, tag}, thread),
          oldest_receive({context, source, any_tag}, thread),
          oldest_receive({context, any_source, any_tag}, thread)};
}

Transfer* Mailbox::obstacle(const Transfer& receive, const Transfer& message) const {
  Transfer* oldest = oldest_message(receive, message.id.thread, message.id.thread + 1);
  if (oldest != &message) return oldest;
  for (Transfer* other : oldest_receives(message, receive.id.thread)) {
    if (other != nullptr && other->id < receive.id) return other;
  }
  return nullptr;
}

}  // namespace weft::orders
