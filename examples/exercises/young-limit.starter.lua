-- ZGC lets the heap fill up before it collects. Collect the young generation sooner.
function decide(s)
  -- s.young.used is in bytes. To start a minor: return { collect = "minor", cause = "Mine" }
  return builtin.zgc(s)
end
