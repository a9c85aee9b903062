// Keys as a terminal sends them.
export const ENTER = '\r'
export const ESC = '\x1b'
export const UP = '\x1b[A'
export const CTRL_C = '\x03'
/** Empties the input, where that is one line. */
export const CTRL_U = '\x15'
