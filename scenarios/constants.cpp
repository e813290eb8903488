#include "scenarios/constants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "models/cluster_params.hpp"
#include "scenarios/cores.hpp"
#include "scenarios/expression/local_scope.hpp"
#include "scenarios/traces/trace.hpp"

namespace weft {
namespace {

constexpr int thread_limit = 1024;

bool has_key(const std::vector<Setting>& settings, const std::string& key) {
  return std::ranges::find(settings, key, &Setting::key) != settings.end();
}

/// The value of a key that the platform reads in its own way: a quantity, or else a word.
Expression quantity_or_word(const Yaml& value) {
  const Yaml scalar = Yaml::scalar(value.dump_line(), value.where());
  try {
    if (Expression parsed(scalar); parsed.root().kind == Syntax::Kind::number) return parsed;
  } catch (const InputError&) {
    // A word such as 802.3ad.
  }
  return Expression::word(scalar);
}

int in_range(std::int64_t value, const Expression& source, std::string_view field, int least,
             int most) {
  if (value < least)
    source.refuse(fmt::format("'{}' is {}, but must be at least {}", field, value, least));
  if (value > most)
    source.refuse(fmt::format("'{}' is {}, past the limit of {}", field, value, most));
  return static_cast<int>(value);
}

std::string real_text(double value, int time_power) {
  if (time_power == 1 && value >= 0 && value <= Time::limit().in_seconds()) {
    return to_text(Time::seconds(value));
  }
  if (time_power == -1 && value > 0) return to_text(Rate::bytes_per_second(value));
  return fmt::format("{:g}", value);
}

}  // namespace

std::optional<Term> Constants::find(const std::string& name) {
  read_.insert(name);
  return resolve(name);
}

std::optional<Term> Constants::resolve(const std::string& name) {
  if (name == "nodes" || name == "per_node" || name == "ranks") {
    // One count may be written in terms of another, as in `ranks: nodes * per_node - 1`.
    if (resolving_shape_) {
      const auto given = count(name);
      return given ? std::optional(compiler_.constant(*given)) : std::nullopt;
    }
    return compiler_.constant(name == "nodes"   ? shape().nodes
                              : name == "ranks" ? shape().ranks
                                                : shape().per_node);
  }
  if (const auto found = known_.find(name); found != known_.end()) return found->second;
  if (definition_.is_parameter(name)) return known_[name] = evaluate(name, parameter(name));
  if (name == "threads") return compiler_.constant(threads());
  if (const Yaml set = point_.find(name))
    return known_[name] = evaluate(name, keep(quantity_or_word(set)));
  if (name == "gpus_per_node" || name == "gpu_flops" || name == "nccl_release") {
    const ClusterParams& cluster = platform_.params();
    check_gpus(platform_, 1, definition_.document.where());
    if (name == "gpu_flops") return compiler_.constant(cluster.gpus.flops, 0);
    return compiler_.constant(name == "nccl_release" ? cluster.nccl.release : cluster.gpus.count);
  }
  return name == "nobody" ? std::optional(compiler_.constant(nobody)) : std::nullopt;
}

std::vector<std::string_view> Constants::names() const {
  std::vector<std::string_view> names = {"nodes", "per_node", "ranks", "threads", "nobody"};
  for (const auto& parameter : definition_.parameters) names.emplace_back(parameter.first);
  return names;
}

const Expression& Constants::keep(Expression expression) {
  return parsed_.emplace_back(std::move(expression));
}

const Expression& Constants::parameter(const std::string& name) {
  const std::optional<Expression>& declared = definition_.parameters.at(name);
  const Yaml set = point_.find(name);
  if (!set && declared) return *declared;
  if (!set) definition_.document.refuse(fmt::format("'{}' has no value; set one with --set", name));
  const auto axis = std::ranges::find(definition_.axes, name, &Axis::key);
  if (axis != definition_.axes.end() && !axis->settings.empty()) return keep(Expression::word(set));
  const Expression& value = keep(definition_.read_value(set));
  if (declared && declared->root().kind == Syntax::Kind::number &&
      value.root().kind == Syntax::Kind::word) {
    value.refuse(fmt::format("'{}' needs a number, such as {}", name, declared->text()));
  }
  return value;
}

Term Constants::evaluate(const std::string& name, const Expression& expression) {
  if (std::ranges::find(pending_, name) != pending_.end()) {
    expression.refuse(fmt::format("'{}' depends on itself; give it or '{}' a plain value", name,
                                  pending_.back()));
  }
  // Each parameter in the chain may add an expression's depth to the stack.
  if (constexpr std::size_t chain_limit = 32; pending_.size() >= chain_limit) {
    expression.refuse(
        fmt::format("parameters depend on later ones past the limit of {} levels", chain_limit));
  }
  pending_.push_back(name);
  const Term term = compiler_.compile(expression, *this);
  pending_.pop_back();
  (*term.code)(nullptr);  // raises what kept it from being folded
  return term;
}

int Constants::integer(const Expression& expression, std::string_view field, int least, int most) {
  return in_range((*compiler_.integer(expression, *this, field).code)(nullptr), expression, field,
                  least, most);
}

bool Constants::holds(const Expression* condition) {
  return condition == nullptr || (*compiler_.condition(*condition, *this).code)(nullptr) != 0;
}

Yaml Constants::written(const std::string& key) const {
  const Yaml set = definition_.is_job_key(key) ? point_.find(key) : Yaml();
  return set ? set : definition_.document.find(key);
}

std::optional<int> Constants::count(const std::string& key) {
  const Yaml text = written(key);
  if (!text && definition_.trace && key == "ranks") return definition_.trace->trace->ranks();
  if (!text) return std::nullopt;
  if (text.is_list())
    text.refuse(fmt::format("'{}' has one value; to try several, move it to 'sweep'", key));
  if (text.is_map()) {
    text.refuse(fmt::format("'{}' is a count here; a cluster is described under 'platform'", key));
  }
  const Expression& expression = keep(Expression(text));
  evaluate("the job's " + key, expression);  // refuses a circle
  return integer(expression, key, 1, key == "threads" ? thread_limit : rank_limit);
}

int Constants::threads() {
  return count("threads").value_or(1);
}

const JobShape& Constants::shape() {
  if (shape_) return *shape_;
  resolving_shape_ = true;
  JobShape shape = resolve_shape();
  resolving_shape_ = false;
  return shape_.emplace(std::move(shape));
}

JobShape Constants::resolve_shape() {
  const auto given = [&](const std::string& key) -> ShapeCount {
    using enum ShapeCount::Origin;
    const auto origin = has_key(point_.overrides, key) ? override : point_.find(key) ? sweep : file;
    const Yaml text = written(key);
    return {count(key), origin, text ? text.where() : definition_.document.where()};
  };
  if (const Yaml cores = written("cores")) {
    // A list from outside the file overrules the file's counts, and must agree with the others.
    const bool from_outside = static_cast<bool>(point_.find("cores"));
    for (const std::string key : {"nodes", "per_node", "map_by"}) {
      if (const Yaml set = point_.find(key); set && (!from_outside || key == "map_by")) {
        set.refuse(fmt::format("'cores' places every rank, so '{}' cannot be set as well", key));
      }
    }
    const auto if_set = [&](const char* key) {
      return point_.find(key) ? given(key) : ShapeCount();
    };
    const bool ranks_hold = !from_outside || !cores.is_list() || definition_.trace;
    ShapeRequest counts{if_set("nodes"), if_set("per_node"),
                        ranks_hold ? given("ranks") : if_set("ranks")};
    std::vector<int> listed = listed_cores(cores);
    // The cores of one node leave the size of the job as it would be without them.
    if (cores.is_list() && counts.per_node.value == std::ssize(listed)) {
      const JobShape job =
          complete_shape({given("nodes"), counts.per_node, given("ranks")}, platform_);
      counts.nodes.value = job.nodes;
      counts.ranks.value = job.ranks;
    }
    return shape_on_cores(std::move(listed), cores.where(), counts, platform_);
  }
  ShapeRequest request{given("nodes"), given("per_node"), given("ranks")};
  if (const Yaml map_by = written("map_by")) {
    request.map_by = static_cast<MapBy>(map_by.choice({"core", "socket", "node"}));
  }
  if (definition_.trace) {
    // Its number of ranks gives way to nothing, and by default they spread over all the nodes.
    request.ranks.origin = ShapeCount::Origin::sweep;
    if (!request.nodes.value && !request.per_node.value) request.nodes.value = platform_.nodes();
  }
  return complete_shape(request, platform_);
}

std::vector<int> Constants::listed_cores(const Yaml& cores) {
  constexpr int last = std::numeric_limits<int>::max() - 1;
  std::vector<int> listed;
  if (cores.is_list()) {
    for (const Yaml& core : cores.items())
      listed.push_back(integer(keep(Expression(core)), "cores", 0, last));
    if (listed.empty()) cores.refuse("'cores' lists 0 cores; list one for each rank");
    return listed;
  }
  const std::optional<int> ranks = count("ranks");
  if (!ranks) cores.refuse("'cores' is an expression, so the job needs 'ranks'; or write a list");
  const Expression& expression = keep(Expression(cores));
  LocalScope scope(*this);
  scope.define("rank", compiler_.variable(0, {}, Varies::by_thread));
  const Code& core = *compiler_.integer(expression, scope, "cores").code;
  for (Slot rank = 0; rank < *ranks; ++rank)
    listed.push_back(in_range(core(&rank), expression, "cores", 0, last));
  return listed;
}

ParameterValue Constants::value_of(const std::string& name, bool swept) {
  const Yaml set = point_.find(name);
  // A swept count is shown as it was asked for, even if the job leaves some nodes empty.
  const bool is_count = name == "nodes" || name == "per_node" || name == "ranks";
  const auto found = is_count ? compiler_.constant(count(name).value_or(0)) : resolve(name);
  invariant(found.has_value(), "a parameter has a value");
  const Term term = found.value_or(Term());
  ParameterValue value{.name = name, .swept = swept};
  if (term.type.is_word()) {
    value.value = value.text = term.word;
  } else if (term.type.is_integer()) {
    value.value = term.code->value;
    value.text = std::to_string(term.code->value);
  } else {
    const double real = term.number() / std::pow(picoseconds_a_second, term.type.time_power);
    value.value = real;
    value.text = real_text(real, term.type.time_power);
  }
  if (set && quantity_or_word(set).root().kind == Syntax::Kind::number) value.text = set.text();
  return value;
}

std::vector<ParameterValue> Constants::values() {
  std::vector<ParameterValue> values;
  // In the order written, which keeps chains of parameters short.
  for (const std::string& name : definition_.parameter_order) {
    if (!has_key(point_.swept, name)) values.push_back(value_of(name, false));
  }
  for (const Setting& setting : point_.swept) values.push_back(value_of(setting.key, true));
  std::stable_partition(values.begin(), values.end(), std::mem_fn(&ParameterValue::swept));
  return values;
}

std::vector<std::string> Constants::unused_sweeps() {
  std::vector<std::string> notices;
  for (const Axis& axis : definition_.axes) {
    const bool varies = axis.values.size() > 1 && axis.settings.empty();
    if (!varies || !definition_.is_parameter(axis.key) || read_.contains(axis.key)) continue;
    notices.push_back(fmt::format("{}: '{}' is swept but not used; check its spelling",
                                  axis.where.text(), axis.key));
  }
  for (const auto& [key, value] : point_.overrides) {
    const auto axis = std::ranges::find(definition_.axes, key, &Axis::key);
    const bool names_settings = axis != definition_.axes.end() && !axis->settings.empty();
    const bool from_flag = value.where().file.starts_with("--set");
    if (!from_flag || names_settings || !definition_.is_parameter(key) || read_.contains(key))
      continue;
    notices.push_back(fmt::format("--set {} has no effect, since this run does not use it", key));
  }
  const Yaml nodes = point_.find("nodes");
  if (nodes && nodes.where().file == "--nodes" && count("nodes") > shape().nodes) {
    notices.push_back(fmt::format("the {} ranks fill only {} of the {} nodes", shape().ranks,
                                  shape().nodes, nodes.text()));
  }
  if (const Yaml cores = point_.find("cores"); cores && cores.where().file == "--cores" &&
                                               shape().nodes > 1 && !nodes &&
                                               !point_.find("per_node")) {
    notices.push_back(fmt::format("a node has cores 0 to {}, so --cores spans {} nodes",
                                  platform_.cores_per_node() - 1, shape().nodes));
  }
  for (const char* key : {"per_node", "map_by"}) {
    const Yaml given = definition_.document.find(key);
    if (!given || !definition_.document.find("cores")) continue;
    notices.push_back(fmt::format("{}: '{}' has no effect, since 'cores' places every rank",
                                  given.where().text(), key));
  }
  return notices;
}

Time as_duration(double picoseconds, const Expression& source) {
  if (picoseconds < 0) source.refuse("the duration is negative; use max(0, ...) if that can be");
  if (picoseconds > static_cast<double>(Time::limit().count())) {
    source.refuse("the duration passes the limit of 10 days; check its units");
  }
  return Time::picoseconds(picoseconds);
}

}  // namespace weft
