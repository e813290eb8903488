#include "scenarios/supervisor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "input/text.hpp"

namespace weft {
namespace {

/// Shorter work is over before an estimate could be of use.
constexpr double long_seconds = 5;
constexpr Bytes worth_trimming = 128_MiB;
/// A run that is forecast to take more of the memory than this may well not fit.
constexpr double room_to_spare = 0.7;

double to_two_figures(double value, double (*round)(double) = std::round) {
  const double unit = std::pow(10, std::floor(std::log10(std::max(value, 1.0))) - 1);
  return round(value / unit) * unit;
}

std::string rough_size(Bytes size) {
  const auto count = static_cast<double>(size.count());
  if (count < 1e9) return fmt::format("{:g} MB", to_two_figures(count / 1e6));
  if (count < 1e12) return fmt::format("{:g} GB", to_two_figures(count / 1e9));
  return fmt::format("{:g} TB", to_two_figures(count / 1e12));
}

}  // namespace

std::string rough_duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::max(1.0, seconds));
  if (seconds < 100 * 60) return fmt::format("{:.0f} min", seconds / 60);
  if (seconds < 48 * 3600) return fmt::format("{:g} h", to_two_figures(seconds / 3600));
  return fmt::format("{:g} days", to_two_figures(seconds / (24 * 3600)));
}

std::string Supervisor::what_would_fit(const Forecast& run) const {
  const Bytes free = host_.memory.free;
  std::string ways;
  if (!run.leaner_algorithm.empty() && run.leaner_memory < free) {
    ways = fmt::format("the algorithm {} (about {}, and {} to simulate a call), ",
                       run.leaner_algorithm, rough_size(run.leaner_memory),
                       rough_duration(run.leaner_seconds));
  }
  const double share = room_to_spare * ratio(free, run.memory);
  const double ranks = run.ranks * (run.grows_as_square ? std::sqrt(share) : share);
  if (ranks >= 2)
    ways += fmt::format("{} ranks, ",
                        with_commas(std::llround(std::floor(to_two_figures(ranks, std::floor)))));
  const Bytes machine(std::llround(static_cast<double>(run.memory.count()) / room_to_spare));
  return fmt::format("Most goes to {}. Try {}{}a machine with {} free", run.largest_need, ways,
                     ways.empty() ? "" : "or ", rough_size(machine));
}

void Supervisor::vet(const std::vector<Forecast>& runs) const {
  const MemoryLimit& limit = host_.memory;
  for (const Forecast& run : runs) {
    if (run.least_memory <= limit.most) continue;
    throw TooLarge(fmt::format("{} needs at least {} of memory, and likely {}, but {} {}. {}{}",
                               run.job, rough_size(run.least_memory), rough_size(run.memory),
                               limit.source, rough_size(limit.most), what_would_fit(run),
                               host_.elsewhere));
  }
  // A loop that settles is not simulated to its end, and a stop is always at hand.
  double seconds = 0;
  for (const Forecast& run : runs) seconds += run.may_be_quicker ? 0 : run.seconds;
  if (host_.most_seconds > 0 && seconds > host_.most_seconds) {
    throw TooLarge(
        fmt::format("{} should take about {}, but {} {}. Try fewer ranks, steps or points{}",
                    runs.size() == 1 ? runs.front().job : with_commas(std::ssize(runs)) + " runs",
                    rough_duration(seconds), limit.source, rough_duration(host_.most_seconds),
                    host_.elsewhere));
  }
  const Forecast& largest = *std::ranges::max_element(runs, {}, &Forecast::memory);
  if (host_.say && largest.memory > limit.free) {
    host_.say(fmt::format("{} may not fit: it should need about {} of memory, and {} is free. {}",
                          largest.job, rough_size(largest.memory), rough_size(limit.free),
                          what_would_fit(largest)));
  }
}

void Supervisor::announce(const std::vector<Forecast>& runs, int threads,
                          const std::string& sequel) {
  const std::vector<double> seconds = seconds_of(runs);
  const double longest = std::ranges::max(seconds);
  const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
  const std::size_t at_once = std::min(runs.size(), static_cast<std::size_t>(threads));
  const double wall = std::max(longest, total / static_cast<double>(at_once));
  if (!host_.say || wall < long_seconds) return;
  longest_announced_ = std::max(longest_announced_, longest);

  std::vector<Bytes> needs(runs.size());
  std::ranges::transform(runs, needs.begin(), &Forecast::memory);
  std::ranges::sort(needs, std::greater());
  Bytes memory = needs.front();
  for (std::size_t k = 1; k < at_once; ++k)
    memory = std::max(memory, std::min(memory + needs[k], host_.memory.free));
  const char* loops = std::ranges::any_of(runs, &Forecast::may_be_slower)
                          ? ", or far more, as not all of the program could be foreseen"
                      : std::ranges::any_of(runs, &Forecast::may_be_quicker)
                          ? ", or far less if a loop settles or ends early"
                          : "";
  host_.say(fmt::format(
      "{} should take about {}{}, and about {} of memory. The time is a guess: the work may take 3 "
      "times more or less{}{}{}",
      runs.size() == 1 ? "a run of " + runs.front().job : with_commas(std::ssize(runs)) + " runs",
      rough_duration(wall), at_once > 1 ? fmt::format(" on {} threads", at_once) : "",
      rough_size(memory), loops, sequel.empty() ? "" : ". ", sequel));
}

void Supervisor::expect(const std::vector<Forecast>& runs, int threads, const std::string& sequel) {
  if (runs.empty()) return;
  vet(runs);
  const std::lock_guard lock(mutex_);
  announce(runs, threads, sequel);
}

void Supervisor::run(const Forecast& forecast, const std::function<void()>& work) {
  vet({forecast});
  {
    std::unique_lock lock(mutex_);
    // Analyses run a job again and again with small changes.
    if (forecast.seconds >= 2 * longest_announced_) announce({forecast}, 1, "");
    room_.wait(lock, [&] { return running_ == 0 || held_ + forecast.memory <= host_.memory.free; });
    held_ += forecast.memory;
    ++running_;
  }
  bool had_company = false;
  const auto leave = [&] {
    if (host_.trim && forecast.memory > worth_trimming) host_.trim();
    const std::lock_guard lock(mutex_);
    held_ -= forecast.memory;
    had_company = --running_ > 0;
    room_.notify_all();
  };
  try {
    work();
  } catch (const std::bad_alloc&) {
    leave();
    throw OutOfMemory(fmt::format(
        "{} ran out of memory; {} {}. {}{}", forecast.job, host_.memory.source,
        rough_size(host_.memory.most),
        ratio(forecast.memory, host_.memory.free) > room_to_spare
            ? what_would_fit(forecast)
            : fmt::format("It was expected to need {}, but messages that pile up unreceived take "
                          "more. Try {}fewer ranks or steps",
                          rough_size(forecast.memory), had_company ? "--jobs 1, or " : ""),
        host_.elsewhere));
  } catch (...) {
    leave();
    throw;
  }
  leave();
}

void Supervisor::check() const {
  if (host_.is_nearly_full && host_.is_nearly_full()) throw std::bad_alloc();
}

}  // namespace weft
