import { isMarker, READ_OPTIONS } from "../../formats/input/options.ts";
import type { Field } from "../../model/fields.ts";
import type { Preview, ReadChoice } from "../../model/preview.ts";
import { COLUMN_ROLES, type ColumnRole, type ReadOptions } from "../../model/read-options.ts";
import { Disclosure } from "../../ui/controls/Disclosure.tsx";
import { Fields } from "../../ui/controls/Fields.tsx";
import { ScrollRegion } from "../../ui/controls/ScrollRegion.tsx";
import { Select, toSelectOptions } from "../../ui/controls/Select.tsx";

const MAX_PREVIEW_ROWS = 5;

interface ReadOptionsProps {
  options: ReadOptions;
  onChange(options: ReadOptions): void;
}

export const setColumnRole = (options: ReadOptions, column: string, role: string): ReadOptions => ({
  ...options,
  columns: { ...options.columns, [column]: role as ColumnRole },
});

/** A file's first rows. Each column is coloured by its role, and has a selector to change it. */
export function PreviewTable({
  preview: { columns, rows, totalColumnCount },
  options,
  onChange,
}: ReadOptionsProps & { preview: Preview }) {
  const getRoleClass = (role: ColumnRole) => `role-${isMarker(role) ? "marker" : role}`;
  return (
    <>
      <ScrollRegion label="How the file was read">
        <table class="preview">
          <thead>
            <tr>
              {columns.map(({ number, heading, role }) => (
                <th key={number} class={getRoleClass(role)}>
                  <Select
                    label={`Role of column ${number}`}
                    isLabelHidden
                    value={role}
                    options={toSelectOptions(COLUMN_ROLES)}
                    onChange={(role) => onChange(setColumnRole(options, `${number}`, role))}
                  />
                  <div>{heading || `column ${number}`}</div>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, MAX_PREVIEW_ROWS).map(({ line, cells }) => (
              <tr key={line}>
                {columns.map(({ number, role }, columnIndex) => (
                  <td key={number} class={getRoleClass(role)}>
                    {cells[columnIndex]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollRegion>
      {totalColumnCount > columns.length && (
        <small>The first and last of {totalColumnCount} columns.</small>
      )}
    </>
  );
}

export function ReadOptionsForm({
  choices,
  options,
  onChange,
}: ReadOptionsProps & { choices: ReadChoice[] }) {
  const { columns, ...scalarOptions } = options;
  const fields = READ_OPTIONS.filter(({ type }) => type !== "roles").map(
    ({ key, label, help, type, values }): Field => {
      const detected = choices.find(({ option }) => option === key);
      const optionValues =
        type === "count"
          ? undefined
          : detected?.alternatives.length
            ? detected.alternatives
            : values;
      const emptyDescription =
        detected && !(key in options) ? `${detected.value} (found)` : "automatic";
      if (!optionValues)
        return {
          key,
          label,
          help,
          emptyDescription,
          type: type === "count" ? "count" : "text",
        };
      return {
        key,
        label,
        help,
        type: "choice",
        choices: { "": emptyDescription, ...Object.fromEntries(toSelectOptions(optionValues)) },
      };
    },
  );
  return (
    <Disclosure title="Change how it is read">
      <Fields
        fields={fields}
        values={scalarOptions}
        onChange={(values) => onChange({ ...values, columns })}
      />
      {Object.values(options).some((value) => value !== undefined) && (
        <button type="button" onClick={() => onChange({})}>
          Back to automatic
        </button>
      )}
    </Disclosure>
  );
}
