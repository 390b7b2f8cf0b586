-- An old trigger: make every nth collection a major.
--   minivm -XX:OldTrigger=every_nth.lua -XX:GCPolicyArg=n=4 Main
local n = param("n", 10)

function decide(s)
  return { upgrade = s.minors_since_major >= n - 1 }
end
