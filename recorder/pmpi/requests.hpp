#pragma once

#include <map>
#include <utility>
#include <vector>

#include "recorder/pmpi/groups.hpp"

namespace weft::pmpi {

enum class Transfer : std::uint8_t { receive, send, sync_send, ready_send, buffered_send };

/// The name of the blocking call in a trace.
const char* verb_of(Transfer transfer);

/// Of the message that a receive has taken.
std::int64_t bytes_in(const MPI_Status& status);

/// One side of a message, as the program gave it.
struct Message {
  Transfer transfer = Transfer::receive;
  SharedGroup group;
  int peer = MPI_PROC_NULL;
  int tag = 0;
  std::int64_t size = 0;
  int buffer = 0;

  /// What follows the communicator on its line.
  void write(Words& words) const;
  void write_envelope(Words& words) const;
};

/// The rank's open requests.
class Requests {
 public:
  explicit Requests(Journal& journal) : journal_(journal) {}

  /// Writes an isend or irecv. With no `place`, nothing will wait for it.
  void post(const Message& message, const MPI_Request* place);
  void prepare(const Message& message, const MPI_Request* place);
  void start(const MPI_Request* place);
  /// Writes them as isends and irecvs, and a wait for all.
  void exchange(const std::vector<Message>& messages);

  /// With a `place`, a non-blocking one.
  void collective(const Words& words, const MPI_Request* place);
  /// Of a put or get, which a flush completes.
  void access(const MPI_Request* place) { add(place).is_access = true; }

  // `handle` is what was at `place` before the call.
  void cancel(MPI_Request handle, const MPI_Request* place);
  void free(MPI_Request handle, const MPI_Request* place);
  void complete(MPI_Request handle, const MPI_Request* place, const MPI_Status& status);
  /// The program has seen that a request is complete, and still holds it.
  void seen_complete(MPI_Request handle, const MPI_Status& status);
  /// Writes one wait for the requests that a call completed.
  void write_wait();
  /// The same for a call that has not returned.
  void write_awaited(const std::vector<MPI_Request>& handles, const MPI_Request* places);

  /// Settles those that the program abandons at MPI_Finalize.
  void finish();

 private:
  struct Request {
    Message message;
    bool persistent = false;
    bool cancelling = false;
    bool is_access = false;
    int id = 0;  // in the file; 0 while there is nothing to wait for
    // Where its line has these.
    std::int64_t verb_at = 0;
    std::int64_t id_at = 0;
    std::int64_t source_at = 0;  // 0 unless it has a wildcard
  };
  /// Libraries give one handle to all the requests that are complete at once. Where the program
  /// keeps each then tells them apart, unless it has moved them.
  using Table = std::multimap<std::pair<MPI_Request, const MPI_Request*>, Request>;

  Request& add(const MPI_Request* place);
  Table::iterator find(MPI_Request handle, const MPI_Request* place);
  void write_start(Request& request, bool awaited);
  void settle(Request& request, const MPI_Status& status);
  void write_match(const Request& request, const MPI_Status& status);
  void write_void(Request& request);
  void give_id(Request& request);
  void release_id(Request& request);

  Journal& journal_;
  Table table_;
  std::vector<int> free_ids_;
  int last_id_ = 0;
  Words completed_;
};

}  // namespace weft::pmpi
