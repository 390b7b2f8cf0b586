-- One fixed limit is too large for a small program, and too small for a large one.
function decide(s)
  -- s.young.cpu_time.mean and s.old.cpu_time.mean say what a cycle costs.
  if s.can_start_minor and s.eden > 128 * MiB then
    return { collect = "minor", cause = "Young Limit" }
  end
  if s.can_start_major and s.old.used > s.old.last_cycle.used_at_end + 256 * MiB then
    return { collect = "major", cause = "Old Limit" }
  end
end
