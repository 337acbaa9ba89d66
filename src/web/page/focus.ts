import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * An update may move or remove what has the focus, and the browser then starts again from the top. This gives it back, or
 * to the nearest part around it that is still there.
 */
export function useKeptFocus(): void {
  const trail = useRef<HTMLElement[]>([]);
  const focused = document.activeElement;
  if (focused instanceof HTMLElement && focused !== document.body) {
    const around = focused.parentElement?.closest<HTMLElement>("dialog, [tabindex='-1']");
    // What opened a dialog stays on the trail, for when that closes.
    const before = focused.closest("dialog") ? trail.current.filter((each) => !each.closest("dialog")) : [];
    trail.current = [focused, ...(around ? [around] : []), ...before];
  } else if (!document.querySelector("dialog")) trail.current = [];
  useLayoutEffect(() => {
    if (document.activeElement === document.body || document.activeElement?.closest("dialog:not([open])"))
      trail.current.find(({ isConnected }) => isConnected)?.focus({ preventScroll: true });
  });
}
