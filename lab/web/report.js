// The page of one or more runs. lab/run/report_page.cpp makes its data.
'use strict';

const runs = data.map((run, index) => ({...run, index, name: run.title, isHidden: false}));
const isOverlay = runs.length > 1;
const wholeSpan = [d3.min(runs, (run) => run.span[0]), d3.max(runs, (run) => run.span[1]) || 1];
const kOldAge = 15;
const kReferencePhase = 'Concurrent Process Non-Strong';
const kThinned = 'Thinned: each stretch of time keeps only its extremes.';

let span = wholeSpan;
let selected = null;  // {run, index}

/** @param {[number, number]} times */
function zoomTo([from, to]) {
  const length = Math.min(to - from, wholeSpan[1] - wholeSpan[0]);
  const start = Math.max(wholeSpan[0], Math.min(from, wholeSpan[1] - length));
  if (length >= 1e-6) span = [start, start + length];
  d3.selectAll('.toolbar [type=number]').property('value', (_, i) => Number(span[i].toFixed(6)));
  redrawAll();
}

/** @type {(time: number) => boolean} */
const isInView = (time) => time >= span[0] && time <= span[1];

/** @type {() => object[]} */
const shownRuns = () => runs.filter((run) => !run.isHidden);

/**
 * Where a part of the data was left out, each row says so. @type {(rows: Array<Array>, isThinned: boolean) =>
 * Array<Array>}
 */
const marked = (rows, isThinned) => isThinned ? rows.map((row, i) => [...row, i === 0 ? 'thinned' : 'yes']) : rows;

/** @type {(part: string, among?: object[]) => boolean} */
const isThinned = (part, among = shownRuns()) => among.some((run) => run.thinned.includes(part));

/** A chart over time. Dragging across one zooms them all. */
class TimeChart extends Chart {
  /** @override */
  clear(layout) {
    super.clear({subject: isOverlay ? '' : runs[0].name, ...layout});
    this.x = d3.scale.linear().domain(span).range([0, this.width]);
    this.axis('bottom', this.x, 'time, s');
    if (this.isSaving) return;
    const brush = d3.svg.brush().x(this.x).on('brushend', () => brush.empty() || zoomTo(brush.extent()));
    this.plot.append('g').call(brush).selectAll('rect').attr({height: this.height, opacity: 0.15});
    this.svg.on('dblclick', () => zoomTo(wholeSpan));
  }

  /** @param {number[]} values @param {string} unit @returns {d3.Scale} */
  fitHeight(values, unit) {
    const [least = 0, most = 1] = d3.extent(values);
    const y = d3.scale.linear().domain([Math.min(0, least), 1.05 * Math.max(0, most) || 1]).range([this.height, 0]);
    this.axis('left', y, unit);
    return y;
  }

  /** @param {string} path @param {string} colour @param {object} [style] */
  stroke(path, colour, style = {}) {
    this.plot.append('path').attr(
        {d: path, fill: 'none', stroke: colour, 'stroke-width': 1.5, 'pointer-events': 'none', ...style});
  }
}

/** These levels hold until they change. @type {(run: object, name: string) => Array<[number, number]>} */
function heldToTheEnd(run, name) {
  const points = run.series[name];
  return ['committed', 'live'].includes(name) ? [...points, [run.span[1], points.at(-1)[1]]] : points;
}

/**
 * Overlaid runs differ in colour, and their series in dashes. @type {(run: object, name: string, i: number) => object}
 */
function lineOf(run, name, i) {
  const kDashes = [null, '7,3', '2,2', '10,3,2,3', '1,5'];
  return {
    run,
    name,
    points: heldToTheEnd(run, name),
    label: isOverlay ? `${run.name}: ${name}` : name,
    colour: colourOf(isOverlay ? run.index : i),
    dash: isOverlay ? kDashes[i % kDashes.length] : null,
    hidden: isOverlay && i > 2,
  };
}

/** With one more at each end, so that a line reaches the edges. @type {(line: object) => Array<[number, number]>} */
function pointsAroundView({points}) {
  const place = d3.bisector((point) => point[0]).left;
  return points.slice(Math.max(0, place(points, span[0]) - 1), place(points, span[1]) + 1);
}

