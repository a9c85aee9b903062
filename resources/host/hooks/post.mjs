// For plugins that run inside an agent: delivers an event by the same protocol as forward.sh.
import { randomUUID } from 'node:crypto'
import { renameSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'

const TIMEOUT_MS = 2000
/** Even with every character escaped, this fits in the 8 MB that the listener takes. */
const LONGEST_PROMPT = 500_000
const { REPRISE_LAUNCH, REPRISE_HOOK_URL, REPRISE_SPOOL, REPRISE_PANE } = process.env

let previous = Promise.resolve()

/** @type {(body: string, eventId: string, pid: number) => Promise<boolean>} */
const deliver = (body, eventId, pid) =>
  new Promise((resolve) => {
    const headers = {
      authorization: `Bearer ${REPRISE_LAUNCH}`,
      'x-reprise-pid': String(pid),
      'x-reprise-event': eventId,
    }
    // A connection of its own, never through a proxy from the environment.
    const options = {
      method: 'POST',
      headers,
      agent: false,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }
    const call = request(String(REPRISE_HOOK_URL), options, (response) => {
      // A refusal is an answer too: sending it again would change nothing.
      resolve(Number(response.resume().statusCode) < 500)
    })
    call.on('error', () => resolve(false)).end(body)
  })

/** @type {(body: string, eventId: string, pid: number) => void} */
const spool = (body, eventId, pid) => {
  const stem = join(String(REPRISE_SPOOL), `${REPRISE_PANE}.${eventId}`)
  writeFileSync(`${stem}.part`, `${REPRISE_LAUNCH} ${pid} ${eventId}\n${body}`, {
    mode: 0o600,
  })
  renameSync(`${stem}.part`, `${stem}.event`)
}

let count = 0
const sender = randomUUID()

/**
 * Events arrive in the order of the calls. It never rejects, and does nothing outside Reprise.
 * @param {object} payload
 * @param {number} [pid] the agent's, when that is another process
 * @returns {Promise<void>}
 */
export function post(payload, pid = process.pid) {
  if (!REPRISE_LAUNCH) return previous
  const [body, eventId] = [JSON.stringify(payload), `${sender}-${++count}`]
  previous = previous
    .then(() => deliver(body, eventId, pid))
    .catch(() => false)
    .then((isDelivered) => (isDelivered ? undefined : spool(body, eventId, pid)))
    .catch(() => {})
  return previous
}

/**
 * A prompt that is too long is left out, not cut: the user may have Reprise send it again.
 * @param {string | undefined} text
 * @returns {string | undefined}
 */
export function wholePrompt(text) {
  return text && text.length <= LONGEST_PROMPT ? text : undefined
}
