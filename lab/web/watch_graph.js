// Draws one frame's roots, objects and arrows. The program's text only ever goes in through .text().
'use strict';

/** Any smaller, and the picture scrolls instead. */
const kLeastScale = 0.6;
const kMostScale = 1.5;

/** @type {(text: string, length: number) => string} */
const clipped = (text, length) => [...text].length > length ? [...text].slice(0, length - 1).join('') + '…' : text;

class Graph {
  /** @param {d3.Selection} parent @param {Layout} layout */
  constructor(parent, layout) {
    this.layout = layout;
    this.box = parent.append('div').attr('class', 'graph');
    this.svg = this.box.append('svg').attr(
        {viewBox: `0 0 ${layout.width} ${layout.height}`, role: 'img', 'aria-label': 'The program\'s objects'});
    for (const kind of ['current', 'stale', 'active']) {
      const size =
          {viewBox: '0 0 10 10', refX: 9, refY: 5, markerWidth: 11, markerHeight: 11, markerUnits: 'userSpaceOnUse'};
      this.svg.append('marker')
          .attr({id: `head-${kind}`, orient: 'auto', ...size})
          .append('path')
          .attr('d', 'M0,0L10,5L0,10z');
    }
    this.scene = this.svg.append('g');
  }

  fit() {
    const {clientWidth, clientHeight} = this.box.node();
    const {width, height} = this.layout;
    const scale = Math.max(kLeastScale, Math.min(kMostScale, (clientWidth - 4) / width, (clientHeight - 4) / height));
    this.svg.attr({width: width * scale, height: height * scale});
  }

  draw(frame) {
    this.frame = frame;
    this.scene.selectAll('*').remove();
    [this.cards, this.arrows] = [this.scene.append('g'), this.scene.append('g')];
    this.staleTargets = new Set();
    this.cards.append('text').attr({class: 'heading', x: columnX(0), y: this.layout.rootY(0) - 8}).text('Roots');
    this.drawJdk();
    this.drawRoots();
    const objects = [...frame.objects.values()].filter((object) => !object.isClass);
    for (const object of objects) this.drawObject(object);
    for (const object of objects)
      if (object.showsOriginal || this.staleTargets.has(object.id)) this.drawOriginal(object);
    // On top of the others.
    for (const arrow of this.arrows.selectAll('.active')[0]) this.arrows.node().append(arrow);
    this.svg.select('.object.active').node()?.scrollIntoView({block: 'nearest', inline: 'nearest'});
  }

  addBox(kind, x, y, height, title) {
    const box = this.cards.append('g').attr({class: kind, transform: `translate(${x},${y})`});
    box.append('title').text(title);
    box.append('rect').attr({width: kCardWidth, height, rx: 7});
    return box;
  }

  addText(box, kind, y, text, isRight = false) {
    const place = isRight ? {x: kCardWidth - 9, 'text-anchor': 'end'} : {x: 9};
    return box.append('text').attr({class: kind, y, ...place}).text(text);
  }

  drawJdk() {
    const {frame} = this;
    const box = this.addBox('jdk', columnX(0), kMargin, kJdkHeight, 'All other objects, and the VM\'s own roots');
    this.addText(box, 'name', 24, 'The JDK\'s objects');
    this.addText(box, 'detail', 44, 'folded into one block');
    if (frame.collections.length > 0)
      this.addText(box, 'detail', 64, `${frame.foldedScans.toLocaleString('en')} scanned`);
    for (const {id, jdkHolds, address} of frame.objects.values()) {
      const isActive = frame.focus.isFromJdk && frame.focus.ids.includes(id);
      if (jdkHolds > 0) this.drawArrow({column: 0, y: kMargin + kJdkHeight - 16}, {to: id, address}, isActive, 2);
    }
  }

