import type { LocalRepository, SampleProject, UncommittedFiles } from "../../proxy/api.ts";
import { fetchJson } from "../server/call.ts";

export function fetchSample(): Promise<SampleProject> {
  return fetchJson("/sample.json");
}

export function fetchLocalRepositories(): Promise<LocalRepository[]> {
  return fetchJson("/api/repositories");
}

export function fetchUncommittedFiles(localId: string): Promise<UncommittedFiles> {
  return fetchJson(`/api/repositories/${localId}/uncommitted`);
}