/** @type {(title: string, unit: string, names: string[], height?: number) => void} */
function addLines(title, unit, names, height = 150) {
  const lines =
      runs.flatMap((run) => names.flatMap((name, i) => run.series[name]?.length > 0 ? [lineOf(run, name, i)] : []));
  if (lines.length === 0) return;
  const visible = () => lines.filter((line) => !line.hidden && !line.run.isHidden);
  const hasGaps = () => visible().some((line) => isThinned(line.name, [line.run]));
  const rowsOf = (line) =>
      line.points.filter(([time]) => isInView(time)).map((point) => [line.run.name, line.name, ...point]);
  const rows = () => marked([['run', 'series', 'time_s', unit], ...visible().flatMap(rowsOf)], hasGaps());

  new TimeChart(title, rows, (chart) => {
    // A target starts near the heap's limit, and would flatten all that is measured.
    const valuesOf = (some) => some.flatMap(pointsAroundView).map((point) => point[1]);
    const measured = valuesOf(visible().filter((line) => line.name !== 'target'));
    const ceiling = 1.5 * (d3.max(measured) || Infinity);
    const targets = valuesOf(visible().filter((line) => line.name === 'target'));
    const notes = [
      hasGaps() && kThinned,
      d3.max(targets) > ceiling && `The target goes off the chart, up to ${shown(d3.max(targets))} ${unit}.`
    ];

    const toggle = (line) => () => {
      line.hidden = !line.hidden;
      chart.redraw();
    };
    chart.clear({
      height,
      note: notes.filter(Boolean).join(' '),
      legend: lines.filter((line) => !line.run.isHidden).map((line) => ({...line, toggle: toggle(line)}))
    });
    const y = chart.fitHeight([...measured, ...targets.filter((value) => value <= ceiling)], unit);
    const path = d3.svg.line().x((point) => chart.x(point[0]).toFixed(1)).y((point) => y(point[1]).toFixed(1));
    for (const line of visible().reverse())
      chart.stroke(
          path.interpolate(line.name === 'live' ? 'step-after' : 'linear')(pointsAroundView(line)), line.colour,
          {'stroke-dasharray': line.dash});
  });
}

/**
 * `part` is the run's that they come from. @type {(title: string, part: string, eventsOf?: (run: object) =>
 * Array<[number, number, string]>) => void}
 */
function addDurations(title, part, eventsOf = (run) => run[part]) {
  const events = runs.flatMap((run) => eventsOf(run).map(([time, ms, name]) => ({run, time, ms, name})));
  if (events.length === 0) return;
  const visible = () => events.filter((event) => !event.run.isHidden && isInView(event.time));
  const rows = () => marked(
      [
        ['run', 'time_s', 'ms', 'name'], ...visible().map((event) => [event.run.name, event.time, event.ms, event.name])
      ],
      isThinned(part));
  new TimeChart(title, rows, (chart) => {
    const legend = isOverlay ? shownRuns().map((run) => ({label: run.name, colour: colourOf(run.index)})) : [];
    chart.clear({height: 130, legend, note: isThinned(part) ? kThinned : ''});
    const y = chart.fitHeight(visible().map((event) => event.ms), 'ms');
    for (const {run, time, ms, name} of visible())
      chart.plot.append('circle')
          .attr({cx: chart.x(time), cy: y(ms), r: 2.5, fill: colourOf(run.index), opacity: 0.75})
          .append('title')
          .text(`${name}: ${shown(ms)} ms`);
  });
}

/** @type {(cycle: object) => boolean} */
const reachesView = (cycle) => cycle.end >= span[0] && cycle.start <= span[1];

/** @type {(cycle: object) => string} */
const cycleName = (cycle) => `${cycle.collection} (${cycle.cause})${cycle.unfinished ? ', unfinished' : ''}`;

