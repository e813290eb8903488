#include "analysis/study/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/study/anchor.hpp"
#include "input/documents.hpp"
#include "input/text.hpp"
#include "scenarios/definition.hpp"
#include "scenarios/shape.hpp"
#include "validation/case.hpp"

namespace weft {
namespace {

constexpr std::size_t longest_study_list = 100;
constexpr std::size_t most_study_runs = 100'000;
constexpr int most_study_samples = 1000;
constexpr int usual_max_nodes = 4096;
constexpr double largest_amount = 1e15;

int whole_number(const Yaml& value, int least, int most) {
  const std::int64_t number = parse_integer(value.text(), value.where());
  if (number < least) value.refuse(fmt::format("must be at least {}, not {}", least, number));
  if (number > most) value.refuse(fmt::format("{} is past the limit of {}", number, most));
  return static_cast<int>(number);
}

/// A list, or one value without its brackets.
std::vector<Yaml> at_least_one(const Yaml& value, const char* what) {
  std::vector<Yaml> items = value.is_list() ? value.items() : std::vector{value};
  if (items.empty() || value.is_blank()) value.refuse(fmt::format("give at least one {}", what));
  if (items.size() > longest_study_list) {
    value.refuse(fmt::format("this list passes the limit of {} entries", longest_study_list));
  }
  return items;
}

/// Sorted, and each once. `8, 16` needs no brackets, and `8:64` doubles from one to the other.
std::vector<int> read_counts(const Yaml& value, const char* what, int most) {
  std::set<int> counts;
  for (const Yaml& item : at_least_one(value, what)) {
    for (const std::string_view piece : split(item.text(), ',')) {
      const auto count = [&](std::string_view text, int least) {
        return whole_number(Yaml::scalar(std::string(trim(text)), item.where()), least, most);
      };
      const std::size_t colon = piece.find(':');
      const int first = count(piece.substr(0, colon), 1);
      const int last = colon == piece.npos ? first : count(piece.substr(colon + 1), first);
      for (int each = first; each <= last; each *= 2) counts.insert(each);
    }
  }
  if (counts.size() > longest_study_list) {
    value.refuse(fmt::format("this list passes the limit of {} entries", longest_study_list));
  }
  return {counts.begin(), counts.end()};
}

double read_amount(const Yaml& value, std::string_view text) {
  const double amount = parse_number(text, value.where());
  if (amount < 0) value.refuse("this cannot be negative");
  if (!(amount <= largest_amount)) value.refuse("this is past the limit of 10^15");
  return amount;
}

double read_money(const Yaml& value) {
  if (value.text().empty() ||
      value.text().find_first_not_of("0123456789.eE+-_") != std::string::npos) {
    value.refuse(
        fmt::format("expected a plain number such as 12500, but found {}; leave out "
                    "separators, and name the money once, in 'currency'",
                    in_quotes(value.text())));
  }
  return read_amount(value, value.text());
}

double read_watts(const Yaml& value) {
  const std::string text = lowercase(value.text());
  const std::size_t unit = text.ends_with("kw") ? 2 : text.ends_with('w') ? 1 : 0;
  return read_amount(value, trim(std::string_view(text).substr(0, text.size() - unit))) *
         (unit == 2 ? 1000 : 1);
}

PartFigures read_part_figures(const Yaml& map, PartFigures figures, double (*read)(const Yaml&)) {
  if (!map || map.is_blank()) return figures;
  for (const auto& entry : map.entries()) {
    if (entry.value.is_blank() && entry.key.find_first_not_of("0123456789.") == std::string::npos) {
      throw InputError(entry.where, "a comma ends a value here; write 1200.5 for 1,200.50");
    }
  }
  map.allow_only({"node", "adapter", "switch", "spine", "cable", "fixed"});
  for (const auto& [key, field] : part_keys) {
    if (const Yaml value = map.find(key)) figures.*field = read(value);
  }
  return figures;
}

std::vector<Setting> read_set(const Yaml& owner) {
  std::vector<Setting> settings;
  const Yaml map = owner.find("set");
  if (!map || map.is_blank()) return settings;
  for (const auto& entry : map.entries()) {
    // `nodes: {bus: ...}` is a section of the platform, where `nodes: 8` is the size of the job.
    const bool is_section = entry.value.is_map() && Platform::is_key(entry.key + ".");
    if (!is_section) {
      settings.push_back({entry.key, entry.value});
      continue;
    }
    for (const auto& inner : entry.value.entries()) {
      settings.push_back({entry.key + "." + inner.key, inner.value});
    }
  }
  return settings;
}

void refuse_study_key(const Setting& setting) {
  if (same_word(setting.key, "nodes") || same_word(setting.key, "nodes.count")) {
    setting.value.refuse("the study's 'nodes' (or --nodes) sets the size; remove this setting");
  }
  if (same_word(setting.key, "platform")) {
    setting.value.refuse("name a platform in 'platform' (or --platform), not among the settings");
  }
}

std::string optional_text(const Yaml& value) {
  return value ? std::string(trim(value.text())) : "";
}

std::optional<bool> read_strong(const Yaml& scaling) {
  if (!scaling) return std::nullopt;
  return scaling.choice({"weak", "strong"}) == 1;
}

class StudyReader {
 public:
  StudyReader(Yaml document, const StudyOverrides& overrides)
      : document_(std::move(document)), flags_(Yaml::map(overrides.keys)), overrides_(overrides) {}

