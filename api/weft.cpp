#include "api/weft/weft.hpp"

#include "scenarios/ranges/error_model.hpp"
#include "scenarios/simulate.hpp"

namespace weft::api {

struct Platform::State {
  weft::Platform platform;
};

struct Scenario::State {
  weft::Scenario scenario;
};

namespace {

template <class Action>
auto with_public_errors(const Action& action) {
  try {
    return action();
  } catch (const weft::InputError& error) {
    throw InputError(error.what());
  }
}

std::vector<Setting> overrides_in(const Options& options) {
  std::vector<Setting> overrides;
  overrides.reserve(options.settings.size());
  for (const auto& [key, value] : options.settings) {
    overrides.push_back({key, Yaml::argument(value, {"setting " + key})});
  }
  return overrides;
}

std::optional<Range> published(const std::optional<weft::Range>& range) {
  return range ? std::optional(Range{range->low, range->high}) : std::nullopt;
}

Result published(const weft::Result& run) {
  Result result{.hung = run.report.hung,
                .cycle = run.report.hang.cycle,
                .seconds = run.report.time.in_seconds(),
                .messages = run.report.messages,
                .bytes = run.report.bytes.count(),
                .notices = run.report.notices,
                .range = published(run.range)};
  if (run.circumstances) {
    for (const std::string_view way : extrapolations_of(*run.circumstances))
      result.extrapolated_to.emplace_back(way);
  }
  for (const ParameterValue& parameter : run.params) {
    result.params[parameter.name] = parameter.text;
    if (const auto* whole = std::get_if<std::int64_t>(&parameter.value)) {
      result.numbers[parameter.name] = static_cast<double>(*whole);
    } else if (const auto* real = std::get_if<double>(&parameter.value)) {
      result.numbers[parameter.name] = *real;
    }
  }
  for (const auto& metric : run.metrics)
    result.metrics[metric.name] = {metric.value, metric.unit, published(metric.range)};
  return result;
}

std::vector<Result> run_points(const weft::Scenario& scenario, const std::vector<Point>& points,
                               const std::vector<weft::Platform>& platforms,
                               const Options& options) {
  std::vector<Result> results;
  for (const auto& run : run_sweep(scenario, points, platforms,
                                   {{.seed = options.seed, .with_ranges = true}, options.jobs}))
    results.push_back(published(run));
  return results;
}

}  // namespace

Platform Platform::load(const std::string& name_or_path) {
  return with_public_errors([&] {
    return Platform(
        std::make_shared<State>(State{weft::Platform::load(Yaml::scalar(name_or_path))}));
  });
}

Scenario Scenario::load(const std::string& name_or_path) {
  return with_public_errors([&] {
    return Scenario(std::make_shared<State>(State{weft::Scenario::load(name_or_path, {})}));
  });
}

std::vector<Result> Scenario::simulate(const Options& options) const {
  return with_public_errors([&] {
    const auto points = state_->scenario.points(overrides_in(options));
    return run_points(state_->scenario, points, load_platforms(state_->scenario, points), options);
  });
}

std::vector<Result> Scenario::simulate(const Platform& platform, const Options& options) const {
  return with_public_errors([&] {
    const weft::Platform& chosen = platform.state_->platform;
    auto overrides = overrides_in(options);
    overrides.push_back({"platform", Yaml::scalar(chosen.name())});  // ends any sweep of platforms
    const auto points = state_->scenario.points(overrides);
    return run_points(state_->scenario, points, std::vector(points.size(), chosen), options);
  });
}

}  // namespace weft::api
