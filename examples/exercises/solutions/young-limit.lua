-- A fixed allowance of allocation between minors.
function decide(s)
  if s.can_start_minor and s.eden > 192 * MiB then
    return { collect = "minor", cause = "Young Limit" }
  end
  return builtin.zgc(s)
end
