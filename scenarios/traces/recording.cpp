// Weft's own format, which recorder/pmpi writes. docs/traces.md describes it.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <mutex>
#include <optional>
#include <unordered_set>

#include "input/documents.hpp"
#include "input/files.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"
#include "scenarios/shape.hpp"
#include "scenarios/traces/sequence.hpp"
#include "scenarios/traces/stopped.hpp"

namespace weft {
namespace {

constexpr int id_limit = 1 << 30;
constexpr std::int64_t nanosecond_limit = Time::limit().count() / 1000;

/// Gives the members of a communicator, who each declare it, one shared description.
class Communicators {
 public:
  /// Takes the members from the rest of the line.
  const Communicator& find(int copy, Lines& lines, int ranks) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = known_.try_emplace({copy, std::string(lines.rest())});
    if (is_new) {
      entry->second = {static_cast<int>(known_.size()) * contexts_per_communicator,
                       read_members(lines, ranks)};
    }
    lines.skip_rest();
    return entry->second;
  }

 private:
  static std::vector<int> read_members(Lines& lines, int ranks) {
    std::vector<int> members;
    do {
      const int first = lines.index("first member", ranks);
      const int count =
          static_cast<int>(lines.integer("count of members", 1, ranks - std::ssize(members)));
      const std::int64_t stride = lines.integer("stride", -ranks, ranks);
      const std::int64_t last = first + (count - 1) * stride;
      if (last < 0 || last >= ranks) lines.refuse(fmt::format("there is no rank {}", last));
      for (int i = 0; i < count; ++i) members.push_back(static_cast<int>(first + i * stride));
    } while (!lines.rest().empty());
    std::vector<int> sorted = members;
    std::ranges::sort(sorted);
    if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
      lines.refuse(fmt::format("rank {} is a member twice", *twice));
    }
    return members;
  }

  std::mutex mutex_;
  std::map<std::pair<int, std::string>, Communicator> known_;
};

void next_line(Lines& lines) {
  if (lines.next() && (lines.whole() || same_word(lines.rest(), "end"))) return;
  throw InputError(
      lines.where(),
      "the trace is truncated: it stops before its 'end' line; record it again, and let "
      "the program reach MPI_Finalize");
}

void find_key(Lines& lines, std::string_view key) {
  next_line(lines);
  if (!lines.accept(key)) lines.refuse(fmt::format("expected '{}' here", key));
}

/// Returns the number of ranks.
int read_header(Lines& lines, int rank) {
  find_key(lines, "format:");
  const Yaml version = Yaml::scalar(std::string(lines.rest()), lines.where());
  check_format(Yaml::map({{"format", version}}));
  find_key(lines, "rank:");
  if (const int found = lines.index("rank", rank_limit); found != rank) {
    lines.refuse(fmt::format("this is rank {}'s file, under the name of rank {}'s", found, rank));
  }
  find_key(lines, "ranks:");
  return static_cast<int>(lines.integer("number of ranks", 1, rank_limit));
}

class CallReader final : public SequenceReader {
 public:
  CallReader(Lines source, CoreSpeed speed, Membership world, Communicators& shared,
             bool takes_stops)
      : SequenceReader(std::move(source), speed),
        world_(world),
        shared_(shared),
        takes_stops_(takes_stops) {
    if (const int ranks = read_header(lines, world.rank); ranks != world.size) {
      lines.refuse(fmt::format("this file is from a run of {} ranks, and rank 0's from one of {}",
                               ranks, world.size));
    }
  }

  void add_to(TraceSummary& summary) const override {
    summary.calls += calls_;
    summary.time = std::max(summary.time, time_);
    summary.mpi_time += mpi_time_ / world_.size;
    if (cpu_time_ && time_ > Time()) {
      summary.least_cpu_share = std::min(summary.least_cpu_share, ratio(*cpu_time_, time_));
    }
    for (const auto& [what, count] : left_out_) summary.left_out[what] += count;
    for (const auto& [kind, spent] : spent_) summary.spent[kind].add(spent);
  }

  [[nodiscard]] const std::optional<Stop>& stop() const { return stop_; }

 private:
  struct Verb {
    std::string_view name;
    void (*read)(CallReader&);
  };
  static const std::vector<Verb> verbs;

  void read_line(const CallStatus& /*status*/) override {
    next_line(lines);
    if (stop_ && std::isdigit(static_cast<unsigned char>(lines.rest().front())) == 0)
      return read_totals();
    ++calls_;
    add_compute(static_cast<double>(lines.integer("compute time", 0, nanosecond_limit)));
    for (const Verb& verb : verbs) {
      if (!lines.accept(verb.name)) continue;
      verb.read(*this);
      return lines.finish();
    }
    std::vector<std::string_view> names;
    names.reserve(verbs.size());
    for (const Verb& verb : verbs) names.push_back(verb.name);
    const std::string_view name = lines.word("call");
    lines.refuse(fmt::format("unknown call {}; {}", in_quotes(name), suggest(name, names)));
  }

