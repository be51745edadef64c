// How error pages word their message, in the most common languages. Each pattern has to match a whole sentence, so that
// a title such as "Something went wrong in the checkout" does not.

import { STATUS_CODES } from 'node:http';

const OPENING = String.raw`^(?:\W*(?:oops|whoops|ups|hoppla|uh[ -]oh|oh no|sorry|we.re sorry(?:, but)?|error|http)\W+)*`;
const END = String.raw`(?:\s*[.!:,;(|·–—。！]|\s+-\s|\s*$)`;

function sentence(code: string, phrases: string[]): RegExp {
  const phrase = `(?:${phrases.join('|')})`;
  return new RegExp(`${OPENING}(?:(?:(?:${code})\\W*)?${phrase}${END}|(?<=(?:error|http)\\W+)(?:${code})\\W*$)`, 'iu');
}

/** Phrases that mean a crash even as the heading of one part of a page. */
const CRASHED = [
  'something(?: has| just)? (?:went|gone) (?:\\w+ )?wrong(?: here| on our (?:end|side)| (?:while )?loading .{1,40})?',
  'an? (?:unexpected |unknown |unhandled |internal )?error (?:has )?occurr?ed(?: while .{1,60})?',
  '(?:unexpected )?application error',
  '(?:etwas ist|da ist etwas|es ist etwas) schief ?(?:gelaufen|gegangen)',
  '(?:es ist )?ein (?:unerwarteter )?fehler (?:ist )?aufgetreten',
  'une erreur (?:inattendue )?(?:est survenue|s.est produite)',
  'algo (?:salió|ha salido|fue|ha ido) mal|(?:ha ocurrido|se ha producido|ocurrió) un error',
  'algo deu errado|ocorreu um erro|qualcosa è andato storto|si è verificato un errore',
  'er is iets mis ?gegaan|er is een fout opgetreden|coś poszło nie tak|något gick fel',
  'что-то пошло не так|произошла ошибка|出错了|发生错误|エラーが発生しました|오류가 발생했습니다',
];

export const SAYS_CRASHED = sentence('5\\d\\d', CRASHED);

export const SAYS_ERROR = sentence('5\\d\\d', [
  ...CRASHED,
  '(?:internal )?server error|internal error|unexpected error|fatal error|database error|unhandled (?:runtime )?(?:error|exception)',
  'service (?:temporarily )?unavailable|bad gateway|gateway time-?out|whitelabel error page',
  'error establishing a database connection|there has been a critical error on this website',
  '(?:failed to|unable to|(?:we )?could(?: not|n.t)|cannot|can.t) (?:load|fetch)(?: [\\w-]+){0,3}|error (?:loading|fetching)(?: [\\w-]+){0,3}',
  'request failed(?: with status(?: code)? \\d+)?|network error',
  '(?:[\\w-]+ ){1,3}(?:failed to|(?:could|did)(?: not|n.t)(?: be)?) load(?:ed)?',
  'interner server-?fehler|erreur interne(?: du serveur)?|error interno(?: del servidor)?|erro interno(?: do servidor)?',
]);

/** Names of HTTP error statuses. One-word names such as "Locked" are too vague, and a paywall (402) is not an error. */
const STATUS_NAMES = Object.entries(STATUS_CODES).flatMap(([code, name = '']) =>
  Number(code) >= 400 && name.includes(' ') && !['402', '404', '426'].includes(code) ? name : [],
);

export const SAYS_REFUSED = sentence('4(?!0[134]|10)\\d\\d|5\\d\\d', [...STATUS_NAMES, 'invalid request']);

export const SAYS_MISSING = sentence('404|410', [
  '(?:[\\w-]+ ){0,2}not found|no such \\w+|cannot get /\\S*',
  "(?:the|this|that) (?:requested )?\\w+(?: (?:that )?you(?:.re| are| were) (?:looking for|trying to reach)| you requested)? (?:(?:could|can) ?n[o'’]?t be found|can.t be found|was not found|(?:either )?does ?n[o'’]t exist(?: or .{1,60})?|no longer exists)",
  "we (?:could|can) ?n?[o'’]?t find (?:that|this|the) page(?: you.{1,30})?",
  '(?:\\p{L}+ ){0,3}nicht gefunden(?: werden)?|(?:\\p{L}+ ){0,3}(?:introuvable|non trouvée?)|(?:\\p{L}+ ){0,2}(?:no|não) encontrad[ao]',
  '(?:\\p{L}+ ){0,2}(?:non trovat[ao]|niet gevonden|hittades inte|не найден[ао]?)|nie znaleziono strony',
  '页面(?:未找到|不存在)|找不到页面|ページが見つかりません(?:でした)?|페이지를 찾을 수 없습니다',
]);

export const SAYS_FORBIDDEN = sentence('401|403', [
  'forbidden|unauthori[sz]ed|not authori[sz]ed|(?:access|permission) (?:is )?(?:denied|forbidden)',
  'you (?:do not|don.t) have (?:the )?(?:required |necessary |sufficient )?(?:permissions?|access)(?: to (?:view|access|see|open|this)\\b[\\w ]{0,30})?',
  'you(?: are|.re) not (?:authori[sz]ed|allowed|permitted) to (?:view|access|see|open) [\\w ]{1,30}',
  'insufficient (?:permissions?|privileges)',
  'zugriff verweigert|kein zugriff|keine berechtigung|accès (?:refusé|interdit)|acceso denegado|acesso negado',
  'accesso negato|toegang geweigerd|brak dostępu|доступ запрещ[её]н|禁止访问|アクセスが拒否されました',
]);

/** An empty state, such as "No orders yet". */
export const SAYS_EMPTY =
  /^(no|nothing|(noch )?keine?|aucune?|nessun[oa]?|nenhuma?|(nog )?geen|brak|(пока )?нет) |\b(no|not|\w+n.t) .*\byet\W*$|\bis empty\W*$/i;

export const SAYS_LOADING =
  /^(loading|please wait|fetching|connecting|initiali[sz]ing|just a moment|wird geladen|l[äa]dt|laden|chargement|cargando|carregando|caricamento|ładowanie|загрузка|加载中|正在加载|読み込み中|로딩 중)(( [\p{L}-]+){0,3} ?(\.{2,}|…)|\.?)$/iu;
