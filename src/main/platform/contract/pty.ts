// A pseudo-terminal that carries bytes.

export interface PtyRequest {
  file: string
  args: string[]
  cwd: string
  env: Record<string, string>
  cols: number
  rows: number
  /** The bytes are lent: whoever keeps them must copy them. */
  onData(data: Uint8Array): void
  /** Comes after the last `onData`. */
  onExit(exit: { code: number | null; signal: number | null }): void
}

/** Every method is harmless once the PTY has closed. */
export interface Pty {
  /** Windows starts the process a moment later, and rejects if it cannot. */
  readonly pid: number | Promise<number>
  write(data: Uint8Array): void
  resize(cols: number, rows: number): void
  setPaused(paused: boolean): void
  hangUp(): void
}