  Membership group() {
    const int id = lines.index("communicator", id_limit);
    if (id == 0) return world_;
    const auto found = groups_.find(id);
    if (found == groups_.end()) {
      lines.refuse(fmt::format("no 'comm' line has declared communicator {}", id));
    }
    return found->second;
  }
  Bytes size() { return Bytes(lines.integer("size", 0, Bytes::limit().count())); }
  int tag() { return static_cast<int>(lines.integer("tag", 0, std::numeric_limits<int>::max())); }
  std::int32_t buffer() {
    const int id = lines.index("buffer", id_limit);
    return id == 0 ? Buffer::fresh : Buffer::first_named + id;
  }

  SendArguments send_arguments(SendMode mode) {
    return {lines.index("destination rank", world_.size), tag(), size(), mode, buffer()};
  }
  ReceiveArguments envelope() {
    return {.from = lines.accept("any") ? any_source : lines.index("source rank", world_.size),
            .tag = lines.accept("any") ? any_tag : tag()};
  }
  ReceiveArguments receive_arguments() {
    ReceiveArguments arguments = envelope();
    arguments.buffer = buffer();
    return arguments;
  }

  int open_request() {
    const int id = lines.index("request", id_limit);
    has_unnamed_ = has_unnamed_ || id == 0;
    if (id == 0) return 0;
    if (!open_.insert(id).second) {
      lines.refuse(fmt::format("request {} is still open; a 'wait' line is missing", id));
    }
    return first_request + id;
  }

  void point_to_point(Call call, SendMode mode = SendMode::standard) {
    Operation& operation = add(call);
    if (call == Call::isend || call == Call::irecv) operation.request = open_request();
    operation.context = group().context();
    if (call != Call::recv && call != Call::irecv) operation.send = send_arguments(mode);
    if (call != Call::send && call != Call::isend) operation.receive = receive_arguments();
  }

  void probe() {
    Operation& operation = add(Call::probe);
    operation.context = group().context();
    operation.receive = envelope();
  }

  void wait() {
    const bool for_all =
        !has_unnamed_ && open_.size() > 1 && lines.words_left() == std::ssize(open_);
    if (for_all) add(Call::waitall);
    do {
      const int id = lines.index("request", id_limit);
      if (open_.erase(id) == 0) {
        lines.refuse(
            fmt::format("request {} is not open; an 'isend' or 'irecv' line is missing", id));
      }
      if (!for_all) add(Call::wait).request = first_request + id;
    } while (!lines.rest().empty());
  }

  void declare_communicator() {
    const int id = static_cast<int>(lines.integer("communicator", 1, id_limit - 1));
    const int copy = lines.index("copy", id_limit);
    const int rank = lines.index("rank in the communicator", world_.size);
    const Communicator& communicator = shared_.find(copy, lines, world_.size);
    const Membership group{&communicator, static_cast<int>(communicator.members.size()), rank};
    if (rank >= group.size || group.world_rank(rank) != world_.rank) {
      lines.refuse(fmt::format("member {} of this communicator is not rank {}", rank, world_.rank));
    }
    groups_[id] = group;
  }

  void end_collective(CollectiveCall& call, const Membership& on) {
    read_details(call, on);
    call.overlaps = lines.accept("request");
    if (call.overlaps) last_added().request = open_request();
  }

  void access(Call call) {
    Operation& operation = add(call);
    has_unnamed_ = true;
    operation.request = access_request;
    operation.context = group().context();
    operation.send = {
        .to = lines.index("target rank", world_.size), .size = size(), .buffer = buffer()};
  }
  void flush() { add(Call::wait).request = access_request; }
  void fence() {
    flush();
    add_collective(Collective::barrier, group(), Bytes());
  }
  /// A lock is asked for by a read of the target's word. One on all is shared, and costs nothing.
  void lock(Call call) {
    const int context = group().context();
    const bool on_all = lines.accept("all");
    SendArguments word{.to = on_all ? any_source : lines.index("target rank", world_.size),
                       .size = 8_B};
    if (call == Call::lock && !on_all) {
      if (!lines.accept("shared")) word.mode = SendMode::sync;
      add(Call::get) = {.call = Call::get,
                        .line = lines.number(),
                        .context = context,
                        .request = access_request,
                        .send = word};
    }
    if (call == Call::unlock || !on_all) flush();
    add(call) = {.call = call, .line = lines.number(), .context = context, .send = word};
  }

