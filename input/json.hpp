#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "sim/units.hpp"

namespace weft {

/// A JSON value to be written. Times become seconds, sizes bytes and rates bytes a second; a number
/// that is not finite becomes null. Fields keep their order.
class Json {
 public:
  using Items = std::vector<Json>;
  using Fields = std::vector<std::pair<std::string, Json>>;
  using Value =
      std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, Items, Fields>;

  /// null
  Json();
  Json(bool flag);
  Json(std::int64_t count);
  Json(double number);
  Json(std::string text);
  Json(const char* text) : Json(std::string(text)) {}
  template <std::integral Integer>
  Json(Integer count) : Json(static_cast<std::int64_t>(count)) {}
  Json(Time time) : Json(time.in_seconds()) {}
  Json(Bytes size) : Json(size.count()) {}
  Json(Rate rate) : Json(rate.in_bytes_per_second()) {}
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  template <class T>
  Json(const std::vector<T>& items) : Json(array(Items(items.begin(), items.end()))) {}

  // Defined once, since the variant's are slow to compile.
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  static Json array(Items items = {});
  static Json object(Fields fields = {});

  /// Appends to an array.
  Json& push(Json item);
  /// Appends a field to an object.
  Json& add(std::string key, Json value);

  [[nodiscard]] const Value& value() const { return value_; }
  /// Indented, with a final newline.
  [[nodiscard]] std::string pretty() const;
  /// On one line.
  [[nodiscard]] std::string compact() const;

 private:
  Value value_;
};

}  // namespace weft
