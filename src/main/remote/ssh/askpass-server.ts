// Receives ssh's questions from `askpass.cjs`. An answer exists only in memory and in pipes.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import * as z from 'zod'
import type { SshPrompt } from '../../../shared/protocol/remote'
import { askpassAddress, askpassProgram } from '../../platform/ssh'
import type { LinkRequest } from '../link-contract'
import { printable } from '../shell/marks'

export interface AskpassServer {
  /** For ssh's environment. */
  env: Record<string, string>
  close(): void
}

const MAX_QUESTION_LENGTH = 64 * 1024

const questionSchema = z.object({ token: z.string(), hint: z.string(), text: z.string() })
type Question = z.infer<typeof questionSchema>

function kindOf({ hint, text }: Question): SshPrompt['kind'] {
  if (hint === 'none') return 'notice'
  // ssh gives no hint with its question about a host key.
  return hint === 'confirm' || /\(yes\/no[^)]*\)[?:]\s*$|^Please type 'yes'/.test(text)
    ? 'confirm'
    : 'secret'
}

function parseQuestion(line: string): Question | null {
  try {
    return questionSchema.parse(JSON.parse(line))
  } catch {
    return null
  }
}

export async function serveAskpass(
  privateFolder: string,
  bundleDir: string,
  ask: LinkRequest['ask'],
): Promise<AskpassServer> {
  // A named pipe has no folder to keep others out.
  const token = randomUUID()
  const sockets = new Set<Socket>()

  const answer = async (socket: Socket, question: Question): Promise<void> => {
    const unwanted = new AbortController()
    socket.on('close', () => unwanted.abort())
    const prompt = { kind: kindOf(question), text: printable(question.text).trim() }
    const reply = await ask(prompt, unwanted.signal).catch(() => null)
    socket.end(reply === null ? '' : `${reply}\n`)
  }

  const server = createServer((socket) => {
    sockets.add(socket)
    socket.on('error', () => {}).on('close', () => sockets.delete(socket))
    let received = ''
    socket.setEncoding('utf8').on('data', function collect(text: string): void {
      received += text
      if (!received.endsWith('\n') && received.length < MAX_QUESTION_LENGTH) return
      socket.off('data', collect)
      const question = parseQuestion(received)
      if (question?.token === token) void answer(socket, question)
      else socket.destroy()
    })
  })
  const address = askpassAddress(privateFolder)
  await once(server.listen(address), 'listening')
  server.on('error', () => {})
  return {
    env: {
      ...askpassProgram(bundleDir),
      SSH_ASKPASS_REQUIRE: 'force',
      REPRISE_ASKPASS_SOCKET: address,
      REPRISE_ASKPASS_TOKEN: token,
    },
    close() {
      server.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}