  void collective(Collective kind) {
    const Membership on = group();
    end_collective(add_collective(kind, on, kind == Collective::barrier ? Bytes() : size()), on);
  }
  void rooted(Collective kind) {
    const Membership on = group();
    const int root = lines.index("root", on.size);
    end_collective(add_collective(kind, on, size(), root), on);
  }
  void alltoallv() {
    const Membership on = group();
    read_sizes(sizes, on);
    end_collective(add_alltoallv(on), on);
  }
  void gatherv() {
    const Membership on = group();
    const int root = lines.index("root", on.size);
    end_collective(add_gatherv(on, root, size()), on);
  }
  void scatterv() {
    const Membership on = group();
    const int root = lines.index("root", on.size);
    if (root == on.rank) read_sizes(sizes, on);
    end_collective(add_scatterv(on, root), on);
  }

  void finalize() {
    if (!stop_) add(Call::end);
    lines.finish();
    next_line(lines);
    read_totals();
  }

  void stopped() {
    const Location where = lines.where();
    if (!takes_stops_)
      throw StoppedRecording(where, std::filesystem::path(where.file).parent_path());
    stop_ = {.line = where.line};
  }

  /// Whether the line is one that tells where the rank was stopped.
  bool read_stop(Stop& stop) {
    const bool polls = lines.accept("polling:");
    if (polls || lines.accept("in:")) {
      stop.polls = polls;
      stop.function = lines.word("function");
      stop.waited = duration();
    } else if (lines.accept("code:")) {
      const std::int64_t place = lines.integer("place", 0, std::int64_t{1} << 52);
      stop.source = {fmt::format("{}+{:#x}", lines.rest(), place)};
      lines.skip_rest();
    } else if (lines.accept("source:")) {
      const auto line = static_cast<int>(lines.integer("line", 1, id_limit));
      stop.source = {std::string(lines.rest()), line};
      lines.skip_rest();
    } else if (lines.accept("threads")) {
      stop.has_threads = true;
    } else {
      return false;
    }
    return true;
  }

  Time duration() { return 1_ns * lines.integer("time", 0, nanosecond_limit); }

  void read_totals() {
    if (stop_) add(Call::end);
    for (; !lines.accept("end"); lines.finish(), next_line(lines)) {
      if (!stop_ || !read_stop(*stop_)) read_total();
    }
    if (lines.next()) lines.refuse("nothing may follow 'end'");
  }

  void read_total() {
    if (lines.accept("calls:")) {
      const std::int64_t written = lines.integer("count", 0, std::numeric_limits<int>::max());
      if (written == calls_) return;
      lines.refuse(
          fmt::format("{} calls were written, but the file has {}; if it was edited on "
                      "purpose, remove this line",
                      written, calls_));
    } else if (lines.accept("time:")) {
      time_ = duration();
    } else if (lines.accept("mpi_time:")) {
      mpi_time_ = duration();
    } else if (lines.accept("cpu_time:")) {
      cpu_time_ = duration();
    } else if (lines.accept("spent:")) {
      const std::string function(lines.word("function"));
      TraceSummary::Spent& spent =
          spent_[{function, lines.integer("size", 0, std::int64_t{1} << 52)}];
      spent.add({lines.amount("count"), lines.amount("bytes"), lines.amount("time") / 1e9});
    } else if (lines.accept("left_out:")) {
      const std::int64_t count = lines.integer("count", 1, std::int64_t{1} << 40);
      left_out_.emplace_back(lines.rest(), count);
      lines.skip_rest();
    } else {
      lines.refuse(
          "expected 'calls:', 'time:', 'mpi_time:', 'cpu_time:', 'spent:', 'left_out:' or 'end' "
          "here");
    }
  }

  Membership world_;
  Communicators& shared_;
  bool takes_stops_;
  std::optional<Stop> stop_;
  std::map<int, Membership> groups_;
  std::unordered_set<int> open_;
  bool has_unnamed_ = false;  // requests that nothing may wait for, as a waitall would
  std::int64_t calls_ = 0;
  Time time_;
  Time mpi_time_;
  std::optional<Time> cpu_time_;
  std::vector<std::pair<std::string, std::int64_t>> left_out_;
  decltype(TraceSummary::spent) spent_;
};

