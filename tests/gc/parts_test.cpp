/// The kit's parts, each alone.
#include <catch2/catch.hpp>

#include "gc/stw/kit.h"
#include "tests/gc/objects.h"

namespace gc::test {
namespace {

constexpr std::size_t kArenaSize = 8 << 20;

/// A byte array that fills the span.
Address object_in(Span span) {
  const Address object{span.start};
  field_at<std::uint64_t>(object, 0) = reinterpret_cast<std::uintptr_t>(&shapes().bytes);
  field_at<std::uint32_t>(object, kArrayLengthOffset) = std::uint32_t(span.size() - shapes().bytes.fixed_size);
  return object;
}

std::vector<std::size_t> sizes_of(const std::vector<Span>& spans) {
  std::vector<std::size_t> sizes(spans.size());
  std::ranges::transform(spans, sizes.begin(), &Span::size);
  return sizes;
}

}  // namespace

TEST_CASE("spaces share one budget, and released memory makes way") {
  Arena arena(kArenaSize);
  BumpSpace first(arena, kArenaSize);
  BumpSpace second(arena, kArenaSize);
  REQUIRE(first.take(6 << 20));
  CHECK_FALSE(second.take(3 << 20));
  CHECK(second.take(1 << 20, 3 << 20).size() == 1 << 20);

  first.clear();
  CHECK(arena.resident() == 7 << 20);
  CHECK(second.take(5 << 20));
  CHECK(arena.resident() == kArenaSize);
  CHECK(arena.uncommit(kArenaSize) == 2 << 20);
  CHECK_FALSE(arena.is_claimed(first.bottom()));
}

TEST_CASE("marks show the gaps between objects, and where each slides to") {
  Arena arena(kArenaSize);
  BumpSpace space(arena, kArenaSize);
  MarkBits marks(arena.range());
  std::vector<Address> objects;
  for (const std::size_t size : {24, 488, 16, 1040, 2000, 16, 512}) objects.push_back(object_in(space.take(size)));
  for (const int live : {1, 2, 4, 6}) CHECK(marks.mark(objects[live]));
  CHECK_FALSE(marks.mark(objects[4]));
  CHECK(marks.marked_bytes(space.in_use()) == 488 + 16 + 2000 + 512);

  std::vector<Span> gaps;
  marks.for_each_gap(space.in_use(), [&](Span gap) { gaps.push_back(gap); });
  CHECK(sizes_of(gaps) == std::vector<std::size_t>{24, 1040, 16});

  SlidingTable table(arena.range(), marks);
  const std::uintptr_t end = table.plan(space.in_use(), space.bottom());
  std::uintptr_t expected = space.bottom();
  marks.for_each_marked(space.in_use(), [&](Address object) {
    const Span moved = slide_object(object, table.new_address(object));
    CHECK(moved.start == std::exchange(expected, moved.end));
  });
  CHECK(expected == end);
  CHECK(size_of(Address{space.bottom() + 488 + 16}) == 2000);
}

TEST_CASE("free lists split the smallest chunk that fits") {
  FreeLists lists;
  for (const Span chunk : {Span{1000, 1032}, Span{2000, 2504}, Span{3000, 3264}, Span{8000, 16000}}) lists.add(chunk);
  CHECK(lists.take(24, 4096).start == 1000);
  CHECK(lists.take(8000, 8000).start == 8000);
  CHECK(lists.take(400, 400).start == 2000);  // not the last of its class
  CHECK(lists.take(104, 4096).start == 2400);
  CHECK_FALSE(lists.take(272, 272));
}

TEST_CASE("the gaps of dead large objects merge") {
  Arena arena(kArenaSize);
  LargeObjectSpace space(arena);
  MarkBits marks(arena.range());
  std::vector<Address> objects;
  while (const Span span = space.take(1 << 20)) objects.push_back(object_in(span));
  REQUIRE(objects.size() == 8);
  marks.mark(objects[3]);
  space.sweep(marks);
  CHECK(space.used() == 1 << 20);
  CHECK(Address{space.take(3 << 20).start} == objects[0]);
}

TEST_CASE("a survivor in every block leaves room for a large object, yet live objects can fill the heap") {
  Arena arena(kArenaSize);
  FreeListSpace space(arena);
  MarkBits marks(arena.range());
  const auto fill_and_collect = [&](int keeps_one_in) {
    int count = 0;
    while (const Span span = space.allocate(1024, 1024, marks))
      if (count++ % keeps_one_in == 0) marks.mark(object_in(span));
    space.start_sweeping(marks);
  };
  for (int round = 0; round < 3; ++round) fill_and_collect(16);
  CHECK(space.used() < kArenaSize / 4);
  CHECK(space.allocate(256 << 10, 256 << 10, marks));

  for (int round = 0; round < 3; ++round) fill_and_collect(1);
  CHECK(space.used() == kArenaSize);
}

TEST_CASE("dirty cards come in runs, and lead to their first objects") {
  Arena arena(kArenaSize);
  BumpSpace space(arena, kArenaSize);
  CardTable cards(arena.range());
  ObjectStarts starts(arena.range());
  for (const std::size_t size : {400, 1000, 136, 3000}) starts.record(space.take(size));
  for (const std::size_t offset : {600, 1100, 4500}) cards.dirty(space.bottom() + offset);

  std::vector<Span> runs;
  cards.clean_each(space.in_use(), [&](Span run) { runs.push_back(run); });
  REQUIRE(sizes_of(runs) == std::vector<std::size_t>{1024, 4536 - 4096});
  CHECK(starts.first_in(runs[0].start) == space.bottom() + 400);
  CHECK(starts.first_in(runs[1].start) == space.bottom() + 1536);
  CHECK_FALSE(cards.is_dirty(runs[0].start));
}

}  // namespace gc::test
