// The page of `minivm-lab heap`. Its data is what --json prints.
'use strict';

const kRowHeight = 22;
const kBars = 15;
const kClassRows = 200;
const compares = 'earlier' in data;

/** @type {(bytes: number) => number} */
const inMb = (bytes) => bytes / 2 ** 20;

/** @type {(totals: object) => string} */
const describeTotals = (totals) => `${totals.file}: ${shown(inMb(totals.bytes))} MB in ${totals.count} objects, ` +
    `of which ${shown(inMb(totals.strongly_reachable_bytes))} MB is strongly reachable.`;

/** @type {(parent: d3.Selection, steps: string[]) => void} */
const addPath = (parent, steps) => parent.append('pre').text(steps.join('\n  → '));

/** @type {(title: string, axis: string, bars: Array<[string, number]>) => d3.Selection} */
function addBars(title, axis, bars) {
  const draw = (chart) => {
    chart.clear({height: bars.length * kRowHeight, left: 340, subject: data.file});
    const x = d3.scale.linear().domain([0, d3.max(bars, ([, mb]) => mb)]).range([0, chart.width]).nice();
    chart.axis('bottom', x, axis);
    bars.forEach(([label, mb], row) => {
      chart.plot.append('rect')
          .attr({y: row * kRowHeight + 3, width: x(mb), height: kRowHeight - 6, fill: colourOf(0)})
          .append('title')
          .text(`${label}: ${shown(mb)} MB`);
      chart.rowLabel(label, (row + 0.5) * kRowHeight);
    });
  };
  if (bars.length === 0) return addSection(title);
  return new Chart(title, () => [['name', axis], ...bars], draw).section;
}

function addSuspects() {
  const section = addBars(
      'Suspects', compares ? 'MB more' : 'MB held',
      data.suspects.map(
          (one) => [one.field ?? one.sentence.split(' holds ')[0], inMb(one.growth_bytes ?? one.retained_bytes)]));
  if (data.suspects.length === 0) section.append('p').text('Nothing holds more than it did.');
  data.suspects.forEach((suspect, rank) => {
    const details = section.append('details').property('open', rank === 0);
    const summary = details.append('summary').style('overflow-wrap', 'anywhere');
    suspect.sentence.split('`').forEach((part, index) => summary.append(index % 2 ? 'code' : 'span').text(part));
    addPath(details, suspect.steps);
  });
}

function addClasses() {
  const size = (one) => compares ? one.growth_bytes : one.bytes;
  const classes = [...data.classes].sort((a, b) => size(b) - size(a));
  const section = addBars(
      'Classes', compares ? 'MB more' : 'MB',
      classes.filter((one) => size(one) > 0).slice(0, kBars).map((one) => [one.name, inMb(size(one))]));
  const filter = section.append('label').text('Only names with ').append('input').attr('type', 'search');
  const list = section.append('div');
  const fill = () => {
    const wanted = classes.filter((one) => one.name.toLowerCase().includes(filter.property('value').toLowerCase()));
    const row = (one) => [one.name, one.count, inMb(one.bytes), inMb(one.retained_bytes)].concat(
        compares ? [one.growth_count, inMb(one.growth_bytes)] : []);
    list.selectAll('*').remove();
    addTable(list, [
      ['Class', 'Objects', 'MB', 'Retained MB'].concat(compares ? ['More objects', 'More MB'] : []),
      ...wanted.slice(0, kClassRows).map(row),
    ]);
    if (wanted.length > kClassRows)
      list.append('p').attr('class', 'hint').text(`And ${wanted.length - kClassRows} more.`);
  };
  filter.on('input', fill);
  fill();
}

function addDominators() {
  const section = addSection('The objects that retain the most');
  section.append('p').attr('class', 'hint').text('An object retains all that would be garbage without it.');
  for (const object of data.dominators) {
    const details = section.append('details');
    details.append('summary')
        .style('overflow-wrap', 'anywhere')
        .text(`${shown(inMb(object.retained_bytes))} MB: ${object.name} at ${object.id}`);
    addPath(details, object.steps);
  }
}

document.title = `Heap: ${data.file}`;
main.append('h1').text(document.title);
for (const totals of compares ? [data.earlier, data] : [data])
  main.append('p').attr('class', 'hint').text(describeTotals(totals));
addSuspects();
addDominators();
addClasses();
showCharts();
