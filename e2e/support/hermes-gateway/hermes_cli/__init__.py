"""Named as Hermes names its package, since that name shows in the arguments of its processes."""
