#include "analysis/explain/eager_advice.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/explain/platform_values.hpp"
#include "analysis/explain/suspects.hpp"
#include "models/cluster_params.hpp"

namespace weft {
namespace {

// Limits are tried that just admit 2^k bytes, for these k.
constexpr int lowest_class = 8;
constexpr int highest_class = 20;
/// A change is advised only if it takes this share off some run.
constexpr double least_gain = 0.03;
/// A lower limit is preferred if it comes this close to the best.
constexpr double as_good = 0.002;

/// The eager limits of one channel.
class LimitSearch {
 public:
  LimitSearch(const ExperimentRunner& runner, std::vector<const ProfiledRun*> users, bool on_node)
      : runner_(runner),
        users_(std::move(users)),
        on_node_(on_node),
        key_(on_node ? "mpi.shm.eager_limit" : "mpi.eager_limit"),
        platform_(users_.front()->platform),
        protocol_(on_node ? platform_.params().mpi.shm : platform_.params().mpi.network) {}

  std::optional<EagerAdvice> advise(double allowance) {
    std::vector<int> classes = useful_classes();
    const auto distance = [&](int k) { return std::abs(std::log(ratio(limit_of(k), present()))); };
    std::ranges::stable_sort(classes, {}, distance);
    double one_pass = 0;
    for (const ProfiledRun* user : users_) one_pass += user->effort();
    if (!classes.empty() && one_pass > 2 * allowance) return conclude({});
    std::vector<Subject> subjects;
    std::vector<int> tried;
    for (const int k : classes) {
      if (allowance <= 0 && tried.size() >= 2) break;
      tried.push_back(k);
      for (std::size_t run = 0; run < users_.size(); ++run) {
        if (!plans_.try_emplace({run, eager_classes(run, k)}, Plan{subjects.size(), k}).second)
          continue;
        subjects.push_back(users_[run]->subject.with(settings_for(k)));
        allowance -= users_[run]->effort();
      }
    }
    if (tried.empty()) return std::nullopt;
    repeats_ = runner_.repeat(subjects);
    std::ranges::sort(tried);
    return conclude(tried);
  }

 private:
  /// Limits that send the same messages of a run eagerly share one repeat.
  struct Plan {
    std::size_t repeat = 0;
    int size_class = 0;
  };

  [[nodiscard]] Bytes present() const { return protocol_.eager_limit; }
  [[nodiscard]] Bytes limit_of(int k) const {
    // The header is rounded up, to give a number that someone would set.
    const Bytes size(std::int64_t{1} << k);
    const Bytes grain = size >= 2_KiB ? 1_KiB : 64_B;
    return size + grain * ceil_div(protocol_.counted_header, grain);
  }
  [[nodiscard]] std::uint64_t classes_of(std::size_t run) const {
    return users_[run]->breakdown.size_classes.at(static_cast<std::size_t>(on_node_));
  }
  [[nodiscard]] std::uint64_t eager_classes(std::size_t run, int k) const {
    return classes_of(run) & ((std::uint64_t{2} << k) - 1);
  }

  /// Each class that holds a message, and the one below the first; none if all messages are tiny.
  [[nodiscard]] std::vector<int> useful_classes() const {
    std::uint64_t all = 0;
    for (std::size_t run = 0; run < users_.size(); ++run) all |= classes_of(run);
    std::vector<int> classes;
    for (int k = lowest_class + 1; k <= highest_class; ++k) {
      if ((all >> k & 1) == 0) continue;
      if (classes.empty()) classes.push_back(k - 1);
      classes.push_back(k);
    }
    return classes;
  }

  /// Whether the library sizes its buffers to hold any eager message whole.
  [[nodiscard]] bool buffers_follow() const {
    return !on_node_ && platform_.uses("mpi.pool.buffer") &&
           platform_.params().verbs.buffer >= present();
  }
  [[nodiscard]] Bytes buffer_for(int k) const {
    const Bytes buffer = platform_.params().verbs.buffer;
    return buffers_follow() ? std::max(buffer, limit_of(k)) : buffer;
  }

  [[nodiscard]] std::vector<Setting> settings_for(int k) const {
    std::vector<Setting> settings = eager_settings(key_, limit_of(k), platform_);
    const auto limit = static_cast<double>(limit_of(k).count());
    for (const char* key : {"mpi.pool.buffer", "mpi.ring.slot", "mpi.fragment"}) {
      if (buffers_follow() && limit_of(k) > present() && platform_.number(key) < limit)
        settings.push_back(setting_near(key, limit));
    }
    return settings;
  }

