// The page of a sweep. lab/sweep/results.cpp makes its data.
'use strict';

const {method, record} = data.plan;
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

/** A menu in the chart's header. @type {(chart: Chart, choices: string[], choose: (index: number) => void) => void} */
function addMenu(chart, choices, choose) {
  const menu = chart.section.select('header').insert('select', 'button');
  for (const choice of choices) menu.append('option').text(choice);
  menu.on('change', () => choose(menu.property('selectedIndex')));
  choose(0);
}

function addMedians() {
  const kRow = 22;
  let metric;
  const chart = new Chart(
      'Medians, with confidence intervals',
      () => [
          ['program', 'configuration', metric + mark, 'low', 'high', 'confidence', 'runs'],
          ...data.pairs.map(
              (pair) =>
                  [programs[pair.program], configurations[pair.configuration],
                   ...Object.values(estimateOf(pair, metric))])]);
  addMenu(chart, data.metrics, (index) => {
    metric = data.metrics[index];
    chart.clear({height: kRow * data.pairs.length, left: 300});
    const estimates = data.pairs.map((pair) => estimateOf(pair, metric));
    const x =
        d3.scale.linear()
            .domain(
                [Math.min(0, d3.min(estimates, (one) => one.low)), 1.15 * d3.max(estimates, (one) => one.high) || 1])
            .range([0, chart.width]);
    const confidence = d3.min(estimates, (one) => one.confidence);
    chart.axis(
        'bottom', x,
        metric + mark + (confidence > 0 ? `; intervals of at least ${Math.floor(100 * confidence)}%` : ''));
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
      chart.plot.append('path').attr({d: `M${x(low)},${y - 4}v8m0,-4H${x(high)}m0,-4v8`, stroke: kInk, fill: 'none'});
    });
  });
}

function addGeomeans() {
  const metrics = ['wall_s', 'cpu_s', data.memory_metric, 'peak_used_mb', 'gc_cpu_s'].filter(
      (metric) => data.metrics.includes(metric));
  const section = addSection('Geometric means' + mark);
  section.append('p')
      .attr('class', 'hint')
      .text(
          'Over the programs, as multiples of the first configuration. The lower-bound overheads (LBO) are multiples of ' +
          'the cheapest configuration\'s cost without its visible collection work.');
  addTable(section, [
    ['', ...metrics, 'LBO, wall', 'LBO, CPU'],
    ...configurations.map(
        (name, i) =>
            [name, ...metrics.map((metric) => geomeanOf(i, metric) / geomeanOf(0, metric)), geomeanOf(i, 'lbo_wall'),
             geomeanOf(i, 'lbo_cpu')])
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
  const chart = new Chart(
      'Memory against CPU time',
      () => [
          ['configuration', data.memory_metric + mark, 'cpu_s', 'on_frontier'],
          ...points.map((point) => [point.name, point.memory, point.cpu, point.best ? 'yes' : 'no'])]);
  chart.clear({
    height: 300,
    legend: [
      {label: 'frontier', colour: kInk, dash: '4,3'},
      ...points.map((point) => ({label: point.name, colour: colourOf(point.i)}))
    ]
  });
  const scaleOf = (key) => d3.scale.linear().domain(
      [0.9 * d3.min(points, (point) => point[key]), 1.05 * d3.max(points, (point) => point[key])]);
  const x = scaleOf('memory').range([0, chart.width]);
  const y = scaleOf('cpu').range([chart.height, 0]);
  chart.axis('bottom', x, data.memory_metric + mark);
  chart.axis('left', y, 'cpu_s');
  const frontier = points.filter((point) => point.best).sort((a, b) => a.memory - b.memory);
  chart.plot.append('path').attr({
    d: d3.svg.line()(frontier.map((point) => [x(point.memory), y(point.cpu)])),
    fill: 'none',
    stroke: kInk,
    'stroke-dasharray': '4,3'
  });
  for (const {name, i, memory, cpu, best} of points)
    chart.plot.append('circle')
        .attr({
          cx: x(memory),
          cy: y(cpu),
          r: 6,
          fill: best ? colourOf(i) : '#fff',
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
  const chart = new Chart(
      `Percentiles of ${family}`,
      () => [
          ['program', 'configuration', ...steps.map((step) => step.metric)],
          ...measured.map((pair) => [programs[pair.program], configurations[pair.configuration], ...valuesOf(pair)])]);
  const choices = [...new Set(measured.map((pair) => pair.program))];
  addMenu(chart, choices.map((program) => programs[program]), (index) => {
    const pairs = measured.filter((pair) => pair.program === choices[index]);
    chart.clear({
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
}

function addRecord() {
  const {vms, commits = {}, ...machine} = record;
  addTable(addSection('What ran, and where'), [
    ['', ''],
    ...Object.entries(machine),
    ...Object.entries(vms),
    ...Object.entries(commits).map(([vm, commit]) => [`commit of ${vm}`, commit]),
    ['pinned to', method.processors.join(', ') || 'any processor'],
    ['common arguments', method.common_arguments.join(' ')],
    ...method.configurations.map((one) => [one.name, [one.vm, ...one.arguments].join(' ')]),
    ...method.programs.map((one) => [one.name, one.arguments.join(' ')]),
    ...Object.entries(data.plan.minimum_heaps_mb).map(([name, mb]) => [`minimum heap of ${name}`, `${mb} MB`]),
  ]).attr('class', 'prose');
}

document.title = 'Sweep' + mark;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const shape = [
  counted(configurations.length, 'configuration'), counted(programs.length, 'program'), counted(data.plan.runs, 'run')
];
main.append('h1').text(`Sweep${mark}: ${shape.join(' × ')}`);
if (data.failures)
  addSection('Failed runs, which count in no figure').append('pre').attr('class', 'warning').text(data.failures);
if (data.metrics.length > 0) {
  addMedians();
  addGeomeans();
  addFrontier();
  for (const [family, steps] of percentileFamilies()) addPercentiles(family, steps);
}
addRecord();
