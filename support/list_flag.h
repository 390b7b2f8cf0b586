#pragma once

#include "support/flag.h"
#include "support/text.h"

namespace support {

/// A flag that may be given several times, and keeps every value.
class ListFlag final : public FlagBase {
public:
  ListFlag(std::string_view name, std::string_view help) : FlagBase(name, help) {}

  const std::vector<std::string>& operator*() const { return values_; }

  std::string_view type() const override { return "string"; }
  std::string value_text() const override {
    return join(std::vector<std::string_view>(values_.begin(), values_.end()), " ");
  }
  std::string initial_text() const override { return ""; }
  std::string allowed_text() const override { return ""; }

  std::optional<std::string> parse(std::string_view text) override {
    values_.emplace_back(text);
    is_set_ = true;
    return std::nullopt;
  }
  void reset() override {
    values_.clear();
    is_set_ = false;
  }

private:
  std::vector<std::string> values_;
};

}  // namespace support
