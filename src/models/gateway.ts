// Answers every request to a model: from the reply store if it can, else by a call whose reply is stored before use.
import { setMaxListeners } from "node:events";

import { InputError, InterruptedError, StoppedError } from "../support/errors.js";
import { monitor, type Progress } from "../support/monitor.js";
import { DEFERRED } from "../support/ordered.js";
import { type Adapter, openAdapter } from "./adapter.js";
import type { BatchedReply } from "./batch/journal.js";
import { type BatchOptions, openWaves } from "./batch/waves.js";
import { openBudget, type Spending, toUnits, toUsd } from "./budget.js";
import { callModel, type ModelCall, replyOf } from "./call.js";
import type { ModelConfig } from "./config.js";
import { type Ask, type Coordinates, FILTER, type Reply, reread } from "./exchange.js";
import { suggestionText, suggestPrice } from "./prices.js";
import { openProviderPool, type ProviderPool, poolIdentity } from "./provider-pool.js";
import { type ReopenOptions, reopenStores } from "./reopen.js";
import { openReservations, type Reservations } from "./reservations.js";
import { requireSameModel, type Stores } from "./served.js";
import { replyKey } from "./settings.js";
import { openStore, requestKindOf, UNKNOWN_ORIGIN } from "./store.js";
import { surpriseIn } from "./thinking.js";

/** A stop waits for the replies on their way, up to their timeout, and says so once it has waited this long. */
const SILENT_WAIT_MS = { interrupt: 100, other: 2000 };

export interface GatewayOptions extends ReopenOptions, BatchOptions {
  /** Has every stored reply read by the newest reader. The store is not changed. */
  reread?: boolean;
  /** Thrown in place of any new call. Stored replies are still given. */
  refusal?: Error;
  signal?: AbortSignal;
  /** Told, in place of `warn`, how a request was adapted to its server. */
  onAdapted?(message: string): void;
  /** Told of each new reply, by its model and key, before it is used. */
  onPaid?(model: string, key: string, usd: number): void;
}

export interface Gateway {
  askFor(models: Record<string, ModelConfig>): Ask;
  /** The reply under a key, else the one that `make` gives, stored first. It is for answers that are no model's, and free. */
  recall(key: string, make: () => Promise<Reply>): Promise<Reply>;
  /**
   * Runs work that asks models, again after each wave of batches until it has every reply. It must be safe to start
   * again, and its loops must be those of support/ordered.ts. With no batches it is run once.
   */
  inWaves<T>(work: () => Promise<T>, onProgress?: (progress: Progress) => void): Promise<T>;
  /** In this invocation: new replies, replies taken from the store, and what the new ones cost. */
  usage(): Spending & { cached: number };
  /** By this snapshot, ever. It includes requests whose reply was lost. */
  spent(): Spending;
  /** Sends nothing more: a request that needs a new call throws `error`. Stored replies are still given. */
  stop(error: Error): void;
  /** Sends nothing more, and waits for the calls in flight to be stored. */
  close(): Promise<void>;
}

type OpenStores = Stores & { reservations: Reservations; adapter: Adapter };

function missing(name: string, { group, match, round }: Coordinates, isBundle: boolean): Error {
  const reply = `reply of model "${name}" for ${group.join(", ")} (match ${match + 1}, round ${round + 1})`;
  return new StoppedError(
    isBundle
      ? `The bundle holds no ${reply}, and a bundle never makes a call.`
      : `The store holds no ${reply}. Run without --offline to ask for it.`,
  );
}

function requirePrice(name: string, config: ModelConfig): void {
  if (config.price) return;
  const message = `A dollar cap needs a price for model "${name}", in US dollars a million tokens.`;
  const suggested = suggestPrice(config);
  const advice = suggested ? suggestionText(suggested) : "If it is free, write price: { input: 0, output: 0 }.";
  throw new InputError(`${message} ${advice}`, ["models", name]);
}

