#include "scenarios/step.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "input/suggest.hpp"
#include "input/text.hpp"
#include "models/nccl/kernel.hpp"
#include "scenarios/step_syntax.hpp"

namespace weft {
namespace {

FieldKeys work_keys() {
  return {.optional = {"flops", "bytes"}};
}

/// How a step is written.
struct Form {
  std::string name;
  Step::Kind kind = Step::Kind::call;
  Call call = Call::end;
  FieldKeys keys;
  Collective collective = Collective::barrier;
  bool overlaps = false;
  bool uneven = false;
  bool flushes = false;

  /// Whether its keys stand beside its name, rather than in a map under it.
  [[nodiscard]] bool is_flat() const { return kind != Step::Kind::call || call == Call::compute; }
};

Form collective_form(Collective collective, bool overlaps, bool uneven) {
  FieldKeys keys{.words = {"algorithm", "comm"}};
  if (collective != Collective::barrier) keys.required = {"size"};
  if (collective == Collective::bcast || collective == Collective::reduce ||
      collective == Collective::gather || collective == Collective::scatter) {
    keys.optional = {"root"};
  }
  if (nccl_has(collective) && !uneven) keys.words.emplace_back("library");
  if (overlaps) {
    keys.optional.emplace_back("index");
    keys.words.emplace_back("request");
  }
  const std::string name = name_of(collective, overlaps);
  if (uneven && collective != Collective::alltoallv) std::erase(keys.words, "algorithm");
  return {uneven && !name.ends_with('v') ? name + "v" : name,
          Step::Kind::call,
          Call::collective,
          keys,
          collective,
          overlaps,
          uneven};
}

std::vector<Form> make_forms() {
  using enum Step::Kind;
  const FieldKeys waiting = {{}, {"index", "every"}, {"request"}};
  std::vector<Form> forms = {
      {"send", call, Call::send, {{"to", "size"}, {"tag"}, {"mode", "buffer", "comm", "library"}}},
      {"isend",
       call,
       Call::isend,
       {{"to", "size"}, {"tag", "index"}, {"mode", "buffer", "comm", "request", "library"}}},
      {"recv", call, Call::recv, {{"from"}, {"tag", "size"}, {"buffer", "comm", "library"}}},
      {"irecv",
       call,
       Call::irecv,
       {{"from"}, {"tag", "size", "index"}, {"buffer", "comm", "request", "library"}}},
      {"sendrecv",
       call,
       Call::sendrecv,
       {{"to", "from", "size"}, {"tag"}, {"buffer", "comm", "library"}}},
      {"waitall", call, Call::waitall, {{}, {"every"}, {}}},
      {"wait", call, Call::wait, waiting},
      {"waitany", call, Call::waitany, waiting},
      {"test", call, Call::test, {{}, {"index"}, {"request"}}},
      {"compute", call, Call::compute, {{"compute"}, {}, {}}},
      {"put", call, Call::put, {{"to", "size"}, {}, {"buffer", "comm"}}},
      {"get", call, Call::get, {{"from", "size"}, {}, {"buffer", "comm"}}},
      {.name = "fence", .call = Call::collective, .keys = {.words = {"comm"}}, .flushes = true},
      {.name = "flush", .call = Call::end, .flushes = true},
      {"lock", call, Call::lock, {{"to"}, {}, {"mode", "comm"}}},
      {.name = "unlock", .call = Call::unlock, .keys = {{"to"}, {}, {"comm"}}, .flushes = true},
      {"repeat", repeat, Call::end, {{"repeat"}, {}, {"do", "as"}}},
      {"break", leave, Call::end, {{}, {}, {"break"}}},
      {"if", branch, Call::end, {{"if"}, {}, {"then", "else"}}},
      {"let", let, Call::end, {{}, {}, {"let"}}},
      {"time", time, Call::end, {{}, {}, {"time", "do"}}},
  };
  for (const bool overlaps : {false, true}) {
    for (std::size_t i = 0; i < collective_count; ++i) {
      const auto kind = static_cast<Collective>(i);
      if (kind == Collective::reduce_scatter_block) continue;
      forms.push_back(collective_form(
          kind, overlaps, kind == Collective::alltoallv || kind == Collective::allgatherv));
      if (kind == Collective::gather || kind == Collective::scatter)
        forms.push_back(collective_form(kind, overlaps, true));
    }
  }
  return forms;
}

const std::vector<Form>& forms() {
  static const std::vector<Form> all = make_forms();
  return all;
}

const Form* find_form(std::string_view name) {
  const auto found =
      std::ranges::find_if(forms(), [&](const Form& form) { return same_word(form.name, name); });
  return found == forms().end() ? nullptr : &*found;
}

/// The key of `map` that names the step.
const Yaml::Entry& head_of(const Yaml& map) {
  const Yaml::Entry* head = nullptr;
  for (const Yaml::Entry& entry : map.entries()) {
    if (find_form(entry.key) == nullptr) continue;
    if (head != nullptr) {
      throw InputError(
          entry.where,
          fmt::format("'{}' and '{}' are in one step; start each with '- '", head->key, entry.key));
    }
    head = &entry;
  }
  if (head != nullptr) return *head;
  if (map.entries().empty()) map.refuse("a step is empty; write one such as 'compute: 1us'");
  const Yaml::Entry& first = map.entries().front();
  if (first.key == "do" || first.key == "then" || first.key == "else") {
    map.refuse(fmt::format("'{}' belongs to the step above; remove the '- ' before it", first.key));
  }
  if (std::isdigit(static_cast<unsigned char>(first.key[0])) != 0) {
    map.refuse(
        fmt::format("'{}' is not a step; write numbers as 1000.5, with no commas", first.key));
  }
  std::vector<std::string_view> names;
  for (const Form& form : forms()) names.push_back(form.name);
  throw InputError(first.where,
                   fmt::format("unknown step '{}'; {}", first.key, suggest(first.key, names)));
}

Fields call_fields(const Form& form, const Yaml& map, const Yaml::Entry& head) {
  for (const Yaml::Entry& entry : map.entries()) {
    if (&entry == &head) continue;
    throw InputError(entry.where,
                     fmt::format("'{}' stands beside '{}'; indent its fields under it, "
                                 "or put them in braces",
                                 entry.key, head.key));
  }
  const Yaml& value = head.value;
  if (!value.is_scalar()) return {value, form.keys};
  if (value.text().empty()) return {Yaml::map({}, head.where), form.keys};
  if (form.call == Call::wait || form.call == Call::waitany || form.call == Call::test) {
    return {Yaml::map({{"request", value, head.where}}, head.where), form.keys};
  }
  if (form.keys.required.empty()) value.refuse(fmt::format("write '{}' as a bare word", form.name));
  value.refuse(
      fmt::format("'{0}' takes a map, as in {0}: {{{1}: ...}}", form.name, form.keys.required[0]));
}

std::vector<NamedExpression> read_definitions(const Yaml& map) {
  std::vector<NamedExpression> definitions;
  for (const Yaml::Entry& entry : map.entries()) {
    check_new_name(entry.key, entry.where);
    definitions.push_back({entry.key, Expression(entry.value)});
  }
  return definitions;
}

/// A bare word stands for a key with nothing after it.
Yaml as_map(const Yaml& item) {
  if (!item.is_scalar()) return item;
  return Yaml::map({{item.text(), Yaml::scalar("", item.where()), item.where()}}, item.where());
}

Step read_step(const Yaml& item) {
  const Yaml map = as_map(item);
  const Yaml::Entry& head = head_of(map);
  const Form& form = *find_form(head.key);
  Step step{form.kind,     form.call,   form.collective, head.where,
            form.overlaps, form.uneven, form.flushes};
  if (form.call == Call::compute && head.value.is_map()) {
    step.fields = call_fields({.name = "compute", .keys = work_keys()}, map, head);
    if (head.value.entries().empty())
      head.value.refuse("give 'flops', 'bytes' or both, or a duration");
  } else {
    step.fields = form.is_flat() ? Fields(map, form.keys) : call_fields(form, map, head);
  }
  if (form.kind == Step::Kind::let) step.definitions = read_definitions(head.value);
  if (form.kind == Step::Kind::time) check_new_name(head.value.text(), head.where);
  if (form.kind == Step::Kind::leave && !head.value.text().empty()) {
    head.value.refuse("write 'break' as a bare word, inside an 'if'");
  }
  if (form.kind == Step::Kind::repeat || form.kind == Step::Kind::time) {
    step.body = read_steps(map.require("do"));
  }
  if (form.kind == Step::Kind::branch) step.body = read_steps(map.require("then"));
  if (const Yaml otherwise = map.find("else")) step.otherwise = read_steps(otherwise);
  if (const Yaml counter = map.find("as")) check_new_name(counter.text(), counter.where());
  return step;
}

}  // namespace

std::vector<StepSyntax> step_syntax() {
  std::vector<StepSyntax> all;
  for (const Form& form : forms()) all.push_back({form.name, form.keys, form.is_flat()});
  all.push_back({"compute", work_keys()});
  return all;
}

bool calls_nccl(const std::vector<Step>& steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    const Yaml library = step.fields.word("library");
    return (library && same_word(library.text(), "nccl")) || calls_nccl(step.body) ||
           calls_nccl(step.otherwise);
  });
}

std::vector<Step> read_steps(const Yaml& list) {
  // A lone step needs no list round it.
  if (!list.is_list() && !list.is_blank()) return {read_step(list)};
  std::vector<Step> steps;
  for (const Yaml& item : list.items()) steps.push_back(read_step(item));
  return steps;
}

}  // namespace weft
