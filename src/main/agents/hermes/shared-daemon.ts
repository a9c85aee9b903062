/** The first client starts the gateway with these words, as its own child. */
export function isSharedDaemon(argv: string[]): boolean {
  return / -m hermes_cli\.main (--profile \S+ )?gateway run --quiet( --idle-exit)?$/.test(
    argv.join(' '),
  )
}
