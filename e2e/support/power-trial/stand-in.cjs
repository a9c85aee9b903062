#!/usr/bin/env node
// A stand-in for Claude Code that has a conversation: it sends its transcript to the mock model,
// and resumes from what the disk has kept. It starts far sooner than the real one, and is no
// evidence that the real one works.
//
// As Claude Code does, it links records by `parentUuid`, appends them in batches and never syncs,
// so the last write of a turn trails the Stop hook. `/rewind` takes back the last turn at once.
const { exec, spawn } = require('node:child_process')
const { randomUUID } = require('node:crypto')
const { once } = require('node:events')
const { appendFileSync, existsSync, mkdirSync, readFileSync } = require('node:fs')
const { request } = require('node:http')
const { join } = require('node:path')
const { createInterface } = require('node:readline')
const { json } = require('node:stream/consumers')

const BATCH_MS = 100
const TOOLS = [{ name: 'Bash', input_schema: { type: 'object' } }]

const flag = (name) => process.argv.find((_, at) => process.argv[at - 1] === name)
const cwd = process.cwd()
const folder = join(process.env.HOME, '.claude/projects', cwd.replace(/\W/g, '-'))
const transcript = () => join(folder, `${sessionId}.jsonl`)

let sessionId = flag('--resume') ?? randomUUID()
/** The records from the conversation's root to its tip. */
let chain = []
/** Lines that wait for the next batch, each with its file. */
const unwritten = []

function writeBatch() {
  mkdirSync(folder, { recursive: true })
  for (const [file, line] of unwritten.splice(0)) appendFileSync(file, line)
}

function write(record) {
  if (unwritten.length === 0) setTimeout(writeBatch, BATCH_MS)
  unwritten.push([transcript(), `${JSON.stringify({ ...record, sessionId })}\n`])
}

function link(fields) {
  const parentUuid = chain.at(-1)?.uuid ?? null
  const timestamp = new Date().toISOString()
  chain.push({ parentUuid, isSidechain: false, ...fields, uuid: randomUUID(), timestamp, cwd })
  write(chain.at(-1))
}

const say = (role, content, fields) => link({ type: role, message: { role, content }, ...fields })

function parsed(line) {
  try {
    return [JSON.parse(line)]
  } catch {
    return []
  }
}

/** Damaged lines are passed over, and the chain ends where a parent is missing. */
function load() {
  const text = existsSync(transcript()) ? readFileSync(transcript(), 'utf8') : ''
  const records = text
    .split('\n')
    .flatMap(parsed)
    .filter(({ uuid }) => uuid)
  const byId = new Map(records.map((record) => [record.uuid, record]))
  for (let record = records.at(-1); record; record = byId.get(record.parentUuid))
    chain.unshift(record)
  if (chain.length === 0) {
    console.log(`No conversation found with session ID: ${sessionId}`)
    process.exit(1)
  }
  if (!text.endsWith('\n')) appendFileSync(transcript(), '\n')
}

async function hook(hook_event_name, fields) {
  const forwarder = join(flag('--plugin-dir'), '../../../hooks/forward.sh')
  const child = spawn('sh', [forwarder, process.pid], { stdio: ['pipe', 'ignore', 'ignore'] })
  const session = { session_id: sessionId, transcript_path: transcript(), cwd }
  child.stdin.end(JSON.stringify({ hook_event_name, ...session, ...fields }))
  await once(child, 'exit')
}

async function askModel(...more) {
  const messages = [...chain.flatMap(({ message }) => message ?? []), ...more]
  const call = request(`${process.env.ANTHROPIC_BASE_URL}/v1/messages`, { method: 'POST' })
  call.end(JSON.stringify({ model: 'stand-in', max_tokens: 1000, tools: TOOLS, messages }))
  const [response] = await once(call, 'response')
  return json(response)
}

async function takeTurn(prompt) {
  await hook('UserPromptSubmit', { prompt })
  say('user', prompt, { origin: { kind: 'human' } })
  for (;;) {
    const { content, stop_reason } = await askModel()
    link({ type: 'assistant', message: { role: 'assistant', content, stop_reason } })
    const [{ type, id, input, text }] = content
    if (type !== 'tool_use') {
      console.log(text)
      await hook('Stop', { last_assistant_message: text })
      break
    }
    await once(exec(input.command), 'exit')
    await hook('PostToolUse', { tool_name: 'Bash' })
    say('user', [{ type: 'tool_result', tool_use_id: id, content: 'done' }])
  }
  link({ type: 'system', subtype: 'turn_duration' })
  write({ type: 'last-prompt', lastPrompt: prompt, leafUuid: chain.at(-1).uuid })
}

const COMMANDS = {
  async '/clear'() {
    await hook('SessionEnd', { reason: 'clear' })
    sessionId = randomUUID()
    chain = []
    await hook('SessionStart', { source: 'clear' })
    say('user', '<command-name>/clear</command-name>')
  },
  async '/compact'() {
    const { content } = await askModel({ role: 'user', content: 'Write a summary.' })
    const logicalParentUuid = chain.at(-1).uuid
    chain = []
    link({ type: 'system', subtype: 'compact_boundary', logicalParentUuid })
    say('user', content[0].text, { isCompactSummary: true })
    say('user', '<command-name>/compact</command-name>')
    await hook('SessionStart', { source: 'compact' })
  },
  // Nothing is written until the next prompt, which names an earlier record as its parent.
  '/rewind'() {
    chain.length = chain.findLastIndex(({ origin }) => origin)
  },
}

async function main() {
  if (flag('--resume')) load()
  await hook('SessionStart', { source: flag('--resume') ? 'resume' : 'startup' })
  process.stdout.write('❯ ')
  for await (const line of createInterface({ input: process.stdin })) {
    await (COMMANDS[line] ?? takeTurn)(line)
    process.stdout.write('❯ ')
  }
}

void main()
