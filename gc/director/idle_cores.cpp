#include "gc/director/idle_cores.h"

#include <algorithm>

namespace gc::director {

double IdleCores::update(Seconds now, double processors, Seconds busy) {
  samples_.push_back({now, busy});
  const auto recent =
      std::find_if(samples_.begin(), samples_.end(), [&](Sample sample) { return now - sample.time < window_; });
  if (recent == samples_.begin()) return 0;
  samples_.erase(samples_.begin(), recent - 1);

  const Sample& oldest = samples_.front();
  return std::clamp(processors - (busy - oldest.cpu) / (now - oldest.time), 0.0, processors);
}

}  // namespace gc::director
