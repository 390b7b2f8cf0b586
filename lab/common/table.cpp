#include "lab/common/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lab {
namespace {

std::string markdown_cell(const Table::Cell& cell) {
  if (const double* number = std::get_if<double>(&cell)) return figure_text(*number);
  std::string text;
  for (const char c : printable(std::get<std::string>(cell))) {
    if (c == '|' || c == '<' || c == '\\') text += '\\';
    text += c;
  }
  return text;
}

std::string csv_cell(const Table::Cell& cell) {
  if (const double* number = std::get_if<double>(&cell))
    return std::isnan(*number) ? "" : fmt::format("{:.10g}", *number);
  const std::string& text = std::get<std::string>(cell);
  // A spreadsheet would run these as formulas, even in quotes.
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  std::string field = first != text.npos && text.find_first_of("=+-@") == first ? "'" : "";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return text.find_first_of("\",;\t\r\n") == text.npos ? field : '"' + field + '"';
}

std::size_t characters_in(std::string_view utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::string figure_text(double value) {
  if (!std::isfinite(value)) return "";
  const double size = std::abs(value);
  const int decimals = size >= 100 || value == std::round(value) ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string printable(std::string text) {
  std::replace_if(text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

std::string Table::markdown() const {
  constexpr std::size_t kWidestPadding = 48;
  std::vector<std::size_t> widths(rows_.front().size(), 1);
  for (const Row& row : rows_)
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], std::min(kWidestPadding, characters_in(markdown_cell(row[i]))));

  std::string text;
  for (const Row& row : rows_) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      text += fmt::format("| {:{}} ", i < row.size() ? markdown_cell(row[i]) : "", widths[i]);
    text += "|\n";
    if (&row != &rows_.front()) continue;
    for (const std::size_t width : widths) text += '|' + std::string(width + 2, '-');
    text += "|\n";
  }
  return text;
}

std::string Table::csv() const {
  std::string text;
  for (const Row& row : rows_) {
    for (std::size_t i = 0; i < rows_.front().size(); ++i)
      text += (i > 0 ? "," : "") + (i < row.size() ? csv_cell(row[i]) : "");
    text += '\n';
  }
  return text;
}

}  // namespace lab
