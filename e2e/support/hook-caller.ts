// Calls the hook listener as a pane's agent would.
import { request } from 'node:http'
import { processTable } from './processes'
import type { Reprise } from './reprise'

export const clearTo = (id: string) =>
  JSON.stringify({ hook_event_name: 'SessionStart', source: 'clear', session_id: id })

/** The address and token that the pane's agent was given. */
export async function credentialsOf(reprise: Reprise, id: string) {
  const pid = (await reprise.pane(id)).pid as number
  const url = (await processTable.variable(pid, 'REPRISE_HOOK_URL')) as string
  const token = (await processTable.variable(pid, 'REPRISE_LAUNCH')) as string
  const post = (body: string, headers: Record<string, string> = {}) =>
    new Promise<number | undefined>((resolve, reject) => {
      const all = { authorization: `Bearer ${token}`, 'x-reprise-pid': String(pid), ...headers }
      request(url, { method: 'POST', headers: all }, (response) =>
        resolve(response.resume().statusCode),
      )
        .on('error', reject)
        .end(body)
    })
  return { pid, url, token, post }
}
