import { redirect, serveApp } from './app.ts';

const ROOMS = { home: ['kitchen'], work: ['desk', 'hall'] };
const newSeed = () => ({ events: [], links: [], error: '' });

/** Pages that are awkward in the ways that real apps are. Each word in `changes` is one edit to its code. */
export function serveAgenda() {
  const app = { data: newSeed(), changes: [] };
  const has = (change) => app.changes.includes(change);
  const text = Bun.escapeHTML;
  const fieldsOf = async (request) => Object.fromEntries(await request.formData());
  const optionsOf = (values, chosen?) =>
    values.map((one) => `<option ${one === chosen ? 'selected' : ''}>${one}</option>`).join('');

  // The rooms depend on the calendar, the first button only uploads, and suggestions cover the box below them.
  const eventForm = ({ calendar = 'home', room = '', title = '', starts = '', tags = '', isPublic = '' } = {}) => `
    <p class="error">${app.data.error}</p><form method="post">
    <p><select name="calendar" onchange="room.innerHTML = ${text(JSON.stringify(ROOMS))}[value].map((one) => '<option>' + one)">${optionsOf(Object.keys(ROOMS), calendar)}</select></p>
    <p><select name="room"><option></option>${optionsOf(ROOMS[calendar], room)}</select></p>
    <p><input name="title" value="${text(title)}"><button name="upload" value="1">Upload</button></p>
    <p><label>Starts <input name="${has('renamed') ? 'begins' : 'starts'}" placeholder="DD.MM.YYYY" value="${text(starts)}"></label></p>
    <p><input name="parent_id"></p><p><input name="time_log[remark]"></p>
    <p><input name="tags" role="combobox" value="${text(tags)}" onfocus="hint.hidden = false" onblur="hint.hidden = true"></p>
    <div id="hint" hidden style="position: absolute; width: 99%; height: 40px"></div>
    <p><input type="checkbox" name="isPublic" ${isPublic && 'checked'}></p><button name="save">Save</button></form>`;
  // Each row has a wrapper, and a menu that no attribute announces.
  const rowOf = ({ id, title }) => `<div><div class="event"><a href="/events/${id}">${text(title)}</a>
    <div><span class="dots" style="cursor: pointer" onclick="nextElementSibling.hidden = false">…</span><div hidden>
    <a href="/events/${id}/edit">Edit</a> <a href="/events/${id}/delete">Delete</a></div></div></div></div>`;
  const hasStarted = ({ starts }) => !/20[3-9]\d$/.test(starts);

  async function save(request, { pathname }, event) {
    if (request.method !== 'POST') {
      const page = eventForm(event);
      app.data.error = '';
      return page;
    }
    const given = { starts: '', ...(await fieldsOf(request)) };
    if (given.upload) return redirect(pathname);
    const isValid = given.title.trim() && !given.parent_id && /^(\d\d\.\d\d\.\d{4})?$/.test(given.starts);
    if (!isValid) {
      app.data.error = 'That was not right.';
      return redirect(pathname);
    }
    const saved = { isPublic: '', ...given };
    if (event) Object.assign(event, saved);
    else app.data.events.push({ ...saved, id: app.data.events.length + 1 });
    return redirect('/thanks');
  }

  const served = serveApp({
    '/reset': () => Object.assign(app, { data: newSeed() }) && 'Done',
    '/thanks': () => '<h1>Thank you</h1>',
    '/events/new': (request, url) => save(request, url),
    '/overview': () =>
      `<h1>Overview</h1><a href="/lookup">Search</a><div>${app.data.events
        .filter((event) => !event.isGone && hasStarted(event))
        .map(rowOf)
        .join('')}</div>`,
    '/lookup': async (request) => {
      const { words = '' } = request.method === 'POST' ? await fieldsOf(request) : {};
      const wanted = has('minds case') ? words : words.toLowerCase();
      const found = app.data.events.filter(
        ({ title }) => words && (has('minds case') ? title : title.toLowerCase()).includes(wanted),
      );
      return `<form method="post"><input name="words"><button>Find</button></form><h1>Results for ${text(words)}</h1>
        ${found.map(({ id, title }) => `<a href="/events/${id}">${text(title)}</a>`).join('<br>')}`;
    },
    // The form's first step only reads, the rows have spacers, a quote breaks the save, and a delete takes the first row.
    '/links':
      () => `<h1>Links</h1><form method="get" action="/links/new"><input name="address"><button>Add</button></form>
      <div>${app.data.links.map((title, index) => `<div class="gap"></div><div class="link"><b>${text(title)}</b> <a href="/links/delete?id=${index}">Delete</a></div>`).join('')}</div>`,
    '/links/new': async (request) => {
      if (request.method !== 'POST') return '<form method="post"><input name="title"><button>Save</button></form>';
      const { title } = await fieldsOf(request);
      if (title.includes("'")) return new Response('Syntax error', { status: 500 });
      app.data.links.push(title);
      return redirect('/links');
    },
    '/links/delete': () => app.data.links.shift() && redirect('/links'),
    '*'(request, url) {
      if (url.pathname.startsWith('/events/help')) return '<h1>Help</h1>';
      const [, id, page] = /^\/events\/(\d+)\/?(\w*)$/.exec(url.pathname) ?? [];
      const event = app.data.events[Number(id) - 1];
      if (!event) return undefined;
      if (page === 'edit') return save(request, url, event);
      if (page === 'delete') return Object.assign(event, { isGone: true }) && redirect('/overview');
      if (page === 'history') return `<h1>History</h1><p>${text(event['time_log[remark]'])}</p>`;
      return `<h1>${text(event.title)}</h1><a href="/events/${id}/history">History</a>`;
    },
  });
  return Object.assign(app, { url: served.url, [Symbol.asyncDispose]: () => served[Symbol.asyncDispose]() });
}