  Study read() {
    if (!document_.find("candidates") && document_.find("program")) {
      document_.refuse("this is a scenario, not a study; list it under a study's 'workloads'");
    }
    document_.allow_only({"format",      "description", "about",
                          "platform",    "set",         "nodes",
                          "per_node",    "scaling",     "workloads",
                          "candidates",  "currency",    "prices",
                          "prices_from", "power",       "years",
                          "electricity", "budget",      "oversubscription",
                          "max_nodes",   "samples",     "catalogue_uncertainty"});
    study_.name = document_name(document_);
    study_.about = optional_text(document_.find("about"));
    study_.currency = optional_text(document_.find("currency"));
    study_.prices_from = optional_text(document_.find("prices_from"));
    study_.document = document_;
    read_options();
    read_running_costs();
    read_workloads();
    read_candidates();
    settle_workloads(study_);
    return std::move(study_);
  }

 private:
  /// From the command line, else from `inner`, else from the top level.
  [[nodiscard]] Yaml chosen(std::string_view key, const Yaml& inner = {}) const {
    if (Yaml flag = flags_.find(key)) return flag;
    return inner && inner.find(key) ? inner.find(key) : document_.find(key);
  }

  void read_options() {
    if (const Yaml budget = chosen("budget")) {
      study_.budget = read_money(budget);
      study_.budget_where = budget.where();
    }
    if (const Yaml ratios = chosen("oversubscription")) {
      std::vector<Yaml> items = at_least_one(ratios, "ratio");
      for (Yaml& item : items) {
        const std::string& text = item.text();
        if (text.ends_with(":1"))
          item = Yaml::scalar(text.substr(0, text.size() - 2), item.where());
      }
      study_.oversubscriptions = read_counts(Yaml::list(items, ratios.where()), "ratio", 64);
    }
    if (const Yaml most = chosen("max_nodes")) study_.max_nodes = whole_number(most, 2, rank_limit);
    if (const Yaml samples = chosen("samples")) {
      study_.samples = whole_number(samples, 0, most_study_samples);
      if (study_.samples > 0 && study_.samples < 4) {
        samples.refuse("so few samples say nothing; take at least 4, or 0 for none");
      }
    }
    if (const Yaml share = chosen("catalogue_uncertainty")) {
      const bool none = share.text() == "0" || share.text() == "0%";
      study_.catalogue_uncertainty = none ? 0 : parse_tolerance(share);
    }
  }

  void read_running_costs() {
    constexpr double most_years = 50;
    const Yaml years = chosen("years");
    const Yaml electricity = chosen("electricity");
    if (years) study_.years = read_amount(years, years.text());
    if (electricity) study_.electricity = read_money(electricity);
    if (study_.years > most_years)
      years.refuse("this is how long the cluster will run, and the limit is 50 years");
    if (years && !electricity)
      years.refuse("'years' counts the cost of running; add 'electricity', the price of a kWh");
    if (electricity && !years) electricity.refuse("add 'years', for how long the cluster will run");
  }

  [[nodiscard]] StudyWorkload read_workload(const Yaml& item) const {
    const Yaml entry = item.is_map() ? item : Yaml::map({{"scenario", item}}, item.where());
    entry.allow_only({"scenario", "name", "weight", "scaling", "set"});
    const Yaml reference = entry.require("scenario");
    StudyWorkload workload{
        .name = optional_text(entry.find("name") ? entry.find("name") : reference),
        .scenario = Scenario::load(reference.text(), reference.where()),
        .strong = read_strong(chosen("scaling", entry)),
        .settings = read_set(entry),
        .where = reference.where()};
    if (workload.scenario.definition().trace) workload.strong = true;
    if (const Yaml weight = entry.find("weight")) {
      workload.weight = read_amount(weight, weight.text());
      if (workload.weight == 0) weight.refuse("a weight must be above 0; or remove the workload");
    }
    std::ranges::for_each(workload.settings, refuse_study_key);
    if (entry.find("scaling") && workload.scenario.definition().is_parameter("scaling")) {
      workload.settings.insert(workload.settings.begin(), scaling_setting(workload, entry));
    }
    const auto is_namesake = [&](const StudyWorkload& other) {
      return other.name == workload.name;
    };
    if (entry.find("name") && std::ranges::any_of(study_.workloads, is_namesake)) {
      entry.refuse(fmt::format("two workloads are named {}; rename one", in_quotes(workload.name)));
    }
    for (int copy = 2; std::ranges::any_of(study_.workloads, is_namesake); ++copy) {
      workload.name = fmt::format("{} ({})", reference.text(), copy);
    }
    return workload;
  }

