import { expose } from "comlink";
import { onTestFinished, vi } from "vitest";

export const neverAnswer = () => new Promise<never>(() => {});

/** Makes `new Worker` serve what `serviceOf` gives, in this thread. Returns the workers, as they start. */
export function fakeWorkers(serviceOf: (name: string, index: number) => unknown) {
  const workers: FakeWorker[] = [];

  class FakeWorker extends EventTarget {
    readonly name: string;
    isTerminated = false;
    readonly #inside = Object.assign(new EventTarget(), { postMessage: (data: unknown) => this.#deliver(this, data) });

    constructor(_url: unknown, { name = "" } = {}) {
      super();
      this.name = name;
      expose(serviceOf(name, workers.push(this) - 1), this.#inside);
    }

    postMessage(data: unknown) {
      this.#deliver(this.#inside, data);
    }

    terminate() {
      this.isTerminated = true;
    }

    /** With no message, as when its script doesn't load. */
    crash(message?: string) {
      this.dispatchEvent(Object.assign(new Event("error"), { message }));
    }

    #deliver(target: EventTarget, data: unknown) {
      queueMicrotask(() => this.isTerminated || target.dispatchEvent(new MessageEvent("message", { data })));
    }
  }

  vi.stubGlobal("Worker", FakeWorker);
  onTestFinished(() => void vi.unstubAllGlobals());
  return workers;
}
