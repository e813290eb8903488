#include "analysis/derive/scaling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "input/quantity.hpp"
#include "input/text.hpp"
#include "scenarios/expression/layouts.hpp"

namespace weft {
namespace {

/// Figures that differ by less are taken for the same.
constexpr double same_figure = 0.03;
/// Two timings of one thing usually differ by the first, and may by the second, as logarithms.
constexpr double usual_noise = 0.05;
constexpr double most_noise = 0.15;
/// A message up to this holds a count or a sum, and not a part of the problem.
constexpr double most_scalar_bytes = 24;

/// A figure of each smaller recording over that of the largest, by its ranks.
using Ratios = std::vector<std::pair<int, double>>;

/// The power of the ranks on the line through the largest recording.
double slope_of(const Ratios& ratios, int base) {
  double products = 0;
  double squares = 0;
  for (const auto& [ranks, ratio] : ratios) {
    const double x = std::log(1.0 * ranks / base);
    products += x * std::log(ratio);
    squares += x * x;
  }
  return products / squares;
}

/// How far the worst of `ratios` is from that `power` of the ranks, as a logarithm.
double distance_from(double power, const Ratios& ratios, int base) {
  double worst = 0;
  for (const auto& [ranks, ratio] : ratios)
    worst = std::max(worst, std::abs(std::log(ratio) - power * std::log(1.0 * ranks / base)));
  return worst;
}

std::string seconds_text(double time) {
  return quantity_text(std::stod(fmt::format("{:.4g}", time)), Dimension::time);
}

/// The slope, or a round one if that fits as well.
double power_of(const Ratios& ratios, int base) {
  const double power = slope_of(ratios, base);
  const double reach = std::log(1.0 * base / ratios.front().first);
  for (const double step : {1.0, 2.0, 3.0}) {
    const double round = std::round(power * step) / step;
    if (std::abs(round - power) * reach < same_figure / step) return round + 0.0;
  }
  return power;
}

/// A factor that algorithms have, if one gives all the `ratios`; "" for none at all.
std::optional<std::string> usual_growth(const Ratios& ratios, int base) {
  using Law = double (*)(double);
  const std::vector<std::tuple<const char*, const char*, Law>> laws = {
      {"", "", [](double) { return 1.0; }},
      {" * (ranks - 1) / ", "", [](double n) { return n - 1; }},
      {" * ranks / ", "", [](double n) { return n; }},
      {" * sqrt(ranks) / ", "", [](double n) { return std::sqrt(n); }},
      {" * log2(1.0 * ranks) / ", "", [](double n) { return std::log2(n); }},
      {" * ", " / max(1, ranks - 1)", [](double n) { return 1 / (n - 1); }},
      {" * ", " / ranks", [](double n) { return 1 / n; }}};
  std::optional<std::string> best;
  double least = same_figure;
  for (const auto& [before, after, law] : laws) {
    double error = 0;
    for (const auto& [ranks, ratio] : ratios)
      error = std::max(error, std::abs(law(ranks) / law(base) / ratio - 1));
    if (error >= least) continue;
    if (*before == 0) return "";
    least = error;
    best = fmt::format("{}{:#.6g}{}", before, *after == 0 ? law(base) : 1 / law(base), after);
  }
  return best;
}

/// Where each member has a block for every other, it is their sum that follows the problem.
bool has_block_for_each(const Activity::Key& key) {
  return key.collective
             ? key.collective == Collective::alltoall || key.collective == Collective::alltoallv
             : key.relation == Relation::everyone;
}

/// Under strong scaling, what a rank holds of the problem shrinks, and what all share does not.
double assumed_power(const Activity::Key& key) {
  using enum Collective;
  if (!key.collective) return key.relation == Relation::butterfly ? 0 : -1;
  const bool is_shared =
      std::ranges::count(std::array{bcast, reduce, allreduce, reduce_scatter, scan, exscan},
                         *key.collective) > 0;
  return is_shared ? 0 : -1;
}

/// How a message to a neighbour shrinks as the grid gets finer.
struct FaceLaw {
  /// Along which axes a face takes in ghosts. Programs that exchange one axis at a time pass on
  /// what the earlier axes brought, which gives them the corners.
  enum class Rim : std::uint8_t { none, lower_axes, higher_axes, all };

