#include "scenarios/program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/suggest.hpp"
#include "input/text.hpp"
#include "models/collectives/algorithms.hpp"
#include "scenarios/definition.hpp"
#include "scenarios/thread_scope.hpp"

namespace weft {
namespace {

using Kind = Instruction::Kind;

bool is_any(const Expression& expression) {
  return same_word(expression.text(), "any");
}

Program with_splits(const Definition& definition, Scope& constants, Compiler& compiler) {
  LocalScope scope(constants);
  define_place(scope, compiler);
  Program program;
  for (const NamedFields& entry : definition.communicators) {
    const auto compiled = [&](std::string_view field) -> Operand {
      const Expression* source = entry.fields.find(field);
      return {source == nullptr ? nullptr : compiler.integer(*source, scope, field).code, source};
    };
    program.splits.push_back({entry.name, compiled("color"), compiled("key")});
  }
  return program;
}

class Generator {
 public:
  Generator(Program& program, Scope& constants, Compiler& compiler)
      : program_(program), compiler_(compiler), scope_(constants, compiler, program) {}

  void generate(const std::vector<Step>& steps) {
    block(steps);
    emit({.call = Call::end});
    check_requests();
  }

 private:
  struct Loop {
    int slot;
    std::size_t timers;  // those open outside it
    int begin;
    std::string counter;
    std::vector<int> breaks;
    IdleRounds idle_rounds = IdleRounds::only_test;
    bool may_settle = true;

    void allow(IdleRounds kind) { idle_rounds = std::max(idle_rounds, kind); }
  };

  struct Request {
    int number = 0;
    bool indexed = false;
    bool started = false;
    Location where;
  };

  int emit(const Instruction& instruction) {
    program_.instructions.push_back(instruction);
    return here() - 1;
  }

  [[nodiscard]] int here() const { return static_cast<int>(program_.instructions.size()); }
  Instruction& at(int index) { return program_.instructions[static_cast<std::size_t>(index)]; }

  [[nodiscard]] int innermost_loop() const { return loops_.empty() ? -1 : loops_.back().begin; }

  /// Calls `compile`. The rounds of each loop that makes its value vary are then of `kind`.
  template <class Compile>
  auto steering(IdleRounds kind, Compile compile) {
    const auto changes = [&](const Loop& loop) {
      return scope_.draws() + scope_.reads(loop.counter);
    };
    std::vector<int> before(loops_.size());
    std::ranges::transform(loops_, before.begin(), changes);
    auto compiled = compile();
    for (std::size_t i = 0; i < loops_.size(); ++i) {
      if (changes(loops_[i]) != before[i]) loops_[i].allow(kind);
    }
    return compiled;
  }

  void block(const std::vector<Step>& steps) {
    for (const Step& step : steps) statement(step);
    for (const Step& step : steps) {
      for (const NamedExpression& definition : step.definitions) scope_.drop(definition.name);
    }
  }

  void statement(const Step& step) {
    switch (step.kind) {
      case Step::Kind::call:
        return call(step);
      case Step::Kind::repeat:
        return repeat(step);
      case Step::Kind::leave:
        return leave(step);
      case Step::Kind::branch:
        return branch(step);
      case Step::Kind::let:
        return let(step);
      case Step::Kind::time:
        return time(step);
    }
  }

  void let(const Step& step) {
    for (const NamedExpression& definition : step.definitions) {
      const Expression& value = definition.value;
      Term term = steering(IdleRounds::differ, [&] { return compiler_.compile(value, scope_); });
      if (!term.is_constant()) {
        const int slot = scope_.add_slots(1);
        emit({.kind = Kind::store, .slot = slot, .value = {term.code, &value}});
        term = compiler_.variable(slot, term.type, std::max(term.varies, Varies::by_thread));
      }
      scope_.define(definition.name, term);
    }
  }

  void branch(const Step& step) {
    const Expression& condition = step.fields.required("if");
    const Term holds =
        steering(IdleRounds::differ, [&] { return compiler_.condition(condition, scope_); });
    int skip = emit({.kind = Kind::jump, .value = {holds.code, &condition}});
    block(step.body);
    if (!step.otherwise.empty()) {
      const int jump = emit({.kind = Kind::jump});
      at(skip).target = here();
      skip = jump;
      block(step.otherwise);
    }
    at(skip).target = here();
  }

