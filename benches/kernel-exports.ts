import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runCargoForWasm } from "../scripts/build.ts";
import { PROJECT_ROOT } from "../scripts/shell.ts";

/** Builds the engine with the exports of benches/*.rs, and instantiates it on this thread. */
export async function loadKernelExports() {
  runCargoForWasm(["build", "--release", "--lib", "--features", "benchmarks"]);
  const path = join(PROJECT_ROOT, "target/wasm32-unknown-unknown/release/homewater.wasm");
  const module = await WebAssembly.compile(readFileSync(path));
  const memory = new WebAssembly.Memory({ initial: 256, maximum: 65536, shared: true });

  // The crate's wasm-bindgen imports are linked in, but no kernel calls them.
  const imports: Record<string, WebAssembly.ModuleImports> = {};
  for (const { module: namespace, name, kind } of WebAssembly.Module.imports(module)) {
    const throwUnexpectedCall = () => {
      throw new Error(`Unexpected call to ${name}`);
    };
    imports[namespace] ??= {};
    imports[namespace][name] = kind === "memory" ? memory : throwUnexpectedCall;
  }
  const { exports } = await WebAssembly.instantiate(module, imports);
  return exports as Record<string, (...args: number[]) => number>;
}