  double surface = 1;
  Rim rim = Rim::none;
  double ghosts = 0;  // as a share of the whole problem's side

  [[nodiscard]] bool has_rim(const Offset& offset, std::size_t axis) const {
    const auto moves = [](int step) { return step != 0; };
    return rim == Rim::all ||
           (rim == Rim::lower_axes && std::none_of(offset.begin(), offset.begin() + axis, moves)) ||
           (rim == Rim::higher_axes && std::none_of(offset.begin() + axis, offset.end(), moves));
  }
  /// Of the face's side along `axis`, when that has `to` ranks in place of `from`.
  [[nodiscard]] double growth(const Offset& offset, std::size_t axis, int from, int to) const {
    const double more = has_rim(offset, axis) ? ghosts : 0;
    return std::pow((1.0 / to + more) / (1.0 / from + more), surface);
  }
};

class Scaler {
 public:
  Scaler(std::vector<Outline> outlines, DerivedScenario& derived)
      : base_(std::move(outlines.back())), others_(std::move(outlines)), derived_(derived) {
    others_.pop_back();
  }

  std::vector<ScaledActivity> all() && {
    add("base_ranks", std::to_string(base_.ranks), "of the largest run");
    add("scale", "1.0 * ranks / base_ranks", "");
    add_steps();
    const bool has_lone_rank = set_lone_rank_apart();
    const Ratios work = add_scaling();
    add_set_up();
    add_work(work);
    if (has_lone_rank) {
      add_lone("lone_set_up", true);
      add_lone("lone_work", false);
    }
    add_imbalance();
    add_communicators();
    scale_exchanges();
    std::vector<ScaledActivity> scaled;
    for (const Activity& activity : base_.activities)
      scaled.push_back(activity.is_exchange() ? scaled_exchange(activity) : scaled_other(activity));
    return scaled;
  }

 private:
  void add(std::string name, std::string value, std::string remark, bool is_assumed = false) {
    if (std::ranges::count(derived_.parameters, name, &DerivedScenario::Parameter::name) == 0)
      derived_.parameters.push_back(
          {std::move(name), std::move(value), std::move(remark), is_assumed});
  }

  /// Of the recordings in which `figure` is positive.
  template <class Figure>
  [[nodiscard]] Ratios ratios_of(Figure figure) const {
    Ratios ratios;
    for (const Outline& other : others_) {
      if (figure(other) > 0 && figure(base_) > 0)
        ratios.emplace_back(other.ranks, figure(other) / figure(base_));
    }
    return ratios;
  }

  void add_steps() {
    // The loop may have been counted by something that one recording does twice in a step.
    for (Outline& other : others_) {
      const auto has_as_many = [&](const Activity& one) {
        return std::abs(one.count / base_.steps - 1) < same_figure;
      };
      if (std::ranges::any_of(other.activities, has_as_many)) other.steps = base_.steps;
    }
    const auto growth =
        usual_growth(ratios_of([](const Outline& one) { return one.steps; }), base_.ranks);
    const std::string steps = number_text(base_.steps);
    if (!growth)
      return add("steps", steps, "the runs differ in length by choice, and this is the largest's",
                 true);
    if (growth->empty()) return add("steps", steps, "of the main loop");
    step_growth_ = fmt::format("max(1.0 / {}, 1.0{})", steps, *growth);
    add("steps", fmt::format("max(1, round({}{}))", steps, *growth),
        "of the main loop, which followed the ranks");
  }

  /// If one rank stands out, the same in each recording, what it does more follows a law of its own
  /// and is taken out of the mean. A single recording shows that only of rank 0.
  bool set_lone_rank_apart() {
    const BusiestRank& busiest = base_.busiest;
    const auto has_the_same = [&](const Outline& one) {
      return one.busiest.rank == busiest.rank ||
             one.ranks - one.busiest.rank == base_.ranks - busiest.rank;
    };
    const double more = (1 + base_.imbalance) / busiest.others_share - 1;
    if (busiest.rank < 0 || more < 0.02 + 3 * busiest.others_imbalance ||
        !(others_.empty() ? busiest.rank == 0 : std::ranges::all_of(others_, has_the_same)))
      return false;
    const auto set_apart = [](Outline& one) {
      one.set_up_work *= one.busiest.others_share;
      one.loop_work *= one.busiest.others_share;
      one.imbalance = one.busiest.others_imbalance;
    };
    set_apart(base_);
    std::ranges::for_each(others_, set_apart);
    return true;
  }

