import type { ShellRules } from '../contract/shells'

export const posixShells: ShellRules = {
  shimClient: 'shim.cjs',
  shimsExec: true,
  otherShims: () => [],
  prepare: () => null,
  folderOf: ({ pid }, processes) => processes.cwd(pid),
  agentStatus: async () => null,
}
