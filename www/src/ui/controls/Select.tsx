import { useId } from "preact/hooks";

export const Options = ({ options }: { options: (readonly [string, string])[] }) =>
  options.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

interface SelectProps {
  label: string;
  /** If true, `label` is exposed to screen readers only. */
  isLabelHidden?: boolean;
  value: string;
  options: (readonly [value: string, label: string])[];
  onChange(value: string): void;
}

export function Select({ label, isLabelHidden, value, options, onChange }: SelectProps) {
  const id = useId();
  return (
    <span class="select">
      <label for={id} class={isLabelHidden ? "visually-hidden" : ""}>
        {label}
      </label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        <Options options={options} />
      </select>
    </span>
  );
}

export const toSelectOptions = (values: readonly (string | number)[]) =>
  values.map((value) => [`${value}`, `${value}`] as const);
