import type { McpServer, StandardSchemaWithJSON, ToolAnnotations } from "@modelcontextprotocol/server";
import * as z from "zod";
import { Problem, reportOfError } from "../core/problem.ts";
import { asWarning, Exit, type Finding, fail, LEVELS, type Report, toDocument } from "../core/report.ts";
import { excerpt } from "../core/text.ts";
import type { Repository } from "../git/repository.ts";
import { type Clone, readClone } from "../holders/clone.ts";
import { inProject, type Project } from "../project/project.ts";
import { callerOf } from "./caller.ts";
import { textWithinLimit, withinLimit } from "./cut.ts";
import type { Home } from "./home.ts";

interface ToolDescription<Input extends z.ZodRawShape> {
  /** Without "majordomus_". */
  name: string;
  title: string;
  description: string;
  annotations: ToolAnnotations;
  input: Input;
  /** The keys of `data` that an agent acts on. Each is absent when the tool could not get that far. */
  data: z.ZodRawShape;
}

export type McpTool<Input extends z.ZodRawShape = z.ZodRawShape> = ToolDescription<Input> &
  (
    | { run(project: Project, input: z.infer<z.ZodObject<Input>>, agent: string): Promise<Report> }
    /** For a feature that asks about other people's work or the board. `base` has been applied. */
    | { runInClone(clone: Clone, input: z.infer<z.ZodObject<Input>>, agent: string): Promise<Report> }
    /** For a feature that reads the policy itself. */
    | { runInRepository(repo: Repository, input: z.infer<z.ZodObject<Input>>, agent: string): Promise<Report> }
  );

export const tool = <Input extends z.ZodRawShape>(declared: McpTool<Input>): McpTool => declared;

/** Writes nothing, and stays on this machine. */
export const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
/** May reach the forge or the board's remote, and takes nothing away. */
export const ADDS: ToolAnnotations = { readOnlyHint: false, destructiveHint: false, openWorldHint: true };
/** May replace or remove a record. */
export const CHANGES: ToolAnnotations = { ...ADDS, destructiveHint: true };
/** Says what the caller is doing, which it can say otherwise at any time. Only a shared board takes that off the machine. */
export const declares = (sharesBoard: boolean): ToolAnnotations => ({ ...ADDS, openWorldHint: sharesBoard });

const cwd = z.string().optional().describe("A folder in the checkout to work in.");

const finding = z.looseObject({
  level: z.enum(LEVELS),
  category: z.string(),
  subject: z.string(),
  message: z.string(),
  remedy: z.string().optional(),
});

const documentOf = ({ data }: McpTool) =>
  z.object({
    schema: z.literal(1),
    exit: z.number(),
    findings: z.array(finding),
    data: z.looseObject(data).partial(),
  });

/** Every request to the model carries the list of tools, so a schema leaves out the keys that say what goes without saying. */
function terse<Schema extends z.ZodType>(schema: Schema): StandardSchemaWithJSON<z.input<Schema>, z.output<Schema>> {
  const standard = schema["~standard"];
  const isIdle = (key: string, value: unknown) =>
    key === "$schema" ||
    value === Number.MAX_SAFE_INTEGER ||
    (["additionalProperties", "properties"].includes(key) && JSON.stringify(value) === "{}");
  const listed = (io: "input" | "output") => () =>
    JSON.parse(
      JSON.stringify(z.toJSONSchema(schema, { io }), (key, value) => (isIdle(key, value) ? undefined : value)),
    );
  return { "~standard": { ...standard, jsonSchema: { input: listed("input"), output: listed("output") } } };
}

export function offerTool(server: McpServer, declared: McpTool, home: Home): void {
  const { name, title, description, annotations } = declared;
  const inputSchema = z.looseObject({ ...declared.input, cwd });
  const outputSchema = documentOf(declared);

  async function perform({ _caller, ...input }: z.infer<typeof inputSchema>, meta: unknown): Promise<Report> {
    const { agent, checkout } = callerOf(_caller, meta);
    const strays = strayArguments(input, Object.keys(inputSchema.shape));
    // A question is still answered, but nothing is changed on a request that was not understood.
    if (strays.length > 0 && !annotations.readOnlyHint) throw new Problem(Exit.usage, ...strays);
    const repo = await home.open(input.cwd, checkout);
    const [base, head] = ["base", "head"].map((key) => (key in declared.input ? (input[key] as string) : undefined));
    const result = await ("runInRepository" in declared
      ? declared.runInRepository(repo, input, agent)
      : inProject(repo, async (project) =>
          "run" in declared
            ? declared.run(project, input, agent)
            : declared.runInClone(await readClone(project, { base, head }), input, agent),
        ));
    return { ...result, findings: [...strays.map(asWarning), ...result.findings] };
  }

  server.registerTool(
    `majordomus_${name}`,
    { title, description, annotations, inputSchema: terse(inputSchema), outputSchema: terse(outputSchema) },
    async (input, { mcpReq }) => {
      const report = await perform(input, mcpReq._meta).catch(reportOfError);
      return {
        content: [{ type: "text", text: textWithinLimit(report) }],
        structuredContent: toDocument(withinLimit(report)),
        // The protocol counts input that a tool refuses as an error, so that the model corrects it.
        isError: report.exit === Exit.fault || report.exit === Exit.usage,
      };
    },
  );
}

const strayArguments = (input: object, known: readonly string[]): Finding[] =>
  Object.keys(input)
    .filter((key) => !known.includes(key))
    .map((key) => fail("usage", excerpt(key), "is no argument of this tool", `use only ${known.join(", ")}`));

/** An agent may send one item where a list is meant. */
export const oneOrMany = <Item extends z.ZodType>(item: Item) =>
  z.union([z.array(item), item], "needs one item, or a list of them");

export const listOf = <Item>(given: Item | Item[] | undefined): Item[] =>
  given === undefined ? [] : Array.isArray(given) ? given : [given];

export const flag = (description: string) => z.boolean().optional().describe(description);

export const text = (description: string) => z.string().optional().describe(description);

export const numeral = z.union([z.string(), z.int().nonnegative()]);

/** Git would take a leading dash for an option. */
const ref = z.string().regex(/^[^-\s]\S*$/, "must be a branch, tag or commit, with no leading dash");

export const base = ref.optional().describe("The branch that work merges into, where it is not the usual one.");

export const head = ref.optional().describe("Judge this committed work in place of the checkout.");

export const offline = flag("Do not use the network.");

export const scope = oneOrMany(z.string()).describe("The files, folders and globs that the work touches.");

export const records = z.array(z.looseObject({}));
