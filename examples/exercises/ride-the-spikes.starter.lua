-- Waiting until the heap is nearly full makes for few cycles, but a burst fills the rest before one can end.
function decide(s)
  -- s.now and s.allocated give the rate of allocation, and s.young.last_cycle how long a cycle takes.
  if s.can_start_minor and s.used > 0.95 * s.config.max_heap then
    return { collect = "minor", cause = "Nearly Full" }
  end
end
