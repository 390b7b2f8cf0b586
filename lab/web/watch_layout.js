// Where each object is drawn, and the way of each arrow. An object keeps its place through all frames.
'use strict';

const kCardWidth = 168;
const kHeadHeight = 40;
const kFieldHeight = 22;
const kJdkHeight = 76;
const kRootHeight = 36;
const kRootPitch = 44;
/** Between columns, and above each row: for arrows, and in a row also for the original of a moved object. */
const kGutter = 48;
const kChannel = 20;
const kOriginalHeight = 24;
const kMargin = 8;

/** @type {(column: number) => number} */
const columnX = (column) => kMargin + column * (kCardWidth + kGutter);

/** @type {(object: object) => number} */
const cardHeight = (object) => kHeadHeight + object.fields.length * kFieldHeight + (object.fields.length > 0 ? 4 : 0);

/** A grid. Column 0 has the roots, and an object lies to the right of one that holds it. */
class Layout {
  /** @param {object[]} frames */
  constructor(frames) {
    Object.assign(this, {objects: new Map(), targets: new Map(), statics: new Map(), cells: new Map()});
    /** The first and last frame of each object. Two can share a cell if they never meet. */
    this.lives = new Map();
    for (const [index, {objects}] of frames.entries())
      for (const id of objects.keys()) this.lives.set(id, [this.lives.get(id)?.[0] ?? index, index]);
    for (const object of new Set(frames.flatMap((frame) => [...frame.objects.values()]))) this.note(object);
    this.columns = Math.max(4, Math.ceil(Math.sqrt(this.objects.size)));
    const ids = [...this.objects.keys()];
    const held = new Set(ids.flatMap((id) => this.targetsOf(id).filter((target) => target !== id)));
    const inStatics = [...this.statics.values()].map(({to}) => to);
    for (const id of [...[...inStatics, ...ids].filter((one) => !held.has(one)), ...inStatics, ...ids])
      this.place(id, 1, 0);

    const cells = [...this.cells];
    let y = kMargin;
    for (let row = 0; cells.some(([, cell]) => cell.row >= row); ++row) {
      const inRow = cells.filter(([, cell]) => cell.row === row);
      const top = y + kChannel + kOriginalHeight;
      for (const [, cell] of inRow) Object.assign(cell, {x: columnX(cell.column), y: top, channel: y});
      y = top + (d3.max(inRow, ([id]) => cardHeight(this.objects.get(id))) ?? 0) + 4;
    }
    const mostLocals = d3.max(frames, (frame) => distinctLocals(frame).length);
    this.height = Math.max(y, this.rootY(this.statics.size + mostLocals)) + kMargin;
    this.width = columnX(1 + (d3.max(cells, ([, cell]) => cell.column) ?? 0)) - kGutter / 3;
  }

  note(object) {
    const {id, isClass, fields} = object;
    if (!isClass && !this.objects.has(id))
      this.objects.set(id, object), this.targets.set(id, fields.map(() => new Set()));
    for (const [field, {to}] of fields.entries()) {
      if (to <= kNull) continue;
      if (isClass) {
        this.statics.set(`${id}.${field}`, {holder: id, field, to});
      } else {
        this.targets.get(id)[field].add(to);
      }
    }
  }

  /** Of each field, the latest first: that is how the graph ends up. @type {(id: number) => number[]} */
  targetsOf(id) {
    return this.targets.get(id).flatMap((targets) => [...targets].reverse());
  }

  place(id, column, row) {
    if (this.cells.has(id) || !this.objects.has(id)) return;
    if (column > this.columns) return this.place(id, 1, row + 1);
    const meets = (other) =>
        this.lives.get(other)[0] <= this.lives.get(id)[1] && this.lives.get(id)[0] <= this.lives.get(other)[1];
    while ([...this.cells].some(([other, cell]) => cell.column === column && cell.row === row && meets(other))) ++row;
    this.cells.set(id, {column, row});
    for (const target of this.targetsOf(id)) this.place(target, column + 1, row);
  }

  /** Below the JDK's block and a heading. @type {(index: number) => number} */
  rootY(index) {
    return kMargin + kJdkHeight + 32 + index * kRootPitch;
  }

  /** An SVG path that crosses no card. `lane` keeps the arrows of one gutter apart. */
  route({column, y}, id, endY, lane) {
    const cell = this.cells.get(id);
    const [startX, endX] = [columnX(column) + kCardWidth, cell.x - 2];
    if (cell.column === column + 1) {
      const middle = (startX + endX) / 2;
      return `M${startX - 10},${y}H${startX}C${middle},${y} ${middle - 8},${endY} ${endX - 8},${endY}H${endX}`;
    }
    const out = startX + 8 + lane % 3 * 6;
    const along = cell.channel + 4 + id % 3 * 6;
    const down = cell.x - 20;
    return roundedPath([[startX - 10, y], [out, y], [out, along], [down, along], [down, endY], [endX, endY]]);
  }
}

/** @type {(points: Array<[number, number]>) => string} */
function roundedPath(points) {
  const towards = ([x, y], [toX, toY]) => {
    const share = Math.min(0.5, 7 / Math.hypot(toX - x, toY - y));
    return `${x + (toX - x) * share},${y + (toY - y) * share}`;
  };
  const corners = points.slice(1, -1).map(
      (corner, index) => `L${towards(corner, points[index])}Q${corner} ${towards(corner, points[index + 2])}`);
  return `M${points[0]}${corners.join('')}L${points.at(-1)}`;
}

/** A recursion has many that are alike. `indexes` says which each stands for. @type {(frame: object) => object[]} */
function distinctLocals(frame) {
  const locals = new Map();
  for (const [index, local] of frame.locals.entries()) {
    if (!frame.objects.has(local.to)) continue;
    const key = JSON.stringify([local.thread, local.method, local.name, local.to]);
    locals.set(key, {...local, indexes: [...locals.get(key)?.indexes ?? [], index]});
  }
  return [...locals.values()];
}
