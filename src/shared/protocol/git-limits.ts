/** The most lines that one comment quotes. */
export const COMMENT_LINES = 200
/** A checkpoint leaves out a changed file that is larger. */
export const CHECKPOINT_FILE_MIB = 10