  static Setting scaling_setting(const StudyWorkload& workload, const Yaml& owner) {
    return {"scaling", Yaml::scalar(workload.strong.value_or(false) ? "strong" : "weak",
                                    owner.find("scaling").where())};
  }

  void read_workloads() {
    double total = 0;
    for (const Yaml& item : at_least_one(document_.require("workloads"), "workload")) {
      total += study_.workloads.emplace_back(read_workload(item)).weight;
    }
    for (StudyWorkload& workload : study_.workloads) {
      workload.weight /= total;
      const std::string text = workload.scenario.definition().document.dump();
      study_.has_grid = study_.has_grid || text.find("dims(") != std::string::npos;
    }
  }

  /// Gives platform keys to the platform, and the rest to each workload that takes them.
  void deal_out(const std::vector<Setting>& settings, Candidate& candidate) const {
    for (const Setting& setting : settings) {
      refuse_study_key(setting);
      bool taken = false;
      for (std::size_t w = 0; w < study_.workloads.size(); ++w) {
        const Definition& definition = study_.workloads[w].scenario.definition();
        if (!definition.is_parameter(setting.key) && !definition.is_job_key(setting.key)) continue;
        candidate.overrides[w].push_back(setting);
        taken = true;
      }
      if (taken) continue;
      study_.workloads.front().scenario.definition().check_key(setting.key, setting.value.where());
      if (study_.workloads.front().scenario.definition().sweeps(setting))
        setting.value.refuse(
            "a study sweeps no platform key; make a candidate of each value, with its price");
      std::erase_if(candidate.changes, [&](const Setting& earlier) {
        return earlier.key == setting.key && !setting.value.is_map();
      });
      candidate.changes.push_back(setting);
    }
  }

  /// Later settings win, so the more particular come later.
  void read_settings(const Yaml& entry, Candidate& candidate) {
    const auto per_node_of = [&](const Yaml& owner) {
      const Yaml per_node = owner.find("per_node");
      if (!per_node) return;
      if (per_node.is_list()) per_node.refuse("'per_node' has one value; make a candidate of each");
      whole_number(per_node, 1, rank_limit);
      deal_out({{"per_node", per_node}}, candidate);
    };
    candidate.overrides.resize(study_.workloads.size());
    per_node_of(document_);
    deal_out(read_set(document_), candidate);
    per_node_of(entry);
    for (std::size_t w = 0; w < study_.workloads.size(); ++w) {
      const StudyWorkload& workload = study_.workloads[w];
      std::vector<Setting>& overrides = candidate.overrides[w];
      if (document_.find("scaling") && workload.scenario.definition().is_parameter("scaling")) {
        overrides.push_back(scaling_setting(workload, document_));
      }
      overrides.insert(overrides.end(), workload.settings.begin(), workload.settings.end());
    }
    const std::vector<Setting> own = read_set(entry);
    deal_out(own, candidate);
    for (const Setting& setting : overrides_.settings) {
      if (!setting.value.is_map() && std::ranges::count(own, setting.key, &Setting::key) > 0)
        candidate.replaced_keys.push_back(setting.key);
    }
    per_node_of(flags_);
    deal_out(overrides_.settings, candidate);
  }

