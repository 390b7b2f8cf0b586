// The page of `minivm-lab watch`, first part: from the VM's events to frames, each with a state and a sentence.
'use strict';

/** What a reference holds, if that is not the id of a drawn object. */
const kNull = 0;
const kFolded = -1;

/** @type {(address: number) => string} */
const hex = (address) => `0x${address.toString(16)}`;

/** Without the package and the outer classes. @type {(name: string) => string} */
const simpleName = (name) =>
    name.includes('$$Lambda') ? 'lambda' : name.replace(/^.*\./, '').replace(/^.*\$(?=\D)/, '');

/** @type {(names: string[]) => string} */
const listed = (names) => names.length > 6 ? `${names.length} objects` : new Intl.ListFormat('en-GB').format(names);

/** Each method named for a kind of event applies it, and adds a frame if it is worth a step. */
class Story {
  /** @param {object[]} events */
  constructor(events) {
    Object.assign(this, {events, frames: [], maps: [], isPartial: false, followedFields: new Set(), drawnCount: 0});
    this.state = {
      objects: new Map(),
      locals: [],
      areLocalsFresh: true,
      collections: [],
      phase: '',
      isPause: false,
      foldedScans: 0
    };
    for (this.index = 0; this.index < events.length; ++this.index) {
      const event = events[this.index];
      this.state.foldedScans = event.folded_scans ?? this.state.foldedScans;
      this[`on_${event.is}`](event);
    }
  }

  /** `focus` has the `ids` and the edge that the step is about. */
  show(actor, text, focus = {}) {
    const state = {...this.state, objects: new Map(this.state.objects)};
    this.frames.push({...state, actor, text, focus: {ids: [], ...focus}, map: Math.max(0, this.maps.length - 1)});
  }

  object(id) {
    return this.state.objects.get(id);
  }
  /** Earlier frames share what has not changed, so nothing is changed in place. */
  change(id, changes) {
    if (this.object(id)) this.state.objects.set(id, {...this.object(id), ...changes});
  }
  changeEdge({holder, field, local}, changes) {
    if (local !== undefined)
      this.state.locals = this.state.locals.with(local, {...this.state.locals[local], ...changes});
    const fields = this.object(holder)?.fields;
    if (fields) this.change(holder, {fields: fields.with(field, {...fields[field], ...changes})});
  }
  /** The events to come, up to and with the first that `isEnd`. */
  later(isEnd) {
    let end = this.index + 1;
    while (end < this.events.length && !isEnd(this.events[end])) ++end;
    return this.events.slice(this.index + 1, end + 1);
  }

  name(id) {
    return this.object(id)?.name ?? 'an object of the JDK\'s';
  }
  names(ids) {
    return listed(ids.map((id) => this.name(id)));
  }
  edgeName({holder, field, local}) {
    if (local !== undefined) return `the local variable ${this.state.locals[local].name}`;
    const object = this.object(holder);
    if (!object) return 'a reference in the JDK';
    const {name} = object.fields[field];
    return `${object.name}${name.startsWith('[') ? '' : '.'}${name}`;
  }
  /** For the start of a sentence. */
  subject(edge) {
    return this.edgeName(edge).replace(/^(the|a) /, (article) => article[0].toUpperCase() + article.slice(1));
  }
  focusOn({holder, field, local, to}) {
    return {ids: [to], holder, field, local, isFromJdk: holder === undefined && local === undefined};
  }

  on_start(event) {
    this.collector = event.collector;
    const hasCards = this.events.some(({barrier}) => barrier === 'card');
    this.remembering = hasCards          ? 'Under a dirty card' :
        event.collector === 'concurrent' ? 'In the remembered set' :
                                           'Among the slots that it examines,';
  }
  on_pages(event) {
    this.maps.push(event);
  }
  on_locals({locals}) {
    Object.assign(this.state, {locals, areLocalsFresh: true});
  }
  on_values({id, texts, is_dirty: isDirty}) {
    const withText = (field, index) => field.kind === 'primitive' ? {...field, text: texts[index]} : field;
    this.change(id, {isDirty, fields: this.object(id).fields.map(withText)});
  }

