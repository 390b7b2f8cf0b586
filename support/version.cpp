#include "support/version.h"

namespace support {

std::string_view vm_version() { return MINIVM_VERSION; }

}  // namespace support
