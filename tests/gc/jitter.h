#pragma once

#include <cstdint>
#include <thread>

namespace gc::test {

/// While it exists, the threads of this process doze off at random instructions. That opens every window of every
/// protocol, the lock-free ones too.
class Jitter {
public:
  explicit Jitter(std::uint64_t seed);

private:
  std::jthread interrupter_;
};

}  // namespace gc::test
