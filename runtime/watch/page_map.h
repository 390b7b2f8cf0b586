/// Pictures of the whole heap by page. They come less often as they add up, so a long run has some hundreds.
///
/// Threads: one at a time.
#pragma once

#include "runtime/watch/event_file.h"

namespace runtime {

class PageMap {
public:
  /// The least allocation between two pictures.
  static constexpr std::size_t kStep = 1 << 20;

  explicit PageMap(EventFile& file) : file_(file) {}

  void allocated(std::size_t size);
  void phase_changed();
  /// Unless nothing has changed.
  void take();

private:
  /// Counts occasions, and says which of them get a picture.
  struct Thinning {
    bool is_due();

    std::uint64_t waiting = 0;
    int taken = 0;
  };

  EventFile& file_;
  /// Under -XX:+StressGC a collection may begin before the VM has its heap.
  bool has_heap_ = false;
  std::size_t unpictured_ = 0;
  Thinning by_allocation_;
  Thinning by_phase_;
  std::string latest_;
};

}  // namespace runtime
