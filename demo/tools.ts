export interface Runtime {
  path: string
  args: string[]
  /** Variables that its sandbox needs. */
  env?: Record<string, string>
}

/** What `scripts/demo.mjs` has found, installed and built. */
export interface Tools {
  checkout: string
  /** Null for a demo without the window. */
  electron: Runtime | null
  /** Paths, by the name that each program has in a pane. */
  programs: Record<'bash' | 'git' | 'npm' | 'node' | 'hermes' | 'claude' | 'codex', string>
}
