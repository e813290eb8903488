#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "models/mpi/orders/flaw.hpp"
#include "models/mpi/orders/mailbox.hpp"

namespace weft::orders {

/// Something that MPI leaves open. The answers are numbered: to take one of the `offers`, then to
/// fail, then to wait for something that is not on offer yet.
struct Question {
  /// The messages that a receive can take, or the requests that a call can complete.
  std::span<Transfer* const> offers;
  bool may_fail = false;
  bool may_wait = false;
  const Transfer* receive = nullptr;  // null if a call asks
  std::int64_t step = 0;
};

class Chooser {
 public:
  /// Which of `count` things to look at first.
  virtual std::size_t start(std::size_t count) = 0;
  /// Whether it needs every offer, or just the first that is found.
  [[nodiscard]] virtual bool is_thorough() const = 0;
  virtual std::size_t answer(const Question& question) = 0;

 protected:
  ~Chooser() = default;
};

/// How all the questions of one run were settled.
struct Order {
  static constexpr std::int64_t failed = -1;

  struct Partner {
    Id id;
    bool is_ready_send = false;
  };
  struct OfThread {
    std::vector<Partner> partners;      // by serial
    std::vector<std::int64_t> answers;  // to its calls: the serial of a request, or `failed`
  };

  std::vector<OfThread> threads;
};

/// A run of threads. Of those that wait to post, the lowest goes first, or else the highest.
struct Laggards {
  int first = 0;
  int end = 0;
  bool highest_first = false;
};

inline constexpr int usual_failures = 32;

struct Plan {
  /// Whether sends and collectives return as early as MPI allows, or as late.
  bool early = false;
  /// With one, questions are put to it, and its answers are written to `order` if there is one.
  /// Without, `order` is followed, and a call returns early only where the order needs it to.
  Chooser* chooser = nullptr;
  Order* order = nullptr;
  /// These threads post each receive of a ready send only once nothing else can happen.
  Laggards laggards;
  /// A test fails at most this often in a row while anything else could happen.
  int most_failures = usual_failures;
};

/// A receive that was asked to choose, and the threads whose messages it was offered.
struct Contest {
  int receiver = 0;
  int thread = 0;
  Envelope envelope;
  std::vector<int> senders;  // in order
  std::int64_t step = 0;
};

/// One run of a job by MPI's rules alone, with no clock and no platform. All that is not in
/// question is done first, since it can only add to what is on offer.
/// execution.cpp makes the calls, choices.cpp settles the questions, and flaw.cpp reports.
class Execution {
 public:
  enum class End : std::uint8_t {
    out_of_steps,
    stopped,    // every thread has ended or is stuck, or the program has gone wrong
    abandoned,  // something on offer was passed over for what never came
  };

  Execution(const Workload& workload, int ranks, const Plan& plan);

  /// May be called again with a higher limit.
  End run(std::int64_t most_steps);
  /// Once it has stopped: nothing if all went well.
  [[nodiscard]] std::optional<Flaw> flaw() const;
  /// Every lock is granted at once. That hides nothing unless a thread waits while it holds one
  /// that another wants; this then says where.
  [[nodiscard]] std::string lock_doubt() const;

  /// Whether a call was wrong, so that the run stopped short.
  [[nodiscard]] bool has_fault() const { return fault_.has_value(); }
  [[nodiscard]] bool all_ended() const;
  [[nodiscard]] std::int64_t steps() const { return steps_; }
  [[nodiscard]] bool met_questions() const { return met_questions_; }
  [[nodiscard]] bool met_wildcards() const { return met_wildcards_; }
  [[nodiscard]] bool met_ready_sends() const { return met_ready_sends_; }
  [[nodiscard]] bool met_endless_loops() const { return met_endless_loops_; }
  [[nodiscard]] std::int64_t failed_tests() const { return failed_tests_; }
  /// Whether `most_failures` has kept a test from failing.
  [[nodiscard]] bool cut_failures_short() const { return cut_failures_short_; }
  /// Under a thorough chooser, after the run: whether the receive, had it waited, might have been
  /// offered another message or lost one to another thread.
  bool had_rival(const Contest& contest);

