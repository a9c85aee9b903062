const bare = globalThis.bridge
const terminals = []

function openTerminal(rows) {
  const terminal = new globalThis.Terminal({ cols: 120, rows, scrollback: 10_000, fontSize: 13 })
  const id = terminals.push(terminal) - 1
  terminal.open(document.body.appendChild(document.createElement('div')))
  terminal.onData((text) => bare.send('input', id, text))
  terminal.focus()
  bare.send('open', id, { cols: 120, rows })
}

bare.onOutput((id, text) => terminals[id].write(text, () => bare.send('ack', id, text.length)))
openTerminal(44)

globalThis.split = () => {
  terminals[0].resize(120, 21)
  openTerminal(21)
}