  [[nodiscard]] bool messages_shrink() const {
    const Ratios sizes = ratios_of([](const Outline& one) {
      Volume sum{1e-30, 0};
      for (const Activity& activity : one.activities) {
        const int members = activity.key.group.members > 0 ? activity.key.group.members : one.ranks;
        const double blocks = has_block_for_each(activity.key) ? members : 1;
        for (const double size : activity.sizes) {
          if (!activity.is_set_up && size > most_scalar_bytes)
            sum.add({activity.count, activity.count * size * blocks});
        }
      }
      return sum.bytes / sum.messages;
    });
    return !sizes.empty() && slope_of(sizes, base_.ranks) < -0.15;
  }

  /// Whether the recordings are so near in ranks that noise could pass for any law.
  [[nodiscard]] bool are_close(const Ratios& ratios) const {
    return !ratios.empty() && base_.ranks < 1.5 * ratios.front().first;
  }

  [[nodiscard]] Ratios work_by_step() const {
    return ratios_of([](const Outline& one) { return one.loop_work / one.steps; });
  }

  /// Of the loop's `seconds`, the part that a law is fitted to.
  [[nodiscard]] double for_law(double seconds, const Outline& outline) const {
    return step_growth_.empty() ? seconds / outline.steps : seconds;
  }

  /// A study must know whether more ranks do more work, or the same work sooner. Returns the
  /// computing by which that was told: a step's or, if more ranks cut it into more steps, the
  /// loop's.
  Ratios add_scaling() {
    const auto off_plain = [&](const Ratios& ratios) {
      return std::min(distance_from(0, ratios, base_.ranks),
                      distance_from(-1, ratios, base_.ranks));
    };
    const Ratios by_step = work_by_step();
    const Ratios in_all = ratios_of([](const Outline& one) { return one.loop_work; });
    if (by_step.empty() ||
        (slope_of(in_all, base_.ranks) > 0 && off_plain(by_step) < off_plain(in_all) - same_figure))
      step_growth_.clear();
    const Ratios& ratios = step_growth_.empty() ? by_step : in_all;

    bool is_told = false;
    if (!ratios.empty()) {
      const double power = slope_of(ratios, base_.ranks);
      const bool shrinks = messages_shrink();
      const double off_weak = distance_from(0, ratios, base_.ranks);
      is_strong_ = power < (off_weak < most_noise && !shrinks ? -0.5 : -0.15);
      const bool may_be_strong = shrinks || (power < 0 && off_weak > usual_noise) ||
                                 distance_from(-1, ratios, base_.ranks) < most_noise ||
                                 distance_from(-1, by_step, base_.ranks) < usual_noise;
      const bool may_be_weak = !shrinks && (power > -0.4 || off_weak < most_noise);
      is_told = (shrinks || !are_close(ratios)) && !(is_strong_ ? may_be_weak : may_be_strong);
    }
    const char* scaling = is_strong_ ? "strong" : "weak";
    add(is_told ? "scaling" : "guessed_scaling", scaling,
        fmt::format("the problem {}; {}",
                    is_strong_ ? "stays the same on more ranks" : "grows with the ranks",
                    !is_told     ? "set `scaling` to strong or weak"
                    : is_strong_ ? "or write weak"
                                 : "or write strong"),
        !is_told);
    add("scaling", "guessed_scaling", "");
    is_weak_for_sure_ = is_told && !is_strong_;
    return ratios;
  }

  /// `seen`, unless the user chooses the other scaling.
  [[nodiscard]] std::string as_scaled(const std::string& seen, const std::string& strong,
                                      const std::string& weak) const {
    const std::string& other = is_strong_ ? weak : strong;
    return other == seen ? seen
                         : fmt::format("{} if scaling == '{}' else {}", seen,
                                       is_strong_ ? "strong" : "weak", other);
  }

