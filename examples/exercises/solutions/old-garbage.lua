-- A major whenever the old generation has grown by half since the last one.
function decide(s)
  local settled = math.max(s.old.last_cycle.used_at_end, 64 * MiB)
  if s.can_start_major and s.old.used > 1.5 * settled then
    return { collect = "major", cause = "Old Growth" }
  end
  if s.can_start_minor and s.eden > 128 * MiB then
    return { collect = "minor", cause = "Young Limit" }
  end
  return { tenuring_threshold = 1 }
end
