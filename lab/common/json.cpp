#include "lab/common/json.h"

#include <cmath>

#include "support/text.h"

namespace lab {

void JsonPart::expect(bool holds, std::string_view kind) const {
  constexpr std::size_t kLongestQuote = 40;
  if (holds) return;
  const std::string found = json_.is_object() ? "an object" : json_.is_array() ? "a list" : json_text(json_);
  throw Error("{} must be {}, but is {}", path_.empty() ? "it" : path_, kind, found.substr(0, kLongestQuote));
}

void JsonPart::refuse(std::string_view why) const { throw Error("{}{}{}", path_, path_.empty() ? "" : ": ", why); }

std::string_view JsonPart::message_of(const Json::exception& error) {
  const std::string_view message = error.what();
  return message.substr(message.find("] ") + 2);
}

bool JsonPart::has(const std::string& key) const {
  expect(json_.is_object(), "an object");
  return json_.contains(key);
}

JsonPart JsonPart::operator[](const std::string& key) const {
  if (!has(key)) throw Error("{} is missing", path_of(key));
  return JsonPart(json_[key], path_of(key));
}

std::vector<JsonPart> JsonPart::elements() const {
  expect(json_.is_array(), "a list");
  std::vector<JsonPart> parts;
  for (const Json& element : json_) parts.emplace_back(element, fmt::format("{}[{}]", path_, parts.size()));
  return parts;
}

std::vector<std::pair<std::string, JsonPart>> JsonPart::members() const {
  expect(json_.is_object(), "an object");
  std::vector<std::pair<std::string, JsonPart>> parts;
  for (const auto& member : json_.items())
    parts.emplace_back(member.key(), JsonPart(member.value(), path_of(member.key())));
  return parts;
}

void JsonPart::allow_only(const std::vector<std::string_view>& keys) const {
  for (const auto& [key, value] : members())
    if (std::ranges::count(keys, key) == 0)
      refuse(fmt::format("unknown key '{}'. Did you mean '{}'?", key, support::nearest(key, keys)));
}

std::string JsonPart::text() const {
  expect(json_.is_string(), "text in quotes");
  return json_;
}

std::vector<std::string> JsonPart::texts() const {
  std::vector<std::string> texts;
  for (const JsonPart& element : elements()) texts.push_back(element.text());
  return texts;
}

bool JsonPart::truth() const {
  expect(json_.is_boolean(), "true or false");
  return json_;
}

double JsonPart::number(double least, double most) const {
  expect(json_.is_number(), "a number");
  const double value = json_;
  expect(value >= least && value <= most, fmt::format("from {:g} to {:.0f}", least, most));
  return value;
}

long JsonPart::whole(double least, double most) const {
  const double value = number(least, most);
  expect(value == std::trunc(value), "a whole number");
  return static_cast<long>(value);
}

std::string JsonPart::text_or(const std::string& key, const std::string& fallback) const {
  return has(key) ? (*this)[key].text() : fallback;
}

bool JsonPart::truth_or(const std::string& key, bool fallback) const {
  return has(key) ? (*this)[key].truth() : fallback;
}

void Format::read(const fs::path& path, support::FunctionRef<void(const JsonPart&)> use) const {
  const std::string text = read_text(path);
  try {
    if (support::is_utf16(text)) throw Error("{}", support::kUtf16Advice);
    const Json json = Json::parse(text, nullptr, true, true);
    const JsonPart object(json);
    if (object.text_or("format", "") != name) throw Error("its format is not '{}'", name);
    if (const long found = object["version"].whole(); found < 1 || found > version)
      throw Error("it has version {}, but this program reads up to version {}", found, version);
    use(object);
  } catch (const Json::exception& error) {
    throw Error("{}: {}", path.string(), JsonPart::message_of(error));
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

double to_millionths(double value) { return std::round(value * 1e6) / 1e6; }

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace lab
