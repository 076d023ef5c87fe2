/** The loader's part in filling a form: it carries a proposal to the form's page. */

import { recall, save } from "../../shared/storage";
import type { FillResult, Proposal } from "./types";

const PATIENCE_MS = 5000;

async function fill(server: string, proposal: Proposal, patience: number): Promise<FillResult> {
  const module: typeof import("./fill") = await import(`${server}/static/forms.js`);
  return module.fill(proposal, patience);
}

const isHere = ({ origin, pathname }: URL) =>
  origin === location.origin && pathname === location.pathname;

/** There is no result if the browser is leaving for the form's page. */
export async function deliver(server: string, site: string, proposal: Proposal) {
  const result = await fill(server, proposal, 0);
  const url = new URL(proposal.url);
  const elsewhere = url.origin === location.origin && !isHere(url);
  if (!elsewhere || result.status === "filled" || result.status === "expired") return result;
  save("sessionStorage", site, "proposal", JSON.stringify(proposal));
  location.assign(url);
  return undefined;
}

/** A proposal is good for the next page only. */
export async function takeDelivery(server: string, site: string) {
  const saved = recall("sessionStorage", site, "proposal");
  save("sessionStorage", site, "proposal", undefined);
  return saved ? fill(server, JSON.parse(saved), PATIENCE_MS) : undefined;
}
