// Appended to a page by tests/heap/watch. It steps through it, and reports what it saw in an <output> element.
(() => {
  const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
  const textOf = (selector, parent = document) => parent.querySelector(selector)?.textContent;
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
  const click = (name) => document.querySelector(`button[aria-label="${name}"]`).click();
  const picture = () => document.querySelector('.stage').innerHTML;
  const isAtEnd = () => /^(\d+) \/ \1$/.test(textOf('.counter'));
  const cards = () => all('.object').map((card) => ({
                                           name: textOf('.name', card),
                                           class: textOf('title', card).split(',')[0],
                                           colour: card.classList[1],
                                           address: Number(textOf('.address', card)),
                                           fields: all('.field title', card).map((title) => title.textContent),
                                         }));

  const seen = {opensAt: textOf('.sentence'), steps: [], warnings: all('.warning').map((line) => line.textContent)};
  const pictures = [];
  for (press('Home');; pictures.length % 2 ? press('ArrowRight') : click('Next')) {
    pictures.push(picture());
    seen.steps.push({
      actor: textOf('.actor'),
      text: textOf('.sentence'),
      colours: Object.fromEntries(cards().map(({name, colour}) => [name, colour])),
      roots: all('.root title').map((title) => title.textContent),
      originals: all('.original').length,
      staleArrows: all('.arrow.stale').length,
      usedPages: all('.now .used').length,
    });
    if (isAtEnd()) break;
  }

  // The last picture and the VM's walk of the heap, each as a line for each object.
  const last = cards();
  seen.lastFrame = last.map(({name, fields}) => `${name}: ${fields.join(', ')}`);
  const heap = (data.events.at(-1).heap ?? [])
                   .filter(
                       (real) => !story.frames.at(-1).objects.values().some(
                           (one) => one.isClass && one.address === real.address));
  const addressOf = (value) => last.find(({name}) => name === value)?.address ?? (value === 'null' ? null : value);
  const line = (object, values) => JSON.stringify([object.address, object.class, values]);
  seen.drawn = last.map((card) => line(card, card.fields.map((field) => addressOf(field.split(' = ')[1])))).sort();
  seen.real = heap.map((real) => line(real, real.fields)).sort();

  seen.goesBack = pictures.reverse().every((earlier, index) => {
    const isSame = picture() === earlier;
    index % 2 ? press('ArrowLeft') : click('Back');
    return isSame;
  });
  click('Next chapter');
  seen.firstChapter = textOf('.sentence');

  // Other runs need no page of their own.
  seen.others = (window.otherRuns ?? []).map(({events}) => {
    const {frames, differences} = new Story(events);
    return {differences, texts: frames.map((frame) => frame.text)};
  });

  const page = document.querySelector('main');
  seen.injected = all('img').length;
  seen.isBroken = /NaN|undefined/.test(pictures.join() + JSON.stringify([seen.steps, seen.others]));
  seen.overflows = page.scrollWidth > innerWidth;
  const bytes = Array.from(new TextEncoder().encode(JSON.stringify(seen)), (byte) => String.fromCharCode(byte));
  document.body.appendChild(document.createElement('output')).textContent = btoa(bytes.join(''));
})();
