// The harness's own files and requests go through the functions that it watches, and may do so in the app's async context.

let depth = 0;

/** What `work` starts before it returns is not the app's doing. */
export function asOwnWork<Result>(work: () => Result): Result {
  depth++;
  try {
    return work();
  } finally {
    depth--;
  }
}

export const isOwnWork = (): boolean => depth > 0;
