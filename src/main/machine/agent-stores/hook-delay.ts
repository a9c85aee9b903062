/** An agent can date a prompt this long before the host hears of it. */
export const HOOK_DELAY_MS = 2000
