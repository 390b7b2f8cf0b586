/// A fuzz target takes any bytes. It fails by crashing, by hanging, or by throwing what its parser does not promise.
#pragma once

#include <string_view>

/// Each target defines this.
void fuzz(std::string_view input);
