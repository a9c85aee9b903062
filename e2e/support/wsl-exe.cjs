// Stands in for wsl.exe, after Microsoft's documentation and source. Its first argument is a file
// that describes the installed distributions.
const { spawn } = require('node:child_process')
const { readFileSync, writeSync } = require('node:fs')

const [file, ...args] = process.argv.slice(2)
const { distributions, knowsUtf8 } = JSON.parse(readFileSync(file, 'utf8'))
const encoding = knowsUtf8 && process.env.WSL_UTF8 === '1' ? 'utf8' : 'utf16le'

function print(descriptor, ...lines) {
  writeSync(descriptor, Buffer.from(lines.map((line) => `${line}\r\n`).join(''), encoding))
}

function fail(message, code) {
  print(1, message, `Error code: ${code}`)
  process.exit(-1)
}

function list() {
  const names = distributions.map(({ name }) => name)
  if (args.includes('--quiet')) return print(1, ...names)
  print(1, 'Windows Subsystem for Linux Distributions:', `${names[0]} (Default)`, ...names.slice(1))
}

function execute() {
  const options = {}
  while (['--distribution', '--user', '--cd'].includes(args[0]))
    options[args.shift()] = args.shift()
  if (args[0] !== '--exec') fail(`Invalid command line argument: ${args[0]}`, 'Wsl/E_INVALIDARG')
  const wanted = options['--distribution'].toLowerCase()
  const found = distributions.find(({ name }) => name.toLowerCase() === wanted)
  if (!found) {
    fail('There is no distribution with the supplied name.', 'Wsl/Service/WSL_E_DISTRO_NOT_FOUND')
  }
  if ((options['--user'] ?? found.user) !== found.user) {
    fail('User not found.', 'Wsl/WSL_E_USER_NOT_FOUND')
  }
  print(2, 'wsl: A localhost proxy configuration was detected but not mirrored into WSL.')
  // Nothing of the caller's environment gets in.
  const cwd = options['--cd'] === '~' ? found.env.HOME : process.cwd()
  const child = spawn(args[1], args.slice(2), { cwd, env: found.env, stdio: 'inherit' })
  child.on('exit', (status) => process.exit(status ?? 1))
}

if (args[0] === '--list') list()
else execute()