  Candidate read_candidate(const Yaml::Entry& named) {
    const Yaml entry = named.value.is_blank() ? Yaml::map({}, named.where) : named.value;
    entry.allow_only({"description", "platform", "set", "nodes", "per_node", "prices", "power"});
    Candidate candidate{.name = named.key,
                        .description = optional_text(entry.find("description")),
                        .where = named.where};
    candidate.has_own_platform = static_cast<bool>(entry.find("platform"));
    const Yaml platform = candidate.has_own_platform ? entry.find("platform") : chosen("platform");
    if (!platform)
      entry.refuse("this candidate has no platform; give it or the study a 'platform'");
    candidate.base = Platform::load(platform);
    read_settings(entry, candidate);
    for (const Yaml& owner : {document_, entry}) {
      candidate.prices = read_part_figures(owner.find("prices"), candidate.prices, read_money);
      candidate.power = read_part_figures(owner.find("power"), candidate.power, read_watts);
    }
    constexpr double hours_a_year = 365.25 * 24;
    candidate.cost_of_a_watt = study_.years * hours_a_year * study_.electricity / 1000;
    if (candidate.cost_of_a_watt > 0 && (candidate.power.empty() || candidate.prices.empty())) {
      throw InputError(
          named.where,
          fmt::format("the study counts electricity, but {} has no '{}'; add that",
                      in_quotes(named.key), candidate.power.empty() ? "power" : "prices"));
    }
    if (study_.budget && candidate.prices.empty()) {
      throw InputError(
          named.where,
          fmt::format("there is a budget, but {} has no 'prices'; add them", in_quotes(named.key)));
    }
    if (const Yaml nodes = chosen("nodes", entry)) {
      candidate.sizes = read_counts(nodes, "size", rank_limit);
    } else if (!study_.budget) {
      candidate.sizes = {candidate.base.nodes()};
    }
    for (std::size_t w = 0; w < study_.workloads.size(); ++w) point_of(study_, candidate, w, 2);
    return candidate;
  }

  void read_candidates() {
    const Yaml candidates = document_.require("candidates");
    if (!candidates.is_map() || candidates.entries().empty()) {
      candidates.refuse("expected candidates by name, as in 'fast: {set: {network.link: qdr-4x}}'");
    }
    if (candidates.entries().size() > longest_study_list) {
      candidates.refuse(fmt::format("a study has a limit of {} candidates", longest_study_list));
    }
    std::size_t runs = 0;
    int largest = 0;
    for (const auto& entry : candidates.entries()) {
      const std::vector<int>& sizes = study_.candidates.emplace_back(read_candidate(entry)).sizes;
      if (!sizes.empty()) largest = std::max(largest, sizes.back());
      runs += (sizes.size() + 1) * study_.workloads.size() *
              static_cast<std::size_t>(study_.samples + 3);
    }
    if (runs > most_study_runs) {
      candidates.refuse(
          fmt::format("the study passes the limit of {} runs; take fewer candidates, "
                      "sizes, workloads or samples",
                      most_study_runs));
    }
    if (study_.max_nodes == 0) study_.max_nodes = std::max(usual_max_nodes, 2 * largest);
  }

  Yaml document_;
  Yaml flags_;
  const StudyOverrides& overrides_;
  Study study_;
};

}  // namespace

Study Study::load(const std::string& name_or_path, const StudyOverrides& overrides) {
  return StudyReader(load_document(name_or_path, {"study"}, {}), overrides).read();
}

std::optional<double> Candidate::cost_of(const Bill& bill) const {
  const std::optional<double> price = bill.total(prices);
  return price ? std::optional(*price + cost_of_a_watt * bill.total(power).value_or(0)) : price;
}

int Study::size_to_try(int nodes) const {
  return has_grid ? round_node_count(nodes) : nodes;
}

int round_node_count(int nodes) {
  for (;; --nodes) {
    int rest = nodes;
    for (const int prime : {2, 3, 5, 7}) {
      while (rest > 1 && rest % prime == 0) rest /= prime;
    }
    if (rest <= 1) return nodes;
  }
}

Point point_of(const Study& study, const Candidate& candidate, std::size_t workload, int nodes) {
  std::vector<Setting> overrides = candidate.overrides[workload];
  overrides.push_back({"nodes", Yaml::scalar(std::to_string(nodes), candidate.where)});
  const std::vector<Point> points = study.workloads[workload].scenario.points(overrides);
  if (points.size() == 1) return points.front();
  for (std::size_t axis = 0; axis < points.front().swept.size(); ++axis) {
    const Setting& first = points.front().swept[axis];
    if (first.value.dump_line() == points.back().swept[axis].value.dump_line()) continue;
    const auto given =
        std::ranges::find(overrides.rbegin(), overrides.rend(), first.key, &Setting::key);
    if (given != overrides.rend()) {
      given->value.refuse(fmt::format(
          "a study sweeps no parameter; give '{}' one value, and compare again with each other",
          first.key));
    }
    throw InputError(
        study.workloads[workload].where,
        fmt::format("a study's workload is one run, but {} sweeps '{}'; fix it in the study, as in "
                    "{{scenario: {}, set: {{{}: {}}}}}",
                    in_quotes(study.workloads[workload].name), first.key,
                    study.workloads[workload].scenario.name(), first.key, first.value.dump_line()));
  }
  throw InputError(study.workloads[workload].where,
                   fmt::format("the workload {} leaves a sweep open; fix it with 'set'",
                               in_quotes(study.workloads[workload].name)));
}

}  // namespace weft
