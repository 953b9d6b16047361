// The engine's settings and result types, which the build generates from the Rust ones.
export type * from "../../generated/homewater.js";