  /// By Amdahl's law, the share of the largest recording's figure that more ranks do not shrink.
  [[nodiscard]] double serial_share(const Ratios& ratios) const {
    double products = 0;
    double squares = 0;
    for (const auto& [ranks, ratio] : ratios) {
      const double shared = 1.0 * base_.ranks / ranks - 1;
      products += shared * (ratio - 1);
      squares += shared * shared;
    }
    return 1 - products / squares;
  }

  /// Where there are more rounds on more ranks, as round a ring, each may have its own computing.
  [[nodiscard]] std::optional<std::string> work_by_rounds() const {
    Ratios ratios = work_by_step();
    const auto rounds = [](const Outline& one) {
      double count = 0;
      for (const Activity& activity : one.activities) {
        const Relation relation = activity.key.relation;
        const bool is_round = relation == Relation::butterfly || relation == Relation::everyone;
        if (activity.is_set_up || !(is_round || activity.is_exchange())) continue;
        count += activity.count / one.steps *
                 (is_round ? messages_in_round(relation, one.ranks) / one.ranks : 1);
      }
      return count;
    };
    const Ratios counts = ratios_of(rounds);
    std::string growth = usual_growth(counts, base_.ranks).value_or("");
    if (!step_growth_.empty()) growth += " * more_steps";
    if (growth.empty() || counts.size() != ratios.size()) return {};
    for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i].second /= counts[i].second;
    const double power = power_of(ratios, base_.ranks);
    if (power != std::round(power)) return {};
    return power == 0 ? growth : fmt::format("{} * scale ** {}", growth, power);
  }

  void add_set_up() {
    if (base_.set_up_work > 0.01 * base_.loop_work) {
      const Ratios ratios = ratios_of([](const Outline& one) { return one.set_up_work; });
      const double kept = ratios.empty() ? 1 : std::clamp(serial_share(ratios), 0.0, 1.0);
      add("set_up",
          seconds_text(base_.set_up_work) +
              (kept > 1 - same_figure
                   ? ""
                   : fmt::format(" * ({:.2f} + {:.2f} / scale)", kept, 1 - kept)),
          ratios.empty() ? "computing outside the loop takes as long on any ranks"
                         : "computing outside the loop",
          ratios.empty());
    }
  }

  /// The plain law, weak or strong, unless the recordings tell another from noise. Where noise may
  /// be all that is between the two, the ranges reach the one that is not taken.
  void add_work(const Ratios& ratios) {
    add("base_work", seconds_text(base_.loop_work / base_.steps), "a rank's computing in a step");
    const double doublings =
        ratios.empty() ? 0 : std::log2(1.0 * base_.ranks / ratios.front().first);
    const double off_weak = distance_from(0, ratios, base_.ranks);
    const double off_strong = distance_from(-1, ratios, base_.ranks);
    const double off = is_strong_ ? off_strong : off_weak;
    const double serial = ratios.empty() ? 0 : serial_share(ratios);
    const bool is_shared = off_strong < (are_close(ratios) ? most_noise : same_figure) ||
                           serial < 0 || serial > 1 || is_weak_for_sure_;
    const bool is_superlinear = serial < 0 && off_strong > same_figure;
    const auto by_rounds = off > same_figure / 2 ? work_by_rounds() : std::nullopt;
    if (!by_rounds || !is_strong_)
      add("serial", number_text(is_shared ? 0 : serial),
          is_superlinear ? "the computing shrank faster than the ranks grew, which will not go on"
                         : "under strong scaling, the share of it that more ranks do not shrink",
          is_strong_ && (ratios.empty() || is_superlinear || (off > 0.002 && off < most_noise)));
    std::string strong = " * (serial + (1 - serial) / scale)";
    std::string weak = is_strong_ || off_weak < most_noise
                           ? ""
                           : " * scale ** " + number_text(power_of(ratios, base_.ranks));
    double noise = usual_noise;
    if (by_rounds) {
      (is_strong_ ? strong : weak) = *by_rounds;
    } else if (is_strong_ && serial > 0) {
      if (off < most_noise) derived_.unsure_share += serial;
    } else if (is_strong_ || off < most_noise) {
      noise += std::min(off, most_noise);
    }
    derived_.doubt *= ratios.empty() ? DerivedScenario::doubt_of_one_run
                                     : std::clamp(std::exp(noise / doublings), 1.05, 2.0);
    add("work",
        fmt::format("base_work{0}{2} if scaling == 'strong' else base_work{1}{2}", strong, weak,
                    step_growth_.empty() ? "" : " / more_steps"),
        "");
    if (!step_growth_.empty()) add("more_steps", step_growth_, "which share the same computing");
  }

