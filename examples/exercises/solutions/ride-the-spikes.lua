-- Leave room for the fastest allocation ever seen to go on through the longest cycle ever seen.
local then_time, then_allocated = 0, 0
local fastest, longest = 0, 0.03

function decide(s)
  if s.now - then_time >= 0.01 then
    fastest = math.max(fastest, (s.allocated - then_allocated) / (s.now - then_time))
    then_time, then_allocated = s.now, s.allocated
  end
  local last = s.young.last_cycle
  longest = math.max(longest, last.end_time - last.start_time)

  local reserve = 1.1 * fastest * longest
  if s.config.max_heap - s.used > reserve or not s.can_start_minor then return end
  log("reserve_mb", reserve / MiB)
  local old_is_stale = s.old.used > s.old.last_cycle.used_at_end + 32 * MiB
  return { collect = old_is_stale and s.can_start_major and "major" or "minor", cause = "Reserve" }
end
