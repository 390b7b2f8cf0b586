#pragma once

#include "lab/common/json.h"

namespace lab {

/// One HTML file that needs no other: the style, the chart library, `script` from lab/web, and the data it draws.
/// Users' text is only ever in the data.
std::string make_page(std::string_view script, const Json& data);

}  // namespace lab