  void add_lone(const char* name, bool is_set_up) {
    const auto more = [&](const Outline& one) {
      return is_set_up ? one.busiest.set_up_work - one.set_up_work
                       : one.busiest.loop_work - one.loop_work;
    };
    const double share = more(base_) / (base_.busiest.set_up_work + base_.busiest.loop_work);
    if (share < 0.01) return;
    const Ratios ratios = ratios_of(
        [&](const Outline& one) { return is_set_up ? more(one) : for_law(more(one), one); });
    const double slope = ratios.empty() ? 0 : slope_of(ratios, base_.ranks);
    const double whole = std::clamp(std::round(slope), -1.0, 1.0) + 0.0;
    const bool is_told = !ratios.empty() && std::abs(slope - whole) < 0.15;
    const double power = is_told ? whole : share > most_noise ? std::clamp(slope, -1.0, 1.0) : 0;
    if (!is_told) derived_.unsure_share += std::min(share, most_noise);
    std::string law = seconds_text(more(base_) / (is_set_up ? 1 : base_.steps));
    if (power != 0) {
      const std::string seen = number_text(power);
      law += fmt::format(" * scale ** ({})", as_scaled(seen, seen, power > 0 ? seen : "0"));
    }
    if (!is_set_up && !step_growth_.empty()) law += " / more_steps";
    add(name, law,
        fmt::format("what one rank computes beyond the others {}, on any ranks",
                    is_set_up ? "outside the loop" : "in a step"),
        !is_told);
  }

  void add_imbalance() {
    if (base_.imbalance <= 0.01) return;
    const Ratios ratios = ratios_of([](const Outline& one) { return one.imbalance; });
    const double power = ratios.empty() ? 0 : std::min(1.0, slope_of(ratios, base_.ranks));
    const bool grows = base_.imbalance > most_noise && power > 0.3;
    if (grows) derived_.doubt *= std::pow(2, power * base_.imbalance / (1 + base_.imbalance));
    add("imbalance",
        number_text(base_.imbalance) + (grows ? " * scale ** " + number_text(power) : ""),
        "the busiest rank computes so much more than the mean on any ranks", true);
  }

  /// A communicator's place among those of its recording that are in a block, or else spread.
  static std::pair<bool, std::ptrdiff_t> role_of(const GroupShape& group, const Outline& outline) {
    std::set<GroupShape> before;
    for (const Activity& activity : outline.activities) {
      const GroupShape& other = activity.key.group;
      if (other.members > 0 && (other.stride > 1) == (group.stride > 1) && other <= group)
        before.insert(other);
    }
    return {group.stride > 1, std::ssize(before)};
  }

  /// The first expression that gives `figure` of the communicator in each recording that has it.
  std::string law_of(const GroupShape& group, int GroupShape::*figure) {
    std::map<int, int> seen{{base_.ranks, group.*figure}};
    for (const Outline& other : others_) {
      for (const Activity& activity : other.activities) {
        if (role_of(activity.key.group, other) == role_of(group, base_))
          seen[other.ranks] = activity.key.group.*figure;
      }
    }
    const auto gives = [&](const auto& law) {
      return std::ranges::all_of(seen,
                                 [&](const auto& one) { return law(one.first) == one.second; });
    };
    const int own = group.*figure;
    if (own == 1 || (seen.size() > 1 && gives([&](int) { return own; })))
      return std::to_string(own);
    for (const int axes : {2, 3}) {
      for (int axis = axes - 1; axis >= 0; --axis) {
        if (gives(
                [&](int ranks) { return even_grid(ranks, axes)[static_cast<std::size_t>(axis)]; }))
          return fmt::format("dims(ranks, {}, {})", axes, axis);
      }
    }
    if (gives([&](int ranks) { return ranks / even_grid(ranks, 3)[0]; }))
      return "ranks / dims(ranks, 3, 0)";
    if (seen.size() > 1 && gives([&](int ranks) { return ranks * own / base_.ranks; }) &&
        base_.ranks % own == 0)
      return fmt::format("max(1, ranks / {})", base_.ranks / own);
    guessed_group_ = true;
    return std::to_string(own);
  }