  add(event, name, isClass) {
    const fields = event.fields.map((field) => ({...field, to: kNull, text: field.kind === 'primitive' ? '0' : ''}));
    this.state.objects.set(
        event.id, {...event, name, isClass, fields, isOld: event.is_old, colour: 'plain', jdkHolds: 0});
  }
  on_class(event) {
    this.add(event, simpleName(event.class), true);
  }
  on_new(event) {
    this.add(event, `${simpleName(event.class)} #${++this.drawnCount}`, false);
    const place = event.site ? ` in ${event.site}` : '';
    this.show(
        'Program', `${this.name(event.id)} is allocated${place}: ${event.bytes} bytes at ${hex(event.address)}.`,
        {ids: [event.id]});
  }

  on_store(event) {
    const {holder, to, lost, barrier} = event;
    this.state.areLocalsFresh = false;
    if (holder === undefined) {
      for (const [id, more] of [[to, 1], [lost, -1]])
        this.change(id, {jdkHolds: Math.max(0, this.object(id)?.jdkHolds + more)});
      const text = to > kNull ? `now holds ${this.name(to)}` : `lets go of ${this.name(lost)}`;
      return this.show('Program', `An object of the JDK's ${text}.`, this.focusOn({to: to > kNull ? to : lost}));
    }
    const text = event.text.startsWith('"') ? event.text : simpleName(event.text);
    this.changeEdge(event, {to, text, address: this.object(to)?.address, wasCleared: false});
    const {isClass, isOld} = this.object(holder);
    if (isClass && to <= kNull && lost <= kNull) return;
    const value = to === kNull ? 'null' : to === kFolded ? text : this.name(to);
    // Null if the collector does not say.
    const isYoung = isOld === false;
    const aside = barrier === 'card' && isYoung ? ' The barrier dirties its card, though only old ones are read.' : '';
    const focus = this.focusOn(event);
    this.show('Program', `${this.edgeName(event)} is set to ${value}.${aside}`, focus);
    if (barrier === 'call')
      this.show('Barrier', 'The store barrier tells the collector of the slot, and its old and new values.', focus);
    if (barrier !== 'card' || isYoung) return;
    this.change(holder, {isDirty: true});
    const use = 'A minor collection looks at old objects only under dirty cards.';
    this.show('Barrier', `The store barrier dirties the card under ${this.edgeName(event)}. ${use}`, focus);
  }

  on_barrier(event) {
    const {to, is_store: isStore} = event;
    const effects = [];
    if (event.has_healed && to > kNull) this.changeEdge(event, {address: this.object(to).address});
    if (event.has_healed)
      effects.push(`finds the old address of ${this.name(to)}, and heals the slot with the new one`);
    if (event.has_marked) {
      if (this.object(to)?.colour === 'white') this.change(to, {colour: 'grey'});
      effects.push(`marks ${this.name(to)}, ${
          isStore ? 'which the slot held when marking began' : 'since the program can now keep it'}`);
    }
    if (event.has_remembered)
      effects.push('adds this slot of an old object to the remembered set, for the next minor collection');
    if (effects.length === 0)
      effects.push(`finds a stale colour. Nothing has moved, so it only gives the slot the good one`);
    if (this.object(event.holder)?.isClass && this.object(event.holder).fields[event.field].to <= kNull && to <= kNull)
      return;
    this.state.areLocalsFresh = false;
    const access = `The program ${isStore ? 'writes' : 'reads'} ${this.edgeName(event)}.`;
    this.show(
        'Barrier', `${access} The ${isStore ? 'store' : 'load'} barrier ${effects.join(', and ')}.`,
        this.focusOn(event));
  }

