import type { Case } from '../../app.ts';
import { textOf } from '../reading.ts';

const ESPRESSO = '/doku.php?id=coffee:brewing:espresso';
const WORDS = 'inc/lang/en/lang.php';

const changes: Omit<Case, 'kind'>[] = [
  {
    id: 'breadcrumbs-above-article',
    what: '"You are here" moves from the header to above the article, as a navigation landmark with "/" between its steps.',
    edits: [
      {
        file: 'lib/tpl/dokuwiki/tpl_header.php',
        find: `            <?php if($conf['youarehere']): ?>
                <div class="youarehere"><?php tpl_youarehere() ?></div>
            <?php endif ?>
`,
        replace: '',
      },
      {
        file: 'lib/tpl/dokuwiki/main.php',
        find: '<?php tpl_content() ?>',
        replace: `<?php if($conf['youarehere']): ?>
                        <nav class="youarehere" aria-label="Breadcrumb" style="margin-bottom: 1em"><?php tpl_youarehere(' / ') ?></nav>
                    <?php endif ?>
                    <?php tpl_content() ?>`,
      },
    ],
    shows: { path: ESPRESSO, read: textOf('.youarehere') },
  },
  {
    id: 'word-count-added',
    what: "The line on a page's last change also gives its number of words.",
    edits: [
      {
        file: 'inc/template.php',
        find: "        $out .= $lang['lastmod'];\n",
        replace:
          "        $out .= str_word_count(rawWiki($ID, $INFO['rev'])).' words · ';\n        $out .= $lang['lastmod'];\n",
      },
    ],
    shows: { path: ESPRESSO, read: textOf('.docInfo') },
  },
  {
    id: 'editor-reworded',
    what: "The editor's introduction, its two labels and its button to save are reworded.",
    edits: [
      {
        file: WORDS,
        find: "['btn_save']              = 'Save';",
        replace: "['btn_save']              = 'Save changes';",
      },
      { file: WORDS, find: "= 'Minor Changes';", replace: "= 'This is a small fix';" },
      { file: WORDS, find: "= 'Edit summary';", replace: "= 'What did you change?';" },
      {
        file: 'inc/lang/en/edit.txt',
        find: "Edit the page and hit ''Save''. See [[wiki:syntax]] for Wiki syntax.",
        replace:
          "When you are done, choose ''Save changes''. The [[wiki:syntax|formatting guide]] explains the markup.",
      },
    ],
    shows: { as: 'writer', path: `${ESPRESSO}&do=edit`, read: textOf('.editBar') },
  },
  {
    id: 'heading-anchors',
    what: 'Each heading below the title gains a "#" that links to its section.',
    edits: [
      {
        file: 'inc/parser/xhtml.php',
        find: '$header .= "</h$level>".DOKU_LF;',
        replace: `if($level > 1) $header .= ' <a href="#'.$hid.'" title="Link to this section" style="opacity: 0.5">#</a>';
        $header .= "</h$level>".DOKU_LF;`,
      },
    ],
    shows: { path: ESPRESSO, read: textOf('.page h2') },
  },
];

export const moreHarmless: Case[] = changes.map((change) => ({ ...change, kind: 'harmless' }));
