import { editor } from 'monaco-editor';

root.style.height = '200px';
const view = editor.create(root, {
  value: 'old line\n'.repeat(500),
  ariaLabel: 'Source',
  editContext: !location.search,
});
view.onDidChangeModelContent(() => report('text', view.getValue()));