  [[nodiscard]] std::uint32_t sends_made(int thread) const { return actor(thread).sends; }
  [[nodiscard]] std::vector<const Transfer*> unmatched() const;

 private:
  /// In place of a request's name: the call that opens it also waits for it.
  static constexpr int blocking = -1;

  /// By name and serial.
  using Requests = std::map<std::pair<int, std::uint32_t>, Transfer*>;
  using Span = std::pair<Requests::const_iterator, Requests::const_iterator>;

  /// Context and target, which is any_source for all.
  using LockName = std::pair<int, int>;
  struct Lock {
    int first_thread = 0;
    bool has_others = false;
    bool is_exclusive = false;  // for some thread
    /// By rank: its locks less its unlocks, and the line of the last lock.
    std::map<int, std::pair<int, int>> holders;
    /// The thread and line of a call that may wait while it is held.
    std::optional<std::pair<int, int>> held_over;
  };

  /// Context, kind, root, size and whether it is non-blocking: what the members of a collective
  /// must agree on.
  using Signature = std::tuple<int, Collective, int, Bytes, bool>;
  /// A collective that some members have yet to enter.
  struct Gathering {
    CollectiveCall call;       // of the first to enter
    std::vector<int> threads;  // by member; -1 until it enters
    int first_absent = 0;
    /// The requests of the members that entered without blocking, and are not yet complete.
    std::vector<std::pair<int, Id>> requests;

    [[nodiscard]] int world_rank(int member) const;
    /// One who has not entered, and without whose data `member` cannot leave; -1 if there is none.
    [[nodiscard]] int needed_by(int member) const;
  };

  /// A thread of a rank.
  struct Actor {
    enum class State : std::uint8_t { running, lagging, waiting, asking, gathering, ended };

    int thread = 0;
    State state = State::running;
    bool queued = false;
    std::unique_ptr<StepSource> program;
    Operation call;
    CallStatus status;
    std::int64_t calls = 0;
    std::uint32_t serials = 0;
    std::uint32_t sends = 0;
    std::map<std::uint32_t, Transfer> transfers;  // until both matched and retired
    Requests open;
    Requests complete;
    std::set<std::uint32_t> offered;  // its receives that a message may fit
    Gathering* gathering = nullptr;   // null once all have entered
    std::set<LockName> locks;
    std::optional<int> unflushed;  // the line of a put or get

    int failures = 0;         // of tests, since one succeeded
    std::set<int> polled;     // the names whose tests have failed since any other call
    Transfer* due = nullptr;  // what its polling loop is to find when it next tests that name
    bool holds_out = false;   // its call has chosen not to fail
    std::size_t answers_used = 0;
  };

  /// A choice, kept for the report.
  struct Note {
    enum class Kind : std::uint8_t { took, completed, failed, buffered, left };

    Kind kind = Kind::took;
    int thread = 0;
    int line = 0;
    int other_thread = 0;
    int other_line = 0;
    std::int64_t times = 1;
  };

  Actor& actor(int thread) { return actors_[static_cast<std::size_t>(thread)]; }
  [[nodiscard]] const Actor& actor(int thread) const {
    return actors_[static_cast<std::size_t>(thread)];
  }
  Mailbox& mailbox(int rank) { return mailboxes_[static_cast<std::size_t>(rank)]; }
  std::span<Actor> actors_of(int rank);
  [[nodiscard]] int rank_of(int thread) const { return thread / per_rank_; }
  Transfer* find(Id id);
  /// An older recording has a non-blocking collective where it was completed. Others may have
  /// started it earlier.
  [[nodiscard]] bool leaves_early(const CollectiveCall& call) const {
    return plan_.early || call.nonblocking;
  }
  static Span named(const Requests& requests, int name);
  static bool is_empty(const Span& span) { return span.first == span.second; }
  static Span awaited(const Actor& actor, const Requests& requests);

