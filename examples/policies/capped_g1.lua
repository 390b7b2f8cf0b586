-- A sizing that wraps a built-in one: G1's, but never above a multiple of the live set.
--   minivm -XX:HeapSizing=capped_g1.lua -XX:GCTimeRatio=19 Main
local multiple = param("multiple", 6)

function decide(s)
  local decision = builtin.sizing.g1(s)
  decision.target = math.min(decision.target, 64 * MiB + multiple * s.live + s.config.headroom)
  return decision
end
