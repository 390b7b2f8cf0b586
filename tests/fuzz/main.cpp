/// Runs a target: under libFuzzer, or else once on each file in the folders that the arguments name.
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "tests/fuzz/target.h"

#ifdef MINIVM_FUZZ

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}

#else

int main(int count, char** folders) {
  int inputs = 0;
  for (int index = 1; index < count; ++index) {
    for (const auto& entry : std::filesystem::directory_iterator(folders[index])) {
      std::cerr << entry.path().string() << '\n';
      std::ifstream file(entry.path(), std::ios::binary);
      fuzz(std::string(std::istreambuf_iterator<char>(file), {}));
      ++inputs;
    }
  }
  return inputs > 0 ? 0 : 1;
}

#endif
