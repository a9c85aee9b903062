// Each kind of record that holds what the user typed, and each that only seems to.
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { AGENTS } from './registry'
import { put, scratchFolder } from './test-support'

const claude = (content, more = {}) => ({ type: 'user', message: { content }, ...more })
const claudeResult = (content, more) => claude([{ type: 'tool_result', content }], more)
const codex = (type, payload) => ({ type, payload })
const gemini = (...content) => ({ id: 'm', type: 'user', content })
const geminiResult = (output) => ({ functionResponse: { id: 'c', response: { output } } })
const qwen = (text, more = {}) => ({ type: 'user', message: { parts: [{ text }] }, ...more })
const qwenCommand = (rawCommand, more = {}) => ({
  type: 'system',
  subtype: 'slash_command',
  systemPayload: { phase: 'invocation', rawCommand, ...more },
})
const kimi = (origin, ...texts) => ({
  type: 'context.append_message',
  message: { role: 'user', origin, content: texts.map((text) => ({ type: 'text', text })) },
})
const kimiResult = (output) => ({
  type: 'context.append_loop_event',
  event: { type: 'tool.result', result: { output } },
})
const copilotResult = (data) => ({ type: 'tool.execution_complete', data })

/** A line, and the user's entries in it. Those that begin no turn are in brackets. */
const RECORDS = {
  claude: [
    [
      claude(
        '<command-message>x</command-message>\n<command-name>/audit</command-name>\n<command-args>the till</command-args>',
      ),
      '/audit the till',
    ],
    [
      claude('<command-name>/compact</command-name>\n<command-args>keep prices</command-args>'),
      '(/compact keep prices)',
    ],
    [claude('<command-name>/clear</command-name>\n<command-args></command-args>')],
    [
      {
        type: 'system',
        subtype: 'local_command',
        content: '<command-name>/btw</command-name><command-args>why?</command-args>',
      },
      '(/btw why?)',
    ],
    [claude('<bash-input>make check</bash-input>'), '(!make check)'],
    [claude('<user-memory-input>use tabs</user-memory-input>'), '(# use tabs)'],
    [
      claude('<system-reminder>a</system-reminder>\n<ide_selection>b</ide_selection> Fix it'),
      'Fix it',
    ],
    [claude([{ text: '<ide_opened_file>a.ts</ide_opened_file>' }, { text: 'Fix it' }]), 'Fix it'],
    [claude('<task-notification>done</task-notification>\nRead the output.')],
    [claude('<teammate-message teammate_id="lead">go</teammate-message>')],
    [claude('<div>why is this red?</div>'), '<div>why is this red?</div>'],
    [
      claudeResult(
        "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nnot on main",
      ),
      '(not on main)',
    ],
    [
      claudeResult('answered', {
        toolUseResult: {
          questions: [],
          answers: { Where: 'Oslo' },
          annotations: { Where: { notes: 'in May' } },
        },
      }),
      '(Oslo\nin May)',
    ],
  ],
  codex: [
    [
      codex('response_item', {
        role: 'user',
        content: [
          { text: '<user_shell_command>\n<command>\nmake check\n</command>\n<result>ok</result>' },
        ],
      }),
      '(!make check)',
    ],
    [
      codex('response_item', {
        type: 'message',
        role: 'user',
        content: [
          {
            text: '<codex_internal_context source="user_goal">\nUser set the goal: "pass \\"all\\" tests"\nUser set goal status: "active".\n</codex_internal_context>',
          },
        ],
      }),
      '(/goal pass "all" tests)',
    ],
    [
      codex('response_item', {
        type: 'function_call_output',
        output: '{"answers":{"where":{"answers":["Oslo"]}}}',
      }),
      '(Oslo)',
    ],
    [
      codex('event_msg', {
        type: 'user_message',
        message: '# Open tabs: a.ts\n\n## My request for Codex:\nFix it',
      }),
      '(# Open tabs: a.ts)',
      'Fix it',
    ],
  ],
  gemini: [
    [
      gemini({
        text: 'I ran the following shell command:\n```sh\nmake check\n```\n\nThis produced the following result:\n```\nok\n```',
      }),
      '(!make check)',
    ],
    [
      gemini({
        text: 'User steering update:\n<user_input>\nskip docs\n</user_input>\nPlan again.',
      }),
      '(skip docs)',
    ],
    [gemini(geminiResult('{"answers":{"0":"Oslo"}}')), '(Oslo)'],
    [
      gemini(geminiResult('Plan rejected. User feedback: too long\n\nThe plan is stored at: a.md')),
      '(too long)',
    ],
  ],
  qwen: [
    [qwenCommand('/compress keep prices'), '(/compress keep prices)'],
    [qwenCommand('/audit', { sentToModel: true }), '(/audit)'],
    [qwenCommand('/quit')],
    [qwenCommand('/auth key', { hiddenInvocation: true })],
    [
      qwen('[While a tool ran]: skip docs', {
        subtype: 'mid_turn_user_message',
        systemPayload: { displayText: 'skip docs' },
      }),
      'skip docs',
    ],
    [qwen('Check the build', { subtype: 'cron' })],
    [qwen('<system-reminder>a</system-reminder>\nFix it'), 'Fix it'],
    [
      {
        type: 'tool_result',
        message: { parts: [geminiResult('User has provided the following answers:\n\nOslo')] },
      },
      '(Oslo)',
    ],
  ],
  kimi: [
    [
      kimi(
        { kind: 'shell_command', phase: 'input' },
        '<bash-input>\na &amp;&amp; b\n</bash-input>',
      ),
      '(!a && b)',
    ],
    [kimi({ kind: 'shell_command', phase: 'output' }, '<bash-stdout>ok</bash-stdout>')],
    [
      kimi({ trigger: 'user-slash', skillName: 'audit', skillArgs: 'the till' }, 'Steps'),
      '/skill:audit the till',
    ],
    [
      kimi({ trigger: 'user-slash', pluginId: 'shop', commandName: 'audit' }, 'Steps'),
      '/shop:audit',
    ],
    [kimi({ kind: 'user', skillActivations: [{}] }, 'Steps', 'Fix it'), 'Fix it'],
    [
      kimiResult(
        'Tool "Bash" was not run because the user rejected the approval request. Reason: not on main',
      ),
      '(not on main)',
    ],
    [kimiResult('{"answers":{"Where?":"Oslo"}}'), '(Oslo)'],
  ],
  copilot: [
    [
      { type: 'tool.user_requested', data: { arguments: { command: 'make check' } } },
      '(!make check)',
    ],
    [copilotResult({ result: { content: 'User responded: Oslo' } }), '(Oslo)'],
    [
      copilotResult({
        error: { message: 'The user rejected this tool call. User feedback: not on main' },
      }),
      '(not on main)',
    ],
  ],
  pi: [[{ type: 'message', message: { role: 'bashExecution', command: 'make' } }, '(!make)']],
  droid: [
    [
      {
        type: 'message',
        message: { role: 'user', content: '<system-reminder>a</system-reminder>Fix it' },
      },
      'Fix it',
    ],
  ],
}

