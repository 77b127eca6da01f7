// Exact points, so that a line drawn to a crossing really passes through it. A coordinate is a
// whole number or a string such as "7/3", as the service takes them.

const gcd = (a, b) => (b ? gcd(b, a % b) : a < 0n ? -a : a);

function parts(coordinate) {
  const [top, bottom = 1] = String(coordinate).split("/");
  return [BigInt(top), BigInt(bottom)];
}

export function fraction(top, bottom) {
  [top, bottom] = [BigInt(top), BigInt(bottom)];
  const divisor = gcd(top, bottom) * (bottom < 0n ? -1n : 1n);
  return divisor === bottom ? Number(top / divisor) : `${top / divisor}/${bottom / divisor}`;
}

export const isExact = (value) => /^\d{1,200}(\/[1-9]\d{0,200})?$/.test(value);

export const approximate = (point) =>
  point.map((coordinate) => parts(coordinate).map(Number)).map(([top, bottom]) => top / bottom);

// In homogeneous coordinates, one product gives both the line through two points and the point
// where two lines meet.
function homogeneous(x, y) {
  const [[a, b], [c, d]] = [parts(x), parts(y)];
  return [a * d, c * b, b * d];
}
const cross = ([a, b, c], [d, e, f]) => [b * f - c * e, c * d - a * f, a * e - b * d];
const lineOf = ([x1, y1, x2, y2]) => cross(homogeneous(x1, y1), homogeneous(x2, y2));

/** Where the lines through two segments meet, or null if they are parallel. */
export function meeting(first, second) {
  const [x, y, weight] = cross(lineOf(first), lineOf(second));
  return weight ? [fraction(x, weight), fraction(y, weight)] : null;
}