  void repeat(const Step& step) {
    const int slot = scope_.add_slots(2);
    const Operand count = steering(IdleRounds::differ, [&] { return integer(step, "repeat"); });
    const int begin = emit({.kind = Kind::begin_loop,
                            .line = step.where.line,
                            .slot = slot,
                            .loop = innermost_loop(),
                            .value = count});
    const Yaml counter = step.fields.word("as");
    if (counter) scope_.define(counter.text(), compiler_.variable(slot, {}, Varies::always));
    const int draws = scope_.draws();
    const int reads_of_done = scope_.reads("done");
    loops_.push_back({slot, timers_.size(), begin, counter ? counter.text() : ""});
    scope_.enter_loop();
    block(step.body);
    scope_.leave_loop();
    const bool counted = counter && scope_.drop(counter.text());
    const bool uniform = !counted && scope_.draws() == draws;
    const bool is_short =
        count.code->run == nullptr && count.code->value < Program::shortest_steady_loop;
    at(begin).may_settle =
        uniform && !is_short && loops_.back().may_settle && loops_.back().breaks.empty();
    emit({.kind = uniform ? Kind::uniform_loop : Kind::count_loop,
          .may_settle = at(begin).may_settle,
          .line = step.where.line,
          .slot = slot,
          .target = begin + 1});
    at(begin).target = here();
    for (const int jump : loops_.back().breaks) at(jump).target = here();
    // With `if: not done` round its whole body, a loop needs no `break` to end early.
    const bool guarded = step.body.size() == 1 && step.body[0].kind == Step::Kind::branch &&
                         step.body[0].otherwise.empty() && scope_.reads("done") > reads_of_done;
    if (guarded || !loops_.back().breaks.empty()) at(begin).idle_rounds = loops_.back().idle_rounds;
    loops_.pop_back();
  }

  void leave(const Step& step) {
    if (loops_.empty()) throw InputError(step.where, "'break' is not inside a 'repeat'");
    for (std::size_t i = loops_.back().timers; i < timers_.size(); ++i) {
      emit({.kind = Kind::stop_timer, .slot = timers_[i]});
    }
    loops_.back().breaks.push_back(emit({.kind = Kind::jump}));
  }

  void time(const Step& step) {
    const std::string name = step.fields.word("time").text();
    if (!program_.timer_slots.contains(name)) program_.timer_slots[name] = scope_.add_slots(1);
    const int slot = program_.timer_slots[name];
    if (std::ranges::find(timers_, slot) != timers_.end()) {
      throw InputError(step.where,
                       fmt::format("the timer '{}' is already running; name another", name));
    }
    timers_.push_back(slot);
    emit({.kind = Kind::start_timer, .slot = slot});
    block(step.body);
    emit({.kind = Kind::stop_timer, .slot = slot});
    timers_.pop_back();
  }

  /// A fence is a flush and a barrier. A lock is asked for by a read of the target's word.
  void call(const Step& step) {
    Instruction call{.call = step.call,
                     .collective = step.collective,
                     .overlaps = step.overlaps,
                     .uneven = step.uneven,
                     .line = step.where.line};
    call.split = split(step);
    call.loop = innermost_loop();
    if (!loops_.empty()) call.outer_loop = loops_.front().slot;
    if (step.call != Call::test && step.call != Call::compute) {
      for (Loop& loop : loops_) loop.allow(IdleRounds::alike);
    }
    Instruction flush = call;
    flush.call = Call::wait;
    flush.request = access_request;
    const bool is_one_sided = step.call >= Call::put && step.call <= Call::unlock;
    if (step.call == Call::collective) {
      collective(step, call);
      if (step.overlaps) request(step, call);
      if (step.flushes) call.request = access_request;  // which tells it from a barrier
    } else if (is_one_sided) {
      one_sided(step, call);
    } else if (step.call == Call::compute && step.fields.find("compute") == nullptr) {
      work(step, call);
    } else {
      point_to_point(step, call);
      request(step, call);
      const std::string_view timed = step.call == Call::compute ? "compute" : "every";
      call.value = operand(step, timed, &Compiler::duration);
    }
    if (const Yaml library = word(step, "library"); library && library.choice({"mpi", "nccl"}) == 1)
      on_gpu(step, call);
    if (step.call == Call::compute) {
      const auto [tally, is_new] = program_.computing_slots.try_emplace(timers_);
      if (is_new) tally->second = scope_.add_slots(1);
      call.slot = tally->second;
    }
    // What these do turns on when they are made, or on how often they have been.
    if (call.call == Call::test || call.mode == SendMode::ready ||
        call.send_buffer == Buffer::fresh || is_one_sided || step.overlaps) {
      for (Loop& loop : loops_) loop.may_settle = false;
    }
    if (step.call == Call::lock) {
      Instruction ask = call;
      ask.call = Call::get;
      ask.request = access_request;
      emit(ask);
    }
    if (step.flushes || step.call == Call::lock) emit(flush);
    if (step.call != Call::end) emit(call);
  }

