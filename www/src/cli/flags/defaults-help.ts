import { getDefaultSettings, startEngine } from "../../engine/wasm.ts";
import { type Field, formatFieldValue } from "../../model/fields.ts";
import type { DefaultSettings } from "../../model/request.ts";
import { engineBytes } from "../runtime/engine-module.ts";
import { host } from "../runtime/host.ts";
import { toKebabCase } from "./common.ts";

/** The engine defines the defaults, so this starts it, synchronously as commander requires. */
export function formatDefaultsHelp(command: keyof DefaultSettings, fields: Field[]): string {
  startEngine(new WebAssembly.Module(engineBytes), host, 1);
  const defaults: Record<string, unknown> = { ...getDefaultSettings()[command] };
  const lines = fields.map(({ key, type, emptyDescription }) => {
    const state = defaults[key] ? `on; --no-${toKebabCase(key)} turns it off` : "off";
    return `  --${toKebabCase(key)}: ${emptyDescription ?? (type === "switch" ? state : toKebabCase(formatFieldValue(defaults[key])))}`;
  });
  return ["", "Defaults:", ...lines].join("\n");
}