const std::vector<CallReader::Verb> CallReader::verbs = {
    {"wait", [](CallReader& r) { r.wait(); }},
    {"irecv", [](CallReader& r) { r.point_to_point(Call::irecv); }},
    {"isend", [](CallReader& r) { r.point_to_point(Call::isend); }},
    {"send", [](CallReader& r) { r.point_to_point(Call::send); }},
    {"recv", [](CallReader& r) { r.point_to_point(Call::recv); }},
    {"sendrecv", [](CallReader& r) { r.point_to_point(Call::sendrecv); }},
    {"ssend", [](CallReader& r) { r.point_to_point(Call::send, SendMode::sync); }},
    {"issend", [](CallReader& r) { r.point_to_point(Call::isend, SendMode::sync); }},
    {"rsend", [](CallReader& r) { r.point_to_point(Call::send, SendMode::ready); }},
    {"irsend", [](CallReader& r) { r.point_to_point(Call::isend, SendMode::ready); }},
    {"probe", [](CallReader& r) { r.probe(); }},
    {"poll", [](CallReader& r) { r.add(Call::test); }},
    {"void", [](CallReader& r) { r.lines.skip_rest(); }},
    {"comm", [](CallReader& r) { r.declare_communicator(); }},
    {"barrier", [](CallReader& r) { r.collective(Collective::barrier); }},
    {"allreduce", [](CallReader& r) { r.collective(Collective::allreduce); }},
    {"allgather", [](CallReader& r) { r.collective(Collective::allgather); }},
    {"alltoall", [](CallReader& r) { r.collective(Collective::alltoall); }},
    {"reduce_scatter", [](CallReader& r) { r.collective(Collective::reduce_scatter); }},
    {"bcast", [](CallReader& r) { r.rooted(Collective::bcast); }},
    {"reduce", [](CallReader& r) { r.rooted(Collective::reduce); }},
    {"gather", [](CallReader& r) { r.rooted(Collective::gather); }},
    {"scatter", [](CallReader& r) { r.rooted(Collective::scatter); }},
    {"scan", [](CallReader& r) { r.collective(Collective::scan); }},
    {"exscan", [](CallReader& r) { r.collective(Collective::exscan); }},
    {"reduce_scatter_block", [](CallReader& r) { r.collective(Collective::reduce_scatter_block); }},
    {"allgatherv", [](CallReader& r) { r.collective(Collective::allgatherv); }},
    {"alltoallv", [](CallReader& r) { r.alltoallv(); }},
    {"gatherv", [](CallReader& r) { r.gatherv(); }},
    {"scatterv", [](CallReader& r) { r.scatterv(); }},
    {"put", [](CallReader& r) { r.access(Call::put); }},
    {"get", [](CallReader& r) { r.access(Call::get); }},
    {"flush", [](CallReader& r) { r.flush(); }},
    {"fence", [](CallReader& r) { r.fence(); }},
    {"lock", [](CallReader& r) { r.lock(Call::lock); }},
    {"unlock", [](CallReader& r) { r.lock(Call::unlock); }},
    {"stopped", [](CallReader& r) { r.stopped(); }},
    {"finalize", [](CallReader& r) { r.finalize(); }},
};

class Recording final : public StoppedTrace {
 public:
  Recording(std::string folder, bool takes_stops)
      : folder_(std::move(folder)), takes_stops_(takes_stops) {
    if (!is_file(file(0))) {
      throw InputError(
          fmt::format("the folder '{}' holds no recording, as there is no {}; name a "
                      "file, or a folder made by weft record",
                      folder_, file(0)));
    }
    Lines first(file(0));
    ranks_ = read_header(first, 0);
    for (int rank = 1; rank < ranks_; ++rank) {
      if (is_file(file(rank))) continue;
      first.refuse(
          fmt::format("the run had {} ranks, but {} is missing; every node must see the "
                      "folder, and get weft record's environment",
                      ranks_, file(rank)));
    }
  }

  [[nodiscard]] int ranks() const override { return ranks_; }
  [[nodiscard]] std::string file(int rank) const override {
    return fmt::format("{}{}rank-{}.calls", folder_, folder_.ends_with('/') ? "" : "/", rank);
  }
  [[nodiscard]] std::unique_ptr<RankReader> read(int rank, CoreSpeed speed) const override {
    return std::make_unique<CallReader>(Lines(file(rank), {}, ranks_), speed,
                                        Membership{nullptr, ranks_, rank}, communicators_,
                                        takes_stops_);
  }
  [[nodiscard]] const std::optional<Stop>& stop_of(const RankReader& reader) const override {
    return static_cast<const CallReader&>(reader).stop();
  }
  [[nodiscard]] bool knows_its_length() const override { return true; }
  [[nodiscard]] const char* why_inconsistent() const override {
    return "the files may be from different runs, or the partner may be a call that is left out";
  }

 private:
  std::string folder_;
  bool takes_stops_;
  int ranks_ = 0;
  mutable Communicators communicators_;
};

std::unique_ptr<Trace> open_recording(const std::string& path, const Location& named_at) {
  if (std::filesystem::is_directory(path)) return std::make_unique<Recording>(path, false);
  throw InputError(named_at, fmt::format("'{}' holds only one rank; name its folder", path));
}

}  // namespace

std::unique_ptr<StoppedTrace> open_stopped_recording(const std::string& folder) {
  return std::make_unique<Recording>(folder, true);
}

extern const TraceFormat recording_format{"a folder made by weft record", ".calls", nullptr,
                                          open_recording};

}  // namespace weft
