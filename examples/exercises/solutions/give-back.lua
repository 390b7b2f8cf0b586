-- A program that has slowed down fills no limit, so a timer looks for its garbage.
function decide(s)
  if s.can_start_major and s.old.since > 7 then
    return { collect = "major", cause = "Timer" }
  end
  if s.can_start_minor and s.eden > 256 * MiB then
    return { collect = "minor", cause = "Young Limit" }
  end
  -- Memory that was needed in the last second will be needed again.
  if s.now - s.last_commit > 1 and s.young.since > 1 then
    return { uncommit = math.huge }
  end
end
