import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isSecret, maskArguments, maskSecretsIn } from './secrets'

test.each([
  ['ANTHROPIC_API_KEY', 'x'],
  ['GH_TOKEN', 'abc'],
  ['PGPASSWORD', 'hunter2'],
  ['DB_PASS', '123456'],
  ['DB_PASS_PROD', 'hunter2'],
  ['MYSQL_PWD', 'hunter2'],
  ['OPENAI_KEY_2', 'made-up'],
  ['BW_SESSION', 'made/up=='],
  ['SLACK_WEBHOOK_URL', 'https://hooks.example.com/services/made/up'],
  ['AWS_ACCESS_KEY_ID', 'made-up'],
  ['SECRET_KEY_BASE', 'abcdef'],
  ['ANTHROPIC_CUSTOM_HEADERS', 'X-Team: 12345'],
  ['DATABASE_URL', 'postgres://app:hunter2@db/app'],
  ['INNOCENT', 'sk-made-up-0123456789abcdef'],
  ['INNOCENT', 'https://example.com/?token=abcdef'],
  ['INNOCENT', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF'],
])('%s=%s is secret', (name, value) => expect(isSecret(name, value)).toBe(true))

test.each([
  ['CLAUDE_CODE_MAX_OUTPUT_TOKENS', '32000'],
  ['TOKENIZERS_PARALLELISM', 'false'],
  ['GOOGLE_APPLICATION_CREDENTIALS', '/home/user/account.json'],
  ['GIT_AUTHOR_NAME', 'Someone'],
  ['KEYBOARD', 'dvorak'],
  ['ANTHROPIC_BASE_URL', 'http://127.0.0.1:4010'],
  ['COMMIT', '9fceb02d0ae598e95dc970b74767f19372d61af8'],
  ['SESSION', '3d6c4879-231d-4638-83f3-7f26de350acc'],
])('%s=%s is not', (name, value) => expect(isSecret(name, value)).toBe(false))

test.each([
  ['--api-key abc123 --model m', '--api-key <secret> --model m'],
  ['curl -u me:hunter2 host', 'curl -u <secret> host'],
  ['mysql -u me -phunter2', 'mysql -u me <secret>'],
  ['docker run -u 1000:1000 -p80:80 app', 'docker run -u 1000:1000 -p80:80 app'],
  ['--token=abc123', '--token=<secret>'],
  ['env GH_TOKEN=abc123 gh', 'env GH_TOKEN=<secret> gh'],
  ['--settings {"env":{"ANTHROPIC_API_KEY":"abc123"}}', '--settings <secret>'],
  ['-c mcp_servers.db.env.PASSWORD="abc123"', '-c <secret>'],
  ['-c model_providers.mine.env_key="MY_API_KEY"', '-c model_providers.mine.env_key="MY_API_KEY"'],
  [
    '--pass-session-id --resume 20261225_094523_57fa76',
    '--pass-session-id --resume 20261225_094523_57fa76',
  ],
])('arguments %s are stored as %s', (given, stored) => {
  expect(maskArguments(given.split(' ')).join(' ')).toBe(stored)
})

test('a key is masked wherever it stands, and masking twice changes nothing', () => {
  const key = 'sk-made-up-0123456789abcdef'
  fc.assert(
    fc.property(fc.array(fc.string()), fc.string(), fc.string(), (others, before, after) => {
      const masked = maskArguments([...others, `${before} ${key} ${after}`])
      expect(masked.join(' ')).not.toContain(key)
      expect(maskArguments(masked)).toEqual(masked)
    }),
    { seed: 4 },
  )
  expect(maskSecretsIn(`use ${key} here`)).toBe('use <secret> here')
})