  void add_communicators() {
    for (const Activity& activity : base_.activities) {
      const GroupShape& group = activity.key.group;
      if (group.members == 0 || groups_.contains(group)) continue;
      const auto [is_spread, place] = role_of(group, base_);
      const std::string name = groups_[group] =
          fmt::format("{}{}", is_spread ? "column" : "row", place > 1 ? std::to_string(place) : "");
      const auto add_figure = [&](const char* what, int GroupShape::*figure, const char* meaning) {
        guessed_group_ = others_.empty();
        const std::string law = law_of(group, figure);
        add(name + what, law,
            guessed_group_ ? fmt::format("{} follows this rule", meaning) : meaning,
            guessed_group_);
      };
      const bool spans_world = is_spread && group.members * group.stride == base_.ranks;
      if (is_spread) add_figure("_stride", &GroupShape::stride, "the distance between its members");
      if (!spans_world) add_figure("_ranks", &GroupShape::members, "the number of its members");
      derived_.communicators.push_back(
          fmt::format(fmt::runtime(spans_world ? "{0}: {{color: rank % {0}_stride}}"
                                   : is_spread ? "{0}: {{color: rank / ({0}_ranks * {0}_stride) * "
                                                 "{0}_stride + rank % {0}_stride}}"
                                               : "{0}: {{color: rank / {0}_ranks}}"),
                      name));
    }
  }

  /// What the exchanges of `own` would send on the grid of `other`, by the axes that they cross.
  static std::map<Offset, Volume> faces_on(const Outline& own, const Outline& other,
                                           const FaceLaw& law) {
    const std::vector<int>& sides = other.layout.grid.sides;
    std::map<Offset, Volume> faces;
    for (const Activity& activity : own.activities) {
      for (std::size_t i = 0; i < activity.key.offsets.size(); ++i) {
        const Offset& offset = activity.key.offsets[i];
        double size = activity.sizes[i];
        Offset crossed{};
        for (std::size_t axis = 0; axis < sides.size(); ++axis) {
          crossed[axis] = static_cast<int>(offset[axis] != 0);
          if (activity.sizes[i] > most_scalar_bytes && (offset[axis] == 0 || sides.size() == 1))
            size *= law.growth(offset, axis, own.layout.grid.sides[axis], sides[axis]);
        }
        const double messages = activity.count * other.layout.grid.ranks_with(offset) *
                                (activity.is_set_up ? 1 : other.steps / own.steps);
        faces[crossed].add({messages, messages * size});
      }
    }
    return faces;
  }

  [[nodiscard]] Volume exchanged_on(const Outline& other, double surface) const {
    Volume sum;
    for (const auto& [crossed, volume] : faces_on(base_, other, {surface})) sum.add(volume);
    return sum;
  }

  /// The share of the other recordings' bytes that `law` puts on the wrong face.
  [[nodiscard]] double face_misfit(const FaceLaw& law) const {
    double wrong = 0;
    double all = 1;
    for (const Outline& other : others_) {
      std::map<Offset, Volume> modelled = faces_on(base_, other, law);
      for (const auto& [crossed, real] : faces_on(other, other, {})) {
        wrong += std::abs(modelled[crossed].bytes - real.bytes);
        all += real.bytes;
      }
    }
    return wrong / all;
  }

  /// Strong scaling with ghosts, if that fits the faces clearly better than the plain power.
  [[nodiscard]] FaceLaw with_ghosts(const FaceLaw& plain) const {
    FaceLaw best = plain;
    double least = face_misfit(plain) / 2;
    if (least < same_figure / 6 || base_.layout.grid.sides.size() == 1) return best;
    for (const auto rim :
         {FaceLaw::Rim::lower_axes, FaceLaw::Rim::higher_axes, FaceLaw::Rim::all}) {
      for (int step = 1; step <= 250; ++step) {
        const FaceLaw law{1, rim, step / 500.0};
        if (const double misfit = face_misfit(law); misfit < least)
          std::tie(best, least) = std::pair(law, misfit);
      }
    }
    return best;
  }

