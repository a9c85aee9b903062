// The demo with nobody at the keys: a turn each, a power cut, another turn each, and the evidence.
import type { MockModel, ModelRequest } from '../e2e/support/mock-model'
import type { DemoAgent } from './agents'
import { dialogueOf, excerpt, INTRODUCTION, senderOf } from './answers'
import type { Demo } from './demo'
import { type AgentPane, converse } from './panes'

const QUESTION = 'What do you remember?'
const LINE_LENGTH = 76

function lastRequestFrom(model: MockModel, agent: DemoAgent, prompt: string): ModelRequest {
  const request = model.requests.findLast(
    (each) => senderOf(each) === agent && each.prompt.includes(prompt),
  )
  if (!request) throw new Error(`"${prompt}" did not reach the model from ${agent.label}.`)
  return request
}

function printRequest({ label }: DemoAgent, request: ModelRequest): void {
  console.log(`  from ${label}`)
  for (const { role, text } of dialogueOf(request)) {
    console.log(`    ${`${role}:`.padEnd(11)}${excerpt(text, LINE_LENGTH)}`)
  }
}

function holdsFirstTurn({ firstTurn }: DemoAgent, request: ModelRequest): boolean {
  const [prompt, answer] = dialogueOf(request)
  return prompt?.text === firstTurn.prompt && answer?.text === firstTurn.answer
}

/** Throws unless each agent's first turn reaches the model again after the cut. */
export async function runUnattended(
  demo: Demo,
  model: MockModel,
  panes: AgentPane[],
): Promise<void> {
  const agents = panes.map(({ agent }) => agent)
  console.log('\nBefore the cut, the model received (besides system prompts and tools):')
  for (const agent of agents) {
    printRequest(agent, lastRequestFrom(model, agent, agent.firstTurn.prompt))
  }

  if (!(await demo.cut()).allCameBack) throw new Error('Not every pane came back.')

  console.log(`\nAsking each agent "${QUESTION}"…`)
  await Promise.all(panes.map((pane) => converse(demo.reprise, pane, QUESTION, INTRODUCTION)))
  console.log('\nAfter the cut, the model received:')
  const forgetful = agents.filter((agent) => {
    const request = lastRequestFrom(model, agent, QUESTION)
    printRequest(agent, request)
    return !holdsFirstTurn(agent, request)
  })
  if (forgetful.length > 0) {
    const labels = forgetful.map(({ label }) => label).join(', ')
    throw new Error(`The turn from before the cut did not reach the model from: ${labels}.`)
  }
  console.log("\nEach agent's turn from before the cut reached the model again.")
}
