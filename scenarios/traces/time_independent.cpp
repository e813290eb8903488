// SimGrid's time-independent traces, as version 3.32 writes and reads them.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <numeric>
#include <set>
#include <tuple>

#include "input/suggest.hpp"
#include "input/text.hpp"
#include "scenarios/traces/rank_files.hpp"
#include "scenarios/traces/sequence.hpp"

namespace weft {
namespace {

/// By SMPI's number for the type, on x86-64; 0 where it has none.
constexpr std::array<std::uint8_t, 60> type_sizes = {
    8, 4,  1, 2,  8,  4, 1,  8,  1, 1,  2,  4,  8,  8,  16, 4, 1,  1,  2, 4,
    8, 1,  2, 4,  8,  8, 16, 32, 8, 8,  8,  16, 16, 8,  8,  8, 16, 16, 4, 4,
    8, 16, 8, 16, 16, 4, 2,  4,  8, 16, 32, 1,  8,  16, 32, 0, 0,  1,  8, 8};

constexpr int derived_type = -1;
constexpr std::array any_source_spellings = {-333, -555};
constexpr int any_tag_spelling = -444;

// What SMPI's own work adds to the computing that it measures, in nanoseconds: to every stretch,
// and to that before the first message. Programs that compute nothing show 1.3 to 4 us, and up to
// 45 us.
constexpr double tracing_cost = 2'000;
constexpr double start_up_cost = 50'000;

/// By the name that smpirun gives a rank's file.
bool is_measured(const std::string& path) {
  return std::filesystem::path(path).filename().string().find("_rank-") != std::string::npos;
}

class ActionReader final : public SequenceReader {
 public:
  ActionReader(Lines source, CoreSpeed speed, Membership world)
      : SequenceReader(std::move(source), speed),
        world_(world),
        is_measured_(is_measured(lines.where().file)) {}

  void add_to(TraceSummary& summary) const override {
    if (derived_ > 0) summary.left_out["sizes of derived types, taken as 1 byte"] += derived_;
    if (trimmed_ > 0)
      summary.left_out["SimGrid's own start-up and tracing, taken off the computing"] += trimmed_;
  }

 private:
  struct Verb {
    std::string_view name;
    void (*read)(ActionReader&);
  };
  static const std::vector<Verb> verbs;

  /// Source, destination and tag, by which a wait names its request.
  using Key = std::tuple<int, int, int>;
  using Requests = std::multimap<Key, int>;

  void read_line(const CallStatus& status) override {
    if (testing_ != open_.end() && status.done) {
      tested_.insert(testing_->first);
      open_.erase(testing_);
    }
    testing_ = open_.end();
    if (!lines.next()) return end();
    if (const int rank = lines.index("rank", std::numeric_limits<int>::max());
        rank != world_.rank) {
      lines.refuse(fmt::format("this line is rank {}'s, but the index lists its file for rank {}",
                               rank, world_.rank));
    }
    for (const Verb& verb : verbs) {
      if (!lines.accept(verb.name)) continue;
      verb.read(*this);
      if (verb.name != "init" && verb.name != "compute") start_up_ = 0;
      return lines.finish();
    }
    refuse_action(lines.word("action"));
  }

  [[noreturn]] void refuse_action(std::string_view name) const {
    std::vector<std::string_view> names;
    names.reserve(verbs.size());
    for (const Verb& verb : verbs) names.push_back(verb.name);
    const auto near = nearest(name, names);
    lines.refuse(
        fmt::format("the action {} cannot be replayed; {}weft record keeps calls that this "
                    "format does not, such as MPI_Waitany and MPI_Start",
                    in_quotes(name), near ? fmt::format("did you mean '{}'? ", *near) : ""));
  }

  void end() {
    if (initialised_) lines.refuse("the trace is truncated: it has 'init' but no 'finalize'");
    if (lines.number() == 0) {
      lines.refuse(fmt::format("rank {} has no actions; is the trace truncated?", world_.rank));
    }
    if (!open_.empty()) wait_for_all();
    add(Call::end);
  }

  void init() {
    initialised_ = true;
    default_type_ = lines.rest().empty() ? 1 : sizeof(double);
    lines.skip_rest();
  }

