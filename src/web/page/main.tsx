import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { count } from "../../core/text.ts";
import { ago } from "../../core/time.ts";
import type { Concern, Picture } from "../../status/picture.ts";
import { Attention, Notice } from "./attention.tsx";
import { type Chosen, Details } from "./details.tsx";
import { concernKey, type Open } from "./kinds.tsx";
import { useLive } from "./live.ts";
import { CheckoutMap } from "./map.tsx";
import { Sequences } from "./sequences.tsx";

function Page() {
  const { update, link } = useLive();
  const { picture, failure, repository = "majordomus" } = update ?? {};
  const urgent = picture?.concerns.filter((concern) => concern.urgent).length;
  useEffect(() => {
    document.title = `${urgent ? `(${urgent}) ` : ""}${repository} · majordomus`;
  }, [urgent, repository]);
  return (
    <>
      <header class="top">
        <img src="/icon.svg" alt="" width="20" height="20" />
        <h1>{repository}</h1>
        <p>{picture && summaryOf(picture)}</p>
        <span class={`link ${link}`} role="status">
          {link}
        </span>
      </header>
      {link === "disconnected" && (
        <p class="banner" role="alert">
          The server is not answering, so this may be out of date. It reconnects once{" "}
          <code>majordomus ui --port {location.port}</code> runs again.
        </p>
      )}
      {failure && (
        <div class="banner" role="alert">
          The repository could not be read{picture && ", so this may be out of date"}.<Notice finding={failure} />
        </div>
      )}
      {picture ? (
        <Overview picture={picture} />
      ) : (
        link === "connecting" && <p class="empty loading">Reading every checkout…</p>
      )}
    </>
  );
}

const summaryOf = ({ base, checkouts, peers, fetched_at }: Picture): string =>
  [
    base ? `base ${base}` : "not compared",
    count(checkouts.length, "checkout"),
    ...(peers.length > 0 ? [`${peers.length} elsewhere`] : []),
    ...(fetched_at ? [`fetched ${ago(fetched_at)}`] : []),
  ].join(" · ");

function Overview({ picture }: { picture: Picture }) {
  const [chosen, setChosen] = useState<Chosen>();
  const [pointed, setPointed] = useState<Concern>();
  const open: Open = (concerns, path) => setChosen({ keys: concerns.map(concernKey), path });
  return (
    <main>
      <Attention picture={picture} open={open} point={setPointed} />
      <div class="wide">
        <CheckoutMap picture={picture} open={open} pointed={pointed} />
        <Sequences picture={picture} open={open} />
      </div>
      {chosen && <Details picture={picture} chosen={chosen} close={() => setChosen(undefined)} />}
    </main>
  );
}

render(<Page />, document.body);
