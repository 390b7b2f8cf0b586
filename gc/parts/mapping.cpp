#include "gc/parts/mapping.h"

#include "support/reservation.h"

namespace gc {

Mapping::Mapping(std::size_t size, support::Bytes alignment)
    : size_(support::Bytes{size}.rounded_up(support::kOsPageSize)),
      start_(support::map_zeroed_memory(size_, alignment)) {
  if (!start_) support::give_up_reserving(size_);
}

}  // namespace gc
