import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { elect, NOBODY_LISTENS, type Seat } from "./election.ts";
import { homeFolder } from "./home-folder.ts";
import { openServices, type Services } from "./services.ts";
import { socketFetch } from "./socket-fetch.ts";

/** On the answer of an owner that is leaving, and so has not looked at the request. */
const LEAVING_HEADER = "Sluice-Leaving";
const POLL_MS = 25;

/** The services of the home folder, in this process if it is the owner and else through the one that is. */
export class Home {
  readonly folder: string;
  /** A file of the built CLI, whose threads are beside it. */
  readonly build: URL;
  #owner: Promise<Seat | string> | undefined;
  #services: Services | undefined;
  #answering = 0;
  #isLeaving = false;

  constructor(folder = homeFolder(), build = new URL(import.meta.url)) {
    this.build = build;
    this.folder = folder;
  }

  /** Becomes the owner now, unless there is one. */
  claim(): Promise<Seat | string> {
    const listener = getRequestListener((request) => this.#answer(request), { overrideGlobalObjects: false });
    return (this.#owner ??= elect(this.folder, listener).catch((error: Error) => {
      this.#owner = undefined;
      throw error;
    }));
  }

  /** All that the services hold is on disk, so the owner may change between one request and the next. */
  readonly fetch = async (request: Request): Promise<Response> => {
    for (; !this.#isLeaving; await sleep(POLL_MS)) {
      const claim = this.claim();
      const owner = await claim;
      if (typeof owner !== "string") return this.#answer(request);
      const response = await socketFetch(owner, request.clone()).catch((error: NodeJS.ErrnoException) => {
        const canRepeat =
          NOBODY_LISTENS.test(error.code ?? "") || (/^(GET|PUT)$/.test(request.method) && !request.signal.aborted);
        if (canRepeat) return undefined;
        throw new Error(`The Sluice process that owns ${this.folder} stopped before it answered.`, { cause: error });
      });
      if (response && !response.headers.has(LEAVING_HEADER)) return response;
      if (this.#owner === claim) this.#owner = undefined;
    }
    throw new Error("Sluice is shutting down.");
  };

  /** Waits for the work that other processes have handed to this one. `onWait` is called if that takes a while. */
  async drain(onWait: () => void): Promise<void> {
    const timer = setTimeout(onWait, 1000);
    while (this.#answering > 0 || this.#services?.isBusy()) await sleep(POLL_MS);
    clearTimeout(timer);
  }

  /** Cancels what is running here. */
  async close(): Promise<void> {
    this.#isLeaving = true;
    const owner = await this.#owner?.catch(() => undefined);
    await this.#services?.close();
    // Answers that are ready still have to be sent.
    for (let turns = 0; turns === 0 || (this.#answering > 0 && turns < 40); turns++) await sleep(POLL_MS);
    if (typeof owner === "object") owner.leave();
  }

  async #answer(request: Request): Promise<Response> {
    if (this.#isLeaving) return new Response(null, { status: 503, headers: { [LEAVING_HEADER]: "true" } });
    this.#answering++;
    try {
      return await (this.#services ??= openServices(this.folder, this.build)).fetch(request);
    } finally {
      this.#answering--;
    }
  }
}

/** For a command that ends when its work is done. */
export async function withHome<Result>(work: (home: Home) => Promise<Result>): Promise<Result> {
  const home = new Home();
  try {
    return await work(home);
  } finally {
    await home.drain(() => console.error("Waiting for the work of other Sluice commands, which this one took on."));
    await home.close();
  }
}
