// The pictures of the demo's NFTs, small enough to lie in the chain.

const picture = (background: string, ...shapes: string[]) =>
  `data:image/svg+xml;base64,${btoa(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><path fill="${background}" d="M0 0h100v100H0z"/>${shapes.join('')}</svg>`,
  )}`;

const shape = (fill: string, path: string) => `<path fill="${fill}" d="${path}"/>`;
const line = (stroke: string, width: number, path: string) =>
  `<path fill="none" stroke="${stroke}" stroke-width="${width}" stroke-linecap="round" d="${path}"/>`;
const disc = (fill: string, x: number, y: number, radius: number) =>
  `<circle fill="${fill}" cx="${x}" cy="${y}" r="${radius}"/>`;

export const PARTRIDGE_PICTURE = picture(
  '#f3d9a4',
  disc('#eda06c', 24, 28, 13),
  shape('#c9a85c', 'M0 80q50-8 100 0v20H0z'),
  line('#5d4a2f', 1.5, 'M48 72v12h5M57 72v11h5'),
  shape('#6b7f88', 'M14 64q16-22 44-22l16-6q6 14 2 24q-7 16-28 15q-18-1-34-11z'),
  shape('#7a5a3c', 'M14 64q18-21 44-19q2 14-16 18z'),
  line('#9c421b', 2, 'M47 65l-1 5M54 62v7M61 57l1 9'),
  disc('#d9772f', 68, 35, 9),
  shape('#2f434c', 'M76 33l7 4l-7 2z'),
  disc('#20282b', 71, 33, 1.4),
);

export const PEAR_PICTURE = picture(
  '#2f434c',
  shape('#c5cf6a', 'M50 26q9 0 11 13t9 20q7 24-20 25t-20-25q7-7 9-20t11-13z'),
  line('#b08a55', 2.5, 'M50 28q0-8 4-13'),
  shape('#86cc9d', 'M53 21q10-10 21-3q-9 10-21 3z'),
  line('#eef0c0', 2.5, 'M36 63q-2 9 5 14'),
);

export const ACORN_PICTURE = picture(
  '#e5f0e2',
  shape('#c98a45', 'M31 45h38q2 26-19 38q-21-12-19-38z'),
  shape('#6a4a2b', 'M26 48q0-22 24-22t24 22z'),
  line('#6a4a2b', 3, 'M50 27q0-7 5-11'),
  line('#a37b4d', 1.5, 'M35 41h30M40 34h20'),
);

export const FEATHER_PICTURE = picture(
  '#9c421b',
  shape('#f6ead3', 'M30 72q-4-42 46-56q4 46-46 56z'),
  line('#6b7f88', 3, 'M39 50l13 12M47 39l14 13M57 30l11 11'),
  line('#20282b', 1.5, 'M20 85l48-59'),
);

export const handlePicture = (name: string) =>
  picture(
    '#15191b',
    `<text x="50" y="55" fill="#86cc9d" font-family="monospace" font-size="14" text-anchor="middle">$${name}</text>`,
  );
