-- This never notices that the live set has fallen, and never gives memory back.
function decide(s)
  -- s.old.since is the time since the last major. A decision's `uncommit` is the bytes to give back.
  if s.can_start_minor and s.eden > 256 * MiB then
    return { collect = "minor", cause = "Young Limit" }
  end
end
