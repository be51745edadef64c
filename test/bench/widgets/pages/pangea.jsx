import { DragDropContext, Draggable, Droppable } from '@hello-pangea/dnd';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const card = (name, index) => (
  <Draggable key={name} draggableId={name} index={index}>
    {({ innerRef, draggableProps, dragHandleProps }) => (
      <div ref={innerRef} {...draggableProps} {...dragHandleProps}>
        <p style={{ margin: 0, padding: 10 }}>{name}</p>
      </div>
    )}
  </Draggable>
);

function List() {
  const [names, setNames] = useState(['One', 'Two', 'Three']);
  const move = ({ draggableId, source, destination = source }) =>
    setNames(names.toSpliced(source.index, 1).toSpliced(destination.index, 0, draggableId));
  report('order', names.join());
  return (
    <DragDropContext onDragEnd={move}>
      <Droppable droppableId="list">
        {({ innerRef, droppableProps, placeholder }) => (
          <div ref={innerRef} {...droppableProps}>
            {names.map(card)}
            {placeholder}
          </div>
        )}
      </Droppable>
    </DragDropContext>
  );
}

createRoot(root).render(<List />);