  drawRoots() {
    const {frame, layout} = this;
    const draw = (index, name, detail, edge, isActive, isFaint) => {
      const y = layout.rootY(index);
      const box = this.addBox('root', columnX(0), y, kRootHeight, `${name}, ${detail}`)
                      .classed({active: isActive, faint: isFaint});
      this.addText(box, 'name', 16, clipped(name, edge.to > kNull ? 17 : 12));
      this.addText(box, 'detail', 30, clipped(detail, 24));
      if (edge.to <= kNull) this.addText(box, 'value', 16, edge.to === kNull ? 'null' : 'JDK', true);
      this.drawArrow({column: 0, y: y + kRootHeight / 2}, edge, isActive, index)?.classed('faint', isFaint);
    };
    for (const [index, {holder, field}] of [...layout.statics.values()].entries()) {
      const owner = frame.objects.get(holder);
      const isActive = frame.focus.holder === holder && frame.focus.field === field;
      if (owner) draw(index, owner.fields[field].name, `static in ${owner.name}`, owner.fields[field], isActive, false);
    }
    for (const [index, local] of distinctLocals(frame).entries()) {
      const [, owner, method] = local.method.match(/^(.*)\.(.*)$/) ?? [];
      const place = !method ? 'the VM' : method === '<init>' ? `new ${simpleName(owner)}()` : `${method}()`;
      const detail = `in ${place}${local.thread === 'main' ? '' : `, ${local.thread}`}`;
      draw(
          layout.statics.size + index, local.name, detail, local, local.indexes.includes(frame.focus.local),
          !frame.areLocalsFresh);
    }
  }

  drawObject(object) {
    const {focus} = this.frame;
    const {x, y, column} = this.layout.cells.get(object.id);
    const title = `${object.class}, ${object.bytes} bytes${object.site ? `, from ${object.site}` : ''}`;
    const card = this.addBox(`object ${object.colour}`, x, y, cardHeight(object), title)
                     .classed('active', focus.ids.includes(object.id));
    const [, type, number] = object.name.match(/^(.*)( #\d+)$/s);
    const heading = clipped(type, 18) + number;
    this.addText(card, 'name', 18, heading)
        .attr({textLength: heading.length > 14 ? kCardWidth - 18 : null, lengthAdjust: 'spacingAndGlyphs'});
    this.addText(card, 'detail address', 33, hex(object.address));
    const notes = object.colour === 'dead' ? ['garbage'] : [object.isOld && 'old', object.isDirty && 'dirty'];
    this.addText(card, 'detail note', 33, notes.filter(Boolean).join(', '), true);
    if (object.fields.length > 0) card.append('line').attr({x2: kCardWidth, y1: kHeadHeight, y2: kHeadHeight});

    for (const [index, field] of object.fields.entries()) {
      const top = kHeadHeight + index * kFieldHeight + 2;
      const isActive = focus.holder === object.id && focus.field === index;
      const row =
          card.append('g').attr('class', `field ${field.kind}`).classed({cleared: field.wasCleared, active: isActive});
      row.append('rect').attr({x: 3, y: top, width: kCardWidth - 6, height: kFieldHeight, rx: 4});
      const name = clipped(field.name, 11);
      const label = field.kind === 'weak' && field.name !== 'referent' ? `@weak ${name}` : name;
      const value = field.kind !== 'primitive' && field.to === kNull ? 'null' : field.text;
      row.append('title').text(`${field.name} = ${this.frame.objects.get(field.to)?.name ?? value}`);
      this.addText(row, 'label', top + 16, label);
      this.addText(row, 'value', top + 16, clipped(value, Math.max(4, 17 - label.length)), true);
      this.drawArrow({column, y: y + top + kFieldHeight / 2}, field, isActive, index)
          ?.classed('faint', object.colour === 'dead');
    }
  }

  /** Where the object was, and the forwarding that leads from there. */
  drawOriginal(object) {
    const {x, y} = this.layout.cells.get(object.id);
    const [width, top] = [kCardWidth - 42, y - kOriginalHeight];
    const original = this.cards.append('g').attr('class', 'original');
    original.append('rect').attr({x, y: top, width, height: kOriginalHeight - 6, rx: 5});
    original.append('text').attr({x: x + 7, y: top + 13}).text(`was ${hex(object.original)}`);
    original.append('path').attr(
        {d: `M${x + width},${top + 9}h8q14,0 14,5V${y + 5}`, 'marker-end': 'url(#head-stale)'});
  }

  drawArrow(from, {to, address, kind}, isActive, lane) {
    const target = this.frame.objects.get(to);
    if (!target) return null;
    const isStale = address !== target.address;
    if (isStale) this.staleTargets.add(to);
    const endY = this.layout.cells.get(to).y + (isStale ? 9 - kOriginalHeight : kHeadHeight / 2);
    const look = isActive ? 'active' : isStale ? 'stale' : 'current';
    const arrow = this.arrows.append('g').attr('class', `arrow ${look}`).classed('weak', kind === 'weak');
    arrow.append('path').attr({d: this.layout.route(from, to, endY, lane), 'marker-end': `url(#head-${look})`});
    arrow.append('circle').attr({cx: columnX(from.column) + kCardWidth - 11, cy: from.y, r: 4});
    return arrow;
  }
}
