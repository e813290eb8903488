#include "recorder/pmpi/requests.hpp"

namespace weft::pmpi {
namespace {

/// Leaves room for any source and tag.
constexpr std::size_t wildcard_width = 21;

const char* immediate_verb(Transfer transfer) {
  if (transfer == Transfer::receive) return "irecv";
  if (transfer == Transfer::ready_send) return "irsend";
  return transfer == Transfer::sync_send ? "issend" : "isend";
}

std::string padded_envelope(const Group& group, int source, int tag) {
  std::string text = source == MPI_ANY_SOURCE ? "any" : std::to_string(group.world_rank(source));
  text += ' ';
  text += tag == MPI_ANY_TAG ? "any" : std::to_string(tag);
  text.resize(wildcard_width, ' ');
  return text;
}

}  // namespace

const char* verb_of(Transfer transfer) {
  return immediate_verb(transfer) + 1;
}

void Message::write(Words& words) const {
  words.add(group->world_rank(peer), tag);
  if (transfer != Transfer::receive) words.add(size);
  words.add(buffer);
}

Requests::Request& Requests::add(const MPI_Request* place) {
  return table_.emplace(std::pair(*place, place), Request())->second;
}

Requests::Table::iterator Requests::find(MPI_Request handle, const MPI_Request* place) {
  auto found = table_.lower_bound({handle, place});
  if (found != table_.end() && found->first == std::pair(handle, place)) return found;
  found = table_.lower_bound({handle, nullptr});
  return found != table_.end() && found->first.first == handle ? found : table_.end();
}

void Requests::post(const Message& message, const MPI_Request* place) {
  Request unawaited;
  Request& request = place != nullptr ? add(place) : unawaited;
  request.message = message;
  write_start(request, place != nullptr);
}

void Requests::prepare(const Message& message, const MPI_Request* place) {
  add(place) = {.message = message, .persistent = true};
}

void Requests::start(const MPI_Request* place) {
  const auto found = find(*place, place);
  if (found == table_.end()) return journal_.leave_out("MPI_Start of a request that is left out");
  write_start(found->second, true);
}

void Requests::exchange(const std::vector<Message>& messages) {
  std::vector<Request> requests;
  for (const Message& message : messages) {
    write_start(requests.emplace_back(Request{.message = message}), true);
  }
  for (Request& request : requests) {
    if (request.id != 0) completed_.add(request.id);
    release_id(request);
  }
  write_wait();
}

void Requests::write_start(Request& request, bool awaited) {
  const Message& message = request.message;
  if (message.peer == MPI_PROC_NULL) return;
  // A buffered send is complete once it is copied.
  if (awaited && message.transfer != Transfer::buffered_send) {
    if (free_ids_.empty()) free_ids_.push_back(++last_id_);
    request.id = free_ids_.back();
    free_ids_.pop_back();
  }
  TraceFile& file = journal_.begin_line();
  request.verb_at = file.position();
  file.add(immediate_verb(message.transfer));
  request.id_at = file.position();
  file.add(request.id, message.group->id);
  if (message.peer == MPI_ANY_SOURCE || message.tag == MPI_ANY_TAG) {
    request.source_at = file.position();
    file.add(padded_envelope(*message.group, message.peer, message.tag), message.buffer);
  } else {
    message.write(file);
  }
  file.end_line();
}

void Requests::collective(const Group& group, const Words& words, const MPI_Request* place) {
  if (place == nullptr) {
    write_deferred(group.id, last_serial_);
    return journal_.line(words);
  }
  journal_.leave_out("the overlap of non-blocking collectives");
  add(place) = {.group_id = group.id, .serial = ++last_serial_};
  deferred_[group.id].push_back({last_serial_, words});
}

/// The members of a communicator may complete its collectives in any order, but start them in one.
void Requests::write_deferred(int group_id, std::int64_t last_serial) {
  const auto found = deferred_.find(group_id);
  if (found == deferred_.end()) return;
  std::deque<Deferred>& queue = found->second;
  for (; !queue.empty() && queue.front().serial <= last_serial; queue.pop_front()) {
    journal_.line(queue.front().words);
  }
  if (queue.empty()) deferred_.erase(found);
}

void Requests::cancel(MPI_Request handle, const MPI_Request* place) {
  if (const auto found = find(handle, place); found != table_.end())
    found->second.cancelling = true;
}

void Requests::free(MPI_Request handle, const MPI_Request* place) {
  const auto found = find(handle, place);
  if (found == table_.end()) return;
  Request& request = found->second;
  if (request.id != 0 && request.cancelling && request.message.transfer == Transfer::receive) {
    write_void(request);
  } else if (request.id != 0) {
    journal_.file().amend(request.id_at, std::string(std::to_string(request.id).size(), '0'));
    release_id(request);
  }
  table_.erase(found);
}

void Requests::complete(MPI_Request handle, const MPI_Request* place, const MPI_Status& status) {
  const auto found = find(handle, place);
  if (found == table_.end()) return;
  settle(found->second, status);
  if (!found->second.persistent) table_.erase(found);
}

void Requests::seen_complete(MPI_Request handle, const MPI_Status& status) {
  if (const auto found = find(handle, nullptr); found != table_.end())
    settle(found->second, status);
  write_wait();
}

void Requests::settle(Request& request, const MPI_Status& status) {
  if (request.serial != 0) write_deferred(request.group_id, request.serial);
  int cancelled = 0;
  if (std::exchange(request.cancelling, false)) PMPI_Test_cancelled(&status, &cancelled);
  if (request.id != 0 && cancelled != 0) {
    write_void(request);
  } else if (request.id != 0) {
    write_match(request, status);
    completed_.add(request.id);
    release_id(request);
  }
}

void Requests::write_wait() {
  if (!completed_.text().empty()) journal_.line("wait", completed_);
  completed_.clear();
}

void Requests::write_match(const Request& request, const MPI_Status& status) {
  if (request.source_at == 0 || status.MPI_SOURCE < 0) return;
  journal_.file().amend(request.source_at,
                        padded_envelope(*request.message.group, status.MPI_SOURCE, status.MPI_TAG));
}

void Requests::write_void(Request& request) {
  std::string verb = "void";
  verb.resize(static_cast<std::size_t>(request.id_at - request.verb_at), ' ');
  journal_.file().amend(request.verb_at, verb);
  release_id(request);
}

void Requests::release_id(Request& request) {
  if (request.id != 0) free_ids_.push_back(std::exchange(request.id, 0));
}

void Requests::finish() {
  while (!deferred_.empty()) write_deferred(deferred_.begin()->first, last_serial_);
  for (auto& [key, request] : table_) {
    if (request.id == 0 || request.message.transfer != Transfer::receive) continue;
    int done = 0;
    int cancelled = 0;
    MPI_Status status;
    PMPI_Request_get_status(key.first, &done, &status);
    if (done != 0) PMPI_Test_cancelled(&status, &cancelled);
    if (done != 0 && cancelled == 0) {
      write_match(request, status);
    } else {
      write_void(request);
    }
  }
}

}  // namespace weft::pmpi
