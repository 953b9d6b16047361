import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../model/errors.ts";
import { ISOLATION_HEADERS } from "../../model/isolation-headers.ts";
import { addCommonFlags, addFieldFlags, type Flags } from "../flags/common.ts";

const DEFAULT_PORT = 8080;

export function addServeCommand(program: Command): void {
  const command = program
    .command("serve")
    .description("Serve the app on this machine, with threads.");
  addFieldFlags(command, [
    {
      key: "port",
      label: "Port",
      type: "count",
      help: `By default $PORT, or else ${DEFAULT_PORT} if it is free. 0 takes any free port.`,
    },
  ]);
  addCommonFlags(command);
  command.action(async (flags: Flags & { port?: number }) => {
    const [{ createServer }, { default: sirv }] = await Promise.all([
      import("node:http"),
      import("sirv"),
    ]);
    const files = sirv(join(__dirname, "site"), { dev: true });
    const server = createServer((request, response) => {
      response.setHeaders(new Headers(ISOLATION_HEADERS));
      files(request, response);
    });
    const listen = (port: number) => once(server.listen(port, "127.0.0.1"), "listening");
    const requestedPort = flags.port ?? (process.env.PORT ? Number(process.env.PORT) : undefined);
    try {
      await listen(requestedPort ?? DEFAULT_PORT);
    } catch (error) {
      if (requestedPort === undefined) await listen(0);
      else
        throw new InputError({
          found: `Port ${requestedPort} cannot be used (${(error as NodeJS.ErrnoException).code}).`,
          fix: "Choose another with --port.",
        });
    }
    const url = `http://localhost:${(server.address() as AddressInfo).port}/`;
    console.log(flags.json ? JSON.stringify({ url }) : `Homewater is at ${url}`);
  });
}
