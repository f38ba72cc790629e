// Keeps a folder to one process at a time. Node has no file locks, so the lock is a listening local socket named after
// the folder: the system frees it however the process ends, and nothing is written to the folder.
import { createHash, randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, realpathSync } from 'node:fs';
import { readdir, rm, utimes } from 'node:fs/promises';
import { connect, createServer, type ListenOptions, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PerdixError } from '../../base/errors';

type Unlock = () => Promise<void>;

/** macOS deletes temporary files that have not been touched for three days. */
const TOUCH_MS = 60 * 60_000;
/** Two processes that start together can both give way. Each then tries again, after a time of its own. */
const ATTEMPTS = 4;
const LONGEST_WAIT_MS = 60;

/** The system's own call also sees through Windows's short names and substituted drives, but fails on some RAM disks. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return realpathSync(path);
  }
}

/** The same for every path to a folder, before it exists and after. */
function canonical(path: string): string {
  if (existsSync(path)) return realPath(path);
  return dirname(path) === path ? path : join(canonical(dirname(path)), basename(path));
}

function lockName(path: string, platform: string): string {
  const real = canonical(resolve(path));
  // There, names that differ in case are usually one folder, and on macOS also those that compose accents differently.
  const key = platform === 'darwin' || platform === 'win32' ? real.normalize('NFC').toLowerCase() : real;
  return `perdix-${createHash('sha256').update(key).digest('hex').slice(0, 32)}`;
}

/** Resolves with nothing if the address is taken. */
function listen(options: ListenOptions): Promise<Server | undefined> {
  return new Promise((listening, failed) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.once('error', (error: NodeJS.ErrnoException) =>
      error.code === 'EADDRINUSE' ? listening(undefined) : failed(PerdixError.from(error, 'storage', 'Could not lock')),
    );
    server.listen(options, () => listening(server));
  });
}

const close = (server: Server) => new Promise<void>((closed) => server.close(() => closed()));

/** Linux and Windows have names that vanish with their socket. */
async function lockByName(path: string): Promise<Unlock | undefined> {
  const server = await listen({ path });
  return server && (() => close(server));
}

/** Removes the file of a socket whose process has ended. */
async function isHeld(path: string): Promise<boolean> {
  const failure = await new Promise<string | undefined>((answer) => {
    const socket = connect(path, () => answer(void socket.destroy()));
    socket.once('error', (error: NodeJS.ErrnoException) => answer(error.code));
  });
  if (failure === 'ECONNREFUSED') await rm(path, { force: true }).catch(() => {});
  return failure !== 'ECONNREFUSED' && failure !== 'ENOENT';
}

/**
 * Elsewhere a socket is a file, which can outlive it, and two processes could both replace one that was left behind. So
 * each listens on a file of its own, and holds the lock only if it then finds no other that answers.
 */
async function lockByFile(name: string, folder: string): Promise<Unlock | undefined> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (attempt > 0) await sleep(Math.random() * LONGEST_WAIT_MS);
    const own = join(folder, `${name}-${randomBytes(4).toString('hex')}`);
    // Another user's process must be able to ask too.
    const server = await listen({ path: own, writableAll: true });
    if (!server) continue;
    const paths = (await readdir(folder)).filter((entry) => entry.startsWith(name)).map((entry) => join(folder, entry));
    const rivals = await Promise.all(paths.filter((path) => path !== own).map(isHeld));
    // A rival that asked between our bind and our listen has removed our file.
    if (rivals.includes(true) || !existsSync(own)) {
      await close(server);
      continue;
    }
    const touch = setInterval(() => utimes(own, new Date(), new Date()).catch(() => {}), TOUCH_MS).unref();
    return () => close(server).finally(() => clearInterval(touch));
  }
  return undefined;
}

/** TMPDIR differs between a terminal, ssh and sudo, and can be too long for a socket's path of 104 bytes. */
function socketFolder(): string {
  try {
    accessSync('/tmp', constants.W_OK);
    return '/tmp';
  } catch {
    return tmpdir();
  }
}

/** Another process holds the folder's lock. */
export class FolderInUse extends PerdixError {}

/** Resolves with the function that unlocks it. `holds` is what the folder is to the user, such as "store". */
export async function lockFolder(
  path: string,
  holds: string,
  { platform = process.platform, sockets }: { platform?: string; sockets?: string } = {},
): Promise<Unlock> {
  const name = lockName(path, platform);
  const prefix = { linux: '\0', win32: '\\\\.\\pipe\\' }[platform];
  const unlock = await (prefix ? lockByName(prefix + name) : lockByFile(name, sockets ?? socketFolder()));
  if (unlock) return unlock;
  throw new FolderInUse('storage', `The ${holds} in ${path} is in use by another process. Try again once it ends.`);
}
