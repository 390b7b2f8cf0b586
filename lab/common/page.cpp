#include "lab/common/page.h"

namespace lab {

std::string make_page(std::string_view script, const Json& data) {
  const auto web_file = [](std::string_view name) { return read_text(data_path("web") / name); };
  // Only `<` can end a script element, and JSON has it only inside strings.
  std::string payload;
  for (const char c : json_text(data)) c == '<' ? payload += "\\u003c" : payload += c;
  return fmt::format(fmt::runtime(web_file("page.html")), fmt::arg("style", web_file("style.css")),
                     fmt::arg("data", payload), fmt::arg("library", web_file("d3.min.js")),
                     fmt::arg("charts", web_file("charts.js")), fmt::arg("script", web_file(script)));
}

}  // namespace lab
