/** Ids go into argv and file names. No id of this shape can read as a flag or a path. */
export const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i
