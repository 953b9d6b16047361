#!/usr/bin/env node
// The cache applies only to modules that load after it is enabled, so the program is one of those.
import { enableCompileCache } from "node:module";
import "./runtime/engine-module.ts";

enableCompileCache();
import("./program.ts");
