import { useEffect, useState } from "preact/hooks";
import { BEAT, type Beat, type Update } from "../protocol.ts";

export type Link = Beat | "connecting" | "disconnected";

const LONGEST_SILENCE = BEAT * 2.5;

/** The latest update. A hidden tab lets go of the server, which then has nothing to do. */
export function useLive(): { update: Update | undefined; link: Link } {
  const [update, setUpdate] = useState<Update>();
  const [link, setLink] = useState<Link>("connecting");
  const [, setClock] = useState(0);
  useEffect(() => {
    let source: EventSource | undefined;
    let silence: ReturnType<typeof setTimeout> | undefined;
    const hear = (state: Link) => {
      setLink(state);
      clearTimeout(silence);
      if (!document.hidden) silence = setTimeout(() => setLink("disconnected"), LONGEST_SILENCE);
    };
    const connect = () => {
      source?.close();
      hear("connecting");
      if (document.hidden) return;
      let isCurrent = false;
      source = new EventSource("/events?beat");
      source.onerror = () => {
        isCurrent = false;
        setLink("disconnected");
      };
      source.onmessage = ({ data }) => {
        isCurrent = true;
        setUpdate(JSON.parse(data));
        hear("live");
      };
      source.addEventListener("beat", ({ data }) => hear(isCurrent ? data : "connecting"));
    };
    connect();
    document.addEventListener("visibilitychange", connect);
    // Ages grow with no update.
    const clock = setInterval(() => setClock(Date.now()), 10_000);
    return () => {
      clearInterval(clock);
      clearTimeout(silence);
      document.removeEventListener("visibilitychange", connect);
      source?.close();
    };
  }, []);
  return { update, link: link === "live" && update?.failure ? "stale" : link };
}
