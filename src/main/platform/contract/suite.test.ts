import { test } from 'vitest'
import { system } from '../this-system'
import { contractChecks } from './suite'

for (const [name, check] of contractChecks(system)) test(name, check, 120_000)
