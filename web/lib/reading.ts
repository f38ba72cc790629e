// A list must not move under its reader.

export const scrolledInto = (list?: HTMLElement | null) => (list?.getBoundingClientRect().top ?? 0) < 0;

export const beingRead = (list?: HTMLElement | null) =>
  scrolledInto(list) || (list?.matches(':hover, :focus-within') ?? false);
