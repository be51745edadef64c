// A form whose state is React's own, for inputs.test.ts.
import { createElement as h, useState } from 'react';
import { createRoot } from 'react-dom/client';

function Form() {
  const [order, setOrder] = useState({ name: 'old', note: '', size: 's', gift: false });
  const [sent, setSent] = useState('');
  const bind = (id, property = 'value') => ({
    id,
    [property]: order[id],
    onChange: ({ target }) => setOrder({ ...order, [id]: target[property] }),
  });
  function onSubmit(event) {
    event.preventDefault();
    setSent(`Sent ${Object.values(order).join('|')}`);
  }
  return h(
    'form',
    { onSubmit },
    h('input', bind('name')),
    h('textarea', bind('note')),
    h('select', bind('size'), h('option', { value: 's' }, 'Small'), h('option', { value: 'l' }, 'Large')),
    h('input', { type: 'checkbox', ...bind('gift', 'checked') }),
    h('button', { type: 'submit', disabled: order.name === 'old' }, 'Send'),
    h('p', null, sent),
  );
}

createRoot(document.getElementById('root')).render(h(Form));
