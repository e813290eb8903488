#include "recorder/pmpi/requests.hpp"

#include <set>

namespace weft::pmpi {
namespace {

/// Leaves room for any source and tag.
constexpr std::size_t wildcard_width = 21;

const char* immediate_verb(Transfer transfer) {
  if (transfer == Transfer::receive) return "irecv";
  if (transfer == Transfer::ready_send) return "irsend";
  return transfer == Transfer::sync_send ? "issend" : "isend";
}

std::string envelope(const Group& group, int source, int tag) {
  return (source == MPI_ANY_SOURCE ? "any" : std::to_string(group.world_rank(source))) + ' ' +
         (tag == MPI_ANY_TAG ? "any" : std::to_string(tag));
}

std::string padded_envelope(const Group& group, int source, int tag) {
  std::string text = envelope(group, source, tag);
  text.resize(wildcard_width, ' ');
  return text;
}

}  // namespace

const char* verb_of(Transfer transfer) {
  return immediate_verb(transfer) + 1;
}

std::int64_t bytes_in(const MPI_Status& status) {
  MPI_Count bytes = 0;
  PMPI_Get_elements_x(&status, MPI_BYTE, &bytes);
  return bytes;
}

void Message::write_envelope(Words& words) const {
  if (peer == MPI_ANY_SOURCE || tag == MPI_ANY_TAG) {
    words.add(envelope(*group, peer, tag));
  } else {
    words.add(group->world_rank(peer), tag);
  }
}

void Message::write(Words& words) const {
  write_envelope(words);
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
  if (message.transfer != Transfer::receive) journal_.carry(message.size);
  // A buffered send is complete once it is copied.
  if (awaited && message.transfer != Transfer::buffered_send) give_id(request);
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

void Requests::collective(const Words& words, const MPI_Request* place) {
  if (place == nullptr) return journal_.line(words);
  Request& request = add(place);
  request.message.transfer = Transfer::send;
  request.message.size = journal_.longest();
  give_id(request);
  journal_.line(words, "request", request.id);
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
  } else if (request.id != 0 && request.id_at != 0) {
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
  if (request.is_access) journal_.line("flush");
  int cancelled = 0;
  if (std::exchange(request.cancelling, false)) PMPI_Test_cancelled(&status, &cancelled);
  if (request.id != 0 && cancelled != 0) {
    write_void(request);
  } else if (request.id != 0) {
    journal_.concern(request.message.transfer == Transfer::receive ? bytes_in(status)
                                                                   : request.message.size);
    write_match(request, status);
    completed_.add(request.id);
    release_id(request);
  }
}

void Requests::write_wait() {
  if (!completed_.text().empty()) journal_.line("wait", completed_);
  completed_.clear();
}

void Requests::write_awaited(const std::vector<MPI_Request>& handles, const MPI_Request* places) {
  std::set<int> ids;
  for (MPI_Request handle : handles) {
    const auto found = find(handle, places++);
    if (found != table_.end() && found->second.id != 0) ids.insert(found->second.id);
  }
  for (const int id : ids) completed_.add(id);
  write_wait();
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

void Requests::give_id(Request& request) {
  if (free_ids_.empty()) free_ids_.push_back(++last_id_);
  request.id = free_ids_.back();
  free_ids_.pop_back();
}

void Requests::release_id(Request& request) {
  if (request.id != 0) free_ids_.push_back(std::exchange(request.id, 0));
}

void Requests::finish() {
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
