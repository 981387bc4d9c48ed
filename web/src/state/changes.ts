let listener: (() => void) | undefined;
let due = false;

export function onChange(notify: () => void): void {
  listener = notify;
}

/** Tells the views that something they show has changed. Calls in one task count as one. */
export function changed(): void {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    listener?.();
  });
}
