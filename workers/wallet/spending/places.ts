// An output's place is the id of its transaction and its index there, written as `tx#index`.

export const PLACE = /^[\da-f]{64}#(0|[1-9]\d{0,4})$/;

export const placeOf = ({ tx, index }: { tx: string; index: number }) => `${tx}#${index}`;
export const txOf = (place: string) => place.slice(0, place.indexOf('#'));
