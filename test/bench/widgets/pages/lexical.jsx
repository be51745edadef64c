import { registerRichText } from '@lexical/rich-text';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';

root.innerHTML = '<div contenteditable="true" role="textbox" aria-label="Notes"></div>';
const editor = createEditor();
editor.setRootElement(root.firstChild);
registerRichText(editor);
editor.update(() => $getRoot().append($createParagraphNode().append($createTextNode('Old'))));
editor.registerTextContentListener((text) => report('text', text));
