#include "vm/execution/calls.h"

#include "support/fatal.h"
#include "vm/classes/dispatch.h"
#include "vm/execution/exceptions.h"
#include "vm/objects/allocation.h"

namespace vm {

Word invoke(Thread& thread, Method& method, std::span<const Argument> arguments) {
  if (arguments.size() != method.argument_count || thread.pending_exception)
    support::fatal("{} is called with {} arguments, and {} exception pending", method.source_signature(),
                   arguments.size(), thread.pending_exception ? "an" : "no");
  const Pinned pinned(thread);
  OutgoingArguments outgoing(thread);
  for (const Argument& argument : arguments) outgoing.add(argument.word());
  const Word result = outgoing.call(method);
  if (thread.pending_exception) throw Thrown();
  return result;
}

Method& select_for(Thread& thread, Handle receiver, Method& method) {
  if (!receiver) throw_null_pointer(thread);
  return select(thread, receiver->klass(), method);
}

Handle instance_for(Thread& thread, Method& constructor) { return new_instance(thread, *constructor.holder); }

}  // namespace vm
