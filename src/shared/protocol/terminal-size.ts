/** The most columns and rows that a host accepts for a pane. */
export const LARGEST_SIZE = { cols: 1000, rows: 500 }
