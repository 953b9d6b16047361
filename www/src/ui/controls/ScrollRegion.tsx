import type { ComponentChildren } from "preact";

/** Focusable, so that the keyboard can scroll it. */
export const ScrollRegion = ({
  label,
  children,
}: {
  label: string;
  children: ComponentChildren;
}) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable
  <section class="scroll-region" tabIndex={0} aria-label={label}>
    {children}
  </section>
);
