/// All that a stop-the-world collector may want. Read stop_the_world.h first, and collection.h next.
#pragma once

#include "gc/parts/forwarding_pointer.h"
#include "gc/parts/mark_bits.h"
#include "gc/parts/object_starts.h"
#include "gc/parts/side_bitmap.h"
#include "gc/parts/side_table.h"
#include "gc/parts/sliding_table.h"
#include "gc/parts/spaces/bump_space.h"
#include "gc/parts/spaces/free_list_space.h"
#include "gc/parts/work_list.h"
#include "gc/stw/stop_the_world.h"