  void on_gpu(const Step& step, Instruction& call) {
    for (const char* field : {"algorithm", "mode", "buffer"}) {
      const Yaml given = word(step, field);
      if (given && !same_word(given.text(), "auto"))
        given.refuse(fmt::format("NCCL's calls take no '{}'; remove it{}", field,
                                 field[0] == 'a' ? ", and set NCCL_ALGO" : ""));
    }
    if (const Expression* tag = step.fields.find("tag"))
      tag->refuse("NCCL has no tags, and matches a pair's messages in order; remove it");
    if (const Expression* from = step.fields.find("from"); from != nullptr && !call.from)
      from->refuse("NCCL cannot receive from any rank; name one");
    call.on_gpu = true;
    if (program_.gpu_line == 0) program_.gpu_line = std::max(1, call.line);
  }

  void one_sided(const Step& step, Instruction& call) {
    constexpr std::int64_t lock_word = 8;
    const bool gets = step.call == Call::get;
    call.to = integer(step, gets ? "from" : "to");
    call.size = operand(step, "size", &Compiler::size);
    if (call.size) call.request = access_request;
    if (!call.size) call.size.code = compiler_.constant(lock_word).code;
    call.tag.code = compiler_.constant(0).code;
    const Yaml name = word(step, "buffer");
    call.send_buffer = name ? buffer(name.text(), "") : gets ? Buffer::receive : Buffer::send;
    const Yaml mode = word(step, "mode");
    if (!mode || mode.choice({"exclusive", "shared"}) == 0) call.mode = SendMode::sync;
  }

  void work(const Step& step, Instruction& call) {
    program_.follows_processor = true;
    call.size = operand(step, "bytes", &Compiler::size);
    const Expression* flops = step.fields.find("flops");
    call.flops = {flops == nullptr ? compiler_.constant(0.0, 0).code
                                   : compiler_.real(*flops, scope_, "flops").code,
                  flops};
  }

  void point_to_point(const Step& step, Instruction& call) {
    const bool only_receives = step.call == Call::recv || step.call == Call::irecv;
    const Expression* from = step.fields.find("from");
    const Expression* tag = step.fields.find("tag");
    call.to = integer(step, "to");
    call.size = operand(step, "size", &Compiler::size);
    if (from != nullptr && !is_any(*from)) call.from = integer(step, "from");
    if (tag == nullptr) {
      call.tag.code = compiler_.constant(0).code;
    } else if (!only_receives || !is_any(*tag)) {
      call.tag = integer(step, "tag");
    }
    if (const Yaml mode = word(step, "mode")) {
      call.mode = static_cast<SendMode>(mode.choice({"standard", "sync", "ready"}));
    }
    if (const Yaml name = word(step, "buffer")) {
      call.send_buffer = buffer(name.text(), "");
      // MPI forbids the two halves of a sendrecv to share a buffer.
      call.receive_buffer = buffer(name.text(), step.call == Call::sendrecv ? " received" : "");
    }
  }

