// What the pages share. Users' text only ever goes in through .text().
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);
const main = d3.select('main');

const kSavedWidth = 800;
const kLight = {
  paper: '#fff',
  ink: '#1d2430',
  faint: '#5b6575',
  grid: '#e6e9ee',
  edge: '#8a93a3'
};
const kDark = {
  paper: '#14181f',
  ink: '#e4e8ee',
  faint: '#a3adbd',
  grid: '#2d3440',
  edge: '#6b7585'
};
const darkMode = matchMedia('(prefers-color-scheme: dark)');
// The first six are Okabe and Ito's, which colour-blind readers can tell apart. All show on white and on black.
const kColours =
    ['#0072b2', '#e69f00', '#009e73', '#d55e00', '#cc79a7', '#56b4e9', '#808080', '#8f55cc', '#9c7a22', '#a0c020'];
/** Turning by this many degrees never comes back to a hue, and keeps the latest ones far apart. */
const kGoldenAngle = 137.508;

/** @type {(index: number) => string} */
const colourOf = (index) => kColours[index] ?? d3.hcl(index * kGoldenAngle % 360, 55, 45 + 13 * (index % 3)).toString();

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
  const table = parent.append('div').attr('class', 'table').append('table');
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

/** @type {(parent: d3.Selection, label: string, action: () => void) => d3.Selection} */
const addButton = (parent, label, action) => parent.append('button').text(label).on('click', action);

const charts = [];

function redrawAll() {
  for (const chart of charts) chart.redraw();
}

/**
 * A figure that can be saved. It is drawn at the width of the window, so that its text keeps its size, and styled by
 * attributes alone, so that a saved file needs no style sheet.
 */
class Chart {
  /**
   * `rows` gives the CSV of what `draw` shows.
   * @param {string} title @param {() => Array<Array<number | string>>} rows @param {(chart: Chart) => void} draw
   */
  constructor(title, rows, draw) {
    Object.assign(this, {title, draw, section: addSection(title), isSaving: false});
    const header = this.section.select('header');
    const name = title.toLowerCase().replace(/[^a-z0-9]+/g, '-');
    addButton(header, 'SVG', () => download(`${name}.svg`, this.svgBlob()));
    addButton(header, 'PNG', () => this.savePng(`${name}.png`));
    addButton(header, 'PDF', () => this.print());
    addButton(header, 'CSV', () => download(`${name}.csv`, new Blob([csvText(rows())], {type: 'text/csv'})));
    this.svg = this.section.append('svg').attr(
        {'font-family': 'sans-serif', 'font-size': 12, role: 'group', 'aria-label': title});
    charts.push(this);
  }

  redraw() {
    const legend = () => this.svg.selectAll('[role=checkbox]')[0];
    const focused = legend().indexOf(document.activeElement);
    this.theme = darkMode.matches && !this.isSaving ? kDark : kLight;
    this.fullWidth = this.isSaving ? kSavedWidth : Math.max(280, main.select('h1').node().clientWidth);
    this.draw(this);
    legend()[focused]?.focus({preventScroll: true});
  }

  /** As it goes into a paper: on white, with its title, and with no sign of what is hidden. @returns {SVGElement} */
  figure() {
    this.isSaving = true;
    this.redraw();
    const figure = this.svg.node().cloneNode(true);
    this.isSaving = false;
    this.redraw();
    return figure;
  }

  /** @returns {Blob} */
  svgBlob() {
    // XML has no way to write most control characters.
    const text = new XMLSerializer().serializeToString(this.figure()).replace(/[\0-\x1f]/g, ' ');
    return new Blob([text], {type: 'image/svg+xml'});
  }

