#include "gc/parts/mapping.h"

#include "support/fatal.h"

namespace gc {

Mapping::Mapping(std::size_t size, support::Bytes alignment)
    : size_(support::Bytes{size}.rounded_up(support::kOsPageSize)),
      start_(support::map_zeroed_memory(size_, alignment)) {
  if (!start_)
    support::give_up(fmt::format("cannot reserve {:.0f} MiB of address space. Try a smaller -Xmx, or a higher ulimit",
                                 size_.in_mib()));
}

}  // namespace gc
