// The group of tests that need namespaces, mounts or other users: those with `@privileged` in their
// title. `scripts/setup/privileges.mjs` finds out whether this machine allows them.

/** Why the group cannot run here, or undefined where it can. */
export const MISSING_PRIVILEGES = process.env.REPRISE_MISSING_PRIVILEGES || undefined

export const isPrivileged = ({ tags }: { tags: string[] }): boolean => tags.includes('@privileged')

/** Words to put before a command so that files' permissions bind it, even if it runs as root. */
export const BOUND_BY_PERMISSIONS =
  process.getuid?.() === 0
    ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override']
    : []
