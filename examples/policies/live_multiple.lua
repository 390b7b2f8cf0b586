-- A sizing: aim for a multiple of the live set, and give back what lies above that.
--   minivm -XX:HeapSizing=live_multiple.lua -XX:GCPolicyArg=multiple=2.5 Main
local multiple = param("multiple", 3)
local least = param("least", 32 * MiB)

function decide(s)
  local target = math.max(least, multiple * s.live) + s.config.headroom
  if s.event ~= "cycle_end" then return { target = target } end
  log("live_mb", s.live / MiB)
  return { target = target, uncommit = math.max(0, s.committed - target) }
end
