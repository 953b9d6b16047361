import { readFileSync } from "node:fs";
import { join } from "node:path";

export const engineBytes = readFileSync(join(__dirname, "homewater.wasm"));

/** Compiles on a background thread, while the main thread loads the program and reads the files. */
export const engineModule = WebAssembly.compile(engineBytes);
