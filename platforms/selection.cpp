#include "platforms/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "input/documents.hpp"
#include "input/quantity.hpp"
#include "input/suggest.hpp"
#include "input/text.hpp"
#include "platforms/link_name.hpp"
#include "platforms/path_names.hpp"
#include "platforms/transport_choice.hpp"

namespace weft {
namespace {

using Chosen = Selection::Chosen;

/// A count out of range is refused later, with the other values.
std::int64_t read_cores(const Yaml& count) {
  return std::max<std::int64_t>(1, parse_integer(count.text(), count.where()));
}

class Chooser {
 public:
  Chooser(Description& description, int ranks)
      : description_(description),
        transport_(read_transport(description.value_or_default(keys::transport))),
        ranks_(ranks),
        cores_(read_cores(description.value_or_default("nodes.cores_per_socket"))) {}

  Selection choose() {
    std::vector<Chosen> parts;
    for (const Parameter& parameter : Schema::get().parameters()) {
      if (parameter.type != Parameter::Type::part) continue;
      if (auto chosen = named_by_user(parameter)) parts.push_back(std::move(*chosen));
    }
    for (const Chosen& chosen : parts) add(chosen);
    // The default bus and library name other parts, whose own defaults then give way.
    for (const auto key : {keys::bus, keys::library}) add_default(Schema::get().at(key));
    for (const Parameter& parameter : Schema::get().parameters()) {
      if (parameter.type == Parameter::Type::part) add_default(parameter);
    }
    // A provider's protocol holds whichever library sits on it.
    std::ranges::stable_sort(
        chosen_, {}, [](const Chosen& one) { return one.parameter->key == keys::provider; });
    return {transport_, cores_, std::move(chosen_)};
  }

 private:
  [[nodiscard]] bool has(const Parameter& parameter) const {
    return std::ranges::find(taken_, &parameter) != taken_.end();
  }

  /// Switches belong to the link, whatever the nodes run over it.
  [[nodiscard]] Transport served_by(const Parameter& parameter) const {
    if (parameter.key != "network.switch") return transport_;
    return carrier_of(transport_, description_.value_or_default(keys::link));
  }

  std::shared_ptr<const Part> load(const Parameter& parameter, const Yaml& reference) {
    return load_part(parameter.part_kind,
                     parameter.key == keys::nccl ? nccl_part_for(reference) : reference,
                     description_.part_files);
  }

  std::optional<Chosen> named_by_user(const Parameter& parameter) {
    if (parameter.key == keys::library && description_.in_place_of_library) {
      taken_.push_back(&parameter);
      return Chosen{&parameter, description_.in_place_of_library, {.from = "layer"}};
    }
    const Assignment* named = description_.last(parameter.key);
    if (named == nullptr) return std::nullopt;
    Chosen chosen{&parameter, load(parameter, named->value),
                  description_.layers[static_cast<std::size_t>(named->layer)]};
    const std::vector<Transport>& served = chosen.part->transports;
    if (!allows(served, transport_) && !allows(served, served_by(parameter)) &&
        !keep_unsuited(chosen, *named)) {
      std::erase_if(description_.assignments,
                    [&](const Assignment& one) { return one.parameter == &parameter; });
      return std::nullopt;
    }
    taken_.push_back(&parameter);
    return chosen;
  }

  /// Decides about a named part that does not serve the transport.
  bool keep_unsuited(const Chosen& chosen, const Assignment& named) {
    const std::string problem =
        fmt::format("the {} {} does not run {}", chosen.parameter->part_kind, chosen.part->name,
                    transport_->name);
    if (can_stand_in(*chosen.parameter, *chosen.part, transport_)) {
      description_.notices.push_back(problem + "; it is simulated as if it did");
      return true;
    }
    const Assignment* transport = description_.last(keys::transport);
    const bool changed_since = transport != nullptr && transport->layer > named.layer;
    if (!changed_since || chosen.parameter->default_value) {
      (changed_since ? *transport : named)
          .value.refuse(fmt::format("{}; change {} or {}", problem, named.key, keys::transport));
    }
    description_.notices.push_back(problem + ", so one that suits the link takes its place");
    return false;
  }

  void add_default(const Parameter& parameter) {
    if (has(parameter) || is_gpu_key(parameter.key)) return;
    std::string name = parameter.fallback;
    if (parameter.key == keys::library && !transport_->usual_library.empty())
      name = transport_->usual_library;
    Origin origin{Origin::Kind::assumed, "", "default"};
    if (name.empty()) {
      name = suited_part(parameter.part_kind, served_by(parameter),
                         description_.value_or_default(keys::link));
      origin.detail = "suits the link";
    }
    if (name.empty()) return;
    taken_.push_back(&parameter);
    add({&parameter, load(parameter, builtin_reference(name)), origin});
  }

