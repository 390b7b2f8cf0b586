// The whole heap by page: now, and over time. Pages that are never used are left out.
'use strict';

const kMapWidth = 300;
const kSpaceColours = {
  eden: '#56b4e9',
  survivors: '#009e73',
  old: '#e69f00'
};

class HeapMap {
  /**
   * The steps begin at the map `first`.
   * @param {d3.Selection} parent @param {object[]} maps @param {number} first @param {(map: number) => void} goTo
   */
  constructor(parent, maps, first, goTo) {
    this.pageSize = d3.max(maps, (map) => map.size);
    this.maps = maps.map((map) => ({seconds: map.seconds, pages: this.rebin(map)}));
    const pages = this.maps.flatMap((map) => [...map.pages]);
    this.indexes = [...new Set(pages.map(([index]) => index))].sort(d3.ascending);
    this.spaces = [...new Set(pages.map(([, page]) => page.space))].sort();

    const panel = parent.append('aside');
    const size = this.pageSize < 2 ** 20 ? `${this.pageSize / 2 ** 10} KiB` : `${this.pageSize / 2 ** 20} MiB`;
    panel.append('h2').text(`The whole heap, in pages of ${size}`);
    const legend = panel.append('p').attr('class', 'legend');
    for (const space of this.spaces) {
      const entry = legend.append('span');
      entry.append('i').style('background', this.colour(space));
      entry.append('span').text(space);
    }
    this.perRow = Math.max(8, Math.ceil(Math.sqrt(this.indexes.length * 1.8)));
    this.side = kMapWidth / this.perRow;
    const height = Math.ceil(this.indexes.length / this.perRow) * this.side;
    this.now = panel.append('svg').attr(
        {class: 'now', viewBox: `0 0 ${kMapWidth} ${height}`, role: 'img', 'aria-label': 'Pages now'});
    this.summary = panel.append('p').attr('class', 'hint');
    panel.append('h2').text('Over time');
    this.drawHistory(panel, first, goTo);
    panel.append('p').attr('class', 'hint').text('A row for each page, and a column for each change.');
  }

  /** @type {(space: string) => string} */
  colour(space) {
    return Object.hasOwn(kSpaceColours, space) ? kSpaceColours[space] : colourOf(this.spaces.indexOf(space));
  }

  /** A larger heap comes in larger pages. @type {(map: object) => Map<number, {space: string, bytes: number}>} */
  rebin({size, pages}) {
    const bins = new Map();
    for (const [index, space, bytes] of pages) {
      const bin = Math.floor(index * size / this.pageSize);
      bins.set(bin, {space, bytes: bytes + (bins.get(bin)?.bytes ?? 0)});
    }
    return bins;
  }

  drawHistory(panel, first, goTo) {
    const [columns, rows] = [this.maps.length, this.indexes.length];
    // All that comes before the steps, such as compiling the program, gets a third of the width at most.
    this.x = d3.scale.linear();
    if (first > columns / 3) this.x.domain([0, first, columns]).range([0, columns / 3, columns]);
    const svg = panel.append('svg').attr({
      class: 'history',
      viewBox: `0 0 ${columns} ${rows}`,
      preserveAspectRatio: 'none',
      role: 'img',
      'aria-label': 'Pages over time',
    });
    for (const space of this.spaces) {
      const isIn = (map, row) => map.pages.get(this.indexes[row])?.space === space;
      const runs = this.maps.flatMap((map, column) => this.indexes.map((_, row) => {
        if (!isIn(map, row)) return '';
        return (isIn(map, row - 1) ? '' : `M${this.x(column)},${row}H${this.x(column + 1)}`) +
            (isIn(map, row + 1) ? '' : `V${row + 1}H${this.x(column)}z`);
      }));
      svg.append('path').attr({d: runs.join(''), fill: this.colour(space)});
    }
    this.cursor = svg.append('line').attr({y1: 0, y2: rows});
    svg.on('click', () => goTo(Math.floor(this.x.invert(d3.mouse(svg.node())[0]))));
  }

  draw(frame) {
    const {pages, seconds} = this.maps[frame.map];
    const {side} = this;
    const objects = [...frame.objects.values()].filter((object) => !object.isClass && object.colour !== 'dead');
    this.now.selectAll('*').remove();
    for (const [position, index] of this.indexes.entries()) {
      const [x, y] = [position % this.perRow * side, Math.floor(position / this.perRow) * side];
      const inner = side * 0.88;
      const page = pages.get(index);
      const here = objects.filter((object) => Math.floor(object.address / this.pageSize) === index);
      const cell = this.now.append('g');
      cell.append('title').text(
          [`${hex(index * this.pageSize)}: ${page?.space ?? 'free'}`, ...here.map(({name}) => name)].join('\n'));
      cell.append('rect').attr({class: 'free', x, y, width: inner, height: inner});
      if (page) {
        const height = inner * Math.max(0.15, page.bytes / this.pageSize);
        cell.append('rect').attr(
            {class: 'used', x, y: y + inner - height, width: inner, height, fill: this.colour(page.space)});
      }
      if (here.length > 0)
        cell.append('circle').attr({cx: x + inner / 2, cy: y + inner / 2, r: Math.min(6, inner * 0.36)});
    }
    const used = d3.sum([...pages.values()], (page) => page.bytes) / 2 ** 20;
    this.summary.text(`${shown(used)} MiB at ${seconds.toFixed(2)} s.${
        objects.length > 0 ? ' A dot marks a page with drawn objects.' : ''}`);
    this.cursor.attr({x1: this.x(frame.map + 0.5), x2: this.x(frame.map + 0.5)});
  }
}
