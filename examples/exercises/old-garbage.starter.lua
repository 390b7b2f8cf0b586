-- These minors keep the young generation small, but what they promote is never collected.
function decide(s)
  -- Compare s.old.used with s.old.last_cycle.used_at_end.
  if s.can_start_minor and s.eden > 128 * MiB then
    return { collect = "minor", cause = "Young Limit" }
  end
  return { tenuring_threshold = 1 }
end