/** Nothing is opened, created or contacted until it is needed. */
export async function openGateway(options: GatewayOptions): Promise<Gateway> {
  const { storeDir, budgetDir, replies, signal } = options;
  const isOffline = options.offline || replies !== undefined;
  const asRead = (reply: Reply): Reply => (options.reread ? reread(reply) : reply);
  let { store, budget, own, loss } = await reopenStores(options);
  let opening: Promise<OpenStores> | undefined;
  let closing: Promise<void> | undefined;
  let finalSpending: Spending | undefined;

  const pools = new Map<string, Promise<ProviderPool>>();
  const inFlight = new Map<string, Promise<Reply>>();
  const replayed = new WeakMap<ModelConfig, Reply["served"]>();
  const warned = new Set<string>();
  const used = { calls: 0, cached: 0, units: 0 };

  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const interrupt = (): void => stopping.abort(new InterruptedError("Interrupted."));
  /** The keys of the requests that are in the budget and have no stored reply yet. */
  const sent = new Set<string>();
  const markSent = (key: string, isSent: boolean): void => {
    if (isSent) sent.add(key);
    else sent.delete(key);
    monitor.inFlight?.(sent.size);
  };
  const explainWait = (): void => {
    const awaited = sent.size === 1 ? "1 reply in flight, which is" : `${sent.size} replies in flight, which are`;
    if (sent.size > 0) options.warn(`Nothing more is sent. Waiting for ${awaited} paid for.`);
  };
  stopping.signal.addEventListener("abort", () =>
    setTimeout(explainWait, SILENT_WAIT_MS[signal?.aborted ? "interrupt" : "other"]).unref(),
  );
  if (signal?.aborted) interrupt();
  signal?.addEventListener("abort", interrupt);

  function openStores(): Promise<OpenStores> {
    opening ??= (async () => {
      store ??= await openStore(storeDir);
      budget ??= await openBudget(budgetDir, options);
      return {
        store,
        budget,
        reservations: openReservations(budget, options, options.warn),
        adapter: openAdapter(store, options.onAdapted ?? options.warn),
      };
    })();
    return opening;
  }

  const waves = openWaves(options, {
    existing: () => (isOffline ? {} : { store, budget }),
    books: async () => ({ ...(await openStores()), stopping: stopping.signal }),
  });

  function warnOnce(name: string, topic: string, message: string): void {
    if (!warned.has(`${topic} ${name}`)) options.warn(message);
    warned.add(`${topic} ${name}`);
  }

  /** Checks and stores a new reply, however it came. */
  async function keep(call: ModelCall, reply: Reply, usd: number, stores: OpenStores): Promise<Reply> {
    const { name, config, request } = call;
    used.calls++;
    used.units += toUnits(usd);
    options.onPaid?.(name, reply.key, usd);
    if (reply.guessed) {
      const guessed = config.price ? "its counts and its cost are" : "its counts are";
      warnOnce(name, "usage", `Model "${name}" does not report its tokens, so ${guessed} estimated from the text.`);
    }
    if (reply.served.model === FILTER) {
      const message = `A content filter rejected a prompt to model "${name}", which counts as a refused reply`;
      warnOnce(name, "filter", `${message}: ${reply.text}.`);
    }
    await stores.reservations.observe(call, reply.tokens);
    const surprise = surpriseIn(call, reply);
    if (surprise) warnOnce(name, surprise, `Model "${name}" ${surprise}`);
    await requireSameModel(call, reply, replayed.get(config), stores);
    const kept = await stores.store.add({ reply, origin: requestKindOf(config, request) });
    stores.budget.markPaid(reply.key, storeDir);
    await stores.adapter.confirm(call, reply);
    return kept;
  }

  async function callAndStore(call: ModelCall, pool: ProviderPool, stores: OpenStores): Promise<Reply> {
    const { name, config } = call;
    return callModel(call, {
      pool,
      adapter: stores.adapter,
      stopping: stopping.signal,
      reserve: () => stores.reservations.reserve(call).finally(() => markSent(call.key, true)),
      checkDigest: (digest) => requireSameModel(call, digest, replayed.get(config), stores),
      warn: (topic, message) => warnOnce(name, topic, message),
      keep: (reply, usd) => keep(call, reply, usd, stores),
    });
  }

  async function keepBatched(call: ModelCall, { completion, sent, usd }: BatchedReply): Promise<Reply> {
    const stores = await openStores();
    const reply = await keep(call, replyOf(call, completion, { sent }), usd, stores);
    await stores.store.batches.setReply(call.key, null);
    return reply;
  }

  /** The first failure stops everything that has not been sent, and is the one that every caller hears of. */
  function stop(error: unknown): never {
    stopping.abort(error);
    throw stopping.signal.reason;
  }

  async function obtain(call: ModelCall): Promise<Reply> {
    const { name, config, key } = call;
    stopping.signal.throwIfAborted();
    const identity = poolIdentity(name, config);
    const pendingPool = pools.get(identity) ?? openProviderPool(name, config);
    pools.set(identity, pendingPool);
    const pool = await pendingPool;
    const stores = await openStores();
    return pool.queue.add(async () => {
      stopping.signal.throwIfAborted();
      // Another process may have stored it during the wait.
      const stored = stores.store.get(key);
      if (stored) used.cached++;
      return stored ? asRead(stored) : callAndStore(call, pool, stores).catch(stop);
    });
  }

  async function shutDown(): Promise<void> {
    stopping.abort(new StoppedError("The run has ended."));
    await Promise.allSettled([...inFlight.values(), waves.close()]);
    signal?.removeEventListener("abort", interrupt);
    finalSpending = budget?.spent();
    const opened = await Promise.allSettled(pools.values());
    await Promise.all(opened.map((pool) => pool.status === "fulfilled" && pool.value.close()));
    await Promise.all([store?.close(), budget?.close()]);
  }

  return {
    askFor(models) {
      if (options.maxUsd !== undefined && !isOffline) {
        for (const [name, config] of Object.entries(models)) requirePrice(name, config);
      }
      for (const [name, config] of Object.entries(models)) waves.register({ name, config });
      return async (name, request, at) => {
        if (closing) throw stopping.signal.reason;
        const config = models[name];
        const key = replyKey(config, request, at);
        const stored = (own.size > 0 ? own.get(key) : undefined) ?? store?.get(key);
        if (stored) {
          if (stored.served.model !== FILTER) replayed.set(config, stored.served);
          used.cached++;
          return asRead(stored);
        }
        const awaited = inFlight.get(key);
        if (awaited) {
          const reply = await awaited;
          used.cached++;
          return reply;
        }
        if (options.refusal && !replies) throw options.refusal;
        if (loss) throw loss;
        if (isOffline) throw missing(name, at, replies !== undefined);
        const call = { name, config, request, key };
        const batched = store?.batches.replyTo(key);
        if (!batched && waves.defers(call)) throw stopping.signal.reason ?? DEFERRED;
        const pending = (batched ? keepBatched(call, batched) : obtain(call)).catch(stop);
        inFlight.set(key, pending);
        return pending.finally(() => {
          inFlight.delete(key);
          markSent(key, false);
        });
      };
    },
    async recall(key, make) {
      if (closing) throw stopping.signal.reason;
      const known = own.get(key) ?? store?.get(key) ?? inFlight.get(key);
      if (known) return known;
      if (loss) throw loss;
      stopping.signal.throwIfAborted();
      const made = make().then(async (reply) =>
        replies ? reply : (await openStores()).store.add({ reply, origin: UNKNOWN_ORIGIN }),
      );
      inFlight.set(key, made);
      // A bundle has no store, so what its code answers stays here.
      return replies ? made : made.finally(() => inFlight.delete(key));
    },
    inWaves(work, onProgress) {
      const before = { ...used };
      const pass = (): ReturnType<typeof work> => {
        // A later pass finds in the store what the earlier ones counted as new.
        used.cached = before.cached - (used.calls - before.calls);
        return work();
      };
      return waves.run(pass, onProgress);
    },
    usage: () => ({ calls: used.calls, cached: used.cached, usd: toUsd(used.units) }),
    spent: () => finalSpending ?? budget?.spent() ?? { calls: 0, usd: 0 },
    stop: (error) => stopping.abort(error),
    close() {
      closing ??= shutDown();
      return closing;
    },
  };
}
