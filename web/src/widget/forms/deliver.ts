/** The loader's part in filling a form: it carries a proposal to the form's page. */

import { readSetting, saveSetting } from "../../shared/storage";
import type { FillResult, Proposal } from "./types";

const FORM_WAIT_MS = 5000;

async function fill(server: string, proposal: Proposal, waitMs: number): Promise<FillResult> {
  const module: typeof import("./fill") = await import(`${server}/static/forms.js`);
  return module.fill(proposal, waitMs);
}

const isHere = ({ origin, pathname }: URL) =>
  origin === location.origin && pathname === location.pathname;

/** There is no result if the browser is leaving for the form's page. */
export async function deliverProposal(server: string, site: string, proposal: Proposal) {
  const result = await fill(server, proposal, 0);
  const url = new URL(proposal.url);
  const elsewhere = url.origin === location.origin && !isHere(url);
  if (!elsewhere || result.status === "filled" || result.status === "expired") return result;
  saveSetting("sessionStorage", site, "proposal", JSON.stringify(proposal));
  location.assign(url);
  return undefined;
}

/** Fills in the proposal that the previous page saved. It is used only once. */
export async function fillFromSavedProposal(server: string, site: string) {
  const saved = readSetting("sessionStorage", site, "proposal");
  saveSetting("sessionStorage", site, "proposal", undefined);
  return saved ? fill(server, JSON.parse(saved), FORM_WAIT_MS) : undefined;
}