  // execution.cpp
  void rouse(Actor& actor);
  void attend(Actor& actor);
  bool step(Actor& actor);
  void begin_call(Actor& actor);
  void follow_one_sided(Actor& actor);
  static bool may_wait(const Actor& actor);
  void begin_test(Actor& actor);
  void post(Actor& actor, Transfer transfer);
  void offer_to(Transfer* receive);
  void make_settled_matches(Actor& actor);
  void match(Transfer& receive, Transfer& message);
  void complete(Transfer& transfer);
  void end_wait(Actor& actor);
  void retire(Actor& actor, Transfer& transfer);
  void end_test(Actor& actor, Transfer* found);
  void enter_collective(Actor& actor);
  void complete_requests(Gathering& gathering, bool all_in);
  [[nodiscard]] std::pair<int, int> senders_for(const Transfer& receive) const;

  // choices.cpp
  bool settle_a_question();
  std::vector<Transfer*> offers_to(const Transfer& receive, bool all);
  static std::vector<int> names_asked(const Actor& actor);
  static bool can_fail(const Actor& actor);
  bool ask_receives(Actor& actor);
  bool ask_call(Actor& actor);
  void answer_call(Actor& actor, Transfer* found);
  bool fail_overdue_tests();
  Transfer* choose_last(Actor& actor, const std::vector<Transfer*>& receives);
  Order::OfThread& order_of(int thread);
  Order::Partner partner_of(const Transfer& transfer);
  std::optional<std::int64_t> next_answer(const Actor& actor);
  bool follow_answer(Actor& actor);
  std::optional<Id> way_forward(Actor& actor);
  bool hasten(Id goal);
  bool hasten_thread(Actor& actor, std::vector<Id>& goals);
  void note(const Note& note);

  // flaw.cpp
  [[nodiscard]] Location locate(int thread, int line) const;
  [[nodiscard]] std::string name_thread(int thread) const;
  [[nodiscard]] std::string describe(const Note& note) const;
  void check_match(const Transfer& receive, const Transfer& message);
  [[nodiscard]] StuckThread describe_stuck(const Actor& actor) const;
  [[nodiscard]] Hazard hazard_of(const Hang& hang) const;
  void list_leftovers(Flaw& flaw) const;
  void list_unfinished(Flaw& flaw) const;
  [[nodiscard]] const Note* match_to_blame(const Hang& hang) const;

  std::unique_ptr<Workload> workload_;
  Plan plan_;
  int ranks_;
  int per_rank_;
  bool heeds_tests_;
  std::vector<Actor> actors_;
  std::vector<Mailbox> mailboxes_;
  std::deque<int> roused_;
  std::set<int> undecided_;  // the threads that may have a question
  std::set<int> overdue_;    // those whose test is to fail once nothing else can happen
  std::set<int> lagging_;
  std::map<std::pair<int, Signature>, std::int64_t> collectives_entered_;  // by rank
  std::map<std::pair<Signature, std::int64_t>, Gathering> gatherings_;
  /// By receiver, whether it sends, thread and envelope: when such a transfer was last unmatched.
  std::map<std::tuple<int, bool, int, Envelope>, std::int64_t> last_unmatched_;
  bool knows_leftovers_ = false;
  std::map<LockName, Lock> locks_;

  std::int64_t steps_ = 0;
  std::int64_t failed_tests_ = 0;
  bool met_questions_ = false;
  bool met_wildcards_ = false;
  bool met_ready_sends_ = false;
  bool met_endless_loops_ = false;
  bool cut_failures_short_ = false;
  bool left_early_ = false;
  std::deque<Note> notes_;
  /// By thread and sending rank: the last match that has dropped out of `notes_`.
  std::map<std::pair<int, int>, Note> earlier_matches_;
  std::int64_t choices_ = 0;
  std::optional<std::pair<Hazard, std::string>> fault_;
};

}  // namespace weft::orders