  /// The model rank stands for all, so its exchanges are first made to add up to theirs.
  void scale_exchanges() {
    const Volume modelled = exchanged_on(base_, 0);
    if (modelled.messages == 0) return;
    const Volume real = base_.traffic[Relation::neighbour];
    const double more_often = std::abs(real.messages / modelled.messages - 1) < 0.01
                                  ? 1
                                  : real.messages / modelled.messages;
    for (Activity& activity : base_.activities) {
      if (!activity.is_exchange()) continue;
      activity.count *= more_often;
      for (double& size : activity.sizes)
        size *= size > most_scalar_bytes ? real.bytes / modelled.bytes / more_often : 1;
    }
    const auto recorded = [](const Outline& one) {
      return one.traffic.contains(Relation::neighbour) ? one.traffic.at(Relation::neighbour)
                                                       : Volume();
    };
    const Ratios counts = ratios_of([&](const Outline& one) {
      return recorded(one).messages / std::max(1.0, exchanged_on(one, 0).messages);
    });
    exchange_growth_ = usual_growth(counts, base_.ranks).value_or("");
    if (std::ranges::none_of(base_.activities, [](const Activity& one) {
          return one.is_exchange() && std::ranges::max(one.sizes) > most_scalar_bytes;
        }))
      return;
    const auto misfit = [&](double surface) {
      double worst = 0;
      for (const auto& [ranks, ratio] : ratios_of([&](const Outline& one) {
             const Volume sent = exchanged_on(one, surface);
             const double messages =
                 exchange_growth_.empty() ? 1 : sent.messages / recorded(one).messages;
             return recorded(one).bytes / std::max(1.0, sent.bytes) * messages;
           })) {
        worst = std::max(worst, std::abs(std::log(ratio)));
      }
      return worst;
    };
    double surface = is_strong_ ? 1 : 0;
    for (int step = -100; step <= 300; ++step) {
      if (misfit(step / 100.0) < misfit(surface) - 1e-6) surface = step / 100.0;
    }
    if (misfit(std::round(surface)) < same_figure / 3) surface = std::round(surface) + 0.0;
    const bool is_told = std::abs(misfit(0) - misfit(1)) > 1e-6;
    const std::vector<int>& sides = base_.layout.grid.sides;
    if (!is_told && sides.size() == 1) surface = 0;
    faces_ = with_ghosts({surface});
    add("surface", as_scaled(number_text(faces_.surface), "1", "0"),
        sides.size() == 1 ? "messages shrink with the ranks by this power"
                          : "faces shrink with the grid by this power",
        !is_told);
    if (faces_.ghosts > 0)
      add("ghosts", number_text(faces_.ghosts),
          "what some faces take in of the neighbours' cells, over the problem's side");
  }

  /// The parameter by which a face's side along `axis` has grown.
  std::string growth_along(const Offset& offset, std::size_t axis) {
    const bool has_rim = faces_.has_rim(offset, axis);
    std::string name = fmt::format("{}_{}", has_rim ? "wide" : "cut", axis_names[axis]);
    add(name,
        fmt::format(
            fmt::runtime(has_rim ? "((1.0 / n{1} + ghosts) / (1.0 / {0} + ghosts)) ** surface"
                                 : "({0}.0 / n{1}) ** surface"),
            base_.layout.grid.sides[axis], axis_names[axis]),
        "");
    return name;
  }

  ScaledActivity scaled_exchange(const Activity& activity) {
    ScaledActivity scaled{activity, exchange_growth_};
    const std::size_t axes = base_.layout.grid.sides.size();
    for (std::size_t i = 0; i < activity.sizes.size(); ++i) {
      std::string& factor = scaled.size_factors.emplace_back();
      for (std::size_t axis = 0; axis < axes && activity.sizes[i] > most_scalar_bytes; ++axis) {
        if (activity.key.offsets[i][axis] == 0 || axes == 1)
          factor += " * " + growth_along(activity.key.offsets[i], axis);
      }
    }
    return scaled;
  }

  /// Those of `outline` that are the same call as `like`, whatever their size.
  [[nodiscard]] std::vector<Activity> kin_of(const Activity& like, const Outline& outline) const {
    std::vector<Activity> kin = outline.activities;
    std::erase_if(kin, [&](const Activity& one) {
      return one.is_exchange() || one.key.collective != like.key.collective ||
             one.key.relation != like.key.relation || one.is_set_up != like.is_set_up ||
             role_of(one.key.group, outline) != role_of(like.key.group, base_);
    });
    return kin;
  }

