/** The content security policy of the page, in the app and in a browser. */
export const PAGE_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // xterm.js writes its colours and cell sizes into style elements.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  // The pictures in a diff. In an image element, an SVG runs no script and loads nothing.
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
]
