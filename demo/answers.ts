// What the mock model says in the demo.
import { setTimeout as delay } from 'node:timers/promises'
import type { FixtureResponse } from '@copilotkit/aimock'
import type { ModelRequest } from '../e2e/support/mock-model'
import { AGENTS, type DemoAgent, type ToolCall } from './agents'
import { DISCOUNT_FIX } from './project'

/** Begins the answer to any prompt that has no script. */
export const INTRODUCTION = 'I am a mock model'
const SLOW_TURN_SECONDS = 30
const QUOTE_LENGTH = 60
const TOOL_RESULT_LENGTH = 160

/** Agents send context of their own as the user's messages, wrapped in tags. */
const ADDED_CONTEXT = /<([a-z][\w-]*[_-][\w-]+)>.*?<\/\1>/gs

/** Hermes follows an edit with a prompt of its own, which asks for a check. */
const HERMES_REMINDER = '[System: You edited code'
const AFTER_EDIT = 'The edit is made, and not tested yet. Say "run the tests" to check it.'

export interface Message {
  role: 'user' | 'assistant'
  text: string
}

interface ScriptedPrompt {
  prompt: string
  effect: string
  /** For a conversation that begins with it. */
  title?: string
  answer(request: ModelRequest, agent: DemoAgent): FixtureResponse | Promise<FixtureResponse>
}

/** The prompts and answers in a request, without the system prompt and tools' results. */
export function dialogueOf({ messages }: ModelRequest): Message[] {
  return messages.flatMap(({ role, text: whole }) => {
    const text = whole.replace(ADDED_CONTEXT, '').trim()
    return text && (role === 'user' || role === 'assistant') ? [{ role, text }] : []
  })
}

function promptsOf(request: ModelRequest): string[] {
  return dialogueOf(request).flatMap(({ role, text }) => (role === 'user' ? [text] : []))
}

/** Undefined for a side request, such as one for a title, which offers the model no tools. */
export function senderOf({ tools }: ModelRequest): DemoAgent | undefined {
  return AGENTS.find(({ driver }) => tools.includes(driver.shell.tool))
}

/** On one line, and cut to a length. */
export function excerpt(text: string, length: number): string {
  const characters = [...text.replace(/\s+/g, ' ').trim()]
  return characters.length > length
    ? `${characters.slice(0, length - 1).join('')}…`
    : characters.join('')
}

/** The mock cannot judge a tool's result, so it quotes the result or the tests' totals. */
function describeResult(result: string): string {
  const [passed, failed] = ['pass', 'fail'].map((word) => result.match(`[#ℹ] ${word} (\\d+)`)?.[1])
  if (passed && failed) return `The tests ran: ${passed} passed, ${failed} failed.`
  return `The tool returned:\n\n> ${excerpt(result, TOOL_RESULT_LENGTH)}`
}

function useTools({ toolResults }: ModelRequest, calls: ToolCall[]): FixtureResponse {
  const next = calls[toolResults.length]
  if (!next) return { content: describeResult(toolResults.at(-1) ?? '') }
  return { toolCalls: [{ name: next.tool, arguments: JSON.stringify(next.input) }] }
}

export const SCRIPTED_PROMPTS: ScriptedPrompt[] = [
  {
    prompt: 'fix the bug',
    effect: `edits ${DISCOUNT_FIX.file}`,
    title: 'Take the discount as a percentage',
    answer: (request, agent) => useTools(request, agent.edit(DISCOUNT_FIX)),
  },
  {
    prompt: 'run the tests',
    effect: 'asks you before running npm test',
    answer: (request, { driver: { shell } }) =>
      useTools(request, [{ tool: shell.tool, input: shell.input('npm test') }]),
  },
  {
    prompt: 'take your time',
    effect: `answers after ${SLOW_TURN_SECONDS} seconds`,
    answer: () =>
      delay(SLOW_TURN_SECONDS * 1000, { content: `I waited ${SLOW_TURN_SECONDS} seconds.` }),
  },
  {
    prompt: 'fail this turn',
    effect: 'ends in an error from the model',
    answer: () => ({
      // A status that no agent retries.
      status: 400,
      error: { message: 'The mock model failed, as asked.', type: 'invalid_request_error' },
    }),
  },
]

function describeReceived(prompts: string[]): string {
  const quote = (text = ''): string => `"${excerpt(text, QUOTE_LENGTH)}"`
  const count = prompts.length - 1
  const earlier =
    count > 0
      ? `${count} earlier ${count === 1 ? 'prompt' : 'prompts'}. The first was ${quote(prompts[0])}.`
      : 'no earlier prompts.'
  const scripted = SCRIPTED_PROMPTS.map(({ prompt }) => prompt).join(', ')
  return `${INTRODUCTION}, and can only tell you what I was sent: ${quote(prompts.at(-1))}, after ${earlier}

I have scripts for: ${scripted}.`
}

/** Side requests mostly ask for a title, some as JSON. */
function titleFor({ conversation }: ModelRequest): string {
  const title =
    AGENTS.find(({ firstTurn }) => conversation.includes(firstTurn.prompt))?.firstTurn.title ??
    SCRIPTED_PROMPTS.find(({ prompt }) => conversation.includes(prompt))?.title ??
    'A talk with the mock model'
  return /\bJSON\b/.test(conversation) ? JSON.stringify({ title }) : title
}

export async function answer(request: ModelRequest): Promise<FixtureResponse> {
  if (request.tools.length === 0) return { content: titleFor(request) }
  const prompts = promptsOf(request)
  // Only the end counts: an agent may put an unanswered prompt in front of the new one.
  const plain = (text = ''): string => text.toLowerCase().replace(/[\s.!?"]+$/, '')
  const isAsked = ({ prompt }: { prompt: string }): boolean =>
    plain(prompts.at(-1)).endsWith(plain(prompt))

  if (prompts.at(-1)?.startsWith(HERMES_REMINDER)) return { content: AFTER_EDIT }
  const first = AGENTS.map(({ firstTurn }) => firstTurn).find(isAsked)
  if (first) return { content: first.answer }
  const script = SCRIPTED_PROMPTS.find(isAsked)
  const agent = senderOf(request)
  return script && agent ? script.answer(request, agent) : { content: describeReceived(prompts) }
}
