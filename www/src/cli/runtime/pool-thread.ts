import { workerData } from "node:worker_threads";
import { joinEngine } from "../../engine/wasm.ts";
import { host } from "./host.ts";

joinEngine(workerData, host);