  std::int64_t count() { return lines.integer("count", 0, Bytes::limit().count()); }
  int root() { return lines.rest().empty() ? 0 : lines.index("root", world_.size); }
  int destination() { return lines.index("destination rank", world_.size); }
  int source() {
    const auto rank = static_cast<int>(lines.integer("source rank", -555, world_.size - 1));
    if (rank >= 0) return rank;
    if (std::ranges::count(any_source_spellings, rank) == 0) {
      lines.refuse(fmt::format("there is no rank {}; any source is written -333", rank));
    }
    return any_source;
  }
  int tag() {
    const auto tag = lines.integer("tag", any_tag_spelling, std::numeric_limits<int>::max());
    return tag < 0 ? any_tag : static_cast<int>(tag);
  }

  /// The size of the type that comes next, if one does; 0 if it is not known.
  std::int64_t type() {
    if (lines.rest().empty()) return default_type_;
    const std::int64_t id = lines.integer("type", derived_type, std::ssize(type_sizes) - 1);
    return id == derived_type ? 0 : type_sizes[static_cast<std::size_t>(id)];
  }
  std::int64_t known(std::int64_t type) {
    derived_ += static_cast<int>(type == 0);
    return std::max<std::int64_t>(type, 1);
  }
  Bytes size_of(std::int64_t count, std::int64_t type) {
    const Bytes size = count == 0 ? Bytes() : Bytes(count) * known(type);
    if (size > Bytes::limit()) lines.refuse("the size passes the limit of 1 TiB");
    return size;
  }
  /// Reads a count for each rank into `sizes`, and returns their sum.
  std::int64_t counts() {
    sizes.resize(static_cast<std::size_t>(world_.size));
    for (Bytes& each : sizes) each = Bytes(count());
    const Bytes total = std::accumulate(sizes.begin(), sizes.end(), Bytes());
    if (total > Bytes::limit()) lines.refuse("the counts pass the limit of 1 TiB");
    return total.count();
  }
  void scale_counts(std::int64_t type) {
    const std::int64_t element = known(type);
    for (Bytes& each : sizes) each = size_of(each.count(), element);
  }
  void skip_counts(int how_many) {
    for (int i = 0; i < how_many; ++i) lines.word("counts");
  }

  void add_flops(double flops) { add_compute(flops / speed().flop_rate * 1e9); }

  void compute() {
    const double time = lines.amount("number of flops") / speed().flop_rate * 1e9;
    const double own = is_measured_ ? std::min(time, tracing_cost + start_up_) : 0;
    start_up_ = std::max(0.0, start_up_ - own);
    trimmed_ += static_cast<int>(is_measured_);
    add_compute(time - own);
  }

  int open_request(const Key& key) {
    if (open_.empty()) next_name_ = first_request;
    return open_.emplace(key, next_name_++)->second;
  }