  /// After any parts that it names.
  void add(const Chosen& chosen) {
    // Another slot does not make another host: the bus first named decides the processor.
    auto namer = chosen.part;
    const auto first = std::ranges::find(description_.assignments, keys::bus, &Assignment::key);
    if (chosen.parameter->key == keys::bus && first != description_.assignments.end() &&
        first->layer < description_.last(keys::bus)->layer) {
      namer = load(*chosen.parameter, first->value);
    }
    for (auto group = namer->groups.rbegin(); group != namer->groups.rend(); ++group) {
      if (!group->holds(transport_, ranks_, cores_) || description_.leaves_out(*group)) continue;
      for (const auto& one : group->assignments) {
        if (one.parameter->type != Parameter::Type::part || has(*one.parameter)) continue;
        taken_.push_back(one.parameter);
        add({one.parameter, load(*one.parameter, one.value), group->origin});
      }
    }
    chosen_.push_back(chosen);
  }

  Description& description_;
  Transport transport_;
  int ranks_;
  std::int64_t cores_;
  std::vector<const Parameter*> taken_;
  std::vector<Chosen> chosen_;
};

constexpr std::string_view rules_key = "mpi.collectives";

bool is_provider(std::string_view name) {
  return std::ranges::any_of(builtins(), [&](const Builtin& builtin) {
    return builtin.kind == "provider" && builtin.name == name;
  });
}

/// Turns the names that the library, its rule set and its provider have for their settings into
/// keys.
class Translator {
 public:
  Translator(Description& description, const Selection& selection)
      : description_(description), selection_(selection) {
    for (const auto key : {keys::library, rules_key, keys::provider, keys::nccl}) {
      const Part* part = selection.part(key);
      if (part == nullptr) continue;
      for (const NativeName& native : part->names) names_.push_back(&native);
    }
  }

  void translate() {
    drop_unset_names();
    std::vector<Assignment> translated;
    for (const Assignment& one : description_.assignments) {
      if (one.parameter == nullptr) {
        translate(one, translated);
      } else {
        translated.push_back(one);
      }
    }
    description_.assignments = std::move(translated);
  }

 private:
  /// Whether in this layer or, and so translated already, in an earlier one.
  static bool is_under(const Assignment& one, std::string_view name) {
    return !name.empty() && same_name(one.parameter == nullptr ? one.key : one.native_name, name);
  }

  [[nodiscard]] bool is_given(std::string_view name) const {
    return std::ranges::any_of(description_.assignments,
                               [&](const Assignment& one) { return is_under(one, name); });
  }

  /// A value such as `auto` takes back what was given for its name before.
  void drop_unset_names() {
    std::vector<Assignment> kept;
    for (const Assignment& one : description_.assignments) {
      const auto unsets = [&](const NativeName* native) {
        return same_name(native->name, one.key) && native->unsets(one.value);
      };
      if (one.parameter == nullptr && std::ranges::any_of(names_, unsets)) {
        std::erase_if(kept, [&](const Assignment& old) { return is_under(old, one.key); });
      } else {
        kept.push_back(one);
      }
    }
    description_.assignments = std::move(kept);
  }

  void translate(const Assignment& one, std::vector<Assignment>& translated) {
    const std::size_t before = translated.size();
    std::string idle;
    for (const NativeName* native : names_) {
      if (!same_name(native->name, one.key)) continue;
      if (!allows(native->transports, selection_.transport)) {
        idle = fmt::format("{} has no effect over {}", native->name, selection_.transport->name);
      } else if (native->key.empty()) {
        idle = fmt::format("{} has no effect: {}", native->name, native->idle);
      } else if (is_given(native->unless)) {
        idle = fmt::format("{} has no effect while {} is set", native->name, native->unless);
      } else {
        flatten({native->key, native->translate(one.value), one.value.where()}, one.layer,
                translated);
      }
    }
    for (std::size_t i = before; i < translated.size(); ++i) translated[i].native_name = one.key;
    if (translated.size() > before) return;
    if (idle.empty()) refuse(one);
    description_.notices.push_back(idle);
  }

  [[noreturn]] void refuse(const Assignment& unknown) const {
    const std::string library = selection_.name(keys::library);
    const auto others = libraries_listing(unknown.key);
    if (std::ranges::find(others, library) != others.end()) {
      unknown.value.refuse(fmt::format("{} is a setting of the rule set {}, but {} is {}",
                                       unknown.key, library, rules_key,
                                       selection_.name(rules_key)));
    }
    if (lowercase(unknown.key).starts_with("nccl_") && selection_.part(keys::nccl) == nullptr) {
      unknown.value.refuse(fmt::format(
          "{} is a setting of NCCL, but the nodes have no GPUs; add nodes.gpus", unknown.key));
    }
    if (!others.empty() && is_provider(others.front())) {
      const std::string provider = selection_.name(keys::provider);
      unknown.value.refuse(fmt::format("{} is a setting of the provider {}, but {} here is {}",
                                       unknown.key, join(others, " and "), keys::provider,
                                       provider.empty() ? "not set" : provider));
    }
    if (!others.empty()) {
      unknown.value.refuse(fmt::format(
          "{} is a setting of {}, but the library here is {}; 'weft show {}' lists its settings",
          unknown.key, join(others, " and "), library, library));
    }
    std::vector<std::string_view> names;
    names.reserve(names_.size());
    for (const NativeName* native : names_) names.emplace_back(native->name);
    unknown.value.refuse(fmt::format(
        "unknown key {}; {}", in_quotes(unknown.key),
        nearest(unknown.key, names) ? suggest(unknown.key, names)
                                    : Schema::get().suggest_key("mpi." + lowercase(unknown.key))));
  }

