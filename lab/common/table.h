#pragma once

#include <string>
#include <variant>
#include <vector>

namespace lab {

/// With about three significant digits and no exponent. Empty for NaN.
std::string figure_text(double value);
/// Without the control characters that would steer a terminal.
std::string printable(std::string text);
std::string markdown_text(const std::string& plain);

/// Rows under headings. Text stays text in every output.
class Table {
public:
  /// NaN is a blank.
  using Cell = std::variant<std::string, double>;
  using Row = std::vector<Cell>;

  explicit Table(const std::vector<std::string>& headings) : rows_{Row(headings.begin(), headings.end())} {}
  void add(Row row) { rows_.push_back(std::move(row)); }

  /// Padded, so that it reads well in a terminal too.
  std::string markdown() const;
  std::string csv() const;
  /// A `tabular`, which needs no package.
  std::string latex() const;
  /// The headings and the rows, as they are shown.
  std::vector<std::vector<std::string>> texts() const;

private:
  std::vector<Row> rows_;
};

}  // namespace lab