  /// The pinned buffers, and at most what the unexpected messages that are copied aside take.
  [[nodiscard]] Bytes memory_of(const Result& result, const ProfiledRun& user, Bytes limit,
                                double buffer_scale) const {
    const Bytes pinned = on_node_ ? Bytes() : result.buffer_memory().scaled(buffer_scale);
    if (protocol_.holds_unexpected) return pinned;
    const Bytes longest = std::min(limit, user.breakdown.largest_message(on_node_).value_or(0_B));
    return pinned + longest * result.report.peak_unexpected * result.shape.per_node;
  }

  [[nodiscard]] EagerTrial trial_of(int k) const {
    EagerTrial trial{.limit = limit_of(k), .settings = settings_for(k)};
    double logs = 0;
    // A repeat that was shared with another limit had buffers of another size.
    const bool was_run = std::ranges::any_of(
        plans_, [&](const auto& entry) { return entry.second.size_class == k; });
    for (std::size_t run = 0; run < users_.size(); ++run) {
      const Plan& plan = plans_.at({run, eager_classes(run, k)});
      const std::optional<Repeat>& repeat = repeats_[plan.repeat];
      trial.hangs = trial.hangs || !repeat || repeat->figure.hung;
      if (!repeat || repeat->figure.hung) continue;
      const double relative = repeat->figure.cost() / users_[run]->cost();
      logs += std::log(relative);
      const EagerTrial::Run own{relative, users_[run]->label};
      if (relative < trial.gains_most.relative_time) trial.gains_most = own;
      if (relative > 1 + least_gain &&
          (!trial.loses_most || relative >= trial.loses_most->relative_time))
        trial.loses_most = own;
      if (was_run && plan.size_class > k) continue;
      const double scale = was_run ? 1 : ratio(buffer_for(k), buffer_for(plan.size_class));
      trial.buffer_memory = std::max(trial.buffer_memory,
                                     memory_of(repeat->result, *users_[run], trial.limit, scale));
    }
    trial.relative_time = std::exp(logs / static_cast<double>(users_.size()));
    return trial;
  }

  [[nodiscard]] EagerAdvice conclude(const std::vector<int>& tried) const {
    EagerAdvice advice{
        .key = key_, .native_name = platform_.native_name(key_), .runs = users_.size()};
    advice.present.limit = present();
    for (const ProfiledRun* user : users_) {
      advice.present.buffer_memory =
          std::max(advice.present.buffer_memory, memory_of(user->result(), *user, present(), 1));
    }
    advice.best = advice.present;
    for (const int k : tried) {
      const EagerTrial& trial = advice.trials.emplace_back(trial_of(k));
      if (!trial.hangs && trial.gains_most.relative_time <= 1 - least_gain &&
          trial.relative_time <= advice.best.relative_time - as_good) {
        advice.best = trial;
      }
    }
    return advice;
  }

  const ExperimentRunner& runner_;
  std::vector<const ProfiledRun*> users_;
  bool on_node_;
  std::string key_;
  const Platform& platform_;
  const ProtocolParams& protocol_;
  std::map<std::pair<std::size_t, std::uint64_t>, Plan> plans_;
  std::vector<std::optional<Repeat>> repeats_;
};

bool share_a_limit(const std::vector<const ProfiledRun*>& users, const char* key) {
  const Platform& first = users.front()->platform;
  const std::string library = value_text(first, "mpi.library");
  return std::ranges::all_of(users, [&](const ProfiledRun* user) {
    return user->platform.number(key) == first.number(key) &&
           user->platform.params().transport == first.params().transport &&
           value_text(user->platform, "mpi.library") == library;
  });
}

}  // namespace

std::vector<EagerAdvice> advise_eager_limits(const ExperimentRunner& runner,
                                             const ProfiledRuns& runs) {
  std::vector<EagerAdvice> advice;
  for (const bool on_node : {false, true}) {
    std::vector<const ProfiledRun*> users;
    for (const ProfiledRun& profiled : runs) {
      if (!profiled.subject.scenario.uses_mpi()) continue;
      if (profiled.uses(on_node) && !profiled.figure.hung && profiled.cost() > 0)
        users.push_back(&profiled);
    }
    if (users.empty() || !share_a_limit(users, on_node ? "mpi.shm.eager_limit" : "mpi.eager_limit"))
      continue;
    if (auto found = LimitSearch(runner, users, on_node).advise(runner.allowance()))
      advice.push_back(std::move(*found));
  }
  return advice;
}

}  // namespace weft
