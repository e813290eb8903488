#pragma once

#include <fmt/core.h>

#include <charconv>
#include <iomanip>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <variant>
#include <vector>

#include "sim/error.hpp"
#include "sim/units.hpp"

namespace weft {

// A record is a value as text that gives back every bit of it. Only the program that wrote one ever
// reads it, so the fields need no names.

/// Lets a struct be part of a record. The structured binding stops compiling when the struct gains
/// a field, so that none is lost in silence.
#define WEFT_LIST_FIELDS(Struct, ...)                 \
  template <class Archive>                            \
  void list_fields(Archive& archive, Struct& whole) { \
    auto& [__VA_ARGS__] = whole;                      \
    archive(__VA_ARGS__);                             \
  }

class RecordWriter {
 public:
  template <class... Fields>
  void operator()(Fields&... fields) {
    (put(fields), ...);
  }
  [[nodiscard]] std::string text() const { return out_.str(); }

 private:
  void put(std::string& text) { out_ << std::quoted(text) << ' '; }
  void put(Time& time) { out_ << time.count() << ' '; }
  void put(Bytes& size) { out_ << size.count() << ' '; }
  template <class Item>
  void put(std::vector<Item>& items) {
    out_ << items.size() << ' ';
    for (Item& item : items) put(item);
  }
  template <class Item>
  void put(std::optional<Item>& item) {
    out_ << item.has_value() << ' ';
    if (item) put(*item);
  }
  template <class Item>
  void put(std::shared_ptr<const Item>& item) {
    std::optional<Item> copy = item ? std::optional(*item) : std::nullopt;
    put(copy);
  }
  template <class... Kinds>
  void put(std::variant<Kinds...>& value) {
    out_ << value.index() << ' ';
    std::visit([this](auto& held) { this->put(held); }, value);
  }
  template <class Value>
  void put(Value& value) {
    if constexpr (std::is_class_v<Value>) {
      list_fields(*this, value);
    } else if constexpr (std::is_floating_point_v<Value>) {
      out_ << fmt::format("{} ", value);
    } else {
      out_ << static_cast<std::int64_t>(value) << ' ';
    }
  }

  std::ostringstream out_;
};

class RecordReader {
 public:
  explicit RecordReader(const std::string& text) : in_(text) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (take(fields), ...);
  }

 private:
  template <class Number>
  Number number() {
    std::string word;
    in_ >> word;
    Number value{};
    const auto read = std::from_chars(word.data(), word.data() + word.size(), value);
    invariant(read.ec == std::errc(), "a record is read as it was written");
    return value;
  }

  void take(std::string& text) { in_ >> std::quoted(text); }
  void take(Time& time) { time = Time(number<std::int64_t>()); }
  void take(Bytes& size) { size = Bytes(number<std::int64_t>()); }
  template <class Item>
  void take(std::vector<Item>& items) {
    items.resize(number<std::size_t>());
    for (Item& item : items) take(item);
  }
  template <class Item>
  void take(std::optional<Item>& item) {
    if (number<int>() != 0) take(item.emplace());
  }
  template <class Item>
  void take(std::shared_ptr<const Item>& item) {
    std::optional<Item> own;
    take(own);
    if (own) item = std::make_shared<const Item>(std::move(*own));
  }
  template <class... Kinds>
  void take(std::variant<Kinds...>& value) {
    const auto held = number<std::size_t>();
    std::size_t index = 0;
    ((index++ == held ? take(value.template emplace<Kinds>()) : void()), ...);
  }
  template <class Value>
  void take(Value& value) {
    if constexpr (std::is_class_v<Value>) {
      list_fields(*this, value);
    } else if constexpr (std::is_floating_point_v<Value>) {
      value = number<Value>();
    } else {
      value = static_cast<Value>(number<std::int64_t>());
    }
  }

  std::istringstream in_;
};

template <class Value>
std::string to_record(Value value) {
  RecordWriter writer;
  writer(value);
  return writer.text();
}

template <class Value>
Value from_record(const std::string& text) {
  RecordReader reader(text);
  Value value;
  reader(value);
  return value;
}

}  // namespace weft
