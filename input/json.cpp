#include "input/json.hpp"

#include <nlohmann/json.hpp>

namespace weft {
namespace {

using Document = nlohmann::ordered_json;

struct ToDocument {
  Document operator()(const auto& scalar) const { return scalar; }

  Document operator()(const Json::Items& items) const {
    Document::array_t array;
    for (const Json& item : items) array.push_back(std::visit(*this, item.value()));
    return array;
  }

  Document operator()(const Json::Fields& fields) const {
    Document::object_t object;
    object.reserve(fields.size());
    // Not emplace, whose search for the key would make a large object quadratic.
    for (const auto& [key, value] : fields) {
      object.emplace_back(key, std::visit(*this, value.value()));
    }
    return object;
  }
};

std::string dump(const Json& json, int indent) {
  return std::visit(ToDocument(), json.value())
      .dump(indent, ' ', false, Document::error_handler_t::replace);
}

}  // namespace

Json::Json() = default;
Json::Json(bool flag) : value_(flag) {}
Json::Json(std::int64_t count) : value_(count) {}
Json::Json(double number) : value_(number) {}
Json::Json(std::string text) : value_(std::move(text)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::array(Items items) {
  Json json;
  json.value_.emplace<Items>(std::move(items));
  return json;
}

Json Json::object(Fields fields) {
  Json json;
  json.value_.emplace<Fields>(std::move(fields));
  return json;
}

Json& Json::push(Json item) {
  std::get<Items>(value_).push_back(std::move(item));
  return *this;
}

Json& Json::add(std::string key, Json value) {
  std::get<Fields>(value_).emplace_back(std::move(key), std::move(value));
  return *this;
}

std::string Json::pretty() const {
  return dump(*this, 2) + "\n";
}

std::string Json::compact() const {
  return dump(*this, -1);
}

}  // namespace weft
