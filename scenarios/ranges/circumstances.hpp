#pragma once

#include <string>

#include "scenarios/ranges/evidence.hpp"

namespace weft {

struct Result;
struct Survey;

/// All about a run that bears on how far off its prediction may be.
struct Circumstances {
  int nodes = 0;
  int per_node = 0;
  int ranks = 0;
  double fullness = 0;  // the share of a node's cores that hold a rank

  bool communicates = false;
  /// The part of its time that has no error: what the program states for its busiest rank.
  Time computing;
  /// The share of its time in which its busiest link sends.
  double link_load = 0;
  /// What the links allow its messages, all together; infinite if that is not plain.
  double most_bytes_a_second = 0;
  /// The time that its longest message between nodes spends on the wire.
  Time longest_message;

  // Shares of its communication.
  double network = 0;  // the rest stays within nodes
  double collective = 0;
  double forced = 0;
  double assumed = 0;
  Bytes size;  // of the usual call
  /// Its heaviest collective, and how that is carried out; empty if it has none.
  std::string call;
  std::string algorithm;

  bool crosses_switches = false;
  /// Ranks compute between their calls, as in an application and in no benchmark.
  bool computes = false;
  /// Ranks share cores or have threads.
  bool is_disturbed = false;

  /// Its computing was worked out from the processor's rates, and not stated.
  bool follows_processor = false;
  /// The logarithm of the scenario's own `uncertainty`.
  double doubt = 0;

  bool uses_mpi = true;
  /// Most of its communication is NCCL's, which has errors of its own.
  bool on_gpus = false;
  std::string transport;
  std::string adapter;
  std::string library;
  std::string processor;
  /// Whether that stands for those of its day, and is no real one.
  bool generic_processor = false;
  Bytes eager_limit;
  Bytes node_eager_limit;
  Calibrated calibrated;
};

/// Of a run that ended, on `platform` as its job saw it.
Circumstances circumstances_of(const Platform& platform, const Survey& survey, const Result& result,
                               Time computing);

}  // namespace weft
