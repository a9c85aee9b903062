const BEL = 0x07
const CAN = 0x18
const SUB = 0x1a
const ESC = 0x1b
const OSC = 0x5d
const CSI = 0x5b
/** DCS, SOS, PM and APC, which run to a string terminator. */
const STRING_OPENERS = [0x50, 0x58, 0x5e, 0x5f]

/** How many leading bytes of `data` end outside any escape sequence and UTF-8 character. */
export function finishedLength(data: Uint8Array): number {
  let end = wholeCharacters(data)
  // An unfinished ESC may be the terminator of a string, which is then unfinished too.
  while (end > 0) {
    const start = data.lastIndexOf(ESC, end - 1)
    if (start < 0 || sequenceEnds(data.subarray(start + 1, end))) break
    end = start
  }
  return end
}

function wholeCharacters(data: Uint8Array): number {
  for (let length = 1; length <= Math.min(3, data.length); length++) {
    const byte = data[data.length - length] ?? 0
    if (byte < 0x80) break
    if (byte < 0xc0) continue
    const needed = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2
    return length < needed ? data.length - length : data.length
  }
  return data.length
}

/** `body` follows an ESC and holds no other. */
function sequenceEnds(body: Uint8Array): boolean {
  const opener = body[0]
  if (opener === undefined) return false
  if (body.includes(CAN) || body.includes(SUB)) return true
  if (opener === OSC) return body.includes(BEL)
  if (STRING_OPENERS.includes(opener)) return false
  if (opener === CSI) return body.subarray(1).some((byte) => byte >= 0x40)
  return body.some((byte) => byte >= 0x30)
}