  /** @param {string} name */
  savePng(name) {
    const kScale = 3;
    const image = new Image();
    image.onload = () => {
      const canvas =
          Object.assign(document.createElement('canvas'), {width: kScale * image.width, height: kScale * image.height});
      canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height);
      canvas.toBlob((blob) => download(name, blob));
    };
    image.src = URL.createObjectURL(this.svgBlob());
  }

  /** Has the browser print the figure alone, on a page of its size. */
  print() {
    const figure = d3.select(this.figure()).style('display', 'block');
    const sheet = d3.select('body').append('div').attr('id', 'printed');
    sheet.append('style').text(
        `@page { margin: 0; size: ${figure.attr('width')}px ${Number(figure.attr('height')) + 1}px; }`);
    sheet.append(() => figure.node());
    addEventListener('afterprint', () => sheet.remove(), {once: true});
    print();
  }

  /**
   * Fills lines of the chart's width from `y` down, and returns the `y` after them. @type {(text: string, y: number,
   * style: object) => number}
   */
  paragraph(text, y, style) {
    const newLine = () => this.svg.append('text').attr({x: 4, y: y += 16, ...style});
    let line = newLine();
    for (const word of text.split(' ')) {
      const before = line.text();
      if (line.text(before ? `${before} ${word}` : word).node().getComputedTextLength() < this.fullWidth - 8 || !before)
        continue;
      line.text(before);
      line = newLine().text(word);
    }
    return y + 4;
  }

  /** Returns the `y` below it. @type {(entries: object[], left: number, top: number) => number} */
  legend(entries, left, top) {
    let [x, y] = [left, top + 14];
    for (const {label, colour, dash, hidden, toggle} of entries) {
      const entry = this.svg.append('g').attr('opacity', hidden ? 0.45 : null);
      if (toggle && !this.isSaving) {
        entry.attr({role: 'checkbox', 'aria-checked': !hidden, 'aria-label': label, tabindex: 0, cursor: 'pointer'})
            .on('click', toggle)
            .on('keydown', () => {
              if (![' ', 'Enter'].includes(d3.event.key)) return;
              d3.event.preventDefault();
              toggle();
            });
      }
      entry.append('line').attr({x2: 20, y1: -4, y2: -4, stroke: colour, 'stroke-width': 3, 'stroke-dasharray': dash});
      const text = entry.append('text').attr({x: 25, 'text-decoration': hidden ? 'line-through' : null});
      const width =
          40 + text.text(cut(label, Math.floor((this.fullWidth - left - 25) / 7))).node().getComputedTextLength();
      if (x + width > this.fullWidth && x > left) [x, y] = [left, y + 17];
      entry.attr('transform', `translate(${x},${y})`);
      x += width;
    }
    return entries.length > 0 ? y + 12 : top + 10;
  }

  /**
   * Starts afresh, and leaves the area for marks in `plot`, `width` by `height`. The `note` goes below the axis.
   * @param {{height: number, left?: number, subject?: string, note?: string, legend?: Array<{label: string, colour:
   *     string, dash?: string, hidden?: boolean, toggle?: () => void}>}} layout
   */
  clear({height, left = 64, subject = '', note = '', legend = []}) {
    this.svg.attr('fill', this.theme.ink).selectAll('*').remove();
    const background = this.svg.append('rect').attr({width: this.fullWidth, fill: this.theme.paper});
    const title = subject ? `${this.title}: ${subject}` : this.title;
    left = Math.min(left, 0.45 * this.fullWidth);
    const top = this.legend(
        legend.filter((entry) => !(entry.hidden && this.isSaving)), Math.min(left, 64),
        this.isSaving ? this.paragraph(title, 0, {'font-size': 14, 'font-weight': 'bold'}) : 0);
    Object.assign(this, {width: this.fullWidth - left - 20, height, left});
    const bottom = note ? this.paragraph(note, top + height + 38, {fill: this.theme.faint}) : top + height + 40;
    this.svg.attr({width: this.fullWidth, height: bottom, viewBox: `0 0 ${this.fullWidth} ${bottom}`});
    background.attr('height', bottom);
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
    const axis =
        d3.svg.axis().scale(scale).orient(side).ticks(Math.max(3, isBottom ? this.width / 100 : this.height / 45));
    adjust(axis.tickSize(-(isBottom ? this.height : this.width), 0).tickPadding(6));
    const group = this.frame.append('g').attr('transform', `translate(0,${isBottom ? this.height : 0})`).call(axis);
    group.selectAll('line').attr('stroke', this.theme.grid);
    group.select('path').attr({fill: 'none', stroke: this.theme.edge});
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

/**
 * A menu in the chart's header. Returns a function that gives the chosen index, which the menu alone holds.
 * @type {(chart: Chart, label: string, choices: string[], first?: number) => () => number}
 */
function addMenu(chart, label, choices, first = 0) {
  const menu = chart.section.select('header').insert('select', 'button').attr('aria-label', label);
  choices.forEach((choice, i) => menu.append('option').attr('selected', i === first ? '' : null).text(choice));
  menu.style('display', choices.length > 1 ? null : 'none').on('change', () => chart.redraw());
  return () => menu.property('selectedIndex');
}

/** @param {string} text */
function addFailures(text) {
  if (text) addSection('Failed runs, which count in no figure').append('pre').attr('class', 'warning').text(text);
}

/** @param {object} plan A sweep's. */
function addRecord({method, record, minimum_heaps_mb}) {
  const {vms, commits = {}, roles, ...machine} = record;
  addTable(addSection('What ran, and where'), [
    ['', ''],
    ...Object.entries(machine),
    ...Object.entries(vms),
    ...Object.entries(commits).map(([vm, commit]) => [`commit of ${vm}`, commit]),
    ['pinned to', method.processors.join(', ') || 'any processor'],
    ['common arguments', method.common_arguments.join(' ')],
    ...method.configurations.map((one) => [one.name, [one.vm, ...one.arguments].join(' ')]),
    ...method.programs.map((one) => [one.name, one.arguments.join(' ')]),
    ...Object.entries(minimum_heaps_mb).map(([name, mb]) => [`minimum heap of ${name}`, `${mb} MB`]),
  ]).attr('class', 'prose');
}

/** Draws the charts, and again whenever their width or colours must change. */
function showCharts() {
  let width = innerWidth;
  addEventListener('resize', () => width !== innerWidth && (width = innerWidth, redrawAll()));
  darkMode.addEventListener('change', redrawAll);
  // After Back, the browser puts the menus as they were, and need not say so.
  addEventListener('pageshow', () => setTimeout(redrawAll));
  redrawAll();
}
