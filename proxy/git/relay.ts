import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { Readable } from "node:stream";
import { Hono } from "hono";
import type { RelayUrl } from "../api.ts";
import { cannotReach, MAX_REDIRECTS, REDIRECT_STATUSES } from "../outgoing.ts";
import { Refused } from "../refusal.ts";
import { type AllowedHost, isAllowed, optionToAllow } from "./allowed-hosts.ts";
import { findEndpoint, type GitEndpoint, requireEndpoint } from "./endpoint.ts";

/** All that a git host is told. Our cookie is not among them. */
const FORWARDED_HEADERS = [
  "accept",
  "authorization",
  "content-encoding",
  "content-length",
  "content-type",
  "git-protocol",
];
const SILENCE_TIMEOUT_MS = 120_000;

/** Streams git's requests to allowed hosts, which a page can't call itself since they send no CORS headers. */
export function relayRoutes(allowedHosts: readonly AllowedHost[]): Hono {
  return new Hono().all("*", async ({ req: { raw: request } }) => {
    const endpoint = requireEndpoint(request);
    const target = targetOf(endpoint);
    if (!isAllowed(target, allowedHosts)) {
      throw new Refused(
        "host-not-allowed",
        `\`${target.origin}\` is not an allowed git host. To allow it, restart Sluice with \`${optionToAllow(target)}\`.`,
      );
    }

    const answer = await send(request, target);
    if (!REDIRECT_STATUSES.includes(answer.statusCode ?? 0)) return passOn(answer, endpoint);
    answer.destroy();
    const destination = URL.parse(answer.headers.location ?? "", target.href);
    // The browser follows it: it still has the body that we streamed, and its next request is checked like any other.
    const location = checkRedirect({ request, endpoint, target, destination }, allowedHosts);
    return new Response(null, { status: 307, headers: { Location: location } });
  });
}

function targetOf({ repositoryPath, suffix }: GitEndpoint): URL {
  const [, scheme, hostAndPath] = /^\/api\/relay\/(https?)\/([^/@]+(?:\/.*)?)$/.exec(repositoryPath) ?? [];
  const target = scheme && URL.parse(`${scheme}://${hostAndPath}${suffix}`);
  if (!target) throw new Refused("not-found", "That is not the HTTP address of a git repository.");
  return target;
}

function send(request: Request, target: URL): Promise<IncomingMessage> {
  const headers = {
    ...Object.fromEntries([...request.headers].filter(([name]) => FORWARDED_HEADERS.includes(name))),
    // Some hosts speak git's protocol only to an agent named like git.
    "user-agent": "git/sluice",
  };
  return new Promise((resolve, reject) => {
    const options = { method: request.method, headers, signal: request.signal, timeout: SILENCE_TIMEOUT_MS };
    const outgoing = (target.protocol === "https:" ? https : http).request(target, options, resolve);
    outgoing.on("timeout", () => outgoing.destroy(new Error(`no answer in ${SILENCE_TIMEOUT_MS / 1000} s`)));
    outgoing.on("error", (error) => reject(unreachable(target, error)));
    if (!request.body) return void outgoing.end();
    Readable.fromWeb(request.body)
      .on("error", (error) => outgoing.destroy(error))
      .pipe(outgoing);
  });
}

function unreachable({ host }: URL, { code, message }: NodeJS.ErrnoException): Refused {
  return new Refused("host-unreachable", cannotReach(host, code ?? message));
}

/** None of the host's headers pass: they could set a cookie, open a password prompt or have the body rendered. */
function passOn(answer: IncomingMessage, { responseType }: GitEndpoint): Response {
  const isGitAnswer = answer.headers["content-type"]?.split(";")[0] === responseType;
  // Not Readable.toWeb, which can throw out of band when it is cancelled with data on the way.
  return new Response(ReadableStream.from(answer), {
    status: answer.statusCode,
    headers: { "Content-Type": isGitAnswer ? responseType : "application/octet-stream" },
  });
}

interface Redirect {
  readonly request: Request;
  readonly endpoint: GitEndpoint;
  readonly target: URL;
  readonly destination: URL | null;
}

/** Returns the destination as a relay URL, if the request may go there. */
function checkRedirect(
  { request, endpoint, target, destination }: Redirect,
  allowedHosts: readonly AllowedHost[],
): RelayUrl {
  const refuse = (what: string): Refused => new Refused("redirect-refused", `\`${target.host}\` redirected ${what}`);

  const next = destination && findEndpoint(request.method, destination);
  if (!destination || next?.suffix !== endpoint.suffix) {
    throw refuse("to something that is not a git repository, perhaps a sign-in page. Check the address and the token.");
  }
  const address = `\`${destination.origin}${next.repositoryPath}\``;
  if (!isAllowed(destination, allowedHosts)) {
    throw refuse(
      `to ${address}, which is not allowed. To allow it, restart Sluice with \`${optionToAllow(destination)}\`.`,
    );
  }
  if (destination.origin !== target.origin && request.headers.has("Authorization")) {
    throw refuse(`to ${address}, and a token is never sent on to another host. Use that address instead.`);
  }
  const hops = Number(new URL(request.url).searchParams.get("hops")) + 1;
  if (hops > MAX_REDIRECTS) throw refuse(`more than ${MAX_REDIRECTS} times. Check the address.`);

  const scheme = destination.protocol === "https:" ? "https" : "http";
  const separator = next.isAdvertisement ? "&" : "?";
  return `/api/relay/${scheme}/${destination.host}${next.repositoryPath}${next.suffix}${separator}hops=${hops}`;
}
