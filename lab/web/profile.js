// The page of an allocation profile.
'use strict';

const kBoxHeight = 18;
const kCurves = 6;

/** @type {(bytes: number | undefined) => number} */
const inMb = (bytes) => bytes / 2 ** 20;

function addFlameGraph() {
  const boxes = data.boxes.map(([depth, start, bytes, name]) => ({depth, start, bytes, name}));
  const whole = {start: 0, bytes: data.bytes};
  let shownPart = whole;
  const zoomTo = (part) => (shownPart = part, chart.redraw());

  const draw = (chart) => {
    const visible =
        boxes.filter((box) => box.start < shownPart.start + shownPart.bytes && box.start + box.bytes > shownPart.start);
    const height = (1 + (d3.max(visible, (box) => box.depth) ?? 0)) * kBoxHeight;
    chart.clear(
        {height, left: 20, subject: data.file, note: 'Callers are above, and the class is last. Click to zoom.'});
    const x = d3.scale.linear().domain([shownPart.start, shownPart.start + shownPart.bytes].map(inMb));
    chart.axis('bottom', x.range([0, chart.width]).clamp(true), 'MB allocated');
    for (const box of visible) {
      const [left, right] = [box.start, box.start + box.bytes].map((bytes) => x(inMb(bytes)));
      const [y, width] = [box.depth * kBoxHeight, right - left];
      chart.plot.append('rect')
          .attr({x: left, y, width, height: kBoxHeight, fill: d3.hcl(40 + 7 * (box.name.length % 8), 45, 80)})
          .attr({stroke: chart.theme.paper, cursor: 'pointer', tabindex: width > 40 ? 0 : null})
          .on('click', () => zoomTo(box))
          .on('keydown', () => d3.event.key === 'Enter' && zoomTo(box))
          .append('title')
          .text(`${box.name}: ${shown(inMb(box.bytes))} MB`);
      if (width <= 40) continue;
      chart.plot.append('text')
          .attr({x: left + 3, y: y + 13, fill: kLight.ink, 'pointer-events': 'none'})
          .text(cut(box.name, Math.floor(width / 7.6)));
    }
  };
  const rows = () => [['depth', 'name', 'MB'], ...boxes.map((box) => [box.depth, box.name, inMb(box.bytes)])];
  const chart = new Chart('Flame graph', rows, draw);
  addButton(chart.section.select('header'), 'Whole profile', () => zoomTo(whole));
}

function addSurvival() {
  const curves =
      data.sites.filter((site, rank) => rank === 0 || (rank < kCurves && site.bytes >= data.bytes / 100))
          .map((site, index) => ({...site.survival, label: `${site.site} ${site.class}`, colour: colourOf(index)}));
  for (const curve of curves) curve.toggle = () => (curve.hidden = !curve.hidden, chart.redraw());
  const note = 'The true share lies between a site\'s solid line and its dashed one.';

  const draw = (chart) => {
    chart.clear({height: 260, subject: data.file, legend: curves, note});
    const oldest = d3.max(curves, (curve) => inMb(curve.most.at(-1)[0]));
    const x = d3.scale.log().domain([1, Math.max(10, oldest)]).range([0, chart.width]);
    const y = d3.scale.linear().domain([-2, 102]).range([chart.height, 0]);
    chart.axis('bottom', x, 'Age, in MB allocated since', (axis) => axis.ticks(5, ',.0f'));
    chart.axis('left', y, '% of bytes alive');
    const line =
        d3.svg.line().interpolate('step-after').x(([age]) => x(Math.max(1, inMb(age)))).y(([,
                                                                                            share]) => y(100 * share));
    for (const curve of curves.filter((one) => !one.hidden))
      for (const [steps, dash] of [[curve.least, null], [curve.most, '5 4']])
        chart.plot.append('path').attr(
            {d: line(steps), fill: 'none', stroke: curve.colour, 'stroke-width': 2, 'stroke-dasharray': dash});
  };
  const rowsOf = (curve, bound) => curve[bound].map(([age, share]) => [curve.label, bound, inMb(age), share]);
  const rows = () => [['site', 'bound', 'age_mb', 'share']].concat(
      ...curves.filter((one) => !one.hidden).flatMap((curve) => [rowsOf(curve, 'least'), rowsOf(curve, 'most')]));
  const chart = new Chart('Survival', rows, draw);
}

document.title = `Allocations: ${data.file}`;
main.append('h1').text(document.title);
main.append('p').attr('class', 'hint').text(`About ${shown(inMb(data.bytes))} MB were allocated.`);
addFlameGraph();
addSurvival();
addTable(addSection('The largest sites'), [
  ['Site', 'Class', 'MB', 'Samples', 'Promoted %', 'Median life in MB, from', 'to'],
  ...data.sites.map(
      ({median_lifetime_bytes: {least, most}, ...one}) =>
          [one.site, one.class, inMb(one.bytes), one.samples, 100 * one.promoted_bytes / one.bytes, inMb(least),
           inMb(most)]),
]);
showCharts();