function addTimeline() {
  const kLane = 24;
  const causes = [...new Set(runs.flatMap((run) => run.cycles.map((cycle) => cycle.cause)))];
  const rowOf = (run, cycle) =>
      [run.name, cycle.start, cycle.end, cycle.generation, cycle.collection, cycle.cause, cycle.facts.used_before_mb,
       cycle.facts.used_after_mb, cycle.why.join('; ')];
  const headings =
      ['run', 'start_s', 'end_s', 'generation', 'collection', 'cause', 'used_before_mb', 'used_after_mb', 'why'];
  const rows = () => marked(
      [headings, ...shownRuns().flatMap((run) => run.cycles.filter(reachesView).map((cycle) => rowOf(run, cycle)))],
      isThinned('cycles'));
  return new TimeChart('Cycles', rows, (chart) => {
    const inView = new Set(shownRuns().flatMap((run) => run.cycles.filter(reachesView).map((cycle) => cycle.cause)));
    chart.clear({
      height: (2 * kLane + 16) * shownRuns().length,
      note: isThinned('cycles') ? kThinned : '',
      legend:
          causes.map((label, i) => ({label, colour: colourOf(i)})).filter(({label}) => inView.has(label)).slice(0, 30)
    });
    for (const [row, run] of shownRuns().entries()) {
      const top = (2 * kLane + 16) * row + 16;
      chart.frame.append('text')
          .attr({x: 4, y: top - 3, fill: chart.theme.faint})
          .text(cut(run.name, Math.floor(chart.width / 7)));
      chart.rowLabel('young', top + kLane / 2);
      chart.rowLabel('old', top + 1.5 * kLane);
      run.cycles.forEach((cycle, index) => {
        if (!reachesView(cycle)) return;
        const isSelected = selected?.run === run && selected.index === index && !chart.isSaving;
        chart.plot.append('rect')
            .attr({
              class: 'cycle',
              x: chart.x(cycle.start),
              width: Math.max(2, chart.x(cycle.end) - chart.x(cycle.start)),
              y: top + 2 + (cycle.generation === 'old' ? kLane : 0),
              height: (cycle.generation === 'both' ? 2 : 1) * kLane - 4,
              fill: colourOf(causes.indexOf(cycle.cause)),
              stroke: isSelected ? chart.theme.ink : null,
              'fill-opacity': cycle.unfinished ? 0.4 : null,
              'stroke-width': 2,
              cursor: 'pointer',
            })
            .on('click', () => select(run, index))
            .append('title')
            .text(cycleName(cycle));
      });
    }
  });
}

/**
 * In the order in which cycles go through them, though no one cycle need have them all. @type {(run: object) =>
 * string[]}
 */
function phaseNames(run) {
  const names = [];
  for (const cycle of run.cycles) {
    let next = 0;
    for (const name of Object.keys(cycle.phases)) {
      if (!names.includes(name)) names.splice(next, 0, name);
      next = names.indexOf(name) + 1;
    }
  }
  return names;
}

/**
 * Each cycle's phases, stacked. Pauses are left out where there is other work, since they would not
 * show. @param {object} run
 */
function addPhases(run) {
  const concurrent = phaseNames(run).filter((name) => !name.startsWith('Pause'));
  const names = concurrent.length > 0 ? concurrent : phaseNames(run);
  if (names.length === 0) return;
  const cycles = () => run.cycles.filter((cycle) => isInView(cycle.start));
  const rowsOf = (cycle) =>
      Object.entries(cycle.phases).map((phase) => [run.name, cycle.start, cycle.generation, ...phase]);
  const rows = () => marked(
      [['run', 'start_s', 'generation', 'phase', 'ms'], ...cycles().flatMap(rowsOf)], isThinned('cycles', [run]));
  new TimeChart(isOverlay ? `Phases of ${run.name}` : 'Phases', rows, (chart) => {
    chart.section.style('display', run.isHidden ? 'none' : null);
    chart.clear({
      height: 150,
      note: isThinned('cycles', [run]) ? kThinned : '',
      legend: names.map((name, i) => ({label: name.replace('Concurrent ', ''), colour: colourOf(i)}))
    });
    const bars = cycles().map((cycle) => ({cycle, top: 0}));
    const y = chart.fitHeight(bars.map((bar) => d3.sum(names, (name) => bar.cycle.phases[name])), 'ms');
    names.forEach((name, i) => {
      const path =
          bars.map((bar) => `M${chart.x(bar.cycle.start)},${y(bar.top)}V${y(bar.top += bar.cycle.phases[name] ?? 0)}`)
              .join('');
      chart.stroke(path, colourOf(i), {'stroke-width': bars.length > 150 ? 1.5 : 4});
    });
  });
}

/**
 * The selected cycle's pages, with the other generation's as last counted. @returns {Array<[number, number, number]>}
 */
function selectedPages() {
  const {run, index} = selected;
  const cycle = run.cycles[index];
  const isOld = (one) => one.generation === 'old';
  const other = run.cycles.slice(0, index).findLast((one) => isOld(one) !== isOld(cycle));
  return [...cycle.pages, ...other?.pages ?? []].sort((a, b) => a[0] - b[0] || b[1] - a[1]);
}

