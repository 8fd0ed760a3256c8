/** The host could not be reached, so the same call is worth making again. */
export class Unreachable extends Error {}
