// Where Reprise keeps things, and how its clients reach the host.
import type { Socket } from 'node:net'

export interface Places {
  /** Where an app's state and settings go. */
  defaultFolders(env: NodeJS.ProcessEnv): { state: string; config: string }
  /** Holds a runtime folder for each state folder. Short, and the user's alone. */
  runtimeRoot(): string
  /** Throws if another user could use `runtimeRoot`. */
  checkRuntimeRoot(folder: string): void
  /** @param key names the state folder */
  socketAddress(runtime: string, key: string): string
}

export interface SocketPlace {
  runtime: string
  socket: string
}

/** A socket that only this user can open, and that only this user can be listening on. */
export interface PrivateSocket {
  /** Null when nothing of this user's is listening. */
  connect(place: SocketPlace): Promise<Socket | null>
  /**
   * Replaces whatever an earlier listener left.
   * @param prepare makes the runtime folder
   * @returns a function that stops listening
   */
  listen(
    place: SocketPlace,
    prepare: () => void,
    accept: (socket: Socket) => void,
  ): Promise<() => void>
}
