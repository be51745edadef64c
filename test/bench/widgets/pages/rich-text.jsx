import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';

root.innerHTML = '<div id="tiptap"></div><div id="quill"><p>Old</p><p>text</p></div>';
new Editor({
  element: tiptap,
  extensions: [StarterKit],
  content: '<p>Old</p><p>text</p>',
  onUpdate: ({ editor }) => report('tiptap', editor.getHTML()),
});
const editor = new Quill(quill, { theme: 'snow' });
editor.on('text-change', () => report('quill', editor.getText()));