describe.each(Object.entries(RECORDS))('%s', (agent, records) => {
  const { history } = AGENTS[agent]
  function entriesIn(folder, line) {
    const file = put(join(folder, 'log.jsonl'), `${JSON.stringify(line)}\n`)
    return [...history.read({ file }, 0)].flatMap(({ entries }) => entries)
  }

  test('what the user typed is read as typed, and nothing else is taken for it', () => {
    const folder = scratchFolder()
    const typed = records.map(([line]) =>
      entriesIn(folder, line)
        .filter(({ role }) => role === 'user')
        .map(({ text, isAside }) => (isAside ? `(${text})` : text)),
    )
    expect(typed).toEqual(records.map(([, ...expected]) => expected))
  })

  test('a record with any value in any field gives only text', () => {
    const folder = scratchFolder()
    const property = fc.property(
      fc.constantFrom(...records),
      fc.nat(12),
      fc.jsonValue({ maxDepth: 2 }),
      ([line], place, value) => {
        let at = 0
        const changed = JSON.parse(JSON.stringify(line), (key, own) =>
          key && at++ === place ? value : own,
        )
        for (const { text } of entriesIn(folder, changed)) expect(text).toMatch(/^/)
      },
    )
    fc.assert(property, { seed: 7, numRuns: 200 })
  })
})
