#include "lab/common/lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstring>

#include "lab/common/error.h"
#include "lab/common/table.h"

namespace lab {

FolderLock::FolderLock(const fs::path& folder) {
  const fs::path path = folder / kFileName;
  descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw Error("{}: {}", path.string(), std::strerror(errno));
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) {
    std::ofstream(path) << fmt::format(" (process {} on {})", getpid(), host_name());
  } else if (errno == EWOULDBLOCK) {
    close(descriptor_);
    throw Error("another sweep{} is running in {}, and holds its lock. Wait for it, or choose another folder",
                printable(read_text(path)), folder.string());
  } else {
    // Some clusters' file systems have no locks.
    fmt::print(stderr, "minivm-lab: warning: {} cannot be locked: {}\n", folder.string(), std::strerror(errno));
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

}  // namespace lab
