import { existsSync, readdirSync } from "node:fs";

export const CACHE = ".git/majordomus/cache";

const namesIn = (repo, folder) => (existsSync(repo.path(folder)) ? readdirSync(repo.path(folder)) : []);

export const cacheFiles = (repo) => namesIn(repo, CACHE).map((name) => repo.path(`${CACHE}/${name}`));

export const forgetCache = (repo) => repo.write({ [CACHE]: null });

/** The one thing that a command which only reads may write: the cache, and the folder that it is in. */
export const isCache = (path) => /\.git\/majordomus(\/cache(\/.*)?)?$/.test(path);

/** What majordomus keeps in the git directory, apart from the cache. */
export const keptInGit = (repo) => namesIn(repo, ".git/majordomus").filter((name) => name !== "cache");