  on_collection({title}) {
    this.state.collections = [...this.state.collections, title];
    this.state.phase = '';
    // The locals are read in its first pause. They can be shown now, unless a step before that needs the present ones.
    const next = this.later((event) => ['locals', 'phase'].includes(event.is) || 'local' in event).at(-1);
    if (next?.is === 'locals') this.on_locals(next);
    this.show('Collector', `${title} begins.`, {isChapter: true});
  }
  on_phase({name, is_pause: isPause}) {
    Object.assign(
        this.state,
        {phase: name.replace(/^GC\(\d+\) /, '').replace(/^[yY]:/, 'Young:').replace(/^O:/, 'Old:'), isPause});
    if (/Pause (Full|Young)$/.test(name)) this.state.phase = '';
  }
  on_collected() {
    const title = this.state.collections.at(-1);
    if (!title) return;
    Object.assign(this.state, {collections: this.state.collections.slice(0, -1), phase: '', isPause: false});
    this.sweep();
    for (const object of this.state.objects.values()) {
      const colour = this.state.collections.length > 0 ? object.colour : 'plain';
      this.change(object.id, {colour, showsOriginal: false});
    }
    this.show('Collector', `${title.replace(/ \(.*/, '')} has ended.`, {isChapter: true});
  }
  /** Forgets the dead, and the marks of the others that have been judged. */
  sweep() {
    for (const {id, colour, isJudged} of this.state.objects.values()) {
      if (colour === 'dead') this.state.objects.delete(id);
      if (isJudged) this.change(id, {colour: 'plain', isJudged: false});
    }
  }

  on_partial() {
    this.isPartial = true;
  }
  on_marking(event) {
    this.sweep();
    this.followedFields.clear();
    let {ids} = event;
    if (this.isPartial) {
      // The collector does not say beforehand what it judges, but it shows.
      const rest = this.later((one) => one.is === 'collected');
      ids = ids.filter(
          (id) =>
              rest.some((one) => one.dead?.includes(id) || (['scanning', 'move'].includes(one.is) && one.id === id)));
    }
    this.isPartial = false;
    for (const id of ids) {
      const isFromJdk = (one) =>
          one.is === 'follow' && one.to === id && one.source !== 'weak' && this.focusOn(one).isFromJdk;
      const marking = this.later((one) => one.is === 'judged' && [...one.dead, ...one.live].includes(id));
      this.change(id, {colour: 'white', jdkHolds: marking.filter(isFromJdk).length});
    }
    if (ids.length === 0) return;
    const others = [...this.state.objects.values()].filter((object) => !object.isClass && object.colour === 'plain');
    const rest = others.length > 0 ? ` This one does not judge ${this.names(others.map(({id}) => id))}.` : '';
    this.show(
        'Collector', `Tracing begins. A white object has not been reached, and is garbage if it never is.${rest}`);
  }

  on_follow(event) {
    const {to, source} = event;
    const focus = this.focusOn(event);
    const {colour, name} = this.object(to);
    if (colour !== 'white' && focus.isFromJdk) return;
    this.followedFields.add(`${event.holder}.${event.field}`);
    if (source === 'weak' && colour !== 'white')
      return this.show(
          'Collector', `${this.subject(event)} is weak, but ${name} is alive, so it is not cleared.`, focus);
    if (colour === 'white') this.change(to, {colour: 'grey'});
    const isRoot = event.local !== undefined || this.object(event.holder)?.isClass;
    const way = source === 'finalizer' ?
        `${name} is kept for a finalizer` :
        source === 'remembered' ?
        `${this.remembering} the collector finds ${this.edgeName(event)}, which holds ${name}` :
        isRoot ? `${this.subject(event)} is a root, and holds ${name}` :
                 `${this.subject(event)} holds ${name}`;
    const outcome = {
      white: 'It turns grey: reached, but not yet scanned.',
      plain: 'This collection does not trace it.'
    };
    this.show('Collector', `${way}. ${outcome[colour] ?? 'It has been reached before.'}`, focus);
  }
  on_scanning({id}) {
    this.change(id, {colour: 'grey'});
    if (this.events[this.index + 1]?.is !== 'scanned')
      this.show('Collector', `The collector takes the grey ${this.name(id)}, and scans its fields.`, {ids: [id]});
  }
  on_scanned({id}) {
    this.change(id, {colour: 'black'});
    const isLeftOut = (field, index) =>
        field.kind === 'weak' && field.to !== kNull && !this.followedFields.has(`${id}.${index}`);
    const weak = this.object(id).fields.filter(isLeftOut).map((field) => field.name);
    const note = weak.length > 0 ?
        ` The collector has not followed ${listed(weak)}, which ${weak.length > 1 ? 'are' : 'is'} weak.` :
        '';
    this.show('Collector', `${this.name(id)} has been scanned, and turns black.${note}`, {ids: [id]});
  }

