export function Tabs<Name extends string>(props: {
  label: string;
  tabs: [Name, string][];
  selected: Name;
  onChange(name: Name): void;
}) {
  return (
    <fieldset class="tabs" aria-label={props.label}>
      {props.tabs.map(([name, label]) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === props.selected}
          onClick={() => props.onChange(name)}
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}
