#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>

namespace support {
namespace {

/// Each is 1024 times the one before.
constexpr std::string_view kSizeSuffixes = "kmgt";

char lower(char c) { return static_cast<char>(std::tolower(static_cast<unsigned char>(c))); }

/// Levenshtein's distance, a row at a time.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = diagonal + (lower(letter) != lower(b[j - 1]));
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end; (end = text.find(separator)) != text.npos; text.remove_prefix(end + 1))
    pieces.push_back(text.substr(0, end));
  pieces.push_back(text);
  return pieces;
}

std::string join(std::span<const std::string_view> pieces, std::string_view separator) {
  return fmt::to_string(fmt::join(pieces, separator));
}

std::optional<Bytes> parse_size(std::string_view text) {
  std::size_t unit = 1;
  if (const auto suffix = text.empty() ? text.npos : kSizeSuffixes.find(lower(text.back())); suffix != text.npos) {
    unit <<= 10 * (suffix + 1);
    text.remove_suffix(1);
  }
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc{} || end != text.end() || __builtin_mul_overflow(count, unit, &count)) return std::nullopt;
  return Bytes{count};
}

std::string size_text(Bytes size) {
  std::size_t count = size.count();
  std::string suffix;
  for (const char next : kSizeSuffixes) {
    if (count == 0 || count % 1024 != 0) break;
    count /= 1024;
    suffix = next;
  }
  return std::to_string(count) + suffix;
}

bool is_utf16(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return true;
  return text.size() >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3];
}

bool has_ending(std::string_view name, std::string_view ending) {
  return name.size() >= ending.size() &&
         std::equal(ending.begin(), ending.end(), name.end() - ending.size(),
                    [](unsigned char lower, unsigned char any) { return lower == std::tolower(any); });
}

std::string_view nearest(std::string_view name, std::span<const std::string_view> candidates) {
  constexpr std::size_t kLongestName = 64;
  name = name.substr(0, kLongestName);
  const auto best = std::min_element(candidates.begin(), candidates.end(),
                                     [&](auto a, auto b) { return edit_distance(name, a) < edit_distance(name, b); });
  return best == candidates.end() ? std::string_view{} : *best;
}

bool could_be_misspelling(std::string_view name, std::string_view meant) {
  if (name.empty() || name.size() > 2 * meant.size()) return false;
  return meant.find(name) != meant.npos || edit_distance(name, meant) <= (name.size() + 2) / 3;
}

}  // namespace support
