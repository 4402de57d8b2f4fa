// The stages of a run whose folder, store and workers are open: play, record, compute, and save the manifest after each.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Gateway } from "../models/gateway.js";
import { loadRenderer } from "../report/page/document.js";
import { datesAfter } from "../snapshot/dates.js";
import { adoptStaged, clearStaging, tidyFolder } from "../snapshot/folder.js";
import type { StoredManifest } from "../snapshot/format.js";
import { REPORT, stagingDir } from "../snapshot/layout.js";
import { type ManifestContent, writeManifest } from "../snapshot/manifest.js";
import { openSnapshot } from "../snapshot/open.js";
import { withUnfinishedRun } from "../snapshot/unfinished.js";
import { DemeError } from "../support/errors.js";
import { yieldPointOf } from "../support/yield-point.js";
import { computeMissing, inventoryChunks } from "./compute.js";
import { describeStudy } from "./describe.js";
import { playStudy, screenTypes } from "./play.js";
import type { Study } from "./prepare.js";
import { briefly, type Listener, repliesText } from "./progress.js";
import type { TournamentContext } from "./tournament.js";
import { summariseVariants } from "./variants.js";
import type { RunWatch } from "./watch.js";
import { pointOf, type TaskRunner } from "./workers/runner.js";

interface Session {
  dir: string;
  previous?: StoredManifest;
  store?: string;
  gateway: Gateway;
  askCode: TournamentContext["askCode"];
  runner: TaskRunner;
  listener: Listener;
  watch: RunWatch;
  /** The type behind each reply that could not be used, by its key. */
  invalid: Map<string, string>;
  /** False where no call can be made. */
  mayCall: boolean;
  signal?: AbortSignal;
}

/** Brings the snapshot up to date, and returns how many points that took. */
export async function fill(study: Study, session: Session): Promise<number> {
  const { dir, previous, store, gateway, runner, listener, watch, signal } = session;
  // Until the new matches are in, an earlier snapshot stays whole, so a run that stops for lack of replies costs it nothing.
  let manifest: ManifestContent = previous ?? describeStudy(study, [], dir).manifest;
  const spentBefore = gateway.spent().calls;
  const save = (changes: Partial<ManifestContent>): Promise<void> => {
    // A store that has had no reply, as a mistyped one has not, is not remembered in place of the one that was paid for.
    const isInUse = previous === undefined || gateway.usage().calls > 0 || gateway.spent().calls > spentBefore;
    const spent = gateway.spent();
    manifest = { ...manifest, ...(isInUse && { store }), ...changes, spent, dates: datesAfter(manifest, spent.calls) };
    return writeManifest(dir, manifest);
  };
  const onCall: TournamentContext["onCall"] = (type, call) => {
    if (call.problem !== undefined) session.invalid.set(call.reply.key, type.name);
    watch.onCall(type, call);
  };
  let isAsking = session.mayCall && study.types.some(({ source }) => source === "live");
  try {
    const firstPoints = study.tournaments.map(({ config }) => config.index);
    const begun = isAsking ? { ...describeStudy(study, [], dir).manifest, store, firstPoints } : undefined;
    await save(begun ? { unfinished: withUnfinishedRun(previous, begun) } : {});
    const { screening, description, played } = await gateway.inWaves(async () => {
      watch.beginPass();
      const screening = await screenTypes(study, { ...session, onCall });
      const description = describeStudy(study, screening.leftOut, dir);
      await clearStaging(dir);
      const played = await playStudy(study, screening, {
        ...session,
        onCall,
        dir: stagingDir(dir),
        sweep: description.sweep,
      });
      return { screening, description, played };
    }, listener.progress);
    isAsking = false;
    const { sweep, lineage, manifest: described } = description;
    const warned = (...more: string[]): Pick<ManifestContent, "caveats" | "warnings"> => {
      const caveats = briefly([...more, ...study.caveats, ...played.caveats], study.types);
      const others = briefly([...study.warnings, ...screening.warnings, ...played.warnings], study.types);
      const warnings = [...new Set([...others, ...caveats])];
      for (const warning of warnings) listener.warn(warning);
      return { caveats, warnings };
    };
    const warnings = warned();
    const notes = [...study.notes, ...played.notes];

    const computation = { dir, study, sweep, lineage, tournaments: played.results, runner, listener, signal };
    await save({ complete: false, plays: [], variants: undefined });
    await rm(join(dir, REPORT), { force: true });
    const inventory = await inventoryChunks(computation);
    await adoptStaged(dir);
    await save({
      ...described,
      store,
      plays: played.infos,
      unfinished: undefined,
      doubts: played.doubts,
      notes: briefly(notes, study.types),
      ...warnings,
    });
    await watch.recorded();
    if (played.failure) throw played.failure;
    // A failure shows when the report asks again.
    const computed = await computeMissing(computation, inventory, () => loadRenderer().catch(() => undefined));
    const inOrder = [...inventory.notes].sort(([a], [b]) => a - b).map(([, each]) => each);
    const allNotes = briefly([...notes, ...inOrder.flatMap((each) => each.notes)], study.types);
    const yieldPoint = yieldPointOf(signal);
    const variants = await summariseVariants(await openSnapshot(dir, () => undefined), (done, total) => {
      listener.progress({ stage: "Comparing variants", unit: "points", done, total });
      return yieldPoint();
    });
    await save({
      complete: true,
      variants,
      notes: allNotes,
      ...warned(...inOrder.flatMap((each) => each.caveats ?? [])),
    });
    await tidyFolder(dir, manifest);
    return computed;
  } catch (error) {
    await Promise.allSettled([runner.close(), gateway.close()]);
    await clearStaging(dir).catch(() => undefined);
    await save({}).catch(() => undefined);
    const located = study.scenario.locate(error, pointOf(error));
    if (isAsking && located instanceof DemeError) located.message += repliesText(dir, gateway.usage(), session.invalid);
    throw located;
  }
}
