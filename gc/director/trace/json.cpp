#include "gc/director/trace/json.h"

#include <nlohmann/json.hpp>

namespace gc::director::trace {

using nlohmann::json;

/// Takes the parser's events, which is several times faster than building a tree.
class FlatObject::Flattener {
public:
  explicit Flattener(FlatObject& object) : object_(object) {}

  bool null() { return add(std::nan("")); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return add(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(const std::string& value) { return add(value); }
  bool binary(const json::binary_t& /*value*/) { return false; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const json::exception& /*error*/) { return false; }

  bool start_object(std::size_t /*size*/) { return open(false); }
  bool start_array(std::size_t /*size*/) { return depth_ > 0 && open(true); }
  bool end_object() { return --depth_ >= 0; }
  bool end_array() { return end_object(); }

  bool key(const std::string& name) {
    path_.resize(levels_[depth_ - 1].prefix_size);
    path_ += name;
    return true;
  }

private:
  static constexpr int kDeepestNesting = 8;

  struct Level {
    std::size_t prefix_size;
    bool is_array;
    int elements;
  };

  void name_element() {
    if (Level& level = levels_[depth_ - 1]; level.is_array) key(std::to_string(level.elements++));
  }

  bool open(bool is_array) {
    if (depth_ == kDeepestNesting) return false;
    if (depth_ > 0) {
      name_element();
      path_ += '.';
    }
    levels_[depth_++] = {path_.size(), is_array, 0};
    return true;
  }

  bool add(const auto& value) {
    if (depth_ == 0) return false;
    name_element();
    if (object_.count_ == object_.members_.size()) object_.members_.emplace_back();
    Member& member = object_.members_[object_.count_++];
    member.path = path_;
    member.value = value;
    return true;
  }

  FlatObject& object_;
  std::string path_;
  std::array<Level, kDeepestNesting> levels_{};
  int depth_ = 0;
};

bool FlatObject::parse(std::string_view text) {
  count_ = 0;
  Flattener flattener(*this);
  return json::sax_parse(text, &flattener);
}

std::string json_string(std::string_view text) {
  return json(text).dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace gc::director::trace
