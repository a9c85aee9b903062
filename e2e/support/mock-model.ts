// The model behind every agent in the tests. It speaks the agents' APIs on a loopback port.
import {
  type ChatCompletionRequest,
  type ChatMessage,
  type FixtureResponse,
  LLMock,
  type Mountable,
} from '@copilotkit/aimock'
import { type Limit, limitRefusals } from './mock-limits'

export interface ModelRequest {
  model: string
  /** The text of the last user message. */
  prompt: string
  /** The text of all messages, the system prompt included. */
  conversation: string
  /** The same messages, one by one. */
  messages: { role: string; text: string }[]
  /** Empty for side requests, such as those for a title or a summary. */
  tools: string[]
  /** What tools have returned since the prompt. */
  toolResults: string[]
}

interface HeldAnswer {
  /** Settles once the agent is waiting for the answer. */
  requested: Promise<void>
  release(): void
}

/** Where a method takes `text`, it applies to main requests whose last user message holds it. */
export interface MockModel {
  url: string
  /** Every request so far, oldest first. */
  requests: ModelRequest[]
  requestFor(text: string): ModelRequest | undefined
  /** All the messages of the last such request; empty until there is one. */
  conversationFor(text: string): string
  /**
   * Answers with a tool call, and the tool's result with the usual text. A tool that is in a
   * namespace is named `namespace::tool`.
   */
  callTool(text: string, tool: string, ...inputs: object[]): { stop(): void }
  /** Answers once, with all of these calls together. */
  callTools(text: string, calls: [tool: string, input: object][]): void
  hold(text: string): HeldAnswer
  /** Gives every request this answer until it is stopped, as for a summary. */
  answerAll(answer: string): { stop(): void }
  /** Fails the next such request. The default status is one that no agent retries. */
  fail(text: string, status?: number): void
  /** Refuses every main request with a 429 until it is lifted, whatever time it names. */
  limit(limit: Limit): { lift(): void }
  stop(): Promise<void>
}

/** Undefined leaves the request to older scripts, and then to the usual answer. */
export type Script = (request: ModelRequest) => Promise<FixtureResponse | undefined>

function textOf({ content }: ChatMessage): string {
  if (typeof content === 'string') return content
  return (content ?? []).map((part) => part.text ?? '').join('\n')
}

/** Some agents follow a prompt with a reminder in a message of its own. */
function isPrompt(message: ChatMessage): boolean {
  const typed = textOf(message).replace(/<system-reminder>.*?<\/system-reminder>/gs, '')
  return message.role === 'user' && typed.trim() !== ''
}

function summarise({ model, messages, tools = [] }: ChatCompletionRequest): ModelRequest {
  const promptAt = messages.findLastIndex(isPrompt)
  const prompt = messages[promptAt]
  return {
    model,
    prompt: prompt ? textOf(prompt) : '',
    conversation: messages.map(textOf).join('\n'),
    messages: messages.map((message) => ({ role: message.role, text: textOf(message) })),
    tools: tools.map((tool) => tool.function.name),
    toolResults: messages
      .slice(promptAt + 1)
      .filter((entry) => entry.role === 'tool')
      .map(textOf),
  }
}

function isMainRequestFor(text: string, request: ModelRequest): boolean {
  return request.tools.length > 0 && request.prompt.includes(text)
}

function usualAnswer(request: ModelRequest): string {
  // A title that repeated the answer would show on screen, and pass for it.
  if (request.tools.length === 0) return 'ACK'
  // The last one counts: agents put reminders, and prompts that went unanswered, in front.
  const [, verb, word] = [...request.prompt.matchAll(/\b(remember|recall) ([\w-]+)/g)].at(-1) ?? []
  if (!verb) return 'ACK'
  return `${verb === 'remember' ? 'noted' : 'recalled'} ${word}`
}

/** The mock knows no tool namespaces, so they are put into its events on their way out. */
const toolNamespaces: Mountable = {
  async handleRequest(_request, response) {
    const write = response.write.bind(response)
    response.write = (event: string) =>
      write(event.replace(/"name":"(\w+)::/g, '"namespace":"$1","name":"'))
    return false
  },
}

/**
 * "remember WORD" is answered with "noted WORD", "recall N" with "recalled N", the rest "ACK".
 * @param ownAnswer takes the place of those answers, also for side requests
 */
export async function startMockModel(ownAnswer?: Script): Promise<MockModel> {
  const requests: ModelRequest[] = []
  const scripts: { text: string; run: Script }[] = []
  let answerForAll: string | null = null
  let latestLimit: Limit | null = null
  const releases: (() => void)[] = []

  // Requests are kept here because the mock's own journal drops bodies over 64 KB.
  const answer = async (body: ChatCompletionRequest): Promise<FixtureResponse> => {
    const request = summarise(body)
    requests.push(request)
    if (answerForAll) return { content: answerForAll }
    for (const { text, run } of scripts.toReversed()) {
      const response = isMainRequestFor(text, request) ? await run(request) : undefined
      if (response) return response
    }
    return (await ownAnswer?.(request)) ?? { content: usualAnswer(request) }
  }
  const server = new LLMock({ host: '127.0.0.1', port: 0, logLevel: 'silent' })
  server.addFixture({ match: { predicate: () => true }, response: answer })
  server.mount('/v1/responses', toolNamespaces)
  server.mount(
    '/v1',
    limitRefusals(() => latestLimit),
  )
  const url = await server.start()

  const requestFor = (text: string): ModelRequest | undefined =>
    requests.findLast((request) => isMainRequestFor(text, request))

  return {
    url,
    requests,
    requestFor,
    conversationFor: (text) => requestFor(text)?.conversation ?? '',
    callTool(text, tool, ...inputs) {
      const toolCalls = inputs.map((input) => ({ name: tool, arguments: JSON.stringify(input) }))
      const call = { toolCalls }
      const run: Script = async ({ toolResults }) => (toolResults.length ? undefined : call)
      const script = { text, run }
      scripts.push(script)
      return { stop: () => void scripts.splice(scripts.indexOf(script), 1) }
    },
    callTools(text, calls) {
      const toolCalls = calls.map(([name, input]) => ({ name, arguments: JSON.stringify(input) }))
      const answers = [{ toolCalls }]
      scripts.push({ text, run: async () => answers.pop() })
    },
    answerAll(content) {
      answerForAll = content
      return {
        stop() {
          answerForAll = null
        },
      }
    },
    hold(text) {
      let release = (): void => {}
      const released = new Promise<undefined>((resolve) => {
        release = () => resolve(undefined)
      })
      const requested = new Promise<void>((resolve) => {
        const run: Script = () => {
          resolve()
          return released
        }
        scripts.push({ text, run })
      })
      releases.push(release)
      return { requested, release }
    },
    fail(text, status = 400) {
      // Some agents go by the type, not the status, in deciding whether to try again.
      const type = status < 500 ? 'invalid_request_error' : 'server_error'
      const error = { message: 'The mock model refused.', type }
      // Once, because an agent may send the unanswered prompt again in front of the next one.
      const failures = [{ error, status }]
      scripts.push({ text, run: async () => failures.pop() })
    },
    limit(limit) {
      latestLimit = limit
      const script = { text: '', run: async () => ({ error: { message: '' }, status: 429 }) }
      scripts.push(script)
      return { lift: () => void scripts.splice(scripts.indexOf(script), 1) }
    },
    async stop() {
      for (const release of releases) release()
      await server.stop()
    },
  }
}
