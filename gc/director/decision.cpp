#include "gc/director/decision.h"

#include <fmt/core.h>

#include <limits>

namespace gc::director {

double Verdict::operand(std::string_view name) const {
  for (const Operand& operand : because)
    if (operand.name == name) return operand.value;
  return std::numeric_limits<double>::quiet_NaN();
}

std::string Verdict::text() const {
  std::string line = fmt::format("{}: {}", rule, fires ? "yes" : "no");
  for (const Operand& operand : because) line += fmt::format(", {}={:.6g}", operand.name, operand.value);
  return line;
}

void Decision::add_explanations(const Decision& other) {
  reasons.insert(reasons.end(), other.reasons.begin(), other.reasons.end());
  sizing_notes.insert(sizing_notes.end(), other.sizing_notes.begin(), other.sizing_notes.end());
  values.insert(values.end(), other.values.begin(), other.values.end());
}

}  // namespace gc::director
