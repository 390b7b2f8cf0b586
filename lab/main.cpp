/// minivm-lab: the companion tool for experiments on policies. This version has no commands.
#include <fmt/core.h>

#include <string_view>

int main(int argc, char** argv) {
  fmt::print("minivm-lab {}\n", MINIVM_VERSION);
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "--version") return 0;

  if (command.empty() || command.starts_with('-')) {
    fmt::print(stderr, "minivm-lab: no commands are available in this version\n");
  } else {
    fmt::print(stderr, "minivm-lab: the command '{}' is not available in this version\n", command);
  }
  return 1;
}