  Description& description_;
  const Selection& selection_;
  std::vector<const NativeName*> names_;
};

/// A real processor brings its own counts, in place of those written before it was named.
void drop_old_cores(Description& description, const Selection& selection) {
  const Assignment* named = description.last(keys::processor);
  if (named == nullptr) return;
  const int layer = named->layer;
  for (const Group& group : selection.part(keys::processor)->groups) {
    for (const Assignment& own : group.assignments) {
      if (own.key != "nodes.cores_per_socket" && own.key != "nodes.sockets") continue;
      std::erase_if(description.assignments, [&](const Assignment& old) {
        return old.parameter == own.parameter && old.layer < layer;
      });
    }
  }
}

void drop_stale(PinnedGroup& pinned, const char* what, const Selection& selection,
                Description& description) {
  const auto drop = [&](std::string_view found_for, std::string_view now, auto belongs) {
    const auto count = std::erase_if(
        pinned.group.assignments, [&](const Assignment& one) { return belongs(*one.parameter); });
    if (count == 0) return;
    description.notices.push_back(
        fmt::format("dropped {} {} {} for {}; the catalogue's are used for {}", count, what,
                    count == 1 ? "value" : "values", found_for, now));
  };
  const auto is_replaced = [&](std::string_view key, const std::string& name) {
    return name.empty() ? description.last(key) != nullptr : !same_word(name, selection.name(key));
  };
  const auto drop_with_part = [&](std::string_view key, const std::string& name, auto belongs) {
    if (!is_replaced(key, name)) return;
    const std::string& kind = Schema::get().at(key).part_kind;
    drop(name.empty() ? "the default " + kind : fmt::format("the {} {}", kind, name),
         selection.name(key), belongs);
  };
  const auto of = [](Owner owner) {
    return [owner](const Parameter& parameter) { return parameter.owner == owner; };
  };
  drop_with_part(keys::adapter, pinned.adapter, of(Owner::adapter));
  drop_with_part(keys::library, pinned.library, of(Owner::library));
  drop_with_part(keys::processor, pinned.processor, [](const Parameter& parameter) {
    return parameter.key.starts_with("nodes.memory.") ||
           parameter.key.starts_with("nodes.kernel.") ||
           parameter.key.starts_with("nodes.processor.");
  });
  drop_with_part(keys::gpu, pinned.gpu,
                 [](const Parameter& parameter) { return is_gpu_key(parameter.key); });
  const auto of_both = [&](const Parameter& parameter, Owner owner) {
    return parameter.owner == owner && !parameter.family.empty() &&
           parameter.applies(pinned.transport) && parameter.applies(selection.transport);
  };
  const auto of_protocol = [&](const Parameter& parameter) {
    return parameter.per_transport || of_both(parameter, Owner::library);
  };
  if (pinned.transport->kin != selection.transport->kin) {
    if (!pinned.group.transports.empty()) return;
    return drop(pinned.transport->name, selection.transport->name, [&](const Parameter& parameter) {
      return of_protocol(parameter) || of_both(parameter, Owner::adapter);
    });
  }
  if (is_replaced(keys::provider, pinned.provider)) {
    const std::string provider = selection.name(keys::provider);
    drop(pinned.provider.empty() ? "the default protocol" : "the provider " + pinned.provider,
         provider.empty() ? selection.name(keys::library) : provider, of_protocol);
  }
}

}  // namespace

const Part* Selection::part(std::string_view key) const {
  const auto found =
      std::ranges::find_if(parts, [&](const Chosen& one) { return one.parameter->key == key; });
  return found == parts.end() ? nullptr : found->part.get();
}

std::string Selection::name(std::string_view key) const {
  const Part* found = part(key);
  return found != nullptr ? found->name : "";
}

Selection select_parts(Description& description, int ranks) {
  Selection selection = Chooser(description, ranks).choose();
  while (follow_path_name(description, selection)) selection = Chooser(description, ranks).choose();
  drop_old_cores(description, selection);
  Translator(description, selection).translate();
  for (PinnedGroup& pinned : description.values)
    drop_stale(pinned, "listed", selection, description);
  for (PinnedGroup& pinned : description.fitted)
    drop_stale(pinned, "fitted", selection, description);
  return selection;
}

}  // namespace weft
