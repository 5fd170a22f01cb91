import type { CallRunner } from "../../runner/api.ts";
import { callApi } from "../server/call.ts";

export const callRunner: CallRunner = (method, request, signal) => callApi(`/api/runner/${method}`, request, signal);
