import type { PopulationStyle } from "../../charts/population-style.ts";
import { type Appearance, DEFAULT_APPEARANCE } from "../../model/appearance.ts";

interface Props {
  appearance: Appearance;
  populationStyle: PopulationStyle;
  populations: string[];
  sites: string[];
  onChange(appearance: Appearance): void;
}

export function AppearanceEditor({
  appearance,
  populationStyle,
  populations,
  sites,
  onChange,
}: Props) {
  const updateAppearance = (changes: Partial<Appearance>) =>
    onChange({ ...appearance, ...changes });
  const renderList = (title: string, unorderedNames: string[], hasColour: boolean) => {
    const names = populationStyle.sortItems(unorderedNames, (name) => name);
    const moveUp = (index: number) => {
      const keys = names
        .with(index, names[index - 1])
        .with(index - 1, names[index])
        .map(populationStyle.getKey);
      updateAppearance({
        order: [...keys, ...appearance.order.filter((key) => !keys.includes(key))],
      });
    };
    return (
      <ol aria-label={title}>
        {names.map((name, index) => (
          <li key={name}>
            {hasColour && (
              <input
                type="color"
                aria-label={`Colour of ${name}`}
                value={populationStyle.getColour(name)}
                onChange={(event) =>
                  updateAppearance({
                    colours: {
                      ...appearance.colours,
                      [populationStyle.getKey(name)]: event.currentTarget.value,
                    },
                  })
                }
              />
            )}
            <input
              type="text"
              aria-label={`Name shown for ${name}`}
              value={populationStyle.getLabel(name)}
              onChange={(event) =>
                updateAppearance({
                  names: {
                    ...appearance.names,
                    [populationStyle.getKey(name)]: event.currentTarget.value.trim() || name,
                  },
                })
              }
            />
            <button
              type="button"
              aria-label={`Move ${name} up`}
              disabled={index === 0}
              onClick={() => moveUp(index)}
            >
              ↑
            </button>
            <button
              type="button"
              aria-label={`Move ${name} down`}
              disabled={index === names.length - 1}
              onClick={() => moveUp(index + 1)}
            >
              ↓
            </button>
          </li>
        ))}
      </ol>
    );
  };
  const otherSites = sites.filter((site) => !populations.includes(site));
  return (
    <div class="appearance">
      {renderList("Populations", populations, true)}
      {otherSites.length > 1 && renderList("Samples", otherSites, false)}
      <button type="button" onClick={() => onChange(DEFAULT_APPEARANCE)}>
        Reset
      </button>
    </div>
  );
}
