// A PTY on Windows: ConPTY, with a job object for what runs in it.
import type { Socket } from 'node:net'
import { basename } from 'node:path'
import type { IPty } from 'node-pty'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Pty, PtyRequest } from '../contract/pty'
import { openJob } from './jobs'
import { quoteForProgram } from './quote'
import { describeError } from './system-calls'

interface ConPty extends IPty {
  readonly _socket: Socket
  readonly _agent: {
    readonly innerPid: number
    readonly inSocket: Socket
    onError(listener: (error: Error) => void): void
    kill(): void
    _clearConnectionTimeout(): void
    _getConsoleProcessList(): Promise<number[]>
  }
}

/** node-pty gives only the number of Windows' error. */
function causeOf(error: Error, file: string): string {
  const [, code] = /error code: (\d+)/.exec(messageOf(error)) ?? []
  return code ? describeError(Number(code), basename(file)) : messageOf(error)
}

/** node-pty starts the process once ConPTY has connected. Until then its pid is 0. */
function pidOf(pty: ConPty, file: string): Promise<number> {
  return new Promise((resolve, reject) => {
    pty._agent.onError((error) =>
      reject(new HostError('failed', `${file} could not be started: ${causeOf(error, file)}`)),
    )
    pty._socket.once('ready_datapipe', () => resolve(pty._agent.innerPid))
  })
}

export function openConPty({ file, args, cwd, env, cols, rows, onData, onExit }: PtyRequest): Pty {
  // Loaded on first use: the CLI shares this bundle and should not pay for a native module.
  const nodePty: typeof import('node-pty') = require('node-pty')
  const name = env.TERM ?? 'xterm-256color'
  // node-pty's own quoting splits an argument that starts and ends with a quote.
  const line = args.map(quoteForProgram).join(' ')
  const pty = nodePty.spawn(file, line, { name, cwd, env, cols, rows }) as ConPty
  // On closing, node-pty would end these by their pids, seconds later and unchecked.
  pty._agent._getConsoleProcessList = async () => []
  // node-pty gives its reading thread five seconds to start, which a busy machine can miss.
  pty._agent._clearConnectionTimeout()
  // Keys that are on their way when the console closes fail to arrive, and node-pty does not listen.
  pty._agent.inSocket.on('error', () => {})

  let isOpen = true
  pty.onData((text) => onData(Buffer.from(text)))
  const whileOpen = (action: () => void): void => {
    try {
      if (isOpen) action()
    } catch {
      // ConPTY throws between the end of its process and the exit event, which follows.
    }
  }
  // Not `pty.kill`, which waits for the first output.
  const hangUp = (): void => {
    whileOpen(() => pty._agent.kill())
    isOpen = false
  }
  pty.onExit(({ exitCode }) => {
    // Otherwise the console and its reading thread stay for good.
    hangUp()
    pty._agent.inSocket.destroy()
    onExit({ code: exitCode ?? null, signal: null })
  })
  return {
    pid: pidOf(pty, file).then((pid) => {
      openJob(pid)
      return pid
    }),
    // Not `pty.write`, which also waits for the first output.
    write: (data) => whileOpen(() => pty._agent.inSocket.write(data)),
    resize: (cols, rows) => whileOpen(() => pty.resize(cols, rows)),
    setPaused: (paused) => whileOpen(() => (paused ? pty.pause() : pty.resume())),
    hangUp,
  }
}
