#include "lab/common/json.h"

#include <cmath>

#include "support/text.h"

namespace lab {

void Format::read(const fs::path& path, support::FunctionRef<void(const Json&)> use) const {
  std::ifstream input = open_input(path);
  try {
    const Json object = Json::parse(input, nullptr, true, true);
    if (!object.is_object() || object.value("format", "") != name) throw Error("its format is not '{}'", name);
    if (const int found = object.at("version"); found < 1 || found > version)
      throw Error("it has version {}, but this program reads up to version {}", found, version);
    use(object);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error("{}: {}", path.string(), message.substr(message.find("] ") + 2));
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

double to_millionths(double value) { return std::round(value * 1e6) / 1e6; }

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void require_known_keys(const Json& object, const std::vector<std::string_view>& known) {
  if (!object.is_object()) throw Error("expected an object, but found {}", json_text(object).substr(0, 40));
  for (const auto& member : object.items())
    if (std::find(known.begin(), known.end(), member.key()) == known.end())
      throw Error("unknown key '{}'. Did you mean '{}'?", member.key(), support::nearest(member.key(), known));
}

}  // namespace lab
