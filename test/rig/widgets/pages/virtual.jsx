import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

const send = (method, body) => fetch('/rows', { method, body }).then((response) => response.json());

function List() {
  const [rows, setRows] = useState([]);
  const scroller = useRef();
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 20,
  });
  useEffect(() => void send('GET').then(setRows), []);
  return (
    <>
      <form action={(form) => send('POST', form.get('name')).then(setRows)}>
        <input name="name" aria-label="Name" />
      </form>
      <div ref={scroller} data-testid="list" style={{ height: 500, overflow: 'auto' }}>
        <ul style={{ height: virtual.getTotalSize(), position: 'relative', margin: 0 }}>
          {virtual.getVirtualItems().map(({ index, start }) => (
            <li
              key={index}
              data-index={index}
              ref={virtual.measureElement}
              style={{ position: 'absolute', transform: `translateY(${start}px)`, paddingTop: index % 3 }}
            >
              {rows[index]}{' '}
              <button type="button" onClick={() => send('DELETE', rows[index]).then(setRows)}>
                Delete
              </button>
            </li>
          ))}
        </ul>
      </div>
    </>
  );
}

createRoot(root).render(<List />);
