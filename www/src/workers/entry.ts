// The entry point of every worker of the page.
import { expose } from "comlink";
import { joinEngine } from "../engine/wasm.ts";
import { createUniqueId } from "../model/unique-id.ts";
import { archiveTasks } from "./archive-tasks.ts";
import { engineTasks, host } from "./engine-tasks.ts";
import { postToPage, type WorkerRole } from "./messages.ts";
import "./remote-errors.ts";

// On a page opened from a file, WebKit lets no worker read a blob, so the page reads it.
Blob.prototype.arrayBuffer = function () {
  const { port1, port2 } = new MessageChannel();
  postToPage({ kind: "read-blob", blob: this, port: port2 }, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      resolve(data);
      port1.close();
    };
  });
};

/** A killed worker fires no event, but its lock is released. Insecure contexts have no locks. */
const acquireLivenessLock = () =>
  new Promise((resolve) => {
    const lockName = `homewater-worker-${createUniqueId()}`;
    const holdLock = () =>
      new Promise(() => resolve(postToPage({ kind: "liveness-lock", lockName })));
    if (navigator.locks) navigator.locks.request(lockName, holdLock).catch(resolve);
    else resolve(undefined);
  });

self.onmessage = async ({ data: role }: MessageEvent<WorkerRole>) => {
  await acquireLivenessLock();
  // In a separate task, so that a trap reaches the page as the worker's error event.
  if (role.kind === "pool") setTimeout(() => joinEngine(role.engine, host));
  else expose(role.kind === "engine" ? engineTasks : archiveTasks, role.port);
};
