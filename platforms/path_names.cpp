#include "platforms/path_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/suggest.hpp"
#include "input/text.hpp"
#include "platforms/transport_choice.hpp"

namespace weft {
namespace {

constexpr std::string_view on_node_key = "mpi.on_node";
constexpr std::string_view keys_instead = "to choose a path, set network.transport or mpi.on_node";

using Entries = std::vector<Yaml::Entry>;

bool has_word(const std::vector<std::string_view>& words, std::string_view word) {
  return std::ranges::any_of(words, [&](std::string_view one) { return same_word(one, word); });
}

/// A list of the components to use or, after a ^, of those to leave out.
class CarrierList {
 public:
  CarrierList(const NativeName& native, const Yaml& value) : native_(native), value_(value) {
    std::string_view text = trim(value.text());
    excludes_ = text.starts_with('^');
    if (excludes_) text.remove_prefix(1);
    std::vector<std::string_view> known;
    for (const auto& role : native.carriers.entries()) {
      for (const Yaml& word : role.value.items()) known.emplace_back(word.text());
    }
    for (const std::string_view word : split(text, ',')) {
      if (!has_word(known, trim(word))) {
        value.refuse(fmt::format("unknown value {} of {}; {}", in_quotes(trim(word)), native.name,
                                 suggest(trim(word), known)));
      }
      words_.push_back(trim(word));
    }
  }

  [[nodiscard]] Entries meaning(Transport transport) const {
    Entries entries;
    const auto set = [&](std::string_view key, const char* word) {
      entries.push_back({std::string(key), Yaml::scalar(word, value_.where()), value_.where()});
    };
    const bool rdma = admits("rdma");
    const bool tcp = admits("tcp");
    if (transport->in_kernel && rdma && !tcp) refuse("leaves out TCP, which the platform runs");
    if (!transport->in_kernel && tcp && !rdma) set(keys::transport, "tcp");
    if (native_.carriers.find("shared_memory")) {
      const bool shared = admits("shared_memory");
      if (!shared && !rdma && !tcp) refuse("leaves no way to another rank");
      set(on_node_key, shared ? "shared-memory" : "network");
    }
    return entries;
  }

 private:
  [[nodiscard]] bool names(const std::string& role) const {
    return std::ranges::any_of(one_or_more(native_.carriers.find(role)),
                               [&](const Yaml& word) { return has_word(words_, word.text()); });
  }

  [[nodiscard]] bool admits(const std::string& role) const {
    const bool whole = names(role) || names("all");
    const bool part = names("part_of_" + role);
    if (!excludes_) return whole || part;
    if (part && !whole) refuse("leaves the library a choice that Weft does not model");
    return !whole;
  }

  [[noreturn]] void refuse(std::string_view why) const {
    value_.refuse(fmt::format("{}={} {}; {}", native_.name, value_.text(), why, keys_instead));
  }

  const NativeName& native_;
  const Yaml& value_;
  bool excludes_ = false;
  std::vector<std::string_view> words_;
};

/// By the first of `meanings`, all of one name, that knows the value.
Entries meaning_of(const std::vector<const NativeName*>& meanings, const Yaml& value,
                   Transport transport) {
  std::vector<std::string_view> words;
  for (const NativeName* native : meanings) {
    if (native->carriers) return CarrierList(*native, value).meaning(transport);
    if (const Yaml meant = native->sets.find(trim(value.text()))) {
      Entries entries;
      for (const auto& entry : meant.entries())
        entries.push_back(
            {entry.key, Yaml::scalar(entry.value.text(), value.where()), value.where()});
      return entries;
    }
    for (const auto& entry : native->sets.entries()) words.emplace_back(entry.key);
  }
  value.refuse(fmt::format("over {}, Weft takes {} to be one of {}, and not {}; {}",
                           transport->name, meanings.front()->name, join(words, ", "),
                           in_quotes(value.text()), keys_instead));
}

void follow(const Assignment& given, const Selection& selection, Description& description) {
  std::vector<const NativeName*> meanings;
  for (const NativeName& native : selection.part(keys::library)->names) {
    if (same_name(native.name, given.key) && allows(native.transports, selection.transport))
      meanings.push_back(&native);
  }
  if (meanings.empty()) {
    return description.notices.push_back(fmt::format("{} has no effect over {}; {}", given.key,
                                                     selection.transport->name, keys_instead));
  }
  Entries entries = meaning_of(meanings, given.value, selection.transport);
  std::erase_if(entries, [&](const Yaml::Entry& entry) {
    const Assignment* rival = description.last(entry.key);
    return rival != nullptr && rival->layer > given.layer && rival->native_name.empty();
  });
  if (entries.empty()) return;
  std::vector<std::string> settings;
  for (const auto& entry : entries) settings.push_back(entry.key + '=' + entry.value.text());
  description.notices.push_back(fmt::format("{}={} is taken as {}", given.key, given.value.text(),
                                            join(views_of(settings), " and ")));
  const std::size_t first = description.assignments.size();
  description.add_layer(entries, description.layers[static_cast<std::size_t>(given.layer)]);
  for (std::size_t i = first; i < description.assignments.size(); ++i)
    description.assignments[i].native_name = given.key;
  settle_transport(description);
}

}  // namespace

bool follow_path_name(Description& description, const Selection& selection) {
  // What a list admits depends on the library and the transport, which the other names choose.
  for (const auto form : {&NativeName::sets, &NativeName::carriers}) {
    const auto found = std::ranges::find_if(description.assignments, [&](const Assignment& one) {
      return one.parameter == nullptr &&
             std::ranges::any_of(selection.part(keys::library)->names,
                                 [&](const NativeName& native) {
                                   return native.*form && same_name(native.name, one.key);
                                 });
    });
    if (found == description.assignments.end()) continue;
    const Assignment given = *found;
    description.assignments.erase(found);
    follow(given, selection, description);
    return true;
  }
  return false;
}

}  // namespace weft
