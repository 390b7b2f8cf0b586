-- Collect the young generation whenever it passes a limit; otherwise do what ZGC does.
--   minivm -XX:GCPolicy=young_limit.lua -XX:GCPolicyArg=limit=32m Main
local limit = param("limit", 64 * MiB)

function decide(s)
  if s.can_start_minor and s.young.used > limit then
    return { collect = "minor", cause = "Young Limit" }
  end
  return builtin.zgc(s)
end
