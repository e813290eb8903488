// One-sided calls. A put or get is one transfer where the endpoint has them. Elsewhere it is sent
// as messages, which the target's library takes in without a receive, once it polls:
//
//   put:  data >      < acknowledgement
//   get:  question >  < data

#include <algorithm>

#include "models/mpi/library.hpp"

namespace weft {
namespace {

enum AccessTag : std::uint8_t { put_data, question, answer };

}  // namespace

void Library::start_access(Request& access, int target, bool is_put, Cpu& cpu) {
  Connection& forward = connection(cpu.rank, target);
  if (forward.endpoint != shared_memory_.get() && !(is_put ? options_.puts : options_.gets))
    return emulate_access(access, target, is_put, cpu);
  ++counts_.sends.posted;
  counts_.bytes += access.size;
  access.kind = Request::Kind::access;
  access.connection = &forward;
  ++forward.users;
  access.pending = 1;
  Endpoint& endpoint = *forward.endpoint;
  endpoint.expose(access.buffer, access.size, cpu);
  Bytes left = access.size;
  for (int stripes = endpoint.stripes(left); stripes > 0 && left > Bytes(); --stripes) {
    Packet& packet = make_packet(PacketKind::direct, forward, &access);
    packet.opcode = is_put ? Message::Opcode::write : Message::Opcode::read;
    packet.size = packet.payload = (left + Bytes(stripes - 1)) / stripes;
    packet.total = access.size;
    packet.receive = &access;
    left -= packet.size;
    ++access.pending;
    cpu.spend(Delay::overhead, endpoint.protocol().send_overhead);
    if (auto* watcher = watcher_of(cpu))
      watcher->transferring(packet, &endpoint == shared_memory_.get(), cpu);
    endpoint.transfer(packet, access.buffer, access.buffer, cpu);
  }
  settle(access, cpu);
}

Request& Library::own_request(int source, int tag, Bytes size, int line) {
  Request& request = new_request();
  request.envelope = {access_context, source, tag};
  request.owner = &sink_;
  request.buffer = {Buffer::receive, size == Bytes::limit() ? Bytes() : size};
  request.size = size;
  request.line = line;
  return request;
}

void Library::emulate_access(Request& access, int target, bool is_put, Cpu& cpu) {
  if (is_put) {
    access.envelope = {access_context, cpu.rank, put_data};
    access.mode = SendMode::sync;
    return start_send(access, target, cpu);
  }
  asked_[{cpu.rank, target}].push_back(access.size);
  access.envelope = {access_context, target, answer};
  start_receive(access, cpu);
  // The question is no message of the program's.
  --counts_.sends.posted;
  --counts_.sends.completed;
  start_send(own_request(cpu.rank, question, Bytes(), access.line), target, cpu);
}

void Library::serve_access(Packet& packet, Cpu& cpu) {
  const int origin = packet.connection->from;
  const int line = packet.line;
  const bool is_question = packet.tag == question;
  Request& receive = own_request(origin, packet.tag, Bytes::limit(), line);
  receive.kind = Request::Kind::receive;
  ++counts_.receives.posted;
  on_envelope(packet, &receive, cpu);
  if (!is_question) return;
  std::deque<Bytes>& sizes = asked_.at({origin, cpu.rank});
  Request& data = own_request(cpu.rank, answer, sizes.front(), line);
  sizes.pop_front();
  start_send(data, origin, cpu);
}

void Library::lock_window(Request& lock, const Cpu& cpu) {
  lock.kind = Request::Kind::lock;
  WindowLock& window = locks_[{lock.envelope.context, lock.envelope.tag}];
  window.waiting.emplace_back(cpu.rank, &lock);
  grant(window, cpu);
}

void Library::unlock_window(int context, int target, int line, const Cpu& cpu) {
  WindowLock& window = locks_[{context, target}];
  const auto own = std::ranges::find(window.holders, cpu.rank);
  if (own == window.holders.end())
    throw InputError(workload_.locate(cpu.rank, line),
                     "this unlocks a rank that it has not locked; put a 'lock' before it");
  window.holders.erase(own);
  grant(window, cpu);
}

/// In the order in which they asked.
void Library::grant(WindowLock& window, const Cpu& cpu) {
  while (!window.waiting.empty()) {
    const auto [rank, lock] = window.waiting.front();
    const bool is_exclusive = lock->mode == SendMode::sync;
    if (!window.holders.empty() && (is_exclusive || window.is_exclusive)) break;
    window.waiting.pop_front();
    window.holders.push_back(rank);
    window.is_exclusive = is_exclusive;
    lock->owner->complete(*lock, cpu);
  }
}

int Library::holder_of(const Request& lock) const {
  return locks_.at({lock.envelope.context, lock.envelope.tag}).holders.front();
}

}  // namespace weft