  Operation& send(Call call, SendMode mode = SendMode::standard) {
    Operation& operation = add(call);
    operation.send = {.to = destination(), .tag = tag(), .mode = mode};
    if (operation.send.tag == any_tag) lines.refuse("the tag of a send cannot be negative");
    const std::int64_t elements = count();
    operation.send.size = size_of(elements, type());
    return operation;
  }
  void isend(SendMode mode) {
    Operation& operation = send(Call::isend, mode);
    operation.request = open_request({world_.rank, operation.send.to, operation.send.tag});
  }
  void receive(Call call) {
    Operation& operation = add(call);
    ReceiveArguments& arguments = operation.receive = {.from = source(), .tag = tag()};
    const std::int64_t elements = lines.integer("count", -1'000, Bytes::limit().count());
    // As in SimGrid, a count of 0 or less leaves the size to the sender.
    const Bytes capacity = Bytes(elements) * type();
    if (capacity > Bytes()) arguments.capacity = std::min(capacity, Bytes::limit());
    if (call == Call::recv) return;
    operation.request = open_request({arguments.from, world_.rank, arguments.tag});
  }
  void sendrecv() {
    Operation& operation = add(Call::sendrecv);
    const std::int64_t elements = count();
    operation.send.to = destination();
    count();
    operation.receive.from = source();
    operation.send.size = size_of(elements, type());
    type();
  }

  /// The oldest that fits. A wildcard receive may be named by what it matched.
  Requests::iterator find_request(const Key& key) {
    const auto [from, to, tag] = key;
    for (const Key& posted :
         {key, Key{any_source, to, tag}, Key{from, to, any_tag}, Key{any_source, to, any_tag}}) {
      const auto found = open_.lower_bound(posted);
      if (found != open_.end() && found->first == posted) return found;
    }
    return open_.end();
  }
  void wait() {
    const Key key{source(), destination(), tag()};
    if (const auto found = find_request(key); found != open_.end()) {
      add(Call::wait).request = found->second;
      open_.erase(found);
    } else if (!tested_.contains(key)) {
      lines.refuse("no open request has this source, destination and tag");
    }
  }
  void test() {
    testing_ = find_request({source(), destination(), tag()});
    add(Call::test).request = testing_ == open_.end() ? 0 : testing_->second;
  }
  void wait_for_all() {
    lines.skip_rest();
    add(Call::waitall);
    open_.clear();
    tested_.clear();
  }

  void bcast() {
    const std::int64_t elements = count();
    const int from = root();
    add_collective(Collective::bcast, world_, size_of(elements, type()), from);
  }
  void reduction(Collective kind) {
    const std::int64_t elements = kind == Collective::reduce_scatter ? counts() : count();
    const double flops = lines.amount("number of flops");
    const int to = kind == Collective::reduce ? root() : 0;
    const std::int64_t element = type();
    add_collective(kind, world_, size_of(elements, element), to).element =
        static_cast<std::int32_t>(element > 0 ? element : usual_element.count());
    add_flops(flops);
  }
  /// MPI_Reduce_scatter_block is written as a 0 for each element of a block, and the type.
  void reduce_scatter() {
    const std::string_view fields = lines.rest();
    const std::size_t type_at = fields.find_last_of(" \t") + 1;
    const bool is_block = lines.words_left() > 1 && fields.find_first_not_of("0 \t") >= type_at;
    if (!is_block) return reduction(Collective::reduce_scatter);
    const std::int64_t block = lines.words_left() - 1;
    lines.skip(type_at);
    add_collective(Collective::reduce_scatter_block, world_, size_of(block, type()));
  }
  void blocks(Collective kind) {
    const bool rooted = kind == Collective::gather || kind == Collective::scatter;
    const std::int64_t sent = count();
    // The writer leaves out a receive count of 0, but never the types.
    const std::int64_t taken = lines.words_left() == (rooted ? 3 : 2) ? 0 : count();
    const int at = rooted ? root() : 0;
    const std::int64_t send_type = type();
    const std::int64_t receive_type = type();
    // Only one side counts away from the root, and MPI_IN_PLACE empties the other.
    const bool by_receiver = kind == Collective::scatter
                                 ? taken > 0 || at != world_.rank
                                 : sent == 0 && (!rooted || at == world_.rank);
    add_collective(kind, world_,
                   by_receiver ? size_of(taken, receive_type) : size_of(sent, send_type), at);
  }
  void gatherv() {
    const std::int64_t elements = count();
    skip_counts(world_.size);
    const int to = root();
    add_gatherv(world_, to, size_of(elements, type()));
    type();
  }
  void scatterv() {
    counts();
    count();
    const int from = root();
    scale_counts(type());
    type();
    add_scatterv(world_, from);
  }
  void allgatherv() {
    count();
    const std::int64_t total = counts();
    const bool has_types = lines.words_left() == 2 || lines.words_left() == world_.size + 2;
    if (has_types) type();
    const std::int64_t element = has_types ? type() : default_type_;
    scale_counts(element);
    add_collective(Collective::allgatherv, world_,
                   size_of(total, std::max<std::int64_t>(element, 1)))
        .sizes = &sizes;
    if (!lines.rest().empty()) skip_counts(world_.size);
  }
  void alltoallv() {
    lines.word("total");
    counts();
    lines.word("total");
    // Only which of the blocks are empty matters, so these need no type.
    received.resize(sizes.size());
    for (Bytes& each : received) each = Bytes(count());
    scale_counts(type());
    type();
    add_alltoallv(world_).received = &received;
  }

  Membership world_;
  bool is_measured_;
  double start_up_ = start_up_cost;  // that is yet to be taken off
  std::int64_t trimmed_ = 0;
  bool initialised_ = false;
  std::int64_t default_type_ = 1;
  std::int64_t derived_ = 0;
  int next_name_ = first_request;
  Requests open_;
  Requests::iterator testing_ = open_.end();
  std::set<Key> tested_;  // a wait for one of these may find nothing left to do
};

const std::vector<ActionReader::Verb> ActionReader::verbs = {
    {"compute", [](ActionReader& r) { r.compute(); }},
    {"isend", [](ActionReader& r) { r.isend(SendMode::standard); }},
    {"irecv", [](ActionReader& r) { r.receive(Call::irecv); }},
    {"wait", [](ActionReader& r) { r.wait(); }},
    {"waitall", [](ActionReader& r) { r.wait_for_all(); }},
    {"send", [](ActionReader& r) { r.send(Call::send); }},
    {"recv", [](ActionReader& r) { r.receive(Call::recv); }},
    {"sendRecv", [](ActionReader& r) { r.sendrecv(); }},
    {"test", [](ActionReader& r) { r.test(); }},
    {"Ssend", [](ActionReader& r) { r.send(Call::send, SendMode::sync); }},
    {"ISsend", [](ActionReader& r) { r.isend(SendMode::sync); }},
    {"bsend", [](ActionReader& r) { r.send(Call::isend); }},
    {"ibsend", [](ActionReader& r) { r.isend(SendMode::standard); }},
    {"barrier", [](ActionReader& r) { r.add_collective(Collective::barrier, r.world_, Bytes()); }},
    {"bcast", [](ActionReader& r) { r.bcast(); }},
    {"reduce", [](ActionReader& r) { r.reduction(Collective::reduce); }},
    {"allreduce", [](ActionReader& r) { r.reduction(Collective::allreduce); }},
    {"reducescatter", [](ActionReader& r) { r.reduce_scatter(); }},
    {"scan", [](ActionReader& r) { r.reduction(Collective::scan); }},
    {"exscan", [](ActionReader& r) { r.reduction(Collective::exscan); }},
    {"alltoall", [](ActionReader& r) { r.blocks(Collective::alltoall); }},
    {"allgather", [](ActionReader& r) { r.blocks(Collective::allgather); }},
    {"gather", [](ActionReader& r) { r.blocks(Collective::gather); }},
    {"scatter", [](ActionReader& r) { r.blocks(Collective::scatter); }},
    {"gatherv", [](ActionReader& r) { r.gatherv(); }},
    {"scatterv", [](ActionReader& r) { r.scatterv(); }},
    {"allgatherv", [](ActionReader& r) { r.allgatherv(); }},
    {"alltoallv", [](ActionReader& r) { r.alltoallv(); }},
    // Faster cores sleep no faster.
    {"sleep",
     [](ActionReader& r) { r.add_compute(r.lines.amount("time") * 1e9 * r.speed().factor); }},
    {"init", [](ActionReader& r) { r.init(); }},
    {"finalize", [](ActionReader& r) { r.initialised_ = false; }},
    {"location", [](ActionReader& r) { r.lines.skip_rest(); }},
    {"comm_size", [](ActionReader& r) { r.lines.skip_rest(); }},
    {"comm_split", [](ActionReader& r) { r.lines.skip_rest(); }},
    {"comm_dup", [](ActionReader& r) { r.lines.skip_rest(); }},
};

class TimeIndependent final : public Trace {
 public:
  explicit TimeIndependent(const std::string& path) : files_(path) {}

