/** With `privacy = device`: the offer of the search models, their progress, or their failure. */

import type { SiteSearch } from "../../answers/search";
import { formatSize, useText } from "../strings";
import { Icon } from "./icon";
import { Loading } from "./model-card";

export function SearchCard({ search }: { search: SiteSearch }) {
  const text = useText();
  const { offer, session } = search;
  const { progress, fault } = session;
  if (progress) return <Loading progress={progress} cancel={() => session.close()} />;
  if (!offer) return null;
  return (
    <div class={fault ? "card model-card failed" : "card model-card"}>
      <Icon name={fault ? "alert" : "lock"} />
      <div>
        <b dir="auto">{fault ? text.faults[fault] : text.searchOffer}</b>
        <p dir="auto">{text.searchOfferBody(formatSize(offer.size, text))}</p>
        <div class="actions">
          <button
            type="button"
            class="button primary"
            data-action="accept-search"
            onClick={() => search.start()}
          >
            {fault ? text.retry : text.download}
          </button>
        </div>
      </div>
    </div>
  );
}
