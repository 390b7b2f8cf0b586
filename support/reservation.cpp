#include "support/reservation.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>

#include "support/fatal.h"
#include "support/os_memory.h"

namespace support {
namespace {

constexpr Bytes kHugePageSize = 2_MiB;
/// Each step holds up the process's page faults for a moment.
constexpr Bytes kOpeningStep = 16_MiB;

}  // namespace

Reservation::Reservation(Bytes size, Use use) : size_(size.rounded_up(kOsPageSize)), use_(use) {
  start_ = static_cast<std::byte*>(map_aligned(size_, kHugePageSize, PROT_NONE));
}

Reservation::~Reservation() {
  if (start_) release_memory(start_, size_);
}

bool Reservation::open(Bytes offset, Bytes size, Bytes& opened) const {
  if (size <= opened) return true;
  const Bytes end = std::min(size.rounded_up(kOpeningStep), size_ - offset);
  const int access = PROT_READ | PROT_WRITE | (use_ == Use::code ? PROT_EXEC : 0);
  if (end < size || mprotect(start_ + (offset + opened).count(), (end - opened).count(), access) != 0) return false;
  opened = end;
  return true;
}

void* map_aligned(Bytes size, Bytes alignment, int access) {
  const Bytes slack = alignment - kOsPageSize;
  void* mapping = mmap(nullptr, (size + slack).count(), access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;

  const Bytes address{reinterpret_cast<std::uintptr_t>(mapping)};
  const Bytes before = address.rounded_up(alignment) - address;
  std::byte* start = static_cast<std::byte*>(mapping) + before.count();
  release_memory(mapping, before);
  release_memory(start + size.count(), slack - before);
  return start;
}

void give_up_reserving(Bytes size) {
  give_up(
      fmt::format("cannot reserve {:.0f} MiB of address space. Try a smaller -Xmx, or a higher ulimit", size.in_mib()));
}

bool would_grant(Bytes reserved, Bytes writable) {
  Reservation trial(reserved);
  return trial.start() && trial.open(writable);
}

std::optional<Bytes> process_memory_limit() {
  rlimit space{RLIM_INFINITY};
  rlimit data{RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &space);
  getrlimit(RLIMIT_DATA, &data);
  const rlim_t least = std::min(space.rlim_cur, data.rlim_cur);
  return least == RLIM_INFINITY ? std::nullopt : std::optional(Bytes{least});
}

}  // namespace support