  [[nodiscard]] int ranks() const override { return files_.ranks(); }
  [[nodiscard]] std::string file(int rank) const override { return files_.file(rank); }
  [[nodiscard]] std::unique_ptr<RankReader> read(int rank, CoreSpeed speed) const override {
    return std::make_unique<ActionReader>(files_.lines(rank), speed,
                                          Membership{nullptr, ranks(), rank});
  }
  [[nodiscard]] bool counts_flops() const override { return true; }
  [[nodiscard]] const char* why_inconsistent() const override {
    return "lines may be missing, or the program may use communicators or MPI_Sendrecv with "
           "MPI_PROC_NULL, which "
           "this format loses and weft record keeps";
  }

 private:
  RankFiles files_;
};

bool starts_time_independent(Lines& lines) {
  namespace fs = std::filesystem;
  const std::string_view line = lines.rest();
  if (line.find(':') != std::string_view::npos) return false;
  // A rank and a verb; a row of benchmark output has two numbers.
  const auto words = split_words(line);
  const bool is_action = words.size() > 1 &&
                         std::isdigit(static_cast<unsigned char>(words[0][0])) != 0 &&
                         std::isalpha(static_cast<unsigned char>(words[1][0])) != 0;
  std::error_code ignored;
  const bool is_index =
      fs::is_regular_file(fs::path(lines.where().file).parent_path() / line, ignored) ||
      fs::is_regular_file(line, ignored) || line.find("_files/") != line.npos;
  return is_action || is_index;
}

std::unique_ptr<Trace> open_time_independent(const std::string& path,
                                             const Location& /*named_at*/) {
  return std::make_unique<TimeIndependent>(path);
}

}  // namespace

extern const TraceFormat time_independent_format{"a SimGrid .ti file", ".ti",
                                                 starts_time_independent, open_time_independent};

}  // namespace weft
