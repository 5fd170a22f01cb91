import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { AuthClient } from "google-auth-library";
import { isRecord } from "../../compiler/collections.ts";
import type { Access, BigQuerySettings, Connected } from "../api.ts";

/** A project's own, as the official CLI writes it. */
export const CREDENTIALS_FILE = ".df-credentials.json";

const GOOGLE = "https://www.googleapis.com/auth";
/** Drive is for tables on spreadsheets. */
const SCOPES = [`${GOOGLE}/bigquery`, `${GOOGLE}/drive`];
/** Vertex AI and impersonation take no narrower one. */
export const CLOUD_SCOPES = [`${GOOGLE}/cloud-platform`];
/** The other kinds can name a program to run or an address to send tokens to, and a repository may hold the file. */
const PLAIN_KINDS = ["service_account", "authorized_user"];

const NO_CREDENTIALS =
  "No Google credentials were found. Run `gcloud auth application-default login`, or give a key file with `--credentials`.";

function parseObject(text: string, file: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    if (isRecord(value)) return value;
  } catch {
    // Its message would quote the secret.
  }
  throw new Error(`${file} does not hold credentials as JSON.`);
}

function readJson(file: string): Record<string, unknown> {
  if (!existsSync(file)) throw new Error(`There is no credentials file at ${file}.`);
  return parseObject(new TextDecoder().decode(readFileSync(file)), file);
}

/** Where Google's libraries look for application default credentials. */
function defaultCredentialsFile(env: NodeJS.ProcessEnv): string | undefined {
  if (env.GOOGLE_APPLICATION_CREDENTIALS) return resolve(env.GOOGLE_APPLICATION_CREDENTIALS);
  const gcloud = env.CLOUDSDK_CONFIG ?? join(env.APPDATA ?? join(homedir(), ".config"), "gcloud");
  return [resolve(gcloud, "application_default_credentials.json")].find(existsSync);
}

/**
 * What this process would reach BigQuery with: `file`, which is a key or a `.df-credentials.json`, or else application
 * default credentials. It reads files, and contacts nothing.
 */
export async function findAccess(file: string | undefined, env = process.env): Promise<Access & BigQuerySettings> {
  const given = file === undefined ? {} : readJson(file);
  const credentialsFile = given.type || given.credentials ? resolve(file!) : defaultCredentialsFile(env);
  // Elsewhere, asking for the machine's account would send a request to whoever has that address.
  if (!credentialsFile && !(await import("google-auth-library")).gcpMetadata.detectGCPResidency())
    throw new Error(NO_CREDENTIALS);
  if (file !== undefined && !given.type && !given.projectId) throw new Error(`${file} needs a \`projectId\`.`);
  const { projectId, location } = given as BigQuerySettings;
  return { credentialsFile, endpoint: env.BIGQUERY_EMULATOR_HOST || undefined, projectId, location };
}

/** A setting that is left out or empty is the credentials file's. */
export async function bigQueryConnection(
  file: string | undefined,
  { projectId, location, maximumBytesBilled, impersonate }: BigQuerySettings,
): Promise<Connected["warehouse"]> {
  const access = await findAccess(file);
  return {
    ...access,
    kind: "bigquery",
    projectId: projectId || access.projectId,
    location: location || access.location,
    maximumBytesBilled,
    impersonate,
  };
}

function readKey(file: string): Record<string, unknown> {
  const json = readJson(file);
  if (json.type && basename(file) !== CREDENTIALS_FILE) return json;
  const key = json.type ? json : parseObject(String(json.credentials), `\`credentials\` in ${file}`);
  if (PLAIN_KINDS.includes(String(key.type))) return key;
  throw new Error(
    `\`credentials\` in ${file} must be a service account's key. Give other kinds as a file of their own.`,
  );
}

export async function authorize(
  { credentialsFile, impersonate }: Access & BigQuerySettings,
  projectId: string,
  targetScopes = SCOPES,
): Promise<AuthClient> {
  const { Compute, GoogleAuth, Impersonated } = await import("google-auth-library");
  const scopes = impersonate ? CLOUD_SCOPES : targetScopes;
  // With the project and the credentials both given, the library looks for neither.
  const sourceClient = credentialsFile
    ? await new GoogleAuth({ projectId, scopes, credentials: readKey(credentialsFile) }).getClient()
    : new Compute({ scopes });
  return impersonate ? new Impersonated({ sourceClient, targetPrincipal: impersonate, targetScopes }) : sourceClient;
}
