/** Agents that the suite cannot run: the version, what was run by hand, and what was only read. */
export const NOT_RUN_HERE: Record<string, [string, string, string]> = {}
