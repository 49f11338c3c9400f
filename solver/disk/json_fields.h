// JSON conversion for structs whose keys are stored in files. The keys are spelled out, so renaming
// a member does not change the format. A struct opts in with this function in its namespace:
//
//   void visit_json_fields(Point& point, auto visit) { visit("x", point.x); visit("y", point.y); }
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

namespace arcsolve {

// A key that earlier formats lack. If it is missing, the member gets `fallback`, or keeps its value
// if that is null.
struct OptionalKey {
  const char* name;
  nlohmann::json fallback;
};

class JsonFieldWriter {
 public:
  explicit JsonFieldWriter(nlohmann::json& json) : json_(json) {}

  void operator()(const char* key, const auto& value) const { json_[key] = value; }
  void operator()(const OptionalKey& key, const auto& value) const { (*this)(key.name, value); }
  template <class Value>
  void operator()(const char* key, const std::optional<Value>& value) const {
    json_[key] = value ? nlohmann::json(*value) : nullptr;
  }

 private:
  nlohmann::json& json_;
};

// Throws nlohmann::json::exception for a missing key or a wrong type.
class JsonFieldReader {
 public:
  explicit JsonFieldReader(const nlohmann::json& json) : json_(json) {}

  void operator()(const char* key, auto& value) const { json_.at(key).get_to(value); }
  void operator()(const OptionalKey& key, auto& value) const {
    const nlohmann::json& field = json_.contains(key.name) ? json_[key.name] : key.fallback;
    if (!field.is_null()) field.get_to(value);
  }
  template <class Value>
  void operator()(const char* key, std::optional<Value>& value) const {
    if (!json_.at(key).is_null()) value = json_[key].get<Value>();
  }

 private:
  const nlohmann::json& json_;
};

template <class Struct>
concept HasJsonFields =
    requires(Struct& value, JsonFieldReader reader) { visit_json_fields(value, reader); };

template <HasJsonFields Struct>
void to_json(nlohmann::json& json, const Struct& value) {
  // JsonFieldWriter takes each member by const reference.
  visit_json_fields(const_cast<Struct&>(value), JsonFieldWriter(json));
}

template <HasJsonFields Struct>
void from_json(const nlohmann::json& json, Struct& value) {
  visit_json_fields(value, JsonFieldReader(json));
}

}  // namespace arcsolve
