// Awkward on purpose, in each way that the contract allows. `otherExtension` writes settings.js.
const { pages, shape } = globalThis.settings;
const cached = JSON.parse(localStorage.getItem('qa-results') ?? '{}');
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let isCancelled = false;

const dock = add(document.body, 'div', 'qa-dock');
add(dock, 'select', 'qa-depth').append(new Option('Quick', 'quick'), new Option('Full', 'full'));
const screen = add(dock, 'select', 'qa-screen');
const go = add(dock, 'button', 'qa-go', 'Go');
const cancel = add(dock, 'button', 'qa-cancel', 'Cancel');
const output = add(dock, 'pre', 'qa-output');
const score = add(dock, 'p', 'qa-score');

// No data-path: the route is only the option's label.
screen.append(...Object.keys(pages).map((path, index) => new Option(path, `screen-${index}`)));

cancel.addEventListener('click', () => {
  isCancelled = true;
});

go.addEventListener('click', async () => {
  const { value, label } = screen.selectedOptions[0];
  isCancelled = false;
  await pause(30);
  go.disabled = true;

  const checks = [];
  for (const step of pages[label]) {
    const problem = await check(step);
    if (isCancelled) break;
    checks.push({ ok: !problem, problem });
  }

  const errors = checks.flatMap(({ problem }) => problem ?? []);
  if (shape === 'own') cached.screens = { ...cached.screens, [value]: { checks } };
  else cached[value] = { passCount: checks.length - errors.length, failCount: errors.length, errors };
  localStorage.setItem('qa-results', JSON.stringify(cached));
  output.textContent = errors.join('\n');
  score.textContent = `${checks.length - errors.length}/${checks.length}`;
  await pause(30);
  go.disabled = false;
});

async function check(step) {
  const deadline = Date.now() + (step.timeout ?? 0);
  for (;;) {
    const problem = problemWith(step);
    if (!problem || isCancelled || Date.now() >= deadline) return problem;
    await pause(20);
  }
}

function problemWith({ action, selector, text, min = 1 }) {
  const find = (wanted) => [...document.querySelectorAll(wanted)].filter((element) => !dock.contains(element));
  if (action === 'verifyText') {
    return document.body.innerText.replace(dock.innerText, '').includes(text) ? undefined : `missing text ${text}`;
  }
  if (action === 'clickButton') {
    const button = find('button').find((element) => element.textContent === text);
    button?.click();
    return button ? undefined : `missing button ${text}`;
  }
  return find(selector).length >= min ? undefined : `missing ${selector}`;
}

function add(parent, tag, id, textContent = '') {
  return parent.appendChild(Object.assign(document.createElement(tag), { id, textContent }));
}
