export interface Address {
  /** In lower case, without a port. */
  host: string;
  /** "team/app". */
  path: string;
}

/** Of `scheme://user@host:port/path` or `user@host:path`; undefined for a local path. */
export function addressOf(url: string): Address | undefined {
  const pattern = url.includes("://")
    ? /^[\w+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?(.*)/
    : /^(?:[^/@]*@)?([^/\\:]{2,}):(.*)/;
  const [, host, path = ""] = pattern.exec(url) ?? [];
  return host ? { host: host.toLowerCase(), path: withoutEnds(path) } : undefined;
}

const withoutEnds = (path: string): string => path.replace(/^\/+|(\.git)?\/*$/g, "");

/** Whether two addresses name one repository, whatever their credentials and protocols. */
export function isSameRepository(url: string, other: string): boolean {
  const keyOf = (each: string) => {
    const { host = "", path = withoutEnds(each.replace(/^file:\/\//, "")) } = addressOf(each) ?? {};
    return `${host}/${path}`.toLowerCase();
  };
  return keyOf(url) === keyOf(other);
}
