// Node has `RegExp.escape` from version 24.
RegExp.escape ??= (text) =>
  text.replace(/^\d|[^\p{L}\d_\P{ASCII}]/gu, (sign) => `\\x${sign.charCodeAt(0).toString(16).padStart(2, '0')}`);
