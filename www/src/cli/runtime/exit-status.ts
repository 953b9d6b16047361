/** Documented in docs/commands.md. */
export const EXIT_STATUS = {
  /** Invalid input or flags, or a job past the memory limit. */
  refused: 2,
  outOfMemory: 3,
  /** EX_SOFTWARE of sysexits.h. */
  panic: 70,
} as const;
