import { basicSetup, EditorView } from 'codemirror';

new EditorView({
  parent: root,
  doc: 'old line\n'.repeat(500),
  extensions: [
    basicSetup,
    EditorView.theme({ '&': { height: '200px' } }),
    EditorView.updateListener.of(({ state }) => report('text', `${state.doc}`)),
  ],
});
