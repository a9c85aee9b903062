// The answers with which providers refuse a request that is over a limit.
import type { ServerResponse } from 'node:http'
import type { Mountable } from '@copilotkit/aimock'

export interface Limit {
  /** `plan`: a subscription is used up. `rate`: too many requests on an API key. */
  kind: 'plan' | 'rate'
  /** In epoch milliseconds. */
  resetsAt: number
}

interface Refusal {
  headers: Record<string, string | number>
  body: object
}

function ofAnthropic({ kind, resetsAt }: Limit, seconds: number): Refusal {
  const reset = Math.floor(resetsAt / 1000)
  const headers: Refusal['headers'] =
    kind === 'plan'
      ? {
          'anthropic-ratelimit-unified-status': 'rejected',
          'anthropic-ratelimit-unified-representative-claim': 'five_hour',
          'anthropic-ratelimit-unified-reset': reset,
          'anthropic-ratelimit-unified-5h-reset': reset,
        }
      : {
          'anthropic-ratelimit-requests-remaining': 0,
          'anthropic-ratelimit-requests-reset': new Date(resetsAt).toISOString(),
        }
  const message = "This request would exceed your account's rate limit. Please try again later."
  const body = { type: 'error', error: { type: 'rate_limit_error', message } }
  return { headers: { ...headers, 'retry-after': seconds }, body }
}

function ofOpenAi({ kind, resetsAt }: Limit, seconds: number): Refusal {
  if (kind === 'plan') {
    const resets_at = Math.floor(resetsAt / 1000)
    const message = 'The usage limit has been reached'
    const error = { type: 'usage_limit_reached', message, plan_type: 'plus', resets_at }
    const headers = {
      'x-codex-primary-used-percent': 100,
      'x-codex-primary-window-minutes': 300,
      'x-codex-primary-reset-at': resets_at,
    }
    return { headers, body: { error: { ...error, resets_in_seconds: seconds } } }
  }
  const message = `Rate limit reached for mock-model on requests per min. Please try again in ${seconds}s.`
  return {
    headers: { 'retry-after': seconds, 'x-ratelimit-reset-requests': `${seconds}s` },
    body: { error: { message, type: 'requests', code: 'rate_limit_exceeded' } },
  }
}

function refuseWith(response: ServerResponse, { headers, body }: Refusal): void {
  const end = response.end.bind(response)
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value)
  response.end = (() => end(JSON.stringify(body))) as ServerResponse['end']
}

/** The mock has one fixed 429, so that is rewritten on its way out, for the API that was called. */
export function limitRefusals(latest: () => Limit | null): Mountable {
  return {
    async handleRequest(request, response) {
      const writeHead = response.writeHead.bind(response)
      response.writeHead = ((status: number, headers?: Record<string, string>) => {
        const limit = status === 429 && latest()
        if (!limit) return writeHead(status, headers)
        const seconds = Math.max(1, Math.ceil((limit.resetsAt - Date.now()) / 1000))
        const provider = request.url?.startsWith('/v1/messages') ? ofAnthropic : ofOpenAi
        refuseWith(response, provider(limit, seconds))
        return writeHead(status, { 'content-type': 'application/json' })
      }) as ServerResponse['writeHead']
      return false
    },
  }
}
