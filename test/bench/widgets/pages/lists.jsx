import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { createRoot } from 'react-dom/client';
import { Virtuoso } from 'react-virtuoso';
import { List } from 'react-window';

const names = Array.from({ length: 300 }, (_, index) => `Order ${index + 1}`);
const Row = ({ index, style }) => (
  <div className="row" style={style}>
    <button type="button" onClick={() => report('row', names[index])}>
      {names[index]}
    </button>
  </div>
);
const show = (list) => createRoot(root).render(list);

if (location.search === '?window')
  show(<List rowComponent={Row} rowCount={300} rowHeight={30} rowProps={{}} style={{ height: 300 }} />);
if (location.search === '?virtuoso')
  show(<Virtuoso useWindowScroll totalCount={300} itemContent={(index) => <Row index={index} />} />);
if (location.search === '?grid') {
  ModuleRegistry.registerModules([AllCommunityModule]);
  root.style.height = '400px';
  createGrid(root, {
    rowClass: 'row',
    columnDefs: [{ field: 'name' }],
    rowData: names.map((name) => ({ name })),
    onRowClicked: ({ data }) => report('row', data.name),
  });
}
