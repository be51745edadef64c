/** Words for what could lock a role out, or what no reset undoes: accounts, the app's own set-up, and whatever reaches other hosts or people. */
export const BEYOND_RESET =
  /\b(pass(word|wd|key)|2fa|two factor|totp|token|credential|session|users?\b|members?\b|account|profile|setting|config|plugin|extension|install|upgrade|restart|shut|e?mail|invit|(re)?send|notif|remind|message|sms|(un)?subscri|share|publish|(web)?hook|mirror|import|sync|migrat|deploy|(dis)?connect|integrat|checkout|charge|refund|pay|billing|purchase|buy)/;