  on_move({id, address, how, is_old: isOld}) {
    const {name, isClass, address: from, isOld: wasOld} = this.object(id);
    const isInPause = how === 'copied' || how === 'planned';
    this.change(id, {address, isOld, original: from, showsOriginal: isInPause, isDirty: false});
    if (isClass) return;
    const to = `${hex(address)}${isOld && !wasOld ? ', in the old generation' : ''}`;
    const sentences = {
      copied: `${name} is copied to ${to}. The original now holds a forwarding pointer.`,
      planned: `${name} will move to ${to}. Each reference to it must be given that address.`,
      by_worker: `The collector copies ${name} to ${
          to}, and notes that in a forwarding table. References to it are stale until they are healed.`,
      by_program: `The program needs ${name} before the collector has moved it, so its barrier copies it to ${to}.`,
    };
    this.show(how === 'by_program' ? 'Barrier' : 'Collector', sentences[how], {ids: [id]});
  }
  on_update(event) {
    this.changeEdge(event, {address: this.object(event.to).address});
    this.show(
        'Collector', `${this.subject(event)} now has the new address of ${this.name(event.to)}.`, this.focusOn(event));
  }
  on_promoted({ids}) {
    for (const id of ids) this.change(id, {isOld: true});
    const drawn = ids.filter((id) => !this.object(id).isClass);
    if (drawn.length > 0) this.show('Collector', `The old generation now has ${this.names(drawn)}.`, {ids: drawn});
  }

  on_clear(event) {
    const {fields, name, isClass} = this.object(event.holder);
    const field = fields[event.field];
    this.changeEdge(event, {to: kNull, text: '', wasCleared: true});
    const what = field.name === 'referent' && !isClass ? name : `the @weak field ${this.edgeName(event)}`;
    const target = field.to === kFolded ? field.text : this.name(field.to);
    this.show(
        'Collector', `No strong path leads to ${target}, so ${what} is cleared.`,
        this.focusOn({...event, to: field.to}));
  }
  on_judged({dead, live}) {
    for (const id of live) this.change(id, {isJudged: true});
    for (const id of dead) this.change(id, {colour: 'dead'});
    const ids = dead.filter((id) => !this.object(id).isClass);
    if (ids.length > 0)
      this.show('Collector', `Nothing is grey, so what is still white is garbage: ${this.names(ids)}.`, {ids});
  }
  on_reused({ids}) {
    const text = `The memory of ${this.names(ids)} has been handed out again.`;
    for (const id of ids) this.state.objects.delete(id);
    this.show('Collector', text);
  }

  on_exit({heap}) {
    if (!heap) return;
    this.differences = differences(this.state.objects, heap);
    const check = this.differences.length === 0 ?
        'A walk of the real heap finds just this picture.' :
        `A walk of the real heap differs from this picture: ${this.differences.join('; ')}.`;
    this.show('Program', `The program ends. ${check}`, {isChapter: true});
  }
}

/** @type {(objects: Map<number, object>, heap: object[]) => string[]} */
function differences(objects, heap) {
  const found = new Map(heap.map((real) => [real.address, real]));
  const drawn = new Set([...objects.values()].filter((object) => !object.isClass).map((object) => object.address));
  const agrees = (field, real) => {
    if (field.kind === 'primitive') return real === field.text;
    if (field.to === kNull) return real === null;
    return objects.has(field.to) ? real === objects.get(field.to).address :
                                   real !== null && (field.to > kNull || !drawn.has(real));
  };
  const faults = [];
  for (const {name, address, fields, class: type} of objects.values()) {
    const real = found.get(address);
    found.delete(address);
    if (real?.class !== type) {
      faults.push(`${name} is not at ${hex(address)}`);
      continue;
    }
    for (const [index, field] of fields.entries())
      if (!agrees(field, real.fields[index])) faults.push(`${name}.${field.name} has another value`);
  }
  return [...faults, ...[...found.values()].map((real) => `there is also a ${real.class} at ${hex(real.address)}`)];
}
