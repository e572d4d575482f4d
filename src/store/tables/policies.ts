import { z } from "zod";
import type { Db } from "../schema.js";
import { versionOf } from "./version.js";

const policySchema = z.object({
  /** For the channels that have none of their own. */
  persona: z.string().optional(),
  /** The role whose holders count as managers, and what it was called when it was chosen. */
  admins: z.object({ id: z.string(), name: z.string().optional() }).optional(),
  /** In dollars a day. It can only lower the operator's cap. */
  memberBudget: z.number().optional(),
  toolsOff: z.array(z.string()).optional(),
});

/** What a server's managers have set with `/server`. */
export type Policy = z.infer<typeof policySchema>;

interface Rows {
  server_policies: { server: string; policy: string; revision: number };
}

/** Servers are given by their keys. Change it in a transaction. */
export class PoliciesTable {
  constructor(private readonly db: Db<Rows>) {}

  async all(): Promise<Map<string, Policy>> {
    const rows = await this.db.selectFrom("server_policies").selectAll().execute();
    return new Map(rows.map(({ server, policy }) => [server, policySchema.parse(JSON.parse(policy))]));
  }

  async get(server: string): Promise<Policy> {
    const row = await this.db
      .selectFrom("server_policies")
      .select("policy")
      .where("server", "=", server)
      .executeTakeFirst();
    return policySchema.parse(JSON.parse(row?.policy ?? "{}"));
  }

  async put(server: string, settings: Policy): Promise<void> {
    const policy = JSON.stringify(settings);
    await this.db
      .insertInto("server_policies")
      .values({ server, policy, revision: 1 })
      .onConflict((conflict) =>
        conflict
          .column("server")
          .doUpdateSet((row) => ({ policy, revision: row("server_policies.revision", "+", 1) })),
      )
      .execute();
  }

  /** Changes with every `put`. No row is ever deleted, so it never comes back to an earlier value. */
  version(): Promise<string> {
    return versionOf(this.db.selectFrom("server_policies"), "revision");
  }

  /** For a group that has a new id. */
  async move(from: string, to: string): Promise<void> {
    const policy = await this.get(from);
    if (Object.keys(policy).length === 0) return;
    await this.put(to, policy);
    await this.put(from, {});
  }
}
