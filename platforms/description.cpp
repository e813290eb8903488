#include "platforms/description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "input/documents.hpp"
#include "input/text.hpp"
#include "platforms/fit_record.hpp"
#include "platforms/transport_choice.hpp"

namespace weft {
namespace {

Yaml load_platform_document(const Yaml& reference) {
  if (reference.is_map()) {
    check_format(reference);
    return reference;
  }
  if (!reference || reference.is_blank()) {
    reference.refuse("name a platform: a file, or a built-in from 'weft list platform'");
  }
  return load_document(reference.text(), {"platform"}, reference.where());
}

bool is_plain_key(const Yaml::Entry& entry) {
  const std::string first = lowercase(split(entry.key, '.').front());
  return Schema::get().is_section(first);
}

void refuse_repeats(const std::vector<Assignment>& assignments, std::size_t first) {
  std::set<const Parameter*> seen;
  for (std::size_t i = first; i < assignments.size(); ++i) {
    const Assignment& one = assignments[i];
    if (one.parameter == nullptr || one.value.is_map() || seen.insert(one.parameter).second)
      continue;
    one.value.refuse(fmt::format("the key '{}' is given twice; keep one", one.key));
  }
}

/// For the parts and the transport named so far.
PinnedGroup pinned_group(Group group, const Description& description) {
  for (const auto& one : group.assignments) {
    if (one.parameter->type != Parameter::Type::part) continue;
    one.value.refuse(fmt::format("name {} among the platform's plain keys, not here", one.key));
  }
  const auto named = [&](std::string_view key) {
    const Assignment* assignment = description.last(key);
    return assignment != nullptr ? assignment->value.text() : "";
  };
  return {std::move(group),       named(keys::adapter),
          named(keys::library),   read_transport(description.value_or_default(keys::transport)),
          named(keys::processor), named(keys::provider),
          named(keys::gpu)};
}

void read_fitted(const Yaml& fitted, const std::string& from, Description& description) {
  fitted.allow_only({"transport", "provider", "host", "adapter", "library"});
  Group group{.origin = {Origin::Kind::calibration, "fitted", from}};
  for (const auto& section : fitted.entries()) {
    const bool is_name = same_word(section.key, "transport") || same_word(section.key, "provider");
    if (is_name || section.value.is_blank()) continue;
    for (const auto& entry : section.value.entries()) {
      if (!same_word(entry.key, "name")) flatten(entry, 0, group.assignments);
    }
  }
  for (const auto& one : group.assignments) {
    if (one.parameter != nullptr && one.parameter->is_scalar()) continue;
    one.value.refuse(
        fmt::format("{} is not a number or choice that can be fitted", in_quotes(one.key)));
  }

  PinnedGroup pinned = pinned_group(std::move(group), description);
  if (const Yaml transport = fitted.find("transport")) pinned.transport = read_transport(transport);
  if (const Yaml provider = fitted.find("provider")) pinned.provider = provider.text();
  const auto read_name = [&](const char* section, std::string_view key, std::string& name) {
    const Yaml part = fitted.find(section);
    if (!part.is_map() || !part.find("name")) return;
    name = part.find("name").text();
    description.pin(key, name);
  };
  read_name("adapter", keys::adapter, pinned.adapter);
  read_name("library", keys::library, pinned.library);
  description.fitted.push_back(std::move(pinned));
}

void add_document(const Yaml& document, Description& description) {
  std::vector<Yaml::Entry> plain;
  std::vector<Yaml::Entry> others;
  for (const auto& entry : document.entries()) {
    (is_plain_key(entry) ? plain : others).push_back(entry);
  }
  Yaml::map(others, document.where())
      .allow_only({"format", "description", "extends", "nodes", "network", "mpi", "nccl", "source",
                   "calibration", "assumed", "values", "fitted", "fitted_to", "parts"});

  const std::string from = "platform " + document_name(document);
  const std::size_t first = description.assignments.size();
  description.add_layer(plain, read_origin(document, from));
  refuse_repeats(description.assignments, first);

  const Yaml summary = document.find("description");
  description.summary = summary ? summary.text() : "";
  if (const Yaml parts = document.find("parts")) {
    for (const auto& entry : parts.entries()) description.part_files[entry.key] = entry.value;
  }
  settle_transport(description);
  if (const Yaml fitted = document.find("fitted")) read_fitted(fitted, from, description);
  if (const Yaml record = document.find("fitted_to")) description.fitted_to = record;
  for (Group& group : read_groups(document.find("values"), from)) {
    description.values.push_back(pinned_group(std::move(group), description));
  }
}

/// The latest value of each key that `owner` has, in the order declared.
Yaml write_fitted_section(const std::vector<PinnedGroup>& fitted, Owner owner,
                          const Assignment* part) {
  std::map<const Parameter*, Yaml> latest;
  for (const auto& pinned : fitted) {
    for (const auto& one : pinned.group.assignments) {
      if (one.parameter->owner == owner) latest[one.parameter] = one.value;
    }
  }
  if (latest.empty()) return {};
  std::vector<Yaml::Entry> entries;
  if (part != nullptr) entries.push_back({"name", part->value});
  for (const auto& [parameter, value] : latest) {
    entries.push_back({parameter->key, Yaml::scalar(parameter->text_of(parameter->parse(value)))});
  }
  return Yaml::map(std::move(entries));
}

Yaml present_only(std::vector<Yaml::Entry> entries) {
  std::erase_if(entries, [](const Yaml::Entry& entry) { return !entry.value; });
  return entries.empty() ? Yaml() : Yaml::map(std::move(entries));
}

Yaml write_fitted(const Description& description) {
  const auto& fitted = description.fitted;
  const Yaml sections = present_only(
      {{"host", write_fitted_section(fitted, Owner::host, nullptr)},
       {"adapter", write_fitted_section(fitted, Owner::adapter, description.last(keys::adapter))},
       {"library", write_fitted_section(fitted, Owner::library, description.last(keys::library))}});
  if (!sections) return {};
  const std::string& provider = fitted.back().provider;
  return merge(present_only({{"transport", description.value_or_default(keys::transport)},
                             {"provider", provider.empty() ? Yaml() : Yaml::scalar(provider)}}),
               sections);
}

}  // namespace

Description Description::read(const Yaml& reference) {
  const Yaml document = load_platform_document(reference);
  Description description{.name = document_name(document)};
  for (const Yaml& one : with_ancestors(document, load_platform_document)) {
    add_document(one, description);
  }
  if (const auto failure = why_fit_failed(description.fitted_to)) {
    description.notices.push_back(
        fmt::format("{} comes from a calibration that failed, so do not rely on it: {}",
                    description.name, *failure));
  }
  if (fit_is_outdated(description.fitted_to)) {
    description.notices.push_back(
        fmt::format("{} was fitted with an earlier model of TCP, so it counts as not calibrated; "
                    "calibrate again",
                    description.name));
  }
  return description;
}

Yaml Description::write() const {
  std::vector<Yaml::Entry> plain;
  for (const Parameter& parameter : Schema::get().parameters()) {
    if (const Yaml value = merged(parameter, {})) plain.push_back({parameter.key, value});
  }
  std::vector<Yaml> groups;
  for (const auto& pinned : values) {
    if (!pinned.group.assignments.empty()) groups.push_back(write_group(pinned.group));
  }
  std::vector<Yaml::Entry> parts;
  for (const auto& [reference, document] : part_files) parts.push_back({reference, document});

  std::vector<Yaml::Entry> entries = {
      {"format", Yaml::scalar("1")},
      {"description", summary.empty() ? Yaml() : Yaml::scalar(summary)}};
  for (auto& section : nest(plain)) entries.push_back(std::move(section));
  entries.insert(entries.end(), {{"values", groups.empty() ? Yaml() : Yaml::list(groups)},
                                 {"fitted", write_fitted(*this)},
                                 {"fitted_to", fitted_to},
                                 {"parts", present_only(parts)}});
  return present_only(std::move(entries));
}

void Description::add_layer(const std::vector<Yaml::Entry>& entries, Origin origin) {
  const std::size_t first = assignments.size();
  for (const auto& entry : entries) flatten(entry, static_cast<int>(layers.size()), assignments);
  layers.push_back(std::move(origin));
  // The same path may lead to another file from here.
  for (std::size_t i = first; i < assignments.size(); ++i) {
    const Assignment& one = assignments[i];
    if (one.parameter != nullptr && one.parameter->type == Parameter::Type::part) {
      part_files.erase(one.value.text());
    }
  }
}

void Description::pin(std::string_view key, const std::string& part) {
  if (last(key) != nullptr || part.empty()) return;
  // Values listed for the part while it had no name stay with it.
  for (PinnedGroup& pinned : values) {
    if (key == keys::adapter && pinned.adapter.empty()) pinned.adapter = part;
    if (key == keys::library && pinned.library.empty()) pinned.library = part;
    if (key == keys::processor && pinned.processor.empty()) pinned.processor = part;
  }
  assignments.push_back({&Schema::get().at(key), std::string(key), Yaml::scalar(part),
                         static_cast<int>(layers.size()) - 1});
}

const Assignment* Description::last(std::string_view key) const {
  const auto found = std::find_if(assignments.rbegin(), assignments.rend(),
                                  [&](const Assignment& one) { return one.key == key; });
  return found == assignments.rend() ? nullptr : &*found;
}

Yaml Description::merged(const Parameter& parameter, Yaml under) const {
  // Within a layer order does not matter: a `kind` set last keeps the fields set beside it.
  Yaml pending;
  int layer = 0;
  for (const auto& one : assignments) {
    if (one.parameter != &parameter) continue;
    if (pending && one.layer != layer) under = overlay(under, std::exchange(pending, {}));
    pending = merge(pending, one.value);
    layer = one.layer;
  }
  return pending ? overlay(under, pending) : under;
}

Yaml Description::value_or_default(std::string_view key) const {
  const Assignment* assignment = last(key);
  return assignment != nullptr ? assignment->value : Schema::get().at(key).default_value;
}

Yaml overlay(const Yaml& under, const Yaml& over) {
  if (under.is_map() && over.is_map()) {
    const Yaml before = under.find("kind");
    const Yaml after = over.find("kind");
    if (before && after && !same_word(before.text(), after.text())) return over;
  }
  return merge(under, over);
}

}  // namespace weft
