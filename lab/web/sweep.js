// The page of a sweep. lab/sweep/results.cpp makes its data.
'use strict';

const {method} = data.plan;
const configurations = method.configurations.map((configuration) => configuration.name);
const programs = method.programs.map((program) => program.name);
const mark = method.is_simulated ? ' (simulated)' : '';

/**
 * @type {(pair: object, metric: string) => {median: number, low: number, high: number, confidence: number, runs:
 *     number}}
 */
function estimateOf(pair, metric) {
  const [median, low, high, confidence, runs] = pair.estimates?.[data.metrics.indexOf(metric)] ?? [];
  return {median, low, high, confidence, runs};
}

/** @type {(configuration: number, metric: string) => number} */
const geomeanOf = (configuration, metric) =>
    data.overall[configuration].geomeans?.[data.metrics.indexOf(metric)] ?? NaN;

/** @type {(pair: object) => string} */
const pairName = (pair) =>
    (programs.length > 1 ? programs[pair.program] + ', ' : '') + configurations[pair.configuration];

/** With its unit. @type {(metric: string) => string} */
const titleOf = (metric) => data.titles[data.metrics.indexOf(metric)] + mark;

/** @type {(estimates: object[]) => string} */
function intervalsNote(estimates) {
  const confidence = d3.min(estimates, (one) => one.confidence);
  return confidence > 0 ? `Medians, with confidence intervals of at least ${Math.floor(100 * confidence)}%.` : '';
}

function addMedians() {
  const kRow = 22;
  const metric = () => data.metrics[chosen()];
  const rowOf = (pair) =>
      [programs[pair.program], configurations[pair.configuration], ...Object.values(estimateOf(pair, metric()))];
  const rows = () => [
      ['program', 'configuration', metric() + mark, 'low', 'high', 'confidence', 'runs'], ...data.pairs.map(rowOf)];
  const chart = new Chart('Medians', rows, () => {
    const estimates = data.pairs.map((pair) => estimateOf(pair, metric()));
    const left = Math.min(300, 20 + 7.6 * d3.max(data.pairs, (pair) => pairName(pair).length));
    chart.clear({height: kRow * data.pairs.length, left, subject: titleOf(metric()), note: intervalsNote(estimates)});
    const x =
        d3.scale.linear()
            .domain([Math.min(0, d3.min(estimates, (one) => one.low)), 1.2 * d3.max(estimates, (one) => one.high) || 1])
            .range([0, chart.width]);
    chart.axis('bottom', x, titleOf(metric()));
    data.pairs.forEach((pair, row) => {
      const {median, low, high, runs} = estimates[row];
      const y = kRow * (row + 0.5);
      chart.rowLabel(pairName(pair), y);
      chart.plot.append('text')
          .attr({x: x(high ?? 0) + 6, y: y + 4})
          .text(shown(median) + (pair.failed > 0 ? ` (${pair.failed} failed)` : ''));
      if (runs === 0) return;
      chart.plot.append('rect').attr({
        x: x(Math.min(0, median)),
        y: y - 8,
        width: Math.abs(x(median) - x(0)),
        height: 16,
        fill: colourOf(pair.configuration)
      });
      chart.plot.append('path').attr(
          {d: `M${x(low)},${y - 4}v8m0,-4H${x(high)}m0,-4v8`, stroke: chart.theme.ink, fill: 'none'});
    });
  });
  const chosen = addMenu(chart, 'Metric', data.metrics);
}

/**
 * A metric against a varied parameter. A configuration that was not varied is a level line. @param {object} parameter
 */
