// What ssh runs to ask a question: passes it to the host, and prints the answer for ssh.
import { connect } from 'node:net'

const { REPRISE_ASKPASS_SOCKET, REPRISE_ASKPASS_TOKEN, SSH_ASKPASS_PROMPT } = process.env
const question = {
  token: REPRISE_ASKPASS_TOKEN,
  hint: SSH_ASKPASS_PROMPT ?? '',
  text: process.argv[2] ?? '',
}

// Anything but an answer is a refusal.
process.exitCode = 1

const socket = connect(REPRISE_ASKPASS_SOCKET ?? '')
let answer = ''
socket.write(`${JSON.stringify(question)}\n`)
socket.setEncoding('utf8')
socket.on('data', (text: string) => {
  answer += text
})
socket.on('error', () => {})
socket.on('end', () => {
  if (!answer.endsWith('\n')) return
  process.stdout.write(answer)
  process.exitCode = 0
})
