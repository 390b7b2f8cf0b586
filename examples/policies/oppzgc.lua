-- Opportunistic ZGC (Malloy, Jantz and Jones, arXiv 2609.15558). It decides exactly as -XX:GCPolicy=oppzgc does.
local alpha = param("alpha", 1.0)
local delta = param("delta_ms", 20) / 1000 -- between collections; -XX:ZOpportunisticDelta sets the window of idle_cores
local slack = param("slack", 0.1)
local min_growth = param("min_growth", 4 * MiB)

local history = { young = { baseline = 0, reclaimed = 0 }, old = { baseline = 0, reclaimed = 0 } }
local next_allowed = 0

local function remember(past, cycle)
  if cycle.cause == "Opportunistic" then
    past.baseline, past.reclaimed = cycle.used_at_end, cycle.reclaimed
  else
    past.baseline = math.min(past.baseline, cycle.used_at_end)
  end
end

-- Has the generation grown by about as much as its last opportunistic cycle reclaimed?
local function has_grown(s, generation)
  local past = history[generation]
  return s[generation].used - past.baseline >= math.max(math.floor(alpha * past.reclaimed), min_growth)
end

-- Do the idle cores, over the time that the collection takes, add up to its work?
local function idle_cores_suffice(s, collection)
  local work, duration, is_guess = 0, 0, false
  local function add(generation, workers)
    work = work + (generation.serial_time.mean + generation.parallel_time.mean)
    duration = duration + (generation.serial_time.mean + generation.parallel_time.mean / workers)
    is_guess = is_guess or generation.serial_time.count < 3
  end
  local young_workers, old_workers = builtin.zgc_workers(s, collection)
  add(s.young, young_workers)
  if collection == "major" then add(s.old, old_workers) end

  local needed = (is_guess or duration == 0) and 1 or work / duration
  log("needed_cores", needed)
  return s.idle_cores + slack >= needed
end

function decide(s)
  if s.event == "cycle_end" then remember(history[s.event_generation], s[s.event_generation].last_cycle) end

  local stock = builtin.zgc(s)
  if stock.collect or s.now < next_allowed then return stock end

  local collection = s.can_start_major and has_grown(s, "old") and idle_cores_suffice(s, "major") and "major"
    or s.can_start_minor and has_grown(s, "young") and idle_cores_suffice(s, "minor") and "minor"
  if not collection then return end
  next_allowed = s.now + delta
  return { collect = collection, cause = "Opportunistic", upgrade = false }
end
