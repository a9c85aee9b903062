/** Small enough that keys never wait long behind an upload. */
export const UPLOAD_PIECE_BYTES = 128 * 1024
export const MAX_UPLOAD_BYTES = 256 * 1024 * 1024
export const MAX_SCHEME_BYTES = 256 * 1024
