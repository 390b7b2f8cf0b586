// Appended to a page by tests/lab/page. It clicks and drags, and reports what it saw in an <output> element.
(() => {
  const seen = {csv: {}, unsaved: []};
  const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
  const buttonIn = (parent, label) => all('button', parent).find((button) => button.textContent === label);
  const mouse = (target, type, at = {}) =>
      target.dispatchEvent(new MouseEvent(type, {bubbles: true, view: window, ...at}));

  if (document.querySelector('.cycle')) {
    mouse(document.querySelector('.cycle'), 'click');
    seen.why = document.querySelector('pre').textContent;

    seen.whole = span;
    const area = document.querySelector('.background');
    const {left, top, width} = area.getBoundingClientRect();
    mouse(area, 'mousedown', {clientX: left + 0.3 * width, clientY: top + 5});
    for (const type of ['mousemove', 'mouseup']) mouse(window, type, {clientX: left + 0.6 * width, clientY: top + 5});
    seen.zoomed = span;
    buttonIn(document, 'Whole run').click();
    seen.reset = span;
  }

  // A real Blob can only be read later, when the page has been dumped.
  window.Blob = class {
    constructor([text]) {
      this.text = text;
    }
  };
  let saved;
  download = (name, blob) => saved = blob.text;
  for (const section of all('section').filter((one) => buttonIn(one, 'CSV'))) {
    const title = section.querySelector('h2').textContent;
    buttonIn(section, 'CSV').click();
    seen.csv[title] = saved;
    buttonIn(section, 'SVG').click();
    const figure = new DOMParser().parseFromString(saved, 'image/svg+xml');
    if (figure.querySelector('parsererror') || !figure.querySelector('svg svg > :is(path, rect, circle)'))
      seen.unsaved.push(title);
  }

  const page = document.querySelector('main');
  Object.assign(seen, {injected: all('img').length, hasNaN: page.innerHTML.includes('NaN'), text: page.textContent});
  const bytes = Array.from(new TextEncoder().encode(JSON.stringify(seen)), (byte) => String.fromCharCode(byte));
  document.body.appendChild(document.createElement('output')).textContent = btoa(bytes.join(''));
})();
