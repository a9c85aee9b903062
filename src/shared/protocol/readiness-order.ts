import type { PaneReadiness } from './pane'

/** A shell that comes back, though the program in it does not. */
export function losesProgram({ ready, argv, message }: PaneReadiness): boolean {
  return ready && !argv && message !== null
}

/** At risk, not checked, with a program or a warning, and then the rest. */
export function troubleRank(readiness: PaneReadiness): number {
  if (!readiness.ready) return readiness.reason === 'host-unreachable' ? 1 : 0
  return readiness.warnings.length > 0 || losesProgram(readiness) ? 2 : 3
}
