import { setTimeout as sleep } from "node:timers/promises";
import type { JobError } from "./resources.ts";

const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504];
const TRANSIENT_REASONS = /^(job)?(backendError|internalError|rateLimitExceeded)$/i;
const TRIES = 10;
const LONGEST_PAUSE = 64;
const REPLY_MS = 120_000;
/** For work that asks about many tables. */
export const REQUESTS_AT_ONCE = 8;

export const isTransient = ({ reason = "" }: JobError): boolean => TRANSIENT_REASONS.test(reason);

/** A failed request, or a failed job. `status` is 0 where no reply came. */
export class ApiError extends Error {
  readonly status: number;
  readonly reason: string | undefined;
  /** This try or an earlier one may have taken effect. */
  isAmbiguous = false;

  constructor(status: number, { reason, message }: JobError) {
    super(message);
    this.status = status;
    this.reason = reason;
  }
}

export interface Service {
  /** Ends in `/bigquery/v2`, as a rule. */
  readonly endpoint: string;
  /** What its paths start with, for another of Google's APIs. The default is `projects`. */
  readonly collection?: string;
  fetch(request: Request): Promise<Response>;
  headersFor?(url: string): Promise<Headers>;
  /** Where jobs run. */
  readonly projectId: string;
  readonly location?: string;
  readonly maximumBytesBilled?: string;
  /** The first pause between tries. Each later one is about twice as long. */
  readonly pauseMs: number;
}

export interface CallOptions {
  readonly method?: string;
  readonly query?: Readonly<Record<string, string | number | undefined>>;
  readonly body?: object;
  readonly headers?: Readonly<Record<string, string>>;
  /** Sent as a multipart upload, after `body`. */
  readonly file?: string;
  readonly tries?: number;
  readonly signal?: AbortSignal;
}

/** BigQuery's REST API, wherever it is served. Every call that goes through here must be safe to send twice. */
export class Client {
  readonly service: Service;

  constructor(service: Service) {
    this.service = service;
  }

  /** `path` follows `/projects`. */
  async call<Reply>(path: readonly string[], options: CallOptions = {}): Promise<Reply> {
    for (let tried = 1, isAmbiguous = false; ; tried++) {
      const reply = await this.#send(path, options);
      if (!(reply instanceof ApiError)) return reply as Reply;
      reply.isAmbiguous = isAmbiguous ||= reply.status === 0 || reply.status === 408 || reply.status >= 500;
      const mayPass = reply.status === 0 || TRANSIENT_STATUSES.includes(reply.status) || isTransient(reply);
      if (!mayPass || tried >= (options.tries ?? TRIES)) throw reply;
      await this.pause(tried, options.signal);
    }
  }

  /** Undefined if there is no such thing. */
  find<Reply>(path: readonly string[], options?: CallOptions): Promise<Reply | undefined> {
    return this.call<Reply>(path, options).catch((error: ApiError) =>
      error.status === 404 ? undefined : Promise.reject(error),
    );
  }

  /** Every item under `key`, over all pages. */
  async list<Item>(path: readonly string[], key: string, query: CallOptions["query"] = {}): Promise<Item[]> {
    const items: Item[] = [];
    let pageToken: string | undefined;
    do {
      const page = await this.call<Record<string, unknown>>(path, { query: { maxResults: 1000, ...query, pageToken } });
      items.push(...((page[key] ?? []) as Item[]));
      pageToken = page.nextPageToken as string | undefined;
    } while (pageToken);
    return items;
  }

  pause(tried: number, signal?: AbortSignal): Promise<void> {
    const steps = Math.min(2 ** (tried - 1), LONGEST_PAUSE) * (0.5 + Math.random() / 2);
    return sleep(this.service.pauseMs * steps, undefined, { signal });
  }

  async #send(path: readonly string[], options: CallOptions): Promise<unknown> {
    const request = await this.#request(path, options);
    try {
      const response = await this.service.fetch(request);
      const text = await response.text();
      return response.ok ? JSON.parse(text || "{}") : new ApiError(response.status, errorIn(text, response.status));
    } catch (error) {
      options.signal?.throwIfAborted();
      const { message } = ((error as Error).cause ?? error) as Error;
      return new ApiError(0, { message: `No answer from ${new URL(request.url).host}: ${message}` });
    }
  }

  async #request(path: readonly string[], options: CallOptions): Promise<Request> {
    const { body, file, query = {}, method = body ? "POST" : "GET", signal } = options;
    const { endpoint, collection = "projects", headersFor } = this.service;
    if (path.some((part) => /^\.{0,2}$/.test(part))) throw new Error(`\`${path.join("/")}\` is no name in BigQuery.`);
    const base = file === undefined ? endpoint : `${endpoint.replace(/\/bigquery\/v2$/, "")}/upload/bigquery/v2`;
    const url = new URL(`${base}/${collection}/${path.map(encodeURIComponent).join("/")}`);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
    const content =
      file === undefined ? { type: "application/json", text: JSON.stringify(body) } : multipart(body!, file);
    const credentials = Object.fromEntries((await headersFor?.(url.href)) ?? []);
    return new Request(url, {
      method,
      headers: { ...credentials, ...(body && { "Content-Type": content.type }), ...options.headers },
      body: content.text,
      // A credential must not follow a redirect.
      redirect: "manual",
      signal: AbortSignal.any([AbortSignal.timeout(REPLY_MS), ...(signal ? [signal] : [])]),
    });
  }
}

function multipart(body: object, file: string): { type: string; text: string } {
  const boundary = crypto.randomUUID();
  const part = (type: string, text: string): string => `--${boundary}\r\nContent-Type: ${type}\r\n\r\n${text}\r\n`;
  return {
    type: `multipart/related; boundary=${boundary}`,
    text: `${part("application/json", JSON.stringify(body))}${part("application/octet-stream", file)}--${boundary}--`,
  };
}

/** A proxy on the way may answer with a page instead of JSON. */
function errorIn(text: string, status: number): JobError {
  try {
    const { message, errors } = JSON.parse(text).error as { message: string; errors?: JobError[] };
    return { message: message.trim(), reason: errors?.[0]?.reason };
  } catch {
    return { message: `The warehouse answered with HTTP ${status}: ${text.slice(0, 200)}` };
  }
}
