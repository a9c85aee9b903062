import { expect, test } from 'vitest'
import { causeIn } from './run-program'

const traceback = (exception) =>
  `Traceback (most recent call last):\n  File "a.py", line 1, in f\n    next(g())\n    ^^^^\n${exception}\n`

test.each([
  [{ stdout: "Error: Title 'A' is already in use\n" }, "Title 'A' is already in use"],
  [{ stderr: '\x1b[31merror:\x1b[0m no such session' }, 'no such session'],
  [{ stderr: traceback('StopIteration') }, 'it crashed with StopIteration'],
  [
    { stderr: `${traceback('KeyError: 1')}\nDuring handling:\n\n${traceback('OSError: full')}` },
    'it crashed with OSError: full',
  ],
  [{}, 'it gave no cause.'],
])('the cause in %j', (output, cause) => {
  expect(causeIn({ status: 1, stdout: '', stderr: '', ...output })).toBe(cause)
})
