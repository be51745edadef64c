import { DndContext, PointerSensor, useDraggable, useDroppable, useSensor, useSensors } from '@dnd-kit/core';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

function Card() {
  const { setNodeRef, listeners, attributes, transform } = useDraggable({ id: 'card' });
  const style = transform && { transform: `translate(${transform.x}px, ${transform.y}px)` };
  return (
    <div ref={setNodeRef} style={style} {...listeners} {...attributes}>
      Write docs
    </div>
  );
}

function Column({ name, children }) {
  const { setNodeRef } = useDroppable({ id: name, disabled: name === 'Locked' });
  return (
    <section ref={setNodeRef} aria-label={name} style={{ width: 150, height: 200 }}>
      <h2>{name}</h2>
      {children}
    </section>
  );
}

function Board() {
  const [place, setPlace] = useState('Todo');
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { delay: 400, tolerance: 5 } }));
  report('place', place);
  return (
    <DndContext sensors={sensors} onDragEnd={({ over }) => over && setPlace(over.id)}>
      <div style={{ display: 'flex', gap: 20 }}>
        {['Todo', 'Done', 'Locked'].map((name) => (
          <Column key={name} name={name}>
            {place === name && <Card />}
          </Column>
        ))}
      </div>
    </DndContext>
  );
}

createRoot(root).render(<Board />);
