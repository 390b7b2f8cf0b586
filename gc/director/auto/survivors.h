/// How long the young objects last that live through a cycle, and so when `auto` promotes them.
#pragma once

#include "gc/director/snapshot.h"

namespace gc::director::automatic {

class Survivors {
public:
  /// At the end of each young marking. Returns the first age to promote.
  int advise(const MarkResult& mark);
  /// The threshold that the cycle went by, which a flag may have set.
  void promoted_from(int age) { kept_new_objects_ = age > 0; }

  /// Of the new objects that one marking finds, the share that the next finds too.
  double lasting_share() const { return lasting_share_; }

private:
  std::array<Bytes, kAges> live_by_age_{};
  bool kept_new_objects_ = true;
  double lasting_share_ = 0;
  /// Measurements in a row in which nearly all lasted.
  int confirmations_ = 0;
  int direct_cycles_left_ = 0;
};

}  // namespace gc::director::automatic
