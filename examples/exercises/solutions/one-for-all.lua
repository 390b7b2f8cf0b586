-- Garbage costs memory for as long as it lies there, and a cycle costs CPU time. Collect a generation when its rent, in
-- megabyte-seconds, has reached the price of its cycle. This gives MemBalancer's square-root rule without its estimates.
local price = param("price", 2500) -- megabyte-seconds for a second of CPU time
local young_rent, old_rent, before = 0, 0, 0

function decide(s)
  local elapsed = s.now - before
  before = s.now
  -- Old objects also die without being replaced.
  local old_garbage = s.old.used - 0.9 * math.min(s.old.used, s.old.last_cycle.used_at_end)
  young_rent = young_rent + elapsed * s.eden / MiB
  old_rent = old_rent + elapsed * old_garbage / MiB

  local young_cost = math.max(s.young.cpu_time.mean, 0.005)
  local decision = { tenuring_threshold = 1, uncommit = s.young.since > 1 and math.huge or 0 }
  if s.can_start_major and old_rent > price * (young_cost + s.old.cpu_time.mean) then
    young_rent, old_rent = 0, 0
    decision.collect, decision.cause = "major", "Rent"
  elseif s.can_start_minor and young_rent > price * young_cost then
    young_rent = 0
    decision.collect, decision.cause = "minor", "Rent"
  end
  return decision
end
