import { delimiter } from 'node:path'

/**
 * The user's own environment, for their panes: without what npm adds, which upsets version managers.
 * @returns {NodeJS.ProcessEnv}
 */
export function environmentBeforeNpm() {
  const added = /^(npm_|(NODE|COLOR|INIT_CWD|ELECTRON_RUN_AS_NODE)$)/
  const entries = Object.entries(process.env).map(([name, value = '']) => {
    if (name.toUpperCase() !== 'PATH') return [name, value]
    const folders = value.split(delimiter)
    // npm puts its folders in front, ending with this one.
    const last = folders.findIndex((folder) => folder.endsWith('node-gyp-bin'))
    return [name, folders.slice(last + 1).join(delimiter)]
  })
  return Object.fromEntries(entries.filter(([name = '']) => !added.test(name)))
}
