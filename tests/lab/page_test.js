// Appended to a page by tests/lab/page. It clicks, drags and types, and reports what it saw in an <output> element.
(async () => {
  const seen = {csv: {}, svg: {}, unsaved: []};
  const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
  const buttonIn = (parent, label) => all('button', parent).find((button) => button.textContent === label);
  const mouse = (target, type, at = {}) =>
      target.dispatchEvent(new MouseEvent(type, {bubbles: true, view: window, ...at}));

  // A real Blob can only be read later, when the page has been dumped.
  window.Blob = class {
    constructor([text]) {
      this.text = text;
    }
  };
  let latest;
  download = (name, blob) => latest = blob.text;
  const saved = (section, format) => (buttonIn(section, format).click(), latest);
  const titleOf = (section) => section.querySelector('h2').textContent;
  const sections = () => all('section').filter((one) => buttonIn(one, 'CSV') && one.style.display !== 'none');
  const [first] = sections();

  if (document.querySelector('.cycle')) {
    mouse(document.querySelector('.cycle'), 'click');
    seen.why = document.querySelector('pre').textContent;
    seen.phases = all('[aria-label=Phases] > g > text').map((text) => text.textContent);

    seen.whole = span;
    seen.wholeRows = saved(first, 'CSV').split('\n').length;
    const area = document.querySelector('.background');
    const {left, top, width} = area.getBoundingClientRect();
    mouse(area, 'mousedown', {clientX: left + 0.3 * width, clientY: top + 5});
    for (const type of ['mousemove', 'mouseup']) mouse(window, type, {clientX: left + 0.6 * width, clientY: top + 5});
    seen.zoomed = span;
    seen.zoomedRows = saved(first, 'CSV').split('\n').length;
    buttonIn(document, 'Whole run').click();
    buttonIn(document, 'Zoom in').click();
    seen.byKeys = span.map((time) => Math.round(100 * time / seen.whole[1]) / 100);
    buttonIn(document, 'Whole run').click();
    seen.reset = span;

    const entry = () => first.querySelector('[role=checkbox]');
    const press = () => entry().dispatchEvent(new KeyboardEvent('keydown', {key: ' '}));
    entry().focus();
    press();
    seen.keptFocus = document.activeElement === entry();
    seen.withoutLine = saved(first, 'SVG');
    press();

    const target = () => first.querySelector('[aria-label$=": target"]');
    if (target()) {
      mouse(target(), 'click');
      seen.withTarget = saved(first, 'SVG');
      mouse(target(), 'click');
    }

    const box = document.querySelector('.toolbar [type=checkbox]');
    box?.click();
    seen.withoutFirstRun =
        sections().map((section) => saved(section, 'CSV') + section.querySelector('svg').textContent).join();
    box?.click();
  }

  for (const section of sections()) {
    seen.csv[titleOf(section)] = saved(section, 'CSV');
    seen.svg[titleOf(section)] = saved(section, 'SVG');
    const figure = new DOMParser().parseFromString(latest, 'image/svg+xml');
    if (figure.querySelector('parsererror') || !figure.querySelector('svg svg > :is(path, rect, circle)'))
      seen.unsaved.push(titleOf(section));
  }
  seen.barColours = all('svg svg > rect', first).map((bar) => bar.getAttribute('fill'));
  seen.background = first.querySelector('rect').getAttribute('fill');
  const levelTexts = all('section > svg text:not([transform*=rotate])').map((text) => text.getBoundingClientRect());
  seen.smallestText = Math.min(...levelTexts.filter((box) => box.width > 0).map((box) => box.height));
  seen.overflows = document.documentElement.scrollWidth > innerWidth;

  if (first.querySelector('[aria-label=Heap]')) {
    const last = sections().at(-1);
    first.querySelector('[role=checkbox]').dispatchEvent(new KeyboardEvent('keydown', {key: ' '}));
    last.querySelector('[aria-label=Heap]').selectedIndex = 1;
    seen.withoutBaseline = saved(last, 'SVG') + saved(last, 'CSV');
  }

  // As the browser does after Back.
  if (first.querySelector('select')) {
    first.querySelector('select').selectedIndex = 1;
    dispatchEvent(new Event('pageshow'));
    await new Promise((done) => setTimeout(done, 10));
    seen.restored = first.querySelector('svg').textContent;
  }

  const page = document.querySelector('main');
  Object.assign(seen, {injected: all('img').length, hasNaN: page.innerHTML.includes('NaN'), text: page.textContent});
  const bytes = Array.from(new TextEncoder().encode(JSON.stringify(seen)), (byte) => String.fromCharCode(byte));
  document.body.appendChild(document.createElement('output')).textContent = btoa(bytes.join(''));
})();
