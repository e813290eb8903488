// A profile gives how often each call was made, and perhaps its size. The partners, the order and
// the communicators are assumed.

#include "analysis/derive/from_profiles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/derive/program_text.hpp"
#include "input/text.hpp"
#include "scenarios/expression/layouts.hpp"
#include "validation/read/cells.hpp"

namespace weft {
namespace {

using reading::is_among;

/// In place of a size that the profile does not give. Nothing scales so small a one.
constexpr double untold = 1;

/// What a function does; nothing for one that starts no communication that a scenario has.
std::optional<Activity::Key> key_for(const std::string& function, const RankGrid& grid) {
  std::string name = lowercase(function.substr(4));
  if (is_among(name,
               "send isend ssend issend bsend ibsend rsend irsend sendrecv sendrecv_replace "
               "put accumulate get")) {
    Activity::Key key;
    if (is_among(name, "put accumulate get")) key.call = name == "get" ? Call::get : Call::put;
    for (std::size_t axis = 0; axis < grid.sides.size(); ++axis) {
      for (const int step : {-1, 1}) key.offsets.emplace_back()[axis] = step;
    }
    std::ranges::sort(key.offsets);
    return key;
  }
  if (name == "win_fence") name = "barrier";
  if (name.ends_with("alltoallw")) name.back() = 'v';
  if (is_among(name, "gatherv scatterv igatherv iscatterv")) name.pop_back();
  for (std::size_t kind = 0; kind < collective_count; ++kind) {
    for (const bool overlaps : {false, true}) {
      if (name == name_of(static_cast<Collective>(kind), overlaps))
        return Activity::Key{static_cast<Collective>(kind), overlaps};
    }
  }
  return {};
}

/// CrayPat may list only the wait before a collective.
std::vector<Profile::Calls> counted_calls(const Profile& profile) {
  std::vector<Profile::Calls> counted;
  for (Profile::Calls calls : profile.calls) {
    if (calls.name.ends_with("(sync)")) {
      calls.name.resize(calls.name.find('('));
      if (std::ranges::count(profile.calls, calls.name, &Profile::Calls::name) > 0) continue;
    }
    if (calls.count > 0) counted.push_back(calls);
  }
  return counted;
}

Outline outline_from(const Profile& profile) {
  Outline outline{.ranks = profile.ranks, .imbalance = profile.imbalance.value_or(0)};
  RankGrid& grid = outline.layout.grid;
  for (const std::int64_t side : even_grid(profile.ranks, 3))
    grid.sides.push_back(static_cast<int>(side));
  grid.periodic.fill(true);
  const auto real_axes =
      static_cast<double>(std::ranges::count_if(grid.sides, [](int side) { return side > 1; }));
  std::map<Activity::Key, Volume> totals;
  for (const Profile::Calls& calls : counted_calls(profile)) {
    std::optional<Activity::Key> key = key_for(calls.name, grid);
    if (!key) continue;
    double size = calls.size.value_or(untold);
    if (calls.size && key->collective == Collective::alltoallv) size /= profile.ranks;
    key->size_class = calls.size ? size_class_of(size) : -1;
    const double times =
        calls.count.value_or(0) / profile.ranks / (key->offsets.empty() ? 1 : 2 * real_axes);
    totals[*key].add({times, times * size});
  }
  // A step is what the commonest collective marks or, if those are few, an exchange.
  for (const bool by_collective : {true, false}) {
    if (outline.steps >= 10) break;
    for (const auto& [key, volume] : totals) {
      if (key.collective.has_value() == by_collective)
        outline.steps = std::max(outline.steps, std::round(volume.messages));
    }
  }
  for (const auto& [key, volume] : totals) {
    const double size = volume.bytes / volume.messages;
    Activity activity{key, volume.messages,
                      std::vector(std::max<std::size_t>(key.offsets.size(), 1), size)};
    activity.is_set_up = outline.steps > 2 && volume.messages < 1.5;
    if (activity.is_exchange()) {
      const double messages = volume.messages * 2 * real_axes * profile.ranks;
      outline.traffic[Relation::neighbour].add({messages, messages * size});
    }
    outline.activities.push_back(std::move(activity));
  }
  outline.loop_work = std::max(0.0, profile.time.value_or(0) - profile.mpi_time.value_or(0));
  return outline;
}

/// Gives each size that the profile lacks a parameter. Returns whether there was any.
bool assume_sizes(std::vector<ScaledActivity>& activities, DerivedScenario& derived) {
  std::set<std::string> named;
  for (ScaledActivity& one : activities) {
    const Activity::Key& key = one.activity.key;
    if (key.size_class >= 0 || key.collective == Collective::barrier) continue;
    const std::string name =
        fmt::format("{}_size", key.collective ? name_of(*key.collective) : "message");
    std::ranges::fill(one.size_factors, " * " + name);
    if (!named.insert(name).second) continue;
    const bool has_blocks =
        key.collective == Collective::alltoall || key.collective == Collective::alltoallv;
    derived.parameters.push_back(
        {name,
         !key.collective ? "round(16KiB / scale ** (2.0 / 3 if scaling == 'strong' else 0))"
         : has_blocks    ? "round(4KiB / scale ** (2 if scaling == 'strong' else 1))"
                         : "8",
         "the profile does not give it, so this is a guess; put in your own", true});
  }
  return !named.empty();
}

/// Returns the share of the time in MPI that went in calls which the scenario lacks.
double add_unmodelled(const Profile& profile, DerivedScenario& derived) {
  double seconds = 0;
  std::set<std::string> names;
  for (const Profile::Calls& calls : profile.calls) {
    const std::string name = lowercase(calls.name);
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    const bool only_waits =
        has("wait") || has("test") || has("recv") || has("probe") || has("(sync)");
    const bool counts_none = std::ranges::none_of(profile.calls, [&](const Profile::Calls& other) {
      return other.name == calls.name && other.count;
    });
    if (only_waits || (key_for(calls.name, {}) && !counts_none)) continue;
    if (calls.seconds > 0 || has("start") || has("neighbor")) names.insert(calls.name);
    seconds += calls.seconds.value_or(0);
  }
  const double share = seconds / std::max(1e-30, profile.mpi_time.value_or(0) * profile.ranks);
  if (!names.empty()) {
    derived.findings.push_back(
        fmt::format("{:.3g}% of the time in MPI went in calls that are left out: {}.", 100 * share,
                    some_of({names.begin(), names.end()})));
  }
  return share;
}

/// Laws of scaling drawn through two different programs would look as sure as any.
void doubt_if_unlike(const std::vector<Profile>& profiles, DerivedScenario& derived) {
  std::map<std::string, std::set<int>> users;  // by function, the profiles' numbers of ranks
  for (const Profile& profile : profiles) {
    for (const Profile::Calls& calls : profile.calls) {
      if (key_for(calls.name, {})) users[calls.name].insert(profile.ranks);
    }
  }
  std::vector<std::string> unshared;
  for (const auto& [name, ranks] : users) {
    if (ranks.size() < profiles.size()) unshared.push_back(name);
  }
  if (unshared.empty()) return;
  derived.findings.push_back(fmt::format(
      "Only some of the profiles have {}. If they are not of one program, the scaling means "
      "nothing; so the ranges are as wide as from one profile.",
      some_of(unshared)));
  derived.doubt = std::max(derived.doubt, DerivedScenario::doubt_of_one_run);
}

}  // namespace

DerivedScenario derive_from_profiles(std::vector<Profile> profiles) {
  std::ranges::stable_sort(profiles, {}, &Profile::ranks);
  if (const auto twice = std::ranges::adjacent_find(profiles, {}, &Profile::ranks);
      twice != profiles.end()) {
    throw InputError({twice[1].path},
                     fmt::format("{} is of {} ranks too; give one profile for each number of ranks",
                                 twice->path, twice->ranks));
  }
  std::vector<Outline> outlines;
  std::vector<std::string> names;
  for (const Profile& profile : profiles) {
    if (profile.ranks == 1)
      throw InputError({profile.path},
                       "one rank shows no communication; profile the program on more");
    outlines.push_back(outline_from(profile));
    if (outlines.back().activities.empty()) {
      throw InputError(
          {profile.path},
          "this profile counts no sends or collectives, so nothing can be derived; profile again "
          "with IPM_REPORT=full, pat_build -g mpi or mpiP's whole report");
    }
    names.push_back(fmt::format("{} ({}, {} ranks)", profile.path, profile.tool, profile.ranks));
  }
  const Profile& largest = profiles.back();
  const Outline base = outlines.back();
  DerivedScenario derived{.description = "Derived from " + join(views_of(names), ", "),
                          .ranks = base.ranks};
  if (largest.nodes) derived.per_node = (largest.ranks - 1) / *largest.nodes + 1;
  derived.findings.push_back(
      fmt::format("The profiled run took {:.4g} s, {:.0f}% of it in MPI. A profile holds neither "
                  "the partners of messages nor the order of calls, so each kind is spread evenly "
                  "over the steps, and none overlaps computing.",
                  largest.time.value_or(0),
                  100 * largest.mpi_time.value_or(0) / std::max(1e-30, largest.time.value_or(0))));
  for (const std::string& notice : largest.notices)
    derived.findings.push_back("Of the profile itself: " + notice + ".");
  const double unmodelled = add_unmodelled(largest, derived);
  const bool has_grid = std::ranges::any_of(base.activities, &Activity::is_exchange);
  for (std::size_t axis = 0; has_grid && axis < 3; ++axis) {
    derived.parameters.push_back(
        {fmt::format("n{}", axis_names.at(axis)), fmt::format("dims(ranks, 3, {})", axis),
         axis == 0 ? "messages go to the six neighbours on this grid" : "", axis == 0});
  }
  if (has_grid) derived.parameters.push_back({"periodic", "1", "the grid's ends are joined", true});

  std::vector<ScaledActivity> activities = scale_outlines(std::move(outlines), derived);
  doubt_if_unlike(profiles, derived);
  const bool guesses_sizes = assume_sizes(activities, derived);
  for (ScaledActivity& one : activities) {
    if (!one.activity.key.collective) continue;
    one.communicator = "group";
    derived.communicators = {"group: {color: rank / group_ranks}"};
  }
  if (!derived.communicators.empty())
    derived.parameters.push_back(
        {"group_ranks", "ranks", "collectives are among so many ranks", true});
  write_program(base, std::move(activities), true, derived);
  // All assumed.
  const double share = largest.mpi_time.value_or(0) / std::max(1e-30, largest.time.value_or(0));
  derived.add_doubt(1.1 + share * (unmodelled + (guesses_sizes ? 2 : has_grid ? 1 : 0.5)));
  return derived;
}

}  // namespace weft
