// The JSON Schema that lets an editor complete a scenario. It is made from the schemas that check one.
import { renameSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { scenarioShape } from "../../dist/scenario/schema.js";

const schema = z.toJSONSchema(z.strictObject(scenarioShape).partial(), {
  io: "input",
  unrepresentable: "any",
  target: "draft-7",
});
writeFileSync(`dist/assets/schema.${process.pid}`, JSON.stringify({ title: "deme scenario", ...schema }, null, 1));
renameSync(`dist/assets/schema.${process.pid}`, "dist/assets/scenario.schema.json");
