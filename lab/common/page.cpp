#include "lab/common/page.h"

namespace lab {

std::string make_page(std::string_view script, const Json& data) { return make_page({script}, "", data); }

std::string make_page(const std::vector<std::string_view>& scripts, std::string_view style, const Json& data) {
  const auto web_file = [](std::string_view name) { return name.empty() ? "" : read_text(data_path("web") / name); };
  std::string code;
  for (const std::string_view script : scripts) code += web_file(script);
  // Only `<` can end a script element, and JSON has it only inside strings.
  std::string payload;
  for (const char c : json_text(data)) c == '<' ? payload += "\\u003c" : payload += c;
  return fmt::format(fmt::runtime(web_file("page.html")), fmt::arg("style", web_file("style.css") + web_file(style)),
                     fmt::arg("data", payload), fmt::arg("library", web_file("d3.min.js")),
                     fmt::arg("charts", web_file("charts.js")), fmt::arg("script", code));
}

}  // namespace lab
