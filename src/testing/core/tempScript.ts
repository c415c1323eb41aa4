import { existsSync, mkdtempSync, promises, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isAlive } from '../../shared/apps/appRecords.js';
import { onExit } from '../../shared/onExit.js';
import { asOwnWork } from '../../shared/ownWork.js';
import { OWN_SCRIPT_COMMENT } from '../../shared/scriptNames.js';

const FOLDER = /^electron-dev-harness-(\d+)-\w{6}$/;
const TIDY_AFTER_MS = 3000;
const REMOVAL = { recursive: true, force: true };

export const isTempScript = (path: string): boolean => FOLDER.test(basename(dirname(path)));

/** A script of the harness's on disk, in a temporary folder of its own. */
export class TempScript {
  /** Earlier paths, whose files are gone. */
  readonly lost = new Set<string>();
  private path?: string;
  private hasExited = false;

  constructor(
    private readonly name: string,
    private readonly source: string,
  ) {
    onExit(() => {
      this.hasExited = true;
      for (const path of [...this.lost, this.path]) if (path) rmSync(dirname(path), REMOVAL);
    });
    setTimeout(() => void removeThoseOfDeadApps().catch(() => {}), TIDY_AFTER_MS).unref();
  }

  /** Its path. Electron goes on for a moment after `exit`, when nothing would remove a new file. */
  ensure(): string | undefined {
    // The system cleans its temporary folder, and an app may run for weeks.
    if (this.path && existsSync(this.path)) return this.path;
    if (this.path) this.lost.add(this.path);
    if (this.hasExited) return undefined;
    const path = (this.path = join(mkdtempSync(join(tmpdir(), `electron-dev-harness-${process.pid}-`)), this.name));
    asOwnWork(() => writeFileSync(path, this.source + OWN_SCRIPT_COMMENT));
    return path;
  }
}

async function removeThoseOfDeadApps(): Promise<void> {
  const isLeftOver = (name: string): boolean => FOLDER.test(name) && !isAlive(Number(FOLDER.exec(name)?.[1]));
  const folders = (await promises.readdir(tmpdir())).filter(isLeftOver);
  await Promise.allSettled(folders.map((name) => promises.rm(join(tmpdir(), name), REMOVAL)));
}