/** @param {Chart} chart */
function drawPageMap(chart) {
  const [kCell, kMostCells] = [12, 1200];
  const perRow = Math.floor((chart.fullWidth - 84) / kCell);
  const groups = selected ? selectedPages() : [];
  chart.section.style('display', groups.length > 0 ? null : 'none');
  if (groups.length === 0) return;
  const pagesPerCell = Math.max(1, Math.ceil(d3.sum(groups, (group) => group[2]) / kMostCells));
  const ages = d3.nest()
                   .key((group) => group[0])
                   .entries(groups)
                   .map(({key, values}) => ({
                          label: Number(key) === kOldAge ? 'old' :
                              key === '0'                ? 'eden' :
                                                           `age ${key}`,
                          cells: values.flatMap(([, live, pages]) => Array(Math.ceil(pages / pagesPerCell)).fill(live)),
                        }));
  const heightOf = (age) => kCell * Math.ceil(age.cells.length / perRow) + 5;
  const shade =
      d3.scale.linear().domain([0, 5, 100]).range(chart.theme === kDark ? ['#2d3440', '#1d4a6b', '#a8dcff'] : [
        '#e9ecef', '#c3def0', '#003c66'
      ]);
  const {source, simulated} = selected.run.summary;
  chart.clear({
    subject: `${selected.run.name} at ${selected.run.cycles[selected.index].start.toFixed(3)} s`,
    note: `Each square is ${
              pagesPerCell > 1 ? `up to ${pagesPerCell} regions` : 'a region'}, as its generation was last marked.` +
        (source === 'log' || simulated ? ' Each has the mean liveness of its age.' : ''),
    height: d3.sum(ages, heightOf),
    legend: [0, 5, 25, 50, 75, 100].map((live) => ({label: live ? `${live}% live` : 'empty', colour: shade(live)}))
  });
  let top = 0;
  for (const age of ages) {
    chart.rowLabel(age.label, top + kCell / 2);
    age.cells.forEach(
        (live, i) => chart.plot.append('rect')
                         .attr({
                           x: kCell * (i % perRow),
                           y: top + kCell * Math.floor(i / perRow),
                           width: kCell - 1,
                           height: kCell - 1,
                           fill: shade(live)
                         })
                         .append('title')
                         .text(`${age.label}: ${live}% live`));
    top += heightOf(age);
  }
}

/** @type {(run: object, index: number) => void} */
function select(run, index) {
  const cycle = run.cycles[index];
  if (!cycle) return;
  selected = {run, index};
  detail.select('select').property('selectedIndex', run.index);
  detail.select('h2').text(
      `Why it started: ${cycleName(cycle)} at ${cycle.start.toFixed(3)} s${isOverlay ? ` in ${run.name}` : ''}`);
  const unexplained = run.summary.source === 'log' ?
      'The log gives no operands for it; gc+director=debug adds a rule\'s.' :
      'No rule gave operands. The collector starts stalls and System.gc() itself, and a script explains itself with log().';
  detail.select('pre').text(cycle.why.join('\n') || unexplained);
  const columns = detail.select('.columns').text('');
  addTable(columns, [
    [`${cycle.generation} cycle`, ''], ['duration_ms', 1000 * (cycle.end - cycle.start)], ...Object.entries(cycle.facts)
  ]);
  if (Object.keys(cycle.phases).length > 0) addTable(columns, [['phase', 'ms'], ...Object.entries(cycle.phases)]);
  pageMap.redraw();
  timeline.redraw();
}

/** The one in the middle of those in view. @param {object} run */
function selectIn(run) {
  const inView = run.cycles.filter(reachesView);
  select(run, Math.max(0, run.cycles.indexOf(inView[inView.length >> 1])));
}

/** @type {(run: object, isHidden: boolean) => void} */
function setHidden(run, isHidden) {
  run.isHidden = isHidden;
  detail.selectAll('option').property('disabled', (_, i) => runs[i].isHidden || runs[i].cycles.length === 0);
  if (selected?.run.isHidden) selected = null;
  const other = shownRuns().find((one) => one.cycles.length > 0);
  if (!selected && other) selectIn(other);
  detail.style('display', selected ? null : 'none');
  redrawAll();
}

