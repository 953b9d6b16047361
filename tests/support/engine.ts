// Importing this module starts the engine on the importing thread, with no pool threads.
import assert from "node:assert";
import { readFileSync } from "node:fs";
import { startEngine } from "../../www/src/engine/wasm.ts";

const bytes = readFileSync(new URL("../../www/generated/homewater_bg.wasm", import.meta.url));
const host = { onProgress() {}, onPanic: assert.fail, onOutOfMemory: assert.fail };
startEngine(new WebAssembly.Module(bytes), host, 1);
