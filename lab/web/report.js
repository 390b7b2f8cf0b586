// The page of one or more runs. lab/run/report_page.cpp makes its data.
'use strict';

const runs = data.map((run, index) => ({...run, index, name: run.title}));
const isOverlay = runs.length > 1;
const wholeSpan = [d3.min(runs, (run) => run.span[0]), d3.max(runs, (run) => run.span[1]) || 1];
const kOldAge = 15;
const kReferencePhase = 'Concurrent Process Non-Strong';

let span = wholeSpan;
let selected = null;  // {run, index}
const timeCharts = [];

/** @param {[number, number]} times */
function zoomTo(times) {
  span = times;
  for (const chart of timeCharts) chart.draw();
}

/** @type {(time: number) => boolean} */
const isInView = (time) => time >= span[0] && time <= span[1];

/** A chart over time. Dragging across one zooms them all. */
class TimeChart extends Chart {
  /**
   * @param {string} title @param {() => Array<Array<number | string>>} rows @param {(chart: TimeChart) => void} draw
   */
  constructor(title, rows, draw) {
    super(title, rows);
    this.draw = () => draw(this);
    timeCharts.push(this);
    this.draw();
  }

  /** @override */
  clear(layout) {
    super.clear(layout);
    this.x = d3.scale.linear().domain(span).range([0, this.width]);
    this.axis('bottom', this.x, 'seconds');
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
 * Overlaid runs differ in colour, and their series in dashes. @type {(title: string, unit: string, names: string[],
 * height?: number) => void}
 */
function addLines(title, unit, names, height = 150) {
  const kDashes = [null, '7,3', '2,2', '10,3,2,3', '1,5'];
  const lines = runs.flatMap(
      (run) => names.flatMap(
          (name, i) => run.series[name]?.length > 0 ? [{
            run,
            name,
            points: heldToTheEnd(run, name),
            label: isOverlay || run.summary.simulated ? `${run.name}: ${name}` : name,
            colour: colourOf(isOverlay ? run.index : i),
            dash: isOverlay ? kDashes[i % kDashes.length] : null,
            faded: isOverlay && i > 2,
          }] :
                                                      []));
  if (lines.length === 0) return;

  const rows = () => [
      ['run', 'series', 'time_s', unit],
      ...lines.flatMap((line) => line.points.map((point) => [line.run.name, line.name, ...point]))];
  const place = d3.bisector((point) => point[0]).left;
  new TimeChart(title, rows, (chart) => {
    const toggle = (line) => () => {
      line.faded = !line.faded;
      chart.draw();
    };
    chart.clear({height, legend: lines.map((line) => ({...line, click: toggle(line)}))});
    const visible = lines.filter((line) => !line.faded).map((line) => ({
                                                              ...line,
                                                              points: line.points.slice(
                                                                  Math.max(0, place(line.points, span[0]) - 1),
                                                                  place(line.points, span[1]) + 1)
                                                            }));
    const y = chart.fitHeight(visible.flatMap((line) => line.points.map((point) => point[1])), unit);
    const path = d3.svg.line().x((point) => chart.x(point[0]).toFixed(1)).y((point) => y(point[1]).toFixed(1));
    for (const line of visible.reverse())
      chart.stroke(
          path.interpolate(line.name === 'live' ? 'step-after' : 'linear')(line.points), line.colour,
          {'stroke-dasharray': line.dash});
  });
}

/** @type {(title: string, eventsOf: (run: object) => Array<[number, number, string]>) => void} */
function addDurations(title, eventsOf) {
  const events = runs.flatMap((run) => eventsOf(run).map(([time, ms, name]) => ({run, time, ms, name})));
  if (events.length === 0) return;
  const rows = () => [
      ['run', 'time_s', 'ms', 'name'], ...events.map((event) => [event.run.name, event.time, event.ms, event.name])];
  new TimeChart(title, rows, (chart) => {
    chart.clear({height: 130, legend: runs.map((run) => ({label: run.name, colour: colourOf(run.index)}))});
    const visible = events.filter((event) => isInView(event.time));
    const y = chart.fitHeight(visible.map((event) => event.ms), 'ms');
    for (const {run, time, ms, name} of visible)
      chart.plot.append('circle')
          .attr({cx: chart.x(time), cy: y(ms), r: 2.5, fill: colourOf(run.index), opacity: 0.75})
          .append('title')
          .text(`${name}: ${shown(ms)} ms`);
  });
}

function addTimeline() {
  const kLane = 24;
  const causes = [...new Set(runs.flatMap((run) => run.cycles.map((cycle) => cycle.cause)))];
  const rows = () => [
      ['run', 'start_s', 'end_s', 'generation', 'collection', 'cause', 'used_before_mb', 'used_after_mb', 'why'],
      ...runs.flatMap(
          (run) => run.cycles.map(
              (cycle) =>
                  [run.name, cycle.start, cycle.end, cycle.generation, cycle.collection, cycle.cause,
                   cycle.facts.used_before_mb, cycle.facts.used_after_mb, cycle.why.join('; ')]))];
  return new TimeChart('Cycles', rows, (chart) => {
    chart.clear({
      height: (2 * kLane + 16) * runs.length,
      legend: causes.slice(0, 30).map((label, i) => ({label, colour: colourOf(i)}))
    });
    for (const run of runs) {
      const top = (2 * kLane + 16) * run.index + 16;
      chart.frame.append('text').attr({x: 4, y: top - 3, fill: '#5b6575'}).text(cut(run.name, 120));
      chart.rowLabel('young', top + kLane / 2);
      chart.rowLabel('old', top + 1.5 * kLane);
      run.cycles.forEach((cycle, index) => {
        if (cycle.end < span[0] || cycle.start > span[1]) return;
        const isSelected = selected?.run === run && selected.index === index;
        chart.plot.append('rect')
            .attr({
              class: 'cycle',
              x: chart.x(cycle.start),
              width: Math.max(2, chart.x(cycle.end) - chart.x(cycle.start)),
              y: top + 2 + (cycle.generation === 'old' ? kLane : 0),
              height: (cycle.generation === 'both' ? 2 : 1) * kLane - 4,
              fill: colourOf(causes.indexOf(cycle.cause)),
              stroke: isSelected ? '#000' : null,
              'stroke-width': 2,
              cursor: 'pointer',
            })
            .on('click', () => select(run, index))
            .append('title')
            .text(`${cycle.collection} (${cycle.cause})`);
      });
    }
  });
}

/** Each cycle's concurrent phases, stacked. @param {object} run */
function addPhases(run) {
  const names = [...new Set(run.cycles.flatMap((cycle) => Object.keys(cycle.phases)))].filter(
      (name) => !name.startsWith('Pause'));
  if (names.length === 0) return;
  const rows = () => [
      ['run', 'start_s', 'generation', 'phase', 'ms'],
      ...run.cycles.flatMap(
          (cycle) => Object.entries(cycle.phases).map((phase) => [run.name, cycle.start, cycle.generation, ...phase]))];
  new TimeChart(isOverlay ? `Phases of ${run.name}` : 'Phases', rows, (chart) => {
    chart.clear(
        {height: 150, legend: names.map((name, i) => ({label: name.replace('Concurrent ', ''), colour: colourOf(i)}))});
    const bars = run.cycles.filter((cycle) => isInView(cycle.start)).map((cycle) => ({cycle, top: 0}));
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
  const [kCell, kPerRow, kMostCells] = [12, 80, 1200];
  const groups = selectedPages();
  chart.section.style('display', groups.length > 0 ? null : 'none');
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
  const heightOf = (age) => kCell * Math.ceil(age.cells.length / kPerRow) + 5;
  const shade = d3.scale.linear().domain([0, 5, 100]).range(['#e9ecef', '#c3def0', '#003c66']);
  chart.clear({
    height: d3.sum(ages, heightOf),
    legend: [0, 5, 25, 50, 75, 100].map((live) => ({label: live ? `${live}% live` : 'empty', colour: shade(live)}))
  });
  let top = 0;
  for (const age of ages) {
    chart.rowLabel(age.label, top + kCell / 2);
    age.cells.forEach(
        (live, i) => chart.plot.append('rect')
                         .attr({
                           x: kCell * (i % kPerRow),
                           y: top + kCell * Math.floor(i / kPerRow),
                           width: kCell - 1,
                           height: kCell - 1,
                           fill: shade(live)
                         })
                         .append('title')
                         .text(`${age.label}: ${live}% live`));
    top += heightOf(age);
  }
  const {source, simulated} = selected.run.summary;
  chart.frame.append('text')
      .attr({y: top + 16, fill: '#5b6575'})
      .text(
          `${cut(selected.run.name, 50)}: each square is ${
              pagesPerCell > 1 ? `up to ${pagesPerCell} regions` : 'a region'}, as its generation was last marked.` +
          (source === 'log' || simulated ? ' Each has the mean liveness of its age.' : ''));
}

/** @type {(run: object, index: number) => void} */
function select(run, index) {
  const cycle = run.cycles[index];
  if (!cycle) return;
  selected = {run, index};
  detail.select('h2').text(`Why it started: ${cycle.collection} (${cycle.cause}) at ${cycle.start.toFixed(3)} s${
      isOverlay ? ` in ${run.name}` : ''}`);
  const unexplained = run.summary.source === 'log' ?
      'The log gives no operands for it; gc+director=debug adds a rule\'s.' :
      'No rule gave operands. The collector starts stalls and System.gc() itself, and a script explains itself with log().';
  detail.select('pre').text(cycle.why.join('\n') || unexplained);
  const columns = detail.select('.columns').text('');
  addTable(columns, [
    [`${cycle.generation} cycle`, ''], ['duration_ms', 1000 * (cycle.end - cycle.start)], ...Object.entries(cycle.facts)
  ]);
  if (Object.keys(cycle.phases).length > 0) addTable(columns, [['phase', 'ms'], ...Object.entries(cycle.phases)]);
  drawPageMap(pageMap);
  timeline.draw();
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
      summary.settings && summary.settings + '.', ...summary.notes,
      thinned ? 'The charts keep the extremes of each stretch of time; the totals count everything.' : ''
    ];
    if (summary.simulated)
      main.append('p')
          .attr('class', 'warning')
          .text(`${summary.name} is simulated, on the workload ${summary.workload}. No program ran.`);
    if (notes.some(Boolean)) main.append('p').attr('class', 'hint').text(`${name}: ${notes.join(' ')}`);
  }
  const toolbar = main.append('div').attr('class', 'toolbar hint');
  toolbar.append('button').text('Whole run').on('click', () => zoomTo(wholeSpan));
  toolbar.append('span').text(
      ' Drag across a chart to zoom. Click a cycle to see why it started, or a line\'s name to hide it.');
}

addSummary();
addLines('Memory', 'MB', ['used', 'committed', 'live', 'target', 'resident'], 260);
const timeline = addTimeline();
const detail = addSection('No collection ran');
for (const [label, step] of [['Previous', -1], ['Next', 1]])
  detail.select('header').append('button').text(label).on(
      'click', () => selected && select(selected.run, selected.index + step));
detail.append('pre');
detail.append('div').attr('class', 'columns');
const pageMap = new Chart(
    'Regions by age and liveness',
    () => [
        ['run', `age (${kOldAge} is old)`, 'live_percent', 'regions'],
        ...selectedPages().map((group) => [selected.run.name, ...group])]);
pageMap.section.style('display', 'none');
addDurations('Pauses', (run) => run.pauses);
addDurations('Stalls', (run) => run.stalls);
addDurations('Delays of every kind', (run) => run.delays);
addLines('Allocation rate', 'MB/s', ['allocation rate']);
addLines('GC CPU and idle cores', 'cores', ['GC CPU', 'idle cores']);
runs.forEach(addPhases);
addDurations(
    'Reference processing',
    (run) => run.cycles.filter((cycle) => kReferencePhase in cycle.phases)
                 .map((cycle) => [cycle.start, cycle.phases[kReferencePhase], `${cycle.generation} cycle`]));
for (const name of new Set(runs.flatMap((run) => Object.keys(run.series))))
  if (name.startsWith('script: ')) addLines(`Logged by the ${name}`, 'value', [name]);

const first = runs.find((run) => run.cycles.length > 0);
if (first) select(first, first.cycles.length >> 1);
