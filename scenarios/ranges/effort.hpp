#pragma once

#include <cmath>

#include "sim/units.hpp"

namespace weft {

/// A rank's communication, by kind, counted in short messages. It says what a program mostly does
/// without timing it, and so is the same on every platform.
struct Effort {
  double all = 0;
  double collective = 0;
  double forced = 0;    // collectives whose algorithm the program or a setting names
  double assumed = 0;   // collectives whose algorithm is a guess
  double on_gpu = 0;    // calls that NCCL makes
  double log_size = 0;  // the sum of each call's effort times the logarithm of its size

  /// On most networks it takes about as long to start a message as to move 8 KiB.
  static double of_message(double bytes) { return 1 + bytes / 8192; }

  void count(double effort, double bytes) {
    all += effort;
    log_size += effort * std::log(std::fmax(bytes, 1));
  }
  void add(const Effort& other, double times) {
    for (const auto part : {&Effort::all, &Effort::collective, &Effort::forced, &Effort::assumed,
                            &Effort::on_gpu, &Effort::log_size})
      this->*part += other.*part * times;
  }
  [[nodiscard]] double share(double part) const { return all > 0 ? part / all : 0; }
  [[nodiscard]] Bytes usual_size() const { return Bytes(std::llround(std::exp(share(log_size)))); }
};

}  // namespace weft