  void collective(const Step& step, Instruction& call) {
    const bool by_peer = step.uneven;
    if (by_peer) {
      call.slot = scope_.add_slots(1);
      scope_.define("peer", compiler_.variable(call.slot, {}, Varies::always));
    }
    call.size = operand(step, "size", &Compiler::size);
    if (by_peer) scope_.drop("peer");
    call.value = integer(step, "root");
    if (const Yaml name = word(step, "algorithm")) {
      std::vector<Algorithm> algorithms = algorithms_of(step.collective, true);
      std::vector<std::string_view> names(algorithms.size());
      std::ranges::transform(algorithms, names.begin(), [](Algorithm a) { return name_of(a); });
      algorithms.push_back(Algorithm::library_choice);
      names.emplace_back("auto");
      call.algorithm = algorithms[name.choice(names)];
    }
  }

  void request(const Step& step, Instruction& call) {
    const bool tests = step.call == Call::test || step.call == Call::waitany;
    call.index = steering(tests ? IdleRounds::rotate : IdleRounds::alike,
                          [&] { return integer(step, "index"); });
    const Yaml name = step.fields.word("request");
    const bool starts = step.call == Call::isend || step.call == Call::irecv || step.overlaps;
    if (!name) {
      const bool needs_one =
          step.call == Call::wait || step.call == Call::waitany || step.call == Call::test;
      if (!needs_one && !call.index) return;
      throw InputError(
          step.where,
          "this step needs a request's name, given as 'request' here and on an isend or irecv");
    }
    const Request fresh{static_cast<int>(requests_.size()) + 1, bool(call.index), false,
                        name.where()};
    Request& request = requests_.try_emplace(name.text(), fresh).first->second;
    if (request.number >= request_name_limit) {
      name.refuse(
          fmt::format("request names pass the limit of {}; use 'index'", request_name_limit - 1));
    }
    if (request.indexed != fresh.indexed) {
      name.refuse(fmt::format("the request '{}' has an 'index' here or on line {}, but not at both",
                              name.text(), request.where.line));
    }
    request.started = request.started || starts;
    call.request = request.number;
  }

  void check_requests() const {
    std::vector<std::string_view> started;
    for (const auto& [name, request] : requests_) {
      if (request.started) started.emplace_back(name);
    }
    for (const auto& [name, request] : requests_) {
      if (request.started) continue;
      throw InputError(request.where,
                       fmt::format("no isend or irecv has 'request: {}'; {}", name,
                                   started.empty() ? "add that to one" : suggest(name, started)));
    }
  }

  int split(const Step& step) {
    const Yaml name = step.fields.word("comm");
    if (!name) return -1;
    std::vector<std::string_view> names;
    names.reserve(program_.splits.size() + 1);
    for (const SplitCode& split : program_.splits) names.emplace_back(split.name);
    names.emplace_back("world");
    const std::size_t index = name.choice(names);
    return index == program_.splits.size() ? -1 : static_cast<int>(index);
  }

  std::int32_t buffer(const std::string& name, const char* half) {
    if (name == "fresh") return Buffer::fresh;
    const auto next = Buffer::first_named + static_cast<std::int32_t>(buffers_.size());
    return buffers_.try_emplace(name + half, next).first->second;
  }

  /// A field that is a word, or the name of a parameter that holds one.
  Yaml word(const Step& step, std::string_view field) {
    Yaml written = step.fields.word(field);
    if (!written) return written;
    const auto term = scope_.find(written.text());
    if (!term || !term->type.is_word()) return written;
    if (!term->is_constant()) {
      written.refuse(
          fmt::format("'{}' must be the same for every rank and iteration; use 'if'", field));
    }
    return Yaml::scalar(std::string(term->word), written.where());
  }

  Operand operand(const Step& step, std::string_view field,
                  Term (Compiler::*as)(const Expression&, Scope&, std::string_view)) {
    const Expression* source = step.fields.find(field);
    return {source == nullptr ? nullptr : (compiler_.*as)(*source, scope_, field).code, source};
  }

  Operand integer(const Step& step, std::string_view field) {
    return operand(step, field, &Compiler::integer);
  }

  Program& program_;
  Compiler& compiler_;
  ThreadScope scope_;
  std::vector<Loop> loops_;
  std::vector<int> timers_;
  std::map<std::string, Request> requests_;
  std::map<std::string, std::int32_t> buffers_;
};

}  // namespace

Program compile_program(const Definition& definition, Scope& constants, Compiler& compiler) {
  Program program = with_splits(definition, constants, compiler);
  Generator(program, constants, compiler).generate(definition.program);
  return program;
}

}  // namespace weft
