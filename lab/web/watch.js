// The page of `minivm-lab watch`, last part: the controls.
'use strict';

const kPlayMs = 1400;

const story = new Story(data.events);
const hasObjects = story.frames.length > 0;
/** Without objects, the steps are those of the map. */
const steps = hasObjects ? story.frames : story.maps.map((_, map) => ({map, objects: new Map(), focus: {}}));
let current = 0;
let player = null;

/** @type {(direction: number) => number} */
function nextChapter(direction) {
  let index = current + direction;
  while (steps[index] && !steps[index].focus.isChapter) index += direction;
  return index;
}

function stop() {
  clearInterval(player);
  player = null;
  playButton.text('Play');
}

function togglePlay() {
  if (player) return stop();
  if (current === steps.length - 1) show(0);
  player = setInterval(() => current + 1 < steps.length ? show(current + 1) : stop(), hasObjects ? kPlayMs : 100);
  playButton.text('Stop');
}

/** @type {(index: number) => void} */
function goTo(index) {
  stop();
  show(index);
}

/** @type {(index: number) => void} */
function show(index) {
  current = Math.max(0, Math.min(steps.length - 1, index));
  const frame = steps[current];
  slider.property('value', current);
  counter.text(`${current + 1} / ${steps.length}`);
  heapMap?.draw(frame);
  if (!hasObjects) return;
  const collection = frame.collections.at(-1);
  const pace = frame.isPause ? 'the program is stopped' : frame.phase && 'the program may run meanwhile';
  where.text(collection ? [collection, frame.phase, pace].filter(Boolean).join(' · ') : 'No collection is running');
  actor.attr('class', `actor ${frame.actor.toLowerCase()}`).text(frame.actor);
  sentence.text(frame.text);
  graph.draw(frame);
}

function addLegend() {
  const legend = main.append('p').attr('class', 'legend');
  const entries = {
    white: 'not reached',
    grey: 'reached',
    black: 'scanned',
    dead: 'garbage',
    plain: 'not being traced',
    'line': 'strong',
    'line weak': 'weak',
    'line stale': 'holds an old address',
  };
  for (const [look, meaning] of Object.entries(entries)) {
    const entry = legend.append('span');
    entry.append('i').attr('class', look);
    entry.append('span').text(meaning);
  }
}

const moves = [
  {label: '|◀', name: 'Previous chapter', key: 'ArrowUp', to: () => nextChapter(-1)},
  {label: '◀ Back', name: 'Back', key: 'ArrowLeft', to: () => current - 1},
  {label: 'Next ▶', name: 'Next', key: 'ArrowRight', to: () => current + 1},
  {label: '▶|', name: 'Next chapter', key: 'ArrowDown', to: () => nextChapter(1)},
  // What a presenter's remote control sends.
  {key: 'PageUp', to: () => current - 1},
  {key: 'PageDown', to: () => current + 1},
  {key: 'Home', to: () => 0},
  {key: 'End', to: () => steps.length - 1},
];

document.title = `Watch: ${data.command}`;
const controls = main.append('header');
controls.append('h1').attr('title', data.command).text(`The ${story.collector.replace(/^.*\//, '')} collector`);
for (const {label, name, key, to} of moves.filter((move) => move.label))
  addButton(controls, label, () => goTo(to()))
      .attr({'aria-label': name, title: `${name} (${key.replace('Arrow', '')} arrow)`});
const playButton = addButton(controls, 'Play', togglePlay);
const slider = controls.append('input').attr({type: 'range', min: 0, max: steps.length - 1, 'aria-label': 'Step'});
slider.on('input', () => goTo(Number(slider.property('value'))));
const counter = controls.append('span').attr('class', 'counter');

const disagreement = story.differences?.length > 0 ? ['The last step differs from the real heap, and says how.'] : [];
for (const warning of [...data.warnings, ...disagreement]) main.append('p').attr('class', 'warning').text(warning);

const caption = main.append('div').attr({class: 'caption', 'aria-live': 'polite', hidden: hasObjects ? null : ''});
const where = caption.append('p').attr('class', 'where');
const actor = caption.append('span');
const sentence = caption.append('p').attr('class', 'sentence');

const stage = main.append('div').attr('class', 'stage').classed('map-only', !hasObjects);
const graph = hasObjects ? new Graph(stage, new Layout(steps)) : null;
const heapMap = story.maps.length > 0 ? new HeapMap(
                                            stage, story.maps, hasObjects ? steps[0].map : 0,
                                            (map) => goTo(steps.findLastIndex((frame) => frame.map <= map))) :
                                        null;
if (hasObjects) addLegend();

addEventListener('keydown', (event) => {
  const move = moves.find(({key}) => key === event.key);
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goTo(move.to());
});
if (graph) new ResizeObserver(() => graph.fit()).observe(graph.box.node());
graph?.fit();
// With all that the program has built until its first collection.
if (steps.length > 0) show(hasObjects ? nextChapter(1) : steps.length - 1);
