import { create } from "zustand";
import { isFromGateway, SERVER_DOWN } from "../../worker/git/api.ts";

/** As the last request found it. The history of runs is polled, so this is never more than seconds old. */
export const useServerIsDown = create(() => false);

/** Throws a message for the user, or the signal's reason if that is why the request ended. */
export function unreachable(signal?: AbortSignal | null): never {
  signal?.throwIfAborted();
  useServerIsDown.setState(true);
  throw new Error(SERVER_DOWN);
}

/** `fetch`, which notes whether the server is there. */
export async function reachServer(path: string, request?: RequestInit): Promise<Response> {
  const response = await fetch(path, request).catch(() => unreachable(request?.signal));
  if (isFromGateway(response)) unreachable();
  useServerIsDown.setState(false);
  return response;
}
