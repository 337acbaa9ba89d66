import { on, story } from "../paths/support.ts";
import { repository } from "../support/repository.ts";

export const TOTAL = `export function totalOf(cart) {
  let sum = 0;
  for (const item of cart.items) {
    sum += item.price;
  }
  const shipping = shippingFor(cart.address);
  const discount = cart.coupon ? cart.coupon.value : 0;
  return sum + shipping - discount;
}

export function labelOf(address) {
  const street = address.street.trim();
  return street + ", " + address.town;
}

export function isEmpty(cart) {
  return cart.items.length === 0;
}
`;

export const BASE = {
  "README.md": "# Shop\n\n## Install\n\nRun the installer.\n\n## Licence\n\nMIT\n",
  "CHANGELOG.md": "# Changes\n\n- The first release\n",
  "package.json": '{\n  "version": "1.0.0",\n  "dependencies": {\n    "a": "1"\n  }\n}\n',
  "src/routes.js":
    'import { homePage } from "./pages";\n\nexport function routes(app) {\n  app.get("/", homePage);\n}\n',
  "src/total.js": TOTAL,
  "src/rates.js": `${Array.from({ length: 30 }, (_, year) => `const duty${year} = ${year};\n`).join("")}export const vat = 21;\n`,
};

export const totalWith = (from, to, text = TOTAL) => ({ "src/total.js": text.replace(from, to) });

export const BUCKET = `export class TokenBucket {
  constructor(readonly capacity: number, readonly refillPerSecond: number) {}
  tryConsume(tokens = 1): boolean { return this.capacity >= tokens; }
}
`;

export const LIMITER = `export class TokenBucket {
  private left = 0;
  constructor(private capacity: number, private refillPerSecond: number) { this.left = capacity; }
  tryConsume() { return this.left-- > 0; }
}
`;

/** One commit on a branch. */
export const says = (branch, message, files, rest = {}) => on(branch, files, { message, ...rest });

export const THROTTLE = says("throttle", "Rate limit the API with a token bucket", {
  "src/throttle/bucket.ts": BUCKET,
});

/** A shop with two branches that have nothing to do with anything, and `commits`. It stands on `mine`. */
export const shop = async (...commits) =>
  story(
    await repository(BASE),
    says("guide", "Explain the installation", { "docs/install.md": "How to install the shop on a laptop\n" }),
    says("colours", "Darken the page", { "web/theme.css": "body { color: white; background: black }\n" }),
    ...commits,
  );

/** The evidence of each likely match, by holder. */
export async function likely(repo, words = [], options = undefined) {
  const { exit, data, findings } = await repo.json(["similar", "--offline", ...words], options);
  if (exit !== 0) throw new Error(JSON.stringify(findings));
  return Object.fromEntries(
    data.similar.filter((each) => each.likely).map((each) => [each.holder, each.evidence.join("; ")]),
  );
}
