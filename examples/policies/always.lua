-- Keep the collector at work: majors back to back, with minors during their old cycles.
function decide(s)
  if s.can_start_major then return { collect = "major", cause = "Always" } end
  if s.can_start_minor then return { collect = "minor", cause = "Always" } end
end
