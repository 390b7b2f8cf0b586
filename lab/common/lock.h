#pragma once

#include "lab/common/files.h"

namespace lab {

/// Keeps other processes that ask for it out of a folder, until it goes or this process ends in any way.
class FolderLock {
public:
  static constexpr const char* kFileName = "lock";

  /// Throws Error, which names the holder, rather than wait.
  explicit FolderLock(const fs::path& folder);
  FolderLock(const FolderLock&) = delete;
  ~FolderLock();

private:
  int descriptor_;
};

/// Of this machine.
std::string host_name();

}  // namespace lab
