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
  ['DBPASS', 'hunter'],
  ['SMTPPASS', 'hunter'],
  ['MYSQLPWD', 'hunter'],
  ['REMOTE', 'https://f00dfeed@example.com/app.git'],
  ['REMOTE', 'https://madeuptoken:x-oauth-basic@example.com'],
  ['DATABASE_URL', 'postgres://app:pa/ss@db'],
  ['DATABASE_URL', 'postgres://app:12/ss@db'],
  ['CACHE_URL', 'redis://:p@ss#1@cache:6379/0'],
  ['CONNECTION', 'Server=db;Uid=app;Pwd=hunter;'],
  ['CONNECTION', 'DRIVER={ODBC};PWD={hun;ter}'],
  ['CONNECTION', 'AccountName=app;AccountKey=madeup=='],
  ['BLOB', 'https://example.com/file?sv=2024&sig=madeup'],
  ['INNOCENT', 'sk-made-up-0123456789abcdef'],
  ['INNOCENT', 'https://example.com/?token=abcdef'],
  ['INNOCENT', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF'],
])('%s=%s is secret', (name, value) => expect(isSecret(name, value)).toBe(true))

test.each([
  ['CLAUDE_CODE_MAX_OUTPUT_TOKENS', '32000'],
  ['TOKENIZERS_PARALLELISM', 'false'],
  ['GOOGLE_APPLICATION_CREDENTIALS', '/home/user/account.json'],
  ['GIT_AUTHOR_NAME', 'Someone'],
  ['BYPASS', 'proxy'],
  ['COMPASS', 'north'],
  ['SSH_ASKPASS', '/usr/bin/ksshaskpass'],
  ['PWD', '/home/user/project'],
  ['OLDPWD', 'C:\\Users'],
  ['REMOTE', 'ssh://git@host/app.git'],
  ['REMOTE', 'git+ssh://git@host:team/app.git@main'],
  ['REMOTE', 'https://alice@example.com/app.git'],
  ['DATABASE_URL', 'postgres://app@db:5432/app'],
  ['PAGE', 'http://localhost:5173/@vite/client'],
  ['PAGE', 'https://example.com/@scope/name?mail=a@b.c'],
  ['KEYBOARD', 'dvorak'],
  ['ANTHROPIC_BASE_URL', 'http://127.0.0.1:4010'],
  ['COMMIT', '9fceb02d0ae598e95dc970b74767f19372d61af8'],
  ['SESSION', '3d6c4879-231d-4638-83f3-7f26de350acc'],
])('%s=%s is not', (name, value) => expect(isSecret(name, value)).toBe(false))

test.each([
  ['--api-key abc123 --model m', '--api-key <secret> --model m'],
  ['curl -u me:hunter2 host', 'curl -u <secret> host'],
  ['curl -u admin:7X host', 'curl -u <secret> host'],
  ['curl -su 1000:1000 --user=a:b -ua:b=c', 'curl -su <secret> --user=<secret> <secret>'],
  ['tool -u admin:7X', 'tool -u <secret>'],
  ['docker exec -u node:staff app curl -u a:b', 'docker exec -u node:staff app curl -u <secret>'],
  ['sudo mysql -phunter', 'sudo mysql <secret>'],
  ['sshpass -p hunter ssh -p 22 host', 'sshpass -p <secret> ssh -p 22 host'],
  ['redis-cli -a hunter', 'redis-cli -a <secret>'],
  ['docker login -p hunter', 'docker login -p <secret>'],
  ['env DBPASS=X BYPASS=1 app', 'env DBPASS=<secret> BYPASS=1 app'],
  ['--mcp-config {"args":["--api-key","X"]}', '--mcp-config <secret>'],
  ['--mcp-config {"args":["-u","admin:7X"]}', '--mcp-config <secret>'],
  ['--settings {"a":"[\\"--token\\",\\"X\\"]"}', '--settings <secret>'],
  ['--mcp-config {"args":["--port","8080"]}', '--mcp-config {"args":["--port","8080"]}'],
  ['--mcp-config {"env":{"TOKEN":"$TOKEN"}}', '--mcp-config {"env":{"TOKEN":"$TOKEN"}}'],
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

test.each([
  'clone https://«f00dfeed»@example.com/app.git, then build',
  'connect to postgres://app:«pa/ss»@db/app',
  'Server=db;Uid=app;Pwd=«X»;Encrypt=yes',
  'run DBPASS=«X» make, not X',
  'export API_KEY="«two words»" && make',
  '{"args": ["--api-key", "«X»", "--port", "80"]}',
  'try curl -u «admin:7X» localhost',
  'try tool --token «abc123» or mysql -u me -p«hunter»',
  'the password: «hunter2» is old',
  "const apiKey = '«madeup»'",
  'see https://example.com/?key=«abc»&page=2',
  'Authorization: Basic «bWFkZTp1cA==»',
  '«-----BEGIN PRIVATE KEY-----\nmadeup\n-----END PRIVATE KEY-----» does not load',
])('in a prompt, %s', (marked) => {
  const masked = marked.replace(/«.*?»/gs, '<secret>')
  expect(maskSecretsIn(marked.replace(/[«»]/g, ''))).toBe(masked)
  expect(maskSecretsIn(masked)).toBe(masked)
})

test.each([
  'Fix the login: the token: it expires. Password: required. Use Bearer authentication.',
  'Add a --token flag, and let --password read from stdin. Tests pass: 1200 of them.',
  'const token = await getToken(user2); if (password === other) return token',
  'interface Login { password: string; secret: Uint8Array; apiKey?: string }',
  'connect(password=password, api_key=os.environ["API_KEY"], token=config.token2)',
  'items.sort(key=len); <li key={item.id}>; { key: "name", headers: { auth: user } }',
  "{ token: 'identifier', tokenType: 'number', password: 'Enter your password' }",
  'API_KEY=$API_KEY TOKEN=<your token> SECRET=... BYPASS=1 KEY=value make',
  'docker run -u 1000:1000 -u node:staff app; git push -u origin main:main; ssh://git@host',
  'pk_orders_by_customer_id, npm_config_registry_url, convertUtf8ToUtf16WithBase64Encoding',
  'commit 9fceb02d0ae598e95dc970b74767f19372d61af8 in 3d6c4879-231d-4638-83f3-7f26de350acc',
  'PWD=/home/user/app, postgres://app:$PASSWORD@db, http://[::1]:80/@me',
])('ordinary text is left alone: %s', (text) => expect(maskSecretsIn(text)).toBe(text))

// A pattern that was quadratic would take minutes over one of these, and so time the test out.
test.each([
  ...['a', 'A', ' ', 'eyJ-', 'sk-', 'pk_a', 'token=', 'token:"', 'key=/a.', '://', '://a:@', '-u '],
  ...['mysql ', '--token ', '--a",', '-----BEGIN ', 'Bearer ', 'PASS={', '--key /a.', 'aB1'],
])(
  'a megabyte of "%s" is masked in one pass',
  (piece) => {
    const masked = maskSecretsIn(`DBPASS=hunter ${piece.repeat(2 ** 20 / piece.length)}`)
    expect(masked.slice(0, 16)).toBe('DBPASS=<secret> ')
  },
  30_000,
)
