/// What the JDK's tools ask for once they have connected, in version 1 of HotSpot's attach protocol:
///
///   request   "1", the operation and three arguments, each ended by a zero byte
///   reply     a status in decimal, a newline, and the output
#pragma once

#include <array>
#include <string>

namespace runtime {

struct AttachRequest {
  std::string version;
  std::string operation;
  std::array<std::string, 3> arguments;
};

/// Gives the reply. The calling thread is not attached to the VM.
std::string answer(const AttachRequest& request);
/// A reply that makes the tool fail with this message.
std::string refusal(std::string_view message);

}  // namespace runtime