  /// Whether it is a scalar, or has a twin of the same size in every recording.
  [[nodiscard]] bool keeps_its_size(const Activity& activity) const {
    const auto has_twin = [&](const Outline& outline) {
      return std::ranges::any_of(kin_of(activity, outline), [&](const Activity& one) {
        return std::abs(one.sizes[0] - activity.sizes[0]) <= 0.01 * activity.sizes[0];
      });
    };
    return activity.sizes[0] <= most_scalar_bytes ||
           (!others_.empty() && std::ranges::all_of(others_, has_twin));
  }

  ScaledActivity scaled_other(const Activity& activity) {
    const Activity::Key& key = activity.key;
    ScaledActivity scaled{activity, "", {""}, key.group.members > 0 ? groups_.at(key.group) : ""};
    const bool is_fixed = keeps_its_size(activity);
    std::vector<double> fixed_sizes;
    for (const Activity& one : kin_of(activity, base_)) {
      if (keeps_its_size(one)) fixed_sizes.push_back(one.sizes[0]);
    }
    // Sizes cross their classes as they scale, so all that scale are taken together.
    const auto pooled = [&](const Outline& outline) {
      Volume sum;
      for (const Activity& one : kin_of(activity, outline)) {
        const bool is_one_fixed =
            one.sizes[0] <= most_scalar_bytes || std::ranges::any_of(fixed_sizes, [&](double size) {
              return std::abs(one.sizes[0] - size) <= 0.01 * size;
            });
        const int members = one.key.group.members > 0 ? one.key.group.members : outline.ranks;
        const double count = one.count / (one.is_set_up ? 1 : outline.steps);
        if (is_one_fixed == is_fixed)
          sum.add({count, count * one.sizes[0] * (has_block_for_each(key) ? members : 1)});
      }
      return sum;
    };
    const Ratios counts = ratios_of([&](const Outline& one) { return pooled(one).messages; });
    scaled.count_factor =
        usual_growth(counts, base_.ranks)
            .value_or(counts.empty() ? ""
                                     : " * scale ** " + number_text(power_of(counts, base_.ranks)));
    if (is_fixed) return scaled;

    const Ratios sizes = ratios_of([&](const Outline& one) {
      return pooled(one).bytes / std::max(1e-30, pooled(one).messages);
    });
    constexpr std::array relation_names{"", "butterfly", "pairwise", "to_hub", "from_hub", "stray"};
    const std::string name =
        fmt::format("{}{}{}_power", activity.is_set_up ? "set_up_" : "",
                    scaled.communicator.empty() ? "" : scaled.communicator + "_",
                    key.collective ? name_of(*key.collective)
                                   : relation_names.at(static_cast<std::size_t>(key.relation)));
    const std::string usual = number_text(assumed_power(key));
    add(name,
        as_scaled(!sizes.empty() ? number_text(power_of(sizes, base_.ranks))
                  : is_strong_   ? usual
                                 : "0",
                  usual, "0"),
        has_block_for_each(key) ? "all that a rank sends in it goes as this power of the ranks"
                                : "its size goes as this power of the ranks",
        sizes.empty());
    scaled.size_factors[0] = " * scale ** " + name;
    if (has_block_for_each(key)) {
      scaled.size_factors[0] +=
          key.group.members == 0
              ? " / scale"
              : fmt::format(" * {} / {}.ranks", key.group.members, scaled.communicator);
    }
    return scaled;
  }

  Outline base_;
  std::vector<Outline> others_;
  DerivedScenario& derived_;
  std::map<GroupShape, std::string> groups_;
  bool is_strong_ = true;
  bool is_weak_for_sure_ = false;
  /// An expression, if the loop's computing is cut into more steps on more ranks.
  std::string step_growth_;
  bool guessed_group_ = false;
  std::string exchange_growth_;
  FaceLaw faces_;
};

}  // namespace

std::string number_text(double value) {
  return std::abs(value) >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

std::vector<ScaledActivity> scale_outlines(std::vector<Outline> outlines,
                                           DerivedScenario& derived) {
  return Scaler(std::move(outlines), derived).all();
}

}  // namespace weft
