// Word lists for telling whether a link performs an action. The link's structure is judged first (link-structure.ts),
// and there an unknown word next to a record's id already counts as an action. So these lists only need the common
// verbs.

import { decoded } from './address-parts.ts';

const SIGNS_OUT = anywhere(
  `(log|sign) ?(me )?(out|off), end session, abmeld(en|ung), ausloggen, deconnexion, deconnecter, cerrar sesion, salir,
  sair, terminar sessao, esci, uitloggen, afmelden, wyloguj, odhlasit, logga ut, logg ut, log ud, kirjaudu ulos, cikis,
  выити, выход`,
  'ログアウト|退出|登出|注销|로그아웃',
);
const DESTROYS = anywhere(
  `(delete|destroy|remove)(?!d\\b|r\\b)\\w*, ^del, del$, purge, wipe, erase, revoke, deactivate, disable, unsubscribe, terminate,
  impersonate, loe?schen, entfernen, supprimer, effacer, eliminar?, borrar, excluir, apagar, remover, rimuovi,
  verwijder(en)?, usun, smazat, ta bort, radera, slett?, poista, hapus, удалить, видалити`,
  '删除|刪除|削除|삭제',
);
/** Verbs that mean an action at the start of a link's text, but are harmless further into a title. */
const COMMANDS =
  /^(reset(?!( \w+)? password)|clear|drop|disconnect|ban|cancel|trash|refund|approve|reject|empty|close)\b(?! polic)/;
/** Phrases that always mean an action, such as "add to cart", even if the link's URL has no record id. */
const CHANGES =
  /^(toggle (?!button|group|switch)\w|mark (all|as|\w*read|done|paid)\b|(add|move|save) ?to ?(cart|basket|bag|wishlist|fav|trash)|(up|down)vote$)/;
const VERBS = atStart(
  `toggle, (un)?(publish|pin|hide|block|assign|mute|suspend), un(star|like|follow|watch|lock|archive|flag|favou?rite|do|ban),
  mark, set, rm, activate, enable, accept, decline, deny, dismiss, discard, reopen, resolve, restore, revert, rollback,
  duplicate, increment, decrement, promote, demote, retry, resend, regenerate, rebuild, reindex, restart, flush, snooze,
  (de)?aktivieren, veroe?ffentlichen, erledigen, umschalten, archivieren, leeren, zurue?cksetzen, stornieren,
  (des)?activer, publier, archiver, valider, vider, basculer, (des)?activar, publicar, archivar, aprobar, marcar, vaciar`,
);
/** Words that are verbs next to a record's id, and nouns elsewhere: compare `/posts/7/archive` with `/blog/archive`. */
const VERBS_OR_NOUNS = atStart(
  `archive, star, like, follow, watch, vote, flag, lock, favou?rite, bookmark, subscribe, complete, done, finish, read, unread,
  confirm, save, send, pay, buy, start, stop, pause, resume, run, sync, refresh, move, up, down, copy, clone, join, leave, claim`,
);
/** Verbs that only open a record or a form. */
const VIEWS = atStart(
  `view\\w*, show, details?, edit\\w*, new, change$, preview, more, (read|learn|see) (more|all), continue reading, manage,
  configure, compare, print, ansehen, anzeigen, bearbeiten, neu, mehr, weiterlesen, voir, afficher, modifier, nouveau, ver,
  editar, detalles?, detalhes, nuevo, novo, modifica, dettagli, bekijk(en)?, bewerk(en)?, edytuj, szczegoly, upravit, redigera,
  просмотр, редактировать, подробнее`,
  '查看|编辑|详情|詳細|編集|보기|수정',
);
/** Nouns that name a page and not an action. Nouns that `NOUN_ENDING` matches need not be listed. */
const NOUNS = atEnd(
  `add, create, edit, show, fork, index, list, home, about, help, search, account, profile, password, log ?in, sign ?(in|up), register,
  info, data, general, advanced, config, setup, access, billing, \\w*view, \\w*board, \\w*log, timeline, calendar, schedule, chart,
  graph, map, roadmap, gantt, kanban, tree, diff, blame, commit, branch, source, code, wiki, doc, page, file, folder, media,
  image, photo, video, report, usage, content, form, thread, chat, inbox, feed, recent, team, people, staff,
  milestone, tag, label, topic, type, year, month, week, day, date, contact, address, backlink, upload, import, export,
  verlauf, ue?bersicht, profil, kommentare, mitglieder, dateien, historique, historial, historico, perfil, resumen`,
);
/**
 * Names of record types. Alone they mean a screen, but after an unknown word they may be the object of a verb, as in
 * `ship-order`.
 */
const RECORDS = atEnd(
  `admin, user, member, author, owner, customer, client, group, project, product, item, order, invoice, receipt, post, article,
  issue, ticket, task`,
);
/** A plural, or the ending of a noun in English, German or a Romance language. */
const NOUN_ENDING = /\p{L}{2}([^sui ]s|[ts]ion|ment|ity|[ae]nce|[oae]ry|ung(en)?|heit|keit|cion|zione|cao|dad)$/u;

/**
 * Normalises a URL part or a label to lower-case words without accents, separated by spaces: `markAs_Read` becomes
 * `mark as read`.
 */
export function wordsOf(text: string): string {
  return decoded(text)
    .normalize('NFD')
    .replace(/[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu, '')
    .normalize('NFC')
    .replace(/\.(php|aspx?|jsp|cgi|do|action|html?)$/i, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/%20|[\s_+.-]+/g, ' ')
    .trim()
    .toLowerCase();
}

/** Tests for the meaning of a link's text or a URL part, such as `says.signOut`. Each takes the result of `wordsOf`. */
export const says = {
  signOut: (words: string): boolean => SIGNS_OUT.test(words),
  destroy: (words: string): boolean => DESTROYS.test(words) || COMMANDS.test(words),
  change: (words: string): boolean => CHANGES.test(words),
  verb: (words: string): boolean => VERBS.test(words),
  verbOrNoun: (words: string): boolean => !VIEWS.test(words) && (VERBS.test(words) || VERBS_OR_NOUNS.test(words)),
  view: (words: string): boolean => VIEWS.test(words),
  screen: (words: string): boolean => VIEWS.test(words) || (!says.verbOrNoun(words) && isNoun(words)),
};

function isNoun(words: string): boolean {
  if (!RECORDS.test(words)) return NOUNS.test(words) || NOUN_ENDING.test(words);
  const before = words.replace(RECORDS, '');
  return before === '' || isNoun(before);
}

/**
 * Matches a listed word anywhere in a phrase. `unspaced` has the words of languages that are written without spaces.
 */
function anywhere(list: string, unspaced: string): RegExp {
  return new RegExp(`(?<![\\p{L}\\d])(${choiceOf(list)})(?![\\p{L}\\d])|${unspaced}`, 'u');
}

function atStart(list: string, unspaced?: string): RegExp {
  return new RegExp(`^(${choiceOf(list)})(?![\\p{L}\\d])${unspaced ? `|^(${unspaced})` : ''}`, 'u');
}

function atEnd(list: string): RegExp {
  return new RegExp(`(^| )(${choiceOf(list)})$`, 'u');
}

function choiceOf(list: string): string {
  return list.split(/,\s+/).join('|');
}
