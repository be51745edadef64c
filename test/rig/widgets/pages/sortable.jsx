import Sortable from 'sortablejs';

const KINDS = { native: {}, held: { delay: 300, animation: 150 }, drawn: { forceFallback: true, animation: 150 } };
for (const [kind, options] of Object.entries(KINDS)) {
  const list = root.appendChild(document.createElement('ul'));
  list.innerHTML = ['a', 'b', 'c'].map((name) => `<li data-id="${name}" style="padding: 8px">${kind} ${name}`).join('');
  const sortable = new Sortable(list, { ...options, onEnd: () => report(kind, sortable.toArray().join('')) });
}