function addCurves({name, values, places, series}) {
  const metric = () => data.metrics[chosenMetric()];
  const pointsOf = (one) =>
      one.points
          .map(([value, configuration]) => ({
                 value,
                 ...estimateOf(data.pairs[chosenProgram() * configurations.length + configuration], metric())
               }))
          .filter((point) => point.runs > 0);
  const rowsOf = (one) => pointsOf(one).map(
      (point) => [programs[chosenProgram()], one.name, values[point.value] ?? '', point.median, point.low, point.high]);
  const rows = () => [['program', 'series', name, metric() + mark, 'low', 'high'], ...series.flatMap(rowsOf)];
  const isLevel = (one) => one.points[0][0] < 0;
  const chart = new Chart(`Against ${name}`, rows, () => {
    const all = series.flatMap(pointsOf);
    chart.clear({
      height: 260,
      subject: titleOf(metric()) + (programs.length > 1 ? `, ${programs[chosenProgram()]}` : ''),
      note: intervalsNote(all),
      legend: series.map((one, i) => ({label: one.name, colour: colourOf(i), dash: isLevel(one) ? '6,3' : null}))
                  .filter((entry) => entry.label)
    });
    const x = d3.scale.linear().range([30, chart.width - 30]);
    const y = d3.scale.linear()
                  .domain([Math.min(0, d3.min(all, (one) => one.low) ?? 0), 1.05 * d3.max(all, (one) => one.high) || 1])
                  .range([chart.height, 0]);
    chart.axis('bottom', x, name, (axis) => axis.tickValues(places).tickFormat((_, i) => values[i]));
    chart.axis('left', y, titleOf(metric()));
    series.forEach((one, i) => {
      const colour = colourOf(i);
      const points = pointsOf(one).map((point) => ({...point, x: isLevel(one) ? 10 : x(places[point.value])}));
      const line =
          points.map((point) => `${point.x},${y(point.median)}`).join('L') + (isLevel(one) ? `H${chart.width}` : '');
      const stroke = (d, style) => chart.plot.append('path').attr({d, fill: 'none', stroke: colour, ...style});
      if (points.length > 0) stroke(`M${line}`, {'stroke-width': 2, 'stroke-dasharray': isLevel(one) ? '6,3' : null});
      for (const point of points) {
        stroke(`M${point.x - 4},${y(point.low)}h8m-4,0V${y(point.high)}m-4,0h8`);
        chart.plot.append('circle').attr({cx: point.x, cy: y(point.median), r: 3, fill: colour});
      }
    });
  });
  const chosenMetric = addMenu(chart, 'Metric', data.metrics);
  const chosenProgram = addMenu(chart, 'Program', programs);
}

function addGeomeans() {
  const metrics = ['wall_s', 'cpu_s', data.memory_metric, 'peak_used_mb', 'gc_cpu_s'].filter(
      (metric) => data.metrics.includes(metric));
  const section = addSection('Geometric means' + mark);
  section.append('p')
      .attr('class', 'hint')
      .text(
          `Over the programs, as multiples of ${configurations[data.baseline]}. The lower-bound overheads (LBO) are ` +
          `multiples of the same VM's cheapest cost without its visible collection work. ${data.means_note}`);
  addTable(section, [
    ['', ...metrics, 'LBO, wall', 'LBO, CPU'],
    ...configurations.map(
        (name, i) =>
            [name, ...metrics.map((metric) => geomeanOf(i, metric) / geomeanOf(data.baseline, metric)),
             geomeanOf(i, 'lbo_wall'), geomeanOf(i, 'lbo_cpu')])
  ]);
}

function addFrontier() {
  const points = configurations
                     .map((name, i) => ({
                            name,
                            i,
                            memory: geomeanOf(i, data.memory_metric),
                            cpu: geomeanOf(i, 'cpu_s'),
                            best: data.overall[i].on_frontier
                          }))
                     .filter((point) => Number.isFinite(point.memory + point.cpu));
  const rows = () => [
      ['configuration', data.memory_metric + mark, 'cpu_s', 'on_frontier'],
      ...points.map((point) => [point.name, point.memory, point.cpu, point.best ? 'yes' : 'no'])];
  if (points.length > 0) new Chart('Memory against CPU time', rows, (chart) => drawFrontier(chart, points));
}

