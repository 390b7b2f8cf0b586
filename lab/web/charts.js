// What the report and the sweep's page share. Users' text only ever goes in through .text().
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);
const main = d3.select('main');

const kWidth = 1060;
const kInk = '#1d2430';
// The first seven are Okabe and Ito's, which colour-blind readers can tell apart.
const kColours =
    ['#0072b2', '#e69f00', '#009e73', '#d55e00', '#cc79a7', '#56b4e9', '#555555', '#7b3fb5', '#8c6d1f', '#a0c020'];

/** @type {(index: number) => string} */
const colourOf = (index) => kColours[index % kColours.length];

/** @type {(value: number | string | null | undefined) => string} */
function shown(value) {
  if (typeof value === 'string') return value;
  if (!Number.isFinite(value)) return '';
  return Math.abs(value) >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
}

/** Keeps the end, where file names differ. @type {(text: string, length: number) => string} */
const cut = (text, length) => text.length > length ? '…' + text.slice(1 - length) : text;

/** @type {(rows: Array<Array<number | string | null>>) => string} */
function csvText(rows) {
  const field = (cell) => {
    if (typeof cell !== 'string') return Number.isFinite(cell) ? cell : '';
    // A spreadsheet would run these as formulas, even in quotes.
    const text = /^\s*[=+\-@]/.test(cell) ? `'${cell}` : cell;
    return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return rows.map((row) => row.map(field).join(',') + '\n').join('');
}

/** @type {(name: string, blob: Blob) => void} */
function download(name, blob) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
}

/**
 * The first row has the headings. @type {(parent: d3.Selection, rows: Array<Array<number | string>>) => d3.Selection}
 */
function addTable(parent, rows) {
  const table = parent.append('table');
  rows.forEach((row, index) => {
    const line = table.append('tr');
    for (const cell of row) line.append(index === 0 ? 'th' : 'td').text(shown(cell));
  });
  return table;
}

/** @type {(title: string) => d3.Selection} */
function addSection(title) {
  const section = main.append('section');
  section.append('header').append('h2').text(title);
  return section;
}

/** A figure that can be saved. It is styled by attributes alone, so that the saved file looks the same. */
class Chart {
  /** `rows` gives the chart's CSV. @param {string} title @param {() => Array<Array<number | string>>} rows */
  constructor(title, rows) {
    this.section = addSection(title);
    const name = title.toLowerCase().replace(/[^a-z0-9]+/g, '-');
    const button = (label, action) => this.section.select('header').append('button').text(label).on('click', action);
    button('SVG', () => download(`${name}.svg`, this.svgBlob()));
    button('PNG', () => this.savePng(`${name}.png`));
    button('CSV', () => download(`${name}.csv`, new Blob([csvText(rows())], {type: 'text/csv'})));
    this.svg = this.section.append('svg').attr(
        {'font-family': 'sans-serif', 'font-size': 12, fill: kInk, role: 'img', 'aria-label': title});
  }

  /** @returns {Blob} */
  svgBlob() {
    // XML has no way to write most control characters.
    const text = new XMLSerializer().serializeToString(this.svg.node()).replace(/[\0-\x1f]/g, ' ');
    return new Blob([text], {type: 'image/svg+xml'});
  }

  /** @param {string} name */
  savePng(name) {
    const image = new Image();
    image.onload = () => {
      const canvas =
          Object.assign(document.createElement('canvas'), {width: 2 * image.width, height: 2 * image.height});
      canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height);
      canvas.toBlob((blob) => download(name, blob));
    };
    image.src = URL.createObjectURL(this.svgBlob());
  }

  /**
   * Starts afresh with a legend, and leaves the area for marks in `plot`, `width` by `height`.
   * @param {{height: number, left?: number, legend?: Array<{label: string, colour: string, dash?: string, faded?:
   *     boolean, click?: () => void}>}} layout
   */
  clear({height, left = 64, legend = []}) {
    this.svg.selectAll('*').remove();
    const background = this.svg.append('rect').attr({width: kWidth, fill: '#fff'});
    let [x, y] = [left, 14];
    for (const {label, colour, dash, faded, click} of legend) {
      const entry =
          this.svg.append('g').attr({opacity: faded ? 0.35 : 1, cursor: click ? 'pointer' : null}).on('click', click);
      entry.append('line').attr({x2: 20, y1: -4, y2: -4, stroke: colour, 'stroke-width': 3, 'stroke-dasharray': dash});
      const width = 40 + entry.append('text').attr('x', 25).text(cut(label, 70)).node().getComputedTextLength();
      if (x + width > kWidth && x > left) [x, y] = [left, y + 17];
      entry.attr('transform', `translate(${x},${y})`);
      x += width;
    }
    const top = legend.length > 0 ? y + 12 : 10;
    Object.assign(this, {width: kWidth - left - 20, height, left});
    this.svg.attr({width: kWidth, height: top + height + 40, viewBox: `0 0 ${kWidth} ${top + height + 40}`});
    background.attr('height', top + height + 40);
    this.frame = this.svg.append('g').attr('transform', `translate(${left},${top})`);
    // An inner svg element clips what it holds.
    this.plot = this.svg.append('svg').attr({x: left, y: top, width: this.width, height});
  }

  /**
   * @param {'bottom' | 'left'} side @param {d3.Scale} scale @param {string} label @param {(axis: d3.Axis) => void}
   *     [adjust]
   */
  axis(side, scale, label, adjust = () => {}) {
    const isBottom = side === 'bottom';
    const axis = d3.svg.axis().scale(scale).orient(side).ticks(isBottom ? 10 : Math.max(3, this.height / 45));
    adjust(axis.tickSize(-(isBottom ? this.height : this.width), 0).tickPadding(6));
    const group = this.frame.append('g').attr('transform', `translate(0,${isBottom ? this.height : 0})`).call(axis);
    group.selectAll('line').attr('stroke', '#e6e9ee');
    group.select('path').attr({fill: 'none', stroke: '#8a93a3'});
    const place =
        isBottom ? `translate(${this.width / 2},34)` : `translate(${14 - this.left},${this.height / 2})rotate(-90)`;
    group.append('text').attr({transform: place, 'text-anchor': 'middle'}).text(label);
  }

  /** Names a row at the left. @param {string} label @param {number} y */
  rowLabel(label, y) {
    this.frame.append('text')
        .attr({x: -8, y: y + 4, 'text-anchor': 'end'})
        .text(cut(label, Math.floor(this.left / 7.6)))
        .append('title')
        .text(label);
  }
}
