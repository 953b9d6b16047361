import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { type Field, formatFieldValue, PARSERS } from "../../model/fields.ts";
import { Options } from "./Select.tsx";

type FieldValues = Record<string, unknown>;

interface Props {
  fields: Field[];
  /** Only the values that differ from `defaults`. */
  values: object;
  defaults?: object;
  onChange(values: FieldValues): void;
  /** Renders content after the help text of the field `key`. */
  renderNote?(key: string): ComponentChildren;
}

export function Fields({ fields, values, defaults = {}, onChange, renderNote }: Props) {
  const setValue = (key: string, value: unknown) => {
    const isDefault =
      value === undefined ||
      formatFieldValue(value) ===
        formatFieldValue((defaults as FieldValues)[key] ?? (value === false ? false : undefined));
    const otherEntries = Object.entries(values).filter(([otherKey]) => otherKey !== key);
    onChange(Object.fromEntries(isDefault ? otherEntries : [...otherEntries, [key, value]]));
  };
  return (
    <div class="fields">
      {fields.map((field) => (
        <FieldControl
          key={field.key}
          field={field}
          value={(values as FieldValues)[field.key] ?? (defaults as FieldValues)[field.key]}
          onChange={(value) => setValue(field.key, value)}
          note={renderNote?.(field.key)}
        />
      ))}
    </div>
  );
}

interface ControlProps {
  field: Field;
  value: unknown;
  onChange(value: unknown): void;
  note?: ComponentChildren;
}

function FieldControl({ field, value, onChange, note }: ControlProps) {
  const { label, help, type, choices = {}, emptyDescription } = field;
  const id = useId();
  /** The input's text while it is uncommitted or invalid. */
  const draft = useSignal<{ text: string; error?: string } | undefined>(undefined);
  const commonProps = { id, "aria-describedby": `${id}-help` };
  let control: ComponentChildren;
  if (type === "switch") {
    control = (
      <input
        {...commonProps}
        type="checkbox"
        checked={!!value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    );
  } else if (type === "choice") {
    control = (
      <select
        {...commonProps}
        value={formatFieldValue(value)}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        <Options options={Object.entries(choices)} />
      </select>
    );
  } else {
    const commitText = (text: string) => {
      const parsed = text.trim() ? PARSERS[type].parse(text.trim()) : undefined;
      const isValid = parsed !== undefined || !text.trim();
      draft.value = isValid ? undefined : { text, error: `Give ${PARSERS[type].expectedSyntax}.` };
      if (isValid) onChange(parsed);
    };
    control = (
      <input
        {...commonProps}
        type="text"
        value={draft.value?.text ?? formatFieldValue(value)}
        placeholder={emptyDescription}
        aria-invalid={!!draft.value?.error}
        onInput={(event) => (draft.value = { text: event.currentTarget.value })}
        onChange={(event) => commitText(event.currentTarget.value)}
      />
    );
  }
  return (
    <div class={`field ${type}`}>
      <label for={id}>{label}</label>
      {control}
      <small id={`${id}-help`}>
        {draft.value?.error && <strong class="field-error">{draft.value.error} </strong>}
        {help} {note}
      </small>
    </div>
  );
}
