#pragma once

#include "lab/common/json.h"

namespace lab {

/// One HTML file that needs no other: the style, the chart library, `script` from lab/web, and the data it draws.
/// Users' text is only ever in the data.
std::string make_page(std::string_view script, const Json& data);
/// The same with several scripts, in their order, and a style sheet of its own after the common one.
std::string make_page(const std::vector<std::string_view>& scripts, std::string_view style, const Json& data);

}  // namespace lab
