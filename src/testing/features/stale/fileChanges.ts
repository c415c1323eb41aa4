import { statSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { now } from '../../../shared/clock.js';
import { orUndefined } from '../../../shared/orUndefined.js';

/** Only inotify has queued its event by the time that a write returns. */
const EVENTS_ARE_PROMPT = process.platform === 'linux';
/** Where events may be late or missing, looking at every file takes at most this share of the time. */
const SWEEP_SHARE = 0.02;

interface Folder {
  /** What each file, by its path, looked like when it was last seen. */
  signatures: Map<string, string>;
  /** Absent from the first event until the next ask, so that a flood of writes costs nothing. */
  watcher?: FSWatcher;
}

function signatureOf(path: string): string {
  const stats = orUndefined(() => statSync(path, { throwIfNoEntry: false }));
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
}

/** Which of some files have been written, moved or deleted. While none has, asking touches no disk. */
export class FileChanges {
  private readonly folders = new Map<string, Folder>();
  private readonly unwatched = new Set<string>();
  /** A file's times are too coarse to tell two quick writes apart. */
  private readonly reported = new Set<string>();
  private nextSweepAt = 0;

  /** From now on. It may be given a path again. */
  add(path: string): void {
    const name = dirname(path);
    if (!this.folders.has(name)) {
      this.folders.set(name, { signatures: new Map() });
      this.watch(name);
    }
    const { signatures } = this.folders.get(name) as Folder;
    if (!signatures.has(path)) signatures.set(path, signatureOf(path));
  }

  /** Since the last ask. `isThorough` looks at every file, for disks that send no events, such as a network's. */
  take(isThorough: boolean): Set<string> {
    const startedAt = now();
    const isSweep = isThorough || (!EVENTS_ARE_PROMPT && startedAt >= this.nextSweepAt);
    const changed = new Set(this.reported);
    this.reported.clear();
    for (const name of [...(isSweep ? this.folders.keys() : this.unwatched)]) {
      // Anew, since the folder may have been replaced.
      if (this.unwatched.has(name)) this.watch(name);
      const { signatures } = this.folders.get(name) as Folder;
      for (const [path, before] of signatures) {
        const signature = signatureOf(path);
        if (signature === before) continue;
        signatures.set(path, signature);
        changed.add(path);
        // No event has told of this, so its folder's watcher may be a dead one.
        if (!this.unwatched.has(name) && isSweep) this.unwatch(name);
      }
    }
    if (isSweep) this.nextSweepAt = now() + (now() - startedAt) / SWEEP_SHARE;
    return changed;
  }

  private watch(name: string): void {
    const folder = this.folders.get(name) as Folder;
    const onEvent = (_type: string, file: string | null): void => {
      const path = join(name, file ?? '');
      if (folder.signatures.has(path)) this.reported.add(path);
      // An event for the folder itself has its name, or on Windows its path.
      else if (file && basename(file) !== basename(name)) return;
      this.unwatch(name);
    };
    folder.watcher = orUndefined(() => watch(name, { persistent: false }, onEvent));
    folder.watcher?.on('error', () => this.unwatch(name));
    if (folder.watcher) this.unwatched.delete(name);
    else this.unwatched.add(name);
  }

  private unwatch(name: string): void {
    const folder = this.folders.get(name) as Folder;
    folder.watcher?.close();
    folder.watcher = undefined;
    this.unwatched.add(name);
  }
}
