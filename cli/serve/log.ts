import type { LoggedRequest } from "../../proxy/request-log.ts";
import { printable } from "../printable.ts";

export interface ServeLog {
  say(event: "start" | "workflow" | "stop", message: string): void;
  readonly request?: (request: LoggedRequest) => void;
}

const writeJson = (event: string, fields: object): void =>
  console.log(JSON.stringify({ time: new Date().toISOString(), event, ...fields }));

/** What `sluice serve` writes to standard output, by `--log-format`. */
export const LOGS: Readonly<Record<"text" | "json", ServeLog>> = {
  text: { say: (_event, message) => console.log(printable(message)) },
  json: {
    say: (event, message) => writeJson(event, { message }),
    request: (request) => writeJson("request", request),
  },
};