/** @type {(chart: Chart, points: object[]) => void} */
function drawFrontier(chart, points) {
  chart.clear({
    note: data.means_note,
    height: 300,
    legend: [
      {label: 'frontier', colour: chart.theme.ink, dash: '4,3'},
      ...points.map((point) => ({label: point.name, colour: colourOf(point.i)}))
    ]
  });
  const scaleOf = (key) => d3.scale.linear().domain(
      [0.9 * d3.min(points, (point) => point[key]), 1.05 * d3.max(points, (point) => point[key])]);
  const x = scaleOf('memory').range([0, chart.width]);
  const y = scaleOf('cpu').range([chart.height, 0]);
  chart.axis('bottom', x, titleOf(data.memory_metric));
  chart.axis('left', y, titleOf('cpu_s'));
  const frontier = points.filter((point) => point.best).sort((a, b) => a.memory - b.memory);
  chart.plot.append('path').attr({
    d: d3.svg.line()(frontier.map((point) => [x(point.memory), y(point.cpu)])),
    fill: 'none',
    stroke: chart.theme.ink,
    'stroke-dasharray': '4,3'
  });
  for (const {name, i, memory, cpu, best} of points)
    chart.plot.append('circle')
        .attr({
          cx: x(memory),
          cy: y(cpu),
          r: 6,
          fill: best ? colourOf(i) : chart.theme.paper,
          stroke: colourOf(i),
          'stroke-width': 2
        })
        .append('title')
        .text(`${name}: ${shown(memory)} MB, ${shown(cpu)} s`);
}

/**
 * Metrics such as p99.9_us and latency.p50, by what their names share. @returns {Map<string, Array<{metric: string,
 * percent: number}>>}
 */
function percentileFamilies() {
  const families = new Map();
  for (const metric of data.metrics) {
    const match = /^(|.*[._])p(\d+(?:\.\d+)?)(|_.*)$/.exec(metric);
    if (!match) continue;
    const family = `${match[1]}p*${match[3]}`;
    families.set(
        family,
        [...families.get(family) ?? [], {metric, percent: Number(match[2])}].sort((a, b) => a.percent - b.percent));
  }
  return families;
}

/** @type {(family: string, steps: Array<{metric: string, percent: number}>) => void} */
function addPercentiles(family, steps) {
  const valuesOf = (pair) => steps.map((step) => estimateOf(pair, step.metric).median);
  const measured = data.pairs.filter((pair) => valuesOf(pair).some((value) => value > 0));
  if (measured.length === 0) return;
  const choices = [...new Set(measured.map((pair) => pair.program))];
  const shownPairs = () => measured.filter((pair) => pair.program === choices[chosen()]);
  const rows = () => [
      ['program', 'configuration', ...steps.map((step) => step.metric)],
      ...shownPairs().map((pair) => [programs[pair.program], configurations[pair.configuration], ...valuesOf(pair)])];
  const chart = new Chart(`Percentiles of ${family}`, rows, () => {
    const pairs = shownPairs();
    chart.clear({
      subject: programs.length > 1 ? programs[choices[chosen()]] : '',
      height: 260,
      legend: pairs.map((pair) => ({label: configurations[pair.configuration], colour: colourOf(pair.configuration)}))
    });
    const [least, most] = d3.extent(pairs.flatMap(valuesOf).filter((value) => value > 0));
    const x = d3.scale.ordinal().domain(steps.map((step) => step.percent)).rangePoints([0, chart.width], 0.5);
    const y = d3.scale.log().domain([least / 1.5, most * 1.5]).range([chart.height, 0]);
    chart.axis('bottom', x, 'percentile');
    chart.axis('left', y, family, (axis) => axis.ticks(8, shown));
    for (const pair of pairs) {
      const points = valuesOf(pair).flatMap((value, i) => value > 0 ? [[x(steps[i].percent), y(value)]] : []);
      const colour = colourOf(pair.configuration);
      chart.plot.append('path').attr({d: d3.svg.line()(points), fill: 'none', stroke: colour, 'stroke-width': 2});
      for (const [cx, cy] of points) chart.plot.append('circle').attr({cx, cy, r: 3, fill: colour});
    }
  });
  const chosen = addMenu(chart, 'Program', choices.map((program) => programs[program]));
}

document.title = 'Sweep' + mark;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const shape = [
  counted(configurations.length, 'configuration'), counted(programs.length, 'program'), counted(data.plan.runs, 'run')
];
main.append('h1').text(`Sweep${mark}: ${shape.join(' × ')}`);
addFailures(data.failures);
if (data.metrics.length > 0) {
  addMedians();
  data.parameters.forEach(addCurves);
  addGeomeans();
  addFrontier();
  for (const [family, steps] of percentileFamilies()) addPercentiles(family, steps);
}
addRecord(data.plan);
showCharts();
