/** From the start of one day in the reader's zone to the end of another. They are as a date field has them, or empty. */
export function localDays(first: string, last: string): { from?: number; to?: number } {
  const end = new Date(`${last}T00:00`);
  // Not every day has 24 hours.
  end.setDate(end.getDate() + 1);
  end.setHours(0);
  return { from: first ? new Date(`${first}T00:00`).getTime() : undefined, to: last ? end.getTime() : undefined };
}
