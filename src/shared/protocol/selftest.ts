// What `reprise selftest` found, as it prints it and as a remote sends it.
import * as z from 'zod'

const checkSchema = z.object({
  name: z.string(),
  ok: z.boolean(),
  /** False when the step was not made, or not to its end. `ok` is then false too. */
  tried: z.boolean(),
  message: z.string(),
})

export const selftestSchema = z.object({ ok: z.boolean(), checks: z.array(checkSchema).min(1) })

export type Check = z.infer<typeof checkSchema>
export type Selftest = z.infer<typeof selftestSchema>
