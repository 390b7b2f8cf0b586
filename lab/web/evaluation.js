// The page of an evaluation. lab/evaluate/evaluation.cpp makes its data.
'use strict';

const kDashes = [null, '7,3', '2,2', '9,3,2,3'];
/** A configuration is hidden on every chart at once. */
const hidden = new Set();

/** @type {(kind: string, values: number[]) => d3.Scale} */
function scaleFor(kind, values) {
  const anchors = {from_zero: [0], from_one: [1]}[kind] ?? [];
  const [least = 1, most = 1] = d3.extent([...anchors, ...values]);
  if (kind === 'logarithmic') return d3.scale.log().domain([least / 1.2, most * 1.2]);
  const margin = 0.05 * (most - least || most || 1);
  return d3.scale.linear().domain([anchors.includes(least) ? least : least - margin, most + margin]);
}

/** @type {(chart: Chart, side: string, kind: string, scale: d3.Scale, label: string) => void} */
function addAxis(chart, side, kind, scale, label) {
  const [least, most] = scale.domain();
  const leading = (value) => Number(value.toExponential(0)[0]);
  const factors = most > 100 * least ? [1] : most > 4 * least ? [1, 2, 5] : d3.range(10);
  chart.axis(side, scale, label, (axis) => {
    if (kind === 'logarithmic') axis.tickValues(scale.ticks().filter((value) => factors.includes(leading(value))));
    axis.tickFormat(shown);
  });
}

/** @type {(panel: object) => Array<{series: number, place: number, value: number, low?: number, high?: number}>} */
const marksOf = (panel) => panel.marks.map(([series, place, value, low, high]) => ({series, place, value, low, high}))
                               .filter((mark) => !hidden.has(mark.series));

/** @type {(chart: Chart, plot: object, panel: object) => void} */
function drawPlot(chart, plot, panel) {
  const marks = marksOf(panel);
  // The frontier is among all the configurations.
  const frontier = hidden.size === 0 ? panel.frontier : [];
  chart.clear({
    height: 260,
    subject: panel.title,
    note: (panel.marks.length > 0 ? '' : 'Nothing ran in this heap. ') + plot.note,
    legend: data.candidates.map((label, i) => ({
                                  label,
                                  colour: colourOf(i),
                                  dash: kDashes[i % kDashes.length],
                                  hidden: hidden.has(i),
                                  toggle: () => (hidden.delete(i) || hidden.add(i), redrawAll())
                                }))
  });
  const places = marks.map((mark) => mark.place);
  const x = plot.x_scale ? scaleFor(plot.x_scale, places).range([0, chart.width]) :
                           d3.scale.linear().range([20, chart.width - 20]);
  const y = scaleFor(plot.y_scale, marks.flatMap((mark) => [mark.low ?? mark.value, mark.high ?? mark.value])).range([
    chart.height, 0
  ]);
  if (plot.x_scale) {
    addAxis(chart, 'bottom', plot.x_scale, x, plot.x_title);
  } else {
    chart.axis(
        'bottom', x, plot.x_title,
        (axis) => axis.tickValues(plot.ticks.map((tick) => tick.place)).tickFormat((_, i) => plot.ticks[i].label));
  }
  addAxis(chart, 'left', plot.y_scale, y, plot.y_title);

  const stroke = (d, style) => chart.plot.append('path').attr({d, fill: 'none', ...style});
  const through = (points) => 'M' + points.map(([place, value]) => `${x(place)},${y(value)}`).join('L') + 'h0';
  if (frontier.length > 0) {
    stroke(
        through(frontier),
        {stroke: '#888', opacity: 0.35, 'stroke-width': 14, 'stroke-linecap': 'round', 'stroke-linejoin': 'round'});
  }
  data.candidates.forEach((name, i) => {
    const own = marks.filter((mark) => mark.series === i);
    if (own.length === 0) return;
    const colour = colourOf(i);
    stroke(
        through(own.map((mark) => [mark.place, mark.value])),
        {stroke: colour, 'stroke-width': 2, 'stroke-dasharray': kDashes[i % kDashes.length]});
    for (const {place, value, low, high} of plot.has_markers ? own : []) {
      if (low !== undefined) stroke(`M${x(place) - 4},${y(low)}h8m-4,0V${y(high)}m-4,0h8`, {stroke: colour});
      chart.plot.append('circle')
          .attr({cx: x(place), cy: y(value), r: 3.5, fill: colour})
          .append('title')
          .text(`${name}: ${shown(value)}`);
    }
  });
}

/** @param {object[]} plots One, or one for each heap size. */
function addExhibit(plots) {
  const titles = [...new Set(plots.flatMap((plot) => plot.panels.slice(1).map((panel) => panel.title)))];
  const plot = () => plots[chosenHeap()];
  const panel = () => {
    const [overall, ...others] = plot().panels;
    const title = titles[chosenProgram() - 1];
    return title === undefined ? overall :
                                 others.find((one) => one.title === title) ?? {title, marks: [], frontier: []};
  };
  const placeOf = (mark) => plot().ticks.find((tick) => Math.abs(tick.place - mark.place) < 1e-5)?.label ?? mark.place;
  const rows = () => [
      ['Programs', 'Configuration', plot().x_title, plot().y_title, 'low', 'high'],
      ...marksOf(panel()).map(
          (mark) => [panel().title, data.candidates[mark.series], placeOf(mark), mark.value, mark.low, mark.high])];
  const chart = new Chart(plots[0].title, rows, () => drawPlot(chart, plot(), panel()));
  const chosenProgram = addMenu(chart, 'Program', [plots[0].panels[0].title, ...titles]);
  const heaps = plots.map((_, i) => `${data.multiples[i]}x heap`);
  const chosenHeap = addMenu(chart, 'Heap', heaps, plots.length > 1 ? data.modest_heap : 0);
}

/** @param {{title: string, caption: string, rows: string[][]} | undefined} table */
function addCaptioned(table) {
  if (!table) return;
  const section = addSection(table.title);
  addTable(section, table.rows).attr('class', 'figures');
  section.append('p').attr('class', 'hint').text(table.caption);
}

document.title = data.plan.evaluation.is_quick ? 'A first look' : 'Evaluation';
main.append('h1').text(`${document.title}: ${data.candidates.join(', ')}`);
for (const caution of data.cautions) main.append('p').attr('class', 'warning').text(caution);
const verdict = addSection('Verdict');
for (const paragraph of data.verdict) verdict.append('p').text(paragraph);
addCaptioned(data.tables.ratios);
data.exhibits.forEach(addExhibit);
addCaptioned(data.tables['ratios-by-program']);
addCaptioned(data.tables.nominal);
addFailures(data.failures);
addRecord(data.plan);
showCharts();
