#include "lab/common/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace lab {
namespace {

std::string cell_text(const Table::Cell& cell) {
  const double* number = std::get_if<double>(&cell);
  return number ? figure_text(*number) : std::get<std::string>(cell);
}

std::string markdown_cell(const Table::Cell& cell) { return markdown_text(cell_text(cell)); }

std::string latex_cell(const Table::Cell& cell) {
  static const std::map<char, std::string_view> kCommands{{'\\', "\\textbackslash{}"},
                                                          {'~', "\\textasciitilde{}"},
                                                          {'^', "\\textasciicircum{}"},
                                                          {'<', "\\textless{}"},
                                                          {'>', "\\textgreater{}"},
                                                          {'|', "\\textbar{}"},
                                                          {'[', "{[}"},
                                                          {'*', "{*}"}};
  std::string text;
  for (const char c : printable(cell_text(cell))) {
    if (std::string_view("#$%&_{}").find(c) != std::string_view::npos) text += '\\';
    kCommands.contains(c) ? text += kCommands.at(c) : text += c;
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

std::string markdown_text(const std::string& plain) {
  std::string text;
  for (const char c : printable(plain)) {
    if (c == '|' || c == '<' || c == '\\') text += '\\';
    text += c;
  }
  return text;
}

std::string Table::latex() const {
  // A column whose first entry is a number is set to the right.
  std::string text = "\\begin{tabular}{";
  for (const Cell& cell : rows_[rows_.size() > 1])
    text += cell_text(cell).find_first_not_of("0123456789.-() ") == std::string::npos ? 'r' : 'l';
  text += "}\n\\hline\n";
  for (const Row& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) text += (i > 0 ? " & " : "") + latex_cell(row[i]);
    text += &row == &rows_.front() || &row == &rows_.back() ? " \\\\\n\\hline\n" : " \\\\\n";
  }
  return text + "\\end{tabular}\n";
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

std::vector<std::vector<std::string>> Table::texts() const {
  std::vector<std::vector<std::string>> texts;
  for (const Row& row : rows_) std::ranges::transform(row, std::back_inserter(texts.emplace_back()), cell_text);
  return texts;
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
