#include "vm/objects/sampling.h"

#include <unistd.h>

#include <chrono>

#include "vm/vm.h"

namespace vm {
namespace {

std::atomic<std::size_t> sampling_interval = 0;

/// An OS thread's, as the buffer is. Positions are those of Heap::allocated_by.
struct SamplePoint {
  std::uint64_t next = 0;
  std::size_t interval = 0;  ///< with which that was drawn
  std::uint64_t last_seen = UINT64_MAX;
  std::uintptr_t shortened_end = 0;
  std::uintptr_t true_end = 0;
  std::array<unsigned short, 3> random{};

  void draw(const Thread& thread) {
    interval = sampling_interval;
    next = gc::Heap::allocated_by(thread) + std::uint64_t(-std::log1p(-erand48(random.data())) * double(interval));
  }
};
thread_local SamplePoint sample_point;

/// What a thread has allocated stays the same.
void move_buffer_end(Thread& thread, std::uintptr_t end) {
  thread.state->taken += end - thread.buffer_end;
  thread.buffer_end = end;
}

void restore_buffer(Thread& thread, SamplePoint& point) {
  // Unless a collection has taken it away. Any new one would have come through here.
  if (thread.buffer_end != 0 && thread.buffer_end == point.shortened_end) move_buffer_end(thread, point.true_end);
  point.shortened_end = 0;
  if (gc::Heap::allocated_by(thread) >= point.last_seen) return;
  // The thread is new, or has attached anew.
  const std::uint64_t seed =
      (std::chrono::steady_clock::now().time_since_epoch().count() ^ gettid()) * 0x9e3779b97f4a7c15;
  point.random = {std::uint16_t(seed >> 16), std::uint16_t(seed >> 32), std::uint16_t(seed >> 48)};
  point.draw(thread);
}

void shorten_buffer(Thread& thread, SamplePoint& point) {
  point.last_seen = gc::Heap::allocated_by(thread);
  const std::uint64_t room = point.next - point.last_seen;
  if (room >= thread.buffer_end - thread.buffer_top) return;
  point.true_end = thread.buffer_end;
  point.shortened_end = thread.buffer_top + room;
  move_buffer_end(thread, point.shortened_end);
}

}  // namespace

void start_sampling(SampleListener& listener, std::size_t interval) {
  sampling_interval = interval;
  sample_listener = &listener;
}

Object* allocate_and_sample(Thread& thread, const Class& klass, std::size_t size) {
  SampleListener& listener = *sample_listener;
  SamplePoint& point = sample_point;
  restore_buffer(thread, point);
  const bool is_due = gc::Heap::allocated_by(thread) + size > point.next;

  const HandleScope scope(thread);
  // A compiler thread has no java.lang.Thread, and is no part of the program.
  const bool is_sampled = is_due && thread.java_thread;
  const Handle prepared = is_sampled ? listener.prepare(thread) : Handle();
  Object* object = object_at(heap().allocate(thread, size));
  if (object) object->class_word = klass.word();
  if (object && is_sampled) listener.record(thread, prepared, object, size, point.interval);
  if (is_due) point.draw(thread);
  shorten_buffer(thread, point);
  return object;
}

}  // namespace vm
