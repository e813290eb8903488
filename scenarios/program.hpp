#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "models/mpi/operation.hpp"
#include "scenarios/computing.hpp"
#include "scenarios/expression/compiler.hpp"

namespace weft {

struct Definition;

/// A request's number is its name's, plus this much for each step of its index.
inline constexpr int request_name_limit = 1 << 11;
inline constexpr int request_index_limit = (1 << 20) - 1;

/// A compiled field of a step; false if it was left out, or is `any`.
struct Operand {
  const Code* code = nullptr;
  const Expression* source = nullptr;

  explicit operator bool() const { return code != nullptr; }
};

/// What a loop that can end early does while all its tests fail.
enum class IdleRounds : std::uint8_t {
  no_break,
  only_test,  // the same tests each time, and the loop has no other call than `compute`
  alike,      // the same calls each time
  rotate,     // its counter or a random number picks the request to test
  differ,     // they also decide which steps are taken
};

struct Instruction {
  enum class Kind : std::uint8_t {
    call,
    store,         // `value` into `slot`
    jump,          // to `target`, unless there is a `value` and it is true
    begin_loop,    // of `value` iterations; to `target` if none. Takes `slot` and the one after
    count_loop,    // ends an iteration of a loop whose counter is `slot`; back to `target`
    uniform_loop,  // the same, where every iteration takes the same branches unless it makes a call
    start_timer,   // in `slot`
    stop_timer,
  };

  Kind kind = Kind::call;
  Call call = Call::end;
  SendMode mode = SendMode::standard;
  Collective collective = Collective::barrier;
  Algorithm algorithm = Algorithm::library_choice;
  IdleRounds idle_rounds = IdleRounds::no_break;  // of a begin_loop
  /// Of a loop's two ends: it may be long, and every iteration makes the same calls, to the same
  /// effect.
  bool may_settle = false;
  // Of a collective, as in Step.
  bool overlaps = false;
  bool uneven = false;
  bool on_gpu = false;
  int line = 0;
  int slot = 0;  // in an uneven collective, that of `peer`; in a compute, its tally
  int target = 0;
  int split = -1;  // the communicator's index in the scenario; -1 for the world
  int request = 0;
  int loop = -1;        // the begin_loop of the innermost loop round a call or another loop
  int outer_loop = -1;  // the slot of the outermost loop round a call
  std::int32_t send_buffer = Buffer::send;
  std::int32_t receive_buffer = Buffer::receive;
  Operand value;  // also a duration, or a collective's root
  Operand to;
  Operand from;
  Operand tag;
  Operand size;
  Operand index;
  /// Of a compute that has these, with its bytes as `size`.
  Operand flops;
};

/// An entry of `communicators`. Its slots are -1 unless the program reads them.
struct SplitCode {
  std::string name;
  Operand color;
  Operand key;
  int rank_slot = -1;
  int ranks_slot = -1;
  int source_slot = -1;
};

/// A scenario's program, compiled for one point of its sweep and shared by all threads. It lives as
/// long as its Compiler and Definition.
struct Program {
  static constexpr int rank_slot = 0;
  static constexpr int node_slot = 1;
  static constexpr int thread_slot = 2;
  static constexpr Slot shortest_steady_loop = 16;

  /// The slots from `status_slot` on.
  enum Status : std::uint8_t { last_source, last_tag, last_size, done, status_slots };

  std::vector<Instruction> instructions;  // the last is Call::end
  std::vector<SplitCode> splits;
  std::map<std::string, int> timer_slots;
  /// The slots in which threads tally their computing, by the timers that run meanwhile.
  std::map<std::vector<int>, int> computing_slots;
  Computing computing;
  /// Whether any computing takes as long as the processor makes it.
  bool follows_processor = false;
  int gpu_line = 0;  // of the first call that NCCL makes, if there is one
  int frame_size = 3;
  // Each is -1 unless the program needs it.
  int status_slot = -1;
  int random_slot = -1;
};

Program compile_program(const Definition& definition, Scope& constants, Compiler& compiler);

}  // namespace weft
