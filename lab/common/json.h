/// The lab's JSON files. Each kind has a format name and a version, and every release reads all earlier versions.
#pragma once

#include <nlohmann/json.hpp>

#include "lab/common/error.h"
#include "lab/common/files.h"
#include "support/function_ref.h"

namespace lab {

using Json = nlohmann::ordered_json;

/// A value in a file that a user may have written. Whatever is wrong with it becomes an Error that says where it is:
/// `trials[0].goals[1].at_most must be a number, but is "700"`.
class JsonPart {
public:
  explicit JsonPart(const Json& json, std::string path = "") : json_(json), path_(std::move(path)) {}

  bool has(const std::string& key) const;
  JsonPart operator[](const std::string& key) const;
  std::vector<JsonPart> elements() const;
  std::vector<std::pair<std::string, JsonPart>> members() const;
  /// A misspelt key would otherwise take its default in silence.
  void allow_only(const std::vector<std::string_view>& keys) const;

  std::string text() const;
  std::vector<std::string> texts() const;
  bool truth() const;
  double number(double least = -INFINITY, double most = INFINITY) const;
  long whole(double least = -0x1p53, double most = 0x1p53) const;
  std::string text_or(const std::string& key, const std::string& fallback) const;
  bool truth_or(const std::string& key, bool fallback) const;

  /// For the lab's own files, whose types are known to the JSON library.
  template <class T>
  T as() const try {
    return nlohmann::json(json_).get<T>();
  } catch (const Json::exception& error) {
    throw Error("{}: {}", path_, message_of(error));
  }
  const Json& json() const { return json_; }

  [[noreturn]] void refuse(std::string_view why) const;
  static std::string_view message_of(const Json::exception& error);

private:
  void expect(bool holds, std::string_view kind) const;
  std::string path_of(const std::string& key) const { return path_.empty() ? key : path_ + '.' + key; }

  const Json& json_;
  std::string path_;
};

struct Format {
  std::string_view name;
  int version;

  /// An object with only `format` and `version`.
  Json start() const { return {{"format", name}, {"version", version}}; }
  /// Passes the file's object to `use`. Whatever is wrong with it, also in `use`, becomes an Error that names the file.
  void read(const fs::path& path, support::FunctionRef<void(const JsonPart&)> use) const;
};

/// Sums of decimal fractions would otherwise show their binary error. A millionth is a microsecond, or a byte of an MB.
double to_millionths(double value);

/// Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value, int indent = -1);

}  // namespace lab
