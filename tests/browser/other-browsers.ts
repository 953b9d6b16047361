// Drivers for Firefox and WebKitGTK, with `goto`, `evaluate` and `close` as on a Playwright page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import puppeteer from "puppeteer-core";
import { findBrowser } from "../../scripts/browsers.ts";
import { findProgram } from "../../scripts/shell.ts";
import { expect } from "./support.ts";

export async function launchFirefox() {
  const executablePath = findBrowser("FIREFOX");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  const page = await browser.newPage();
  return {
    // The page may reload itself once, which rejects the pending navigation.
    goto: (url) => page.goto(url).catch(() => {}),
    evaluate: (pageFunction, argument) => page.evaluate(pageFunction, argument),
    close: () => browser.close(),
  };
}

export const hasWebKit = ["WebKitWebDriver", "xvfb-run"].every((name) => findProgram([name]));

async function findFreePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function launchWebKit() {
  const port = await findFreePort();
  const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], {
    // Safari has SharedArrayBuffer on an isolated page; WebKitGTK also needs this variable.
    env: { ...process.env, JSC_useSharedArrayBuffer: "1" },
    detached: true,
    stdio: "ignore",
  });
  const sendCommand = async (path, body, method = "POST") => {
    const url = `http://127.0.0.1:${port}${path}`;
    const { value } = await (await fetch(url, { method, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  await expect(() => sendCommand("/status", undefined, "GET")).toPass();
  const sessionPath = `/session/${(await sendCommand("/session", { capabilities: {} })).sessionId}`;
  return {
    goto: (url) => sendCommand(`${sessionPath}/url`, { url }),
    evaluate: (pageFunction, argument = null) =>
      sendCommand(`${sessionPath}/execute/sync`, {
        script: `return (${pageFunction})(arguments[0])`,
        args: [argument],
      }),
    async close() {
      await sendCommand(sessionPath, undefined, "DELETE").catch(() => {});
      process.kill(-driver.pid);
    },
  };
}