/** All that the mouse can do to the charts over time, the keyboard can do here. */
function addToolbar() {
  const toolbar = main.append('div').attr('class', 'toolbar');
  const move = (start, end) => () => zoomTo([start, end].map((share) => span[0] + share * (span[1] - span[0])));
  addButton(toolbar, 'Whole run', () => zoomTo(wholeSpan));
  addButton(toolbar, 'Zoom in', move(0.25, 0.75));
  addButton(toolbar, 'Zoom out', move(-0.5, 1.5));
  addButton(toolbar, 'Earlier', move(-0.5, 0.5));
  addButton(toolbar, 'Later', move(0.5, 1.5));
  ['From, s ', 'To, s '].forEach((label, i) => {
    const field =
        toolbar.append('label').text(label).append('input').attr({type: 'number', step: 'any', autocomplete: 'off'});
    field.property('value', Number(span[i].toFixed(6)))
        .on('change', () => zoomTo(span.with(i, field.property('valueAsNumber'))));
  });
  for (const run of isOverlay ? runs : []) {
    const label = toolbar.append('label');
    const box = label.append('input')
                    .attr({type: 'checkbox', checked: '', autocomplete: 'off'})
                    .style('accent-color', colourOf(run.index));
    box.on('change', () => setHidden(run, !box.property('checked')));
    label.append('span').text(run.name);
  }
  main.append('p')
      .attr('class', 'hint')
      .text('Drag across a chart to zoom. Choose a cycle to see why it started, or a line\'s name to hide it.');
}

function addSummary() {
  const columns = {
    duration_s: 'Time, s',
    minor_cycles: 'Minors',
    major_cycles: 'Majors',
    peak_used_mb: 'Peak used, MB',
    mean_committed_mb: 'Mean committed, MB',
    gc_cpu_s: 'GC CPU, s',
    pause_total_ms: 'Pauses, ms',
    pause_max_ms: 'Longest, ms',
    stopped_ms: 'With stopping, ms',
    stall_total_ms: 'Stalled, ms',
    paced_ms: 'Of that paced, ms',
    delay_max_ms: 'Longest delay, ms',
  };
  document.title = runs.map((run) => run.name).join(', ');
  main.append('h1').text(document.title);
  addTable(main, [
    ['', ...Object.values(columns)],
    ...runs.map((run) => [cut(run.name, 40), ...Object.keys(columns).map((key) => run.summary[key])])
  ]);
  for (const {name, summary, thinned} of runs) {
    const notes = [
      summary.name + '.', summary.settings && summary.settings + '.', ...summary.notes,
      thinned.length > 0 && 'Some charts are thinned, and say so; the totals count everything.'
    ].filter(Boolean);
    if (summary.simulated)
      main.append('p')
          .attr('class', 'warning')
          .text(`${summary.name} is simulated, on the workload ${summary.workload}. No program ran.`);
    if (notes.length > 0)
      main.append('p').attr('class', summary.cut_short ? 'warning' : 'hint').text(`${name}: ${notes.join(' ')}`);
  }
}

addSummary();
addToolbar();
addLines('Memory', 'MB', ['used', 'committed', 'live', 'target', 'resident'], 260);
const timeline = addTimeline();
const detail = addSection('No collection ran');
if (isOverlay) {
  const menu = detail.select('header').append('select').attr({'aria-label': 'Run', autocomplete: 'off'});
  for (const run of runs) menu.append('option').text(cut(run.name, 40)).property('disabled', run.cycles.length === 0);
  menu.on('change', () => selectIn(runs[menu.property('selectedIndex')]));
}
for (const [label, step] of [['Previous', -1], ['Next', 1]])
  addButton(detail.select('header'), label, () => selected && select(selected.run, selected.index + step));
detail.append('pre');
detail.append('div').attr('class', 'columns');
const pageMap = new Chart(
    'Regions by age and liveness',
    () => [
        ['run', `age (${kOldAge} is old)`, 'live_percent', 'regions'],
        ...selectedPages().map((group) => [selected.run.name, ...group])],
    drawPageMap);
addDurations('Pauses', 'pauses');
addDurations('Stalls', 'stalls');
addDurations('Delays of every kind', 'delays');
addLines('Allocation rate', 'MB/s', ['allocation rate']);
addLines('GC CPU and idle cores', 'cores', ['GC CPU', 'idle cores']);
runs.forEach(addPhases);
addDurations(
    'Reference processing', 'cycles',
    (run) => run.cycles.filter((cycle) => kReferencePhase in cycle.phases)
                 .map((cycle) => [cycle.start, cycle.phases[kReferencePhase], `${cycle.generation} cycle`]));
for (const name of new Set(runs.flatMap((run) => Object.keys(run.series))))
  if (name.startsWith('script: ')) addLines(`Logged by the ${name}`, 'value', [name]);

const first = runs.find((run) => run.cycles.length > 0);
if (first) selectIn(first);
showCharts();
