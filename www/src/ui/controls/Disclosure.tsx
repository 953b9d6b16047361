import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";

interface Props {
  title: ComponentChildren;
  isInitiallyOpen?: boolean;
  children: ComponentChildren;
}

/** Renders `children` only while open, since some are expensive. */
export function Disclosure({ title, isInitiallyOpen = false, children }: Props) {
  const isOpen = useSignal(isInitiallyOpen);
  return (
    <details open={isOpen.value} onToggle={(event) => (isOpen.value = event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen.value && children}
    </details>
  );
}
