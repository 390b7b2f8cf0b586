-- ZGC's rules, with the pacer of Shenandoah in JDK 25: the collector's progress fills a budget, and each byte that the
-- program allocates takes `tax` bytes out of it, so that a phase ends before the free memory does.
--   minivm -XX:GCPolicy=shenandoah_pacer.lua Main
-- Shenandoah's workers report their progress. A snapshot has none, so each phase is taken to go as fast as it last did.
-- Only young cycles are paced.
local slack = param("slack", 0.1)
local surcharge = param("surcharge", 1.1)

local phase -- nil between young cycles
local speed = { mark = GiB, evacuate = GiB } -- bytes of work a second
local live -- the mean of recent markings

local function begin(s, name, work, least_tax)
  local free = math.max(s.config.max_heap - s.used, MiB)
  local tax = math.max(least_tax, work / ((1 - slack) * free)) * surcharge
  phase = { name = name, work = work, tax = tax, budget = slack * free * tax, start = s.now, allocated = s.allocated }
  log("tax", tax)
  log("budget_mb", phase.budget / MiB)
end

local function finish(s, work)
  if phase and s.now > phase.start and work > 0 then speed[phase.name] = work / (s.now - phase.start) end
  phase = nil
end

function decide(s)
  local is_young = s.event_generation == "young"
  if s.event == "mark_end" and is_young then
    local marked = s.young.last_mark.live
    live = live and 0.7 * live + 0.3 * marked or marked
    finish(s, marked)
    begin(s, "evacuate", 2 * marked, 1)
  elseif s.event == "cycle_end" and is_young then
    finish(s, phase and phase.work or 0)
  elseif s.young.running and not phase then
    begin(s, "mark", math.max(live or 0.1 * s.config.max_heap, MiB), 0)
  end

  local decision = builtin.zgc(s)
  if phase then
    local progress = speed[phase.name] * (s.now - phase.start)
    local spent = phase.tax * (s.allocated - phase.allocated)
    if spent >= phase.budget + progress then decision.pace = speed[phase.name] / phase.tax end
  end
  return decision
end
